import os
from itertools import pairwise, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from ppnmt_cli.glossary import lexicon
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import word_parts
from ppnmt_cli.paths import cache_dir
from ppnmt_cli.protect.sentences import join_at_terms
from ppnmt_cli.settings import LexiconRef

TERMS = """drive;Antrieb
hard drive;Festplatte
lessor;Leasinggeber
knife;Messer
mail;Post
monitor;Bildschirm
access;Zugang
to delete;löschen
Save;Speichern
IT;EDV
Word;;do not translate, case-sensitive
C++;;do not translate
webhook (API);Webhook"""
MOSES = MosesTokenizer("en")


def applied(glossary, sentence):
    return [match for match in glossary.match(sentence) if not match.withheld]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Clean the drive, then call the driver.", [("drive", "exact")]),
        ("Two hard drives failed.", [("hard drives", "lemma")]),
        ("A hard-drive fault", [("hard-drive", "exact")]),
        ("The LESSOR's knives", [("LESSOR", "case"), ("knives", "lemma")]),
        ("They drove home after driving.", []),
        ("She deleted two webhooks.", [("deleted", "lemma"), ("webhooks", "lemma")]),
        ("Send an e-mail.", []),
        ("IT said it is a word in Word.", [("IT", "exact"), ("Word", "exact")]),
        ("Use C++, not C.", [("C++", "exact")]),
        ("Monitor your pulse.", []),
        ("You can access files while we drive.", []),
        ("How can access be granted?", [("access", "exact")]),
        ("This gives you access to the monitor.", [("access", "exact"), ("monitor", "exact")]),
        ("Save the file.", [("Save", "exact")]),
    ],
)
def test_what_matches_and_why(glossary_of, sentence, expected):
    assert [(match.source, match.how) for match in applied(glossary_of(TERMS), sentence)] == expected


def test_a_verb_gets_the_verbs_translation(glossary_of):
    (match,) = glossary_of("monitor;Bildschirm\nmonitor;überwachen").match("We monitor prices.")
    assert match.targets == ("überwachen",)


@pytest.mark.parametrize(
    ("sentence", "targets"),
    [
        ("She is reading a good book.", []),
        ("Book a table.", ["reservieren"]),
        ("We booked two rooms.", ["reservieren"]),
        ("The bag is very light.", []),
        ("Switch on the light.", ["Leuchte"]),
        ("Log in with your password.", ["sich anmelden"]),
        ("Open the log in the folder.", []),
        ("Replace the fitting.", ["Armatur"]),
        ("Replace the fittings.", ["Armaturen"]),
        ("It is good.", []),
        ("A new service starts.", []),
    ],
)
def test_an_entry_applies_in_its_word_class_and_in_both_numbers(glossary_of, sentence, targets):
    terms = (
        "book;reservieren\nlight;Leuchte\nlog in;sich anmelden\nfittings;Armaturen\ngoods;Waren\nServices;Leistungen"
    )
    assert [match.targets[0] for match in applied(glossary_of(terms), sentence)] == targets


@pytest.mark.parametrize(
    "table",
    [
        "en,hi,Part of speech\nbook,किताब,noun\nbook,बुक करना,v.\n",
        "en,hi\nbook (n),किताब\nbook (verb),बुक करना\n",
    ],
)
def test_a_glossary_may_state_the_word_class(save, table):
    glossary = Glossary.load([LexiconRef(save(table))], "en", "hi")
    assert [match.targets for match in glossary.match("We book a room and read a book.")] == [("बुक करना",), ("किताब",)]


def test_a_noun_takes_the_number_of_its_source(glossary_of):
    glossary = glossary_of("user;Benutzer\norder;Auftrag\ninformation;Informationen")
    matches = glossary.match("The user has the orders and the information.")
    assert [match.is_plural for match in matches] == [False, True, None]


def test_without_the_cache_no_index_is_stored(save):
    filler = "".join(f"zq{''.join(letters)}\tx\n" for letters in product("abcdefghijklm", repeat=3))
    before = set(cache_dir().rglob("*"))
    glossary = Glossary.load([LexiconRef(save(f"haemoglobin\tHämoglobin\n{filler}"))], "en", "de", cache=False)
    assert glossary.match("low haemoglobine")[0].targets == ("Hämoglobin",)
    assert set(cache_dir().rglob("*")) == before


def test_other_source_languages(glossary_of):
    assert glossary_of("Haus;house", source="de", target="en").match("In den Häusern")[0].source == "Häusern"
    assert glossary_of("電源;power", source="ja", target="en").match("電源を切る")[0].source == "電源"


def test_earlier_lexicons_win_and_bans_add_up(glossary_of):
    glossary = glossary_of("valve;Ventil", "valve;Klappe\nvalve;Hahn;forbidden")
    (match,) = glossary.match("the valve")
    assert (match.targets, match.forbidden, match.lexicon, match.line) == (("Ventil",), ("Hahn",), "0.csv", 2)


def test_a_sentences_own_terms_come_first_and_are_found_inside_words(glossary_of):
    matches = glossary_of("valve;Ventil").match("the valve in ToolMenu", [("valve", "Klappe"), ("menu", "Menü")])
    assert [(match.source, match.targets) for match in matches] == [("valve", ("Klappe",)), ("Menu", ("Menü",))]


def test_advice_is_for_rare_words_only(glossary_of):
    (match,) = glossary_of("house;Haus\ngrommet;Tülle", binding=False).match("a house and a grommet")
    assert (match.source, match.binding) == ("grommet", False)


def test_fuzzy_matches_never_bind_nor_cross_meanings(glossary_of):
    glossary = glossary_of("hypertension;Bluthochdruck\nhaemoglobin;Hämoglobin\nvibrates;vibriert")
    assert glossary.match("hypotension after fibrates") == []
    (match,) = glossary.match("low haemoglobine")
    assert (match.headword, match.how, match.binding) == ("haemoglobin", "fuzzy", False)


def test_a_large_lexicon_is_indexed_once_and_again_when_it_changes(save, monkeypatch):
    filler = "".join(f"zq{''.join(letters)}\tx\n" for letters in product("abcdefghijklm", repeat=3))

    def targets(path):
        return Glossary.load([LexiconRef(path)], "en", "de").match("low haemoglobine")[0].targets

    path = save(f"haemoglobin\tHämoglobin\n{filler}")
    assert targets(path) == ("Hämoglobin",)
    with monkeypatch.context() as patch:
        patch.delattr(lexicon, "read_terms")
        assert targets(path) == ("Hämoglobin",)
    assert targets(save(f"haemoglobin\tBlutfarbstoff\n{filler}")) == ("Blutfarbstoff",)
    for index in cache_dir().rglob("blob"):
        index.write_bytes(index.read_bytes()[:-9])
    assert targets(path) == ("Blutfarbstoff",)


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs named descriptors")
def test_a_glossary_from_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"valve\tVentil\n")
    os.close(writing)
    glossary = Glossary.load([LexiconRef(Path(f"/dev/fd/{reading}"))], "en", "de")
    os.close(reading)
    assert glossary.match("a valve")[0].targets == ("Ventil",)


@given(st.from_regex(r"[a-cX0-2]{1,3}([.,][a-cs0-2]{1,3}){1,2}", fullmatch=True))
def test_words_are_split_as_moses_splits_them(word):
    assert [token.text for token in word_parts(word, "en")] == MOSES.tokenize(word, escape=False)


@given(st.lists(st.sampled_from(["hard", "drive", "Drives", " ", " ", "-", "'s", "İ", "ß", "\U00100000"]), max_size=12))
def test_matches_are_ordered_slices_of_the_sentence(pieces):
    sentence = "".join(pieces)
    matches = Glossary().match(sentence, [("drive", "Antrieb"), ("hard drive", "Festplatte"), ("ß", "ss")])
    assert all(match.source and sentence[match.start : match.end] == match.source for match in matches)
    assert all(first.end <= second.start for first, second in pairwise(matches))


@pytest.mark.parametrize(
    ("text", "count"),
    [("It shows the net wt. of the box.", 1), ("Check the net wt. Then close it.", 2), ("Ask Acme Mfg. Group now.", 1)],
)
def test_no_sentence_ends_inside_a_term(glossary_of, text, count):
    glossary = glossary_of("net wt.;Nettofüllmenge\nAcme Mfg. Group;;do not translate")

    def spare(stretch):
        return [(match.start, match.end) for match in glossary.match(stretch)]

    cut = text.index(". ") + 2
    assert len(join_at_terms(text, [(0, cut), (cut, len(text))], spare)) == count


def test_a_plural_with_a_sense_of_its_own_is_withheld(glossary_of):
    glossary = glossary_of("term;Laufzeit;\ndamage;Schaden;\ndamages;Schadensersatz;")
    matches = glossary.match("The term ends, and these terms allow damages.")
    assert [(match.targets[0], match.is_required) for match in matches] == [
        ("Laufzeit", True),
        ("Laufzeit", False),
        ("Schadensersatz", True),
    ]


def test_a_verb_entry_is_doubted_inside_a_name(glossary_of):
    glossary = glossary_of("transfer;übertragen;")
    assert [match.may_be for match in glossary.match("Create the Model Transfer connection.")] == ["noun"]
    assert glossary.match("Click Transfer Data.")


def test_a_german_verb_may_be_listed_with_its_preposition(glossary_of):
    (match,) = glossary_of("attend;teilnehmen an;").match("They attend the course.")
    assert (match.targets, match.word_class) == (("teilnehmen",), "verb")


def test_a_plural_before_an_auxiliary_is_a_noun(glossary_of):
    assert not applied(glossary_of("update;aktualisieren;"), "Updates are installed at night.")


@pytest.mark.parametrize("sentence", ["We have cancelled it.", "They are cancelling it.", "We canceled it."])
def test_a_verb_is_found_in_british_and_american_spelling(glossary_of, sentence):
    assert [match.targets for match in glossary_of("cancel;widerrufen;").match(sentence)] == [("widerrufen",)]


@pytest.mark.parametrize(
    ("sentence", "targets"),
    [
        ("The system logs you out after an hour.", ["abmelden"]),
        ("Please log out.", ["sich abmelden"]),
        ("Turn the old printer on and wait.", ["einschalten"]),
        ("Turn it on every morning.", ["einschalten"]),
        ("Turn the knob on the left.", ["drehen"]),
        ("Turn the knob and move on.", ["drehen"]),
        ("Turn the light on and off.", ["drehen"]),
        ("Turn the knob on as many days as needed.", ["drehen"]),
        ("Throw the log of the day out.", []),
    ],
)
def test_a_particle_may_follow_its_verbs_object(glossary_of, sentence, targets):
    glossary = glossary_of("log out;sich abmelden\nturn;drehen\nturn on;einschalten")
    assert [match.targets[0] for match in glossary.match(sentence)] == targets


@pytest.mark.parametrize(
    ("sentence", "count"),
    [("Delivery is free of charge.", 0), ("Who is in charge?", 0), ("Remember to charge it.", 1)],
)
def test_a_word_after_a_preposition_is_no_verb(glossary_of, sentence, count):
    assert len(applied(glossary_of("charge;aufladen"), sentence)) == count


@pytest.mark.parametrize("sentence", ["If the cable is dirty or damaged, stop.", "The lid is damaged."])
def test_a_participle_that_names_a_state_takes_an_adjectives_entry(glossary_of, sentence):
    (match,) = glossary_of("damaged;schadhaft").match(sentence)
    assert (match.word_class, match.may_be) == ("adjective", None)


def test_an_order_may_open_with_a_phrasal_verb_that_looks_like_a_noun(glossary_of):
    (match,) = glossary_of("top up;nachfüllen").match("Top up the oil.")
    assert (match.word_class, match.may_be) == ("verb", None)


def test_a_noun_that_ends_like_an_infinitive_is_not_for_a_participle(glossary_of):
    assert glossary_of("rent;loyer", target="fr").match("The flat is rented unfurnished.") == []


@pytest.mark.parametrize(("plural", "singular"), [("lenses", "lens"), ("annexes", "annex"), ("mixes", "mix")])
def test_a_plural_in_es_finds_its_usual_singular(plural, singular):
    (match,) = Glossary().match(f"Check the {plural}.", [(singular, "Teil")])
    assert match.source == plural


@pytest.mark.parametrize(
    ("text", "lacks_object"),
    [
        ("The prices have [increased] sharply.", True),
        ("The window [closes].", True),
        ("We [increased] the prices.", False),
        ("The prices were [increased].", False),
        ("Save the file that you [open].", False),
        ("The customers [wait].", False),
    ],
)
def test_an_english_verb_may_have_its_object_for_a_subject(text, lacks_object):
    start, end = text.index("["), text.index("]") - 1
    assert language("en").is_used_without_object(text.replace("[", "").replace("]", ""), start, end) is lacks_object
