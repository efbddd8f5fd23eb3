import pytest

from ppnmt_cli.checks.term_use import term_findings
from ppnmt_cli.glossary.inject import append_terms, replace_terms, strip_annotations, without_title_case
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import find_terms
from ppnmt_cli.languages.inflection import regular_forms


def wanting(*targets):
    return [TermMatch(0, 1, "x", "x", (target,)) for target in targets]


@pytest.mark.parametrize(
    ("target", "output", "lang", "found"),
    [
        ("Mietpartei", "an beide Mietparteien", "de", "Mietparteien"),
        ("Vertrag", "alle Mietverträge", "de", "Mietverträge"),
        ("Antrieb", "die Antriebswelle", "de", "Antriebswelle"),
        ("unerwünschtes Ereignis", "bei unerwünschten Ereignissen", "de", "unerwünschten Ereignissen"),
        ("anmelden", "Melden Sie sich an.", "de", "Melden"),
        ("löschen", "wurde gelöscht", "de", "gelöscht"),
        ("Art", "beim Start", "de", None),
        ("sicher", "Das ist unsicher.", "de", None),
        ("canal principal", "les canaux principaux", "fr", "canaux principaux"),
        ("port", "un rapport", "fr", None),
    ],
)
def test_terms_are_found_in_any_form(target, output, lang, found):
    (result,) = find_terms(wanting(target), output, lang)
    assert (result and result.text) == found


def test_one_word_serves_one_term():
    assert [found and found.text for found in find_terms(wanting("Daten", "Datenbank"), "die Datenbank", "de")] == [
        None,
        "Datenbank",
    ]


@pytest.mark.parametrize(
    ("sentence", "output", "forbidden"),
    [
        ("the tenant", "den Mietern", ["Mieter"]),
        ("the tenant", "die Mietpartei", []),
        ("the tenant", "der Vermieter", []),
        ("the renter", "der Mieter", []),
        ("a phone", "zwei Handys", ["Handy"]),
    ],
)
def test_forbidden_terms(glossary_of, sentence, output, forbidden):
    glossary = glossary_of("tenant;Mietpartei\ntenant;Mieter;forbidden\n;Handy;forbidden")
    assert glossary.forbidden_in(output, glossary.match(sentence)) == forbidden


def test_injection_styles(glossary_of):
    sentence = "Clean the drive."
    matches = glossary_of("drive;Antrieb | Laufwerk").match(sentence)
    assert replace_terms(sentence, matches) == "Clean the Antrieb."
    assert replace_terms(sentence, matches, 1) == "Clean the Laufwerk."
    assert append_terms(sentence, matches) == "Clean the drive <def>Antrieb, Laufwerk</def>."


@pytest.mark.parametrize(
    "output",
    [
        "der Antrieb <def>a, b</def> läuft",
        "der Antrieb def>a/def> läuft",
        "der <def> Antrieb läuft",
        "der Antrieb</def> läuft",
    ],
)
def test_annotations_never_leak(output):
    assert strip_annotations(output) == "der Antrieb läuft"


def test_regular_forms_start_with_the_term():
    assert regular_forms("vanne", "fr-CA")[:2] == ["vanne", "vannes"]


@pytest.mark.parametrize(("target", "output"), [("Produkt", "Die Produktion läuft."), ("Infekt", "Zwei Infektionen.")])
def test_a_derived_noun_is_not_the_term(target, output):
    assert find_terms([TermMatch(0, 0, "", "", (target,))], output, "de") == [None]


def test_only_a_terms_ending_or_a_whole_heading_loses_its_capitals(glossary_of):
    sentence = "Set Trigger-Based Rules for ACME"
    matches = glossary_of("trigger;Auslöser;").match(sentence)
    source = replace_terms(sentence, matches)
    assert without_title_case(source, sentence, matches, False, "en") == "Set Auslöser-based Rules for ACME"
    assert without_title_case(source, sentence, matches, True, "en") == "Set Auslöser-based rules for ACME"


def test_two_terms_may_share_a_verb():
    matches = [TermMatch(0, 0, "", "", (target,)) for target in ("abnehmen", "in Betrieb nehmen")]
    found = find_terms(matches, "Nehmen Sie den Deckel ab, und nehmen Sie das Gerät in Betrieb.", "de")
    assert [each.text for each in found] == ["Nehmen", "nehmen"]


def test_a_stated_gender_does_not_hold_for_the_feminine_form():
    match = TermMatch(0, 0, "", "", ("Lehrer",), word_class="noun", gender="m")
    assert not term_findings(Glossary(), [match], "Wir fragen die Lehrerin.")
    assert term_findings(Glossary(), [match], "Wir fragen das Lehrer.")


@pytest.mark.parametrize(("output", "is_found"), [("die Datumsauswahlart", True), ("der Programmneustart", False)])
def test_a_short_term_may_end_a_long_compound(output, is_found):
    assert bool(find_terms([TermMatch(0, 0, "", "", ("Art",))], output, "de")[0]) is is_found


@pytest.mark.parametrize(("output", "is_found"), [("Vous avez payé.", False), ("Voici vos avoirs.", True)])
def test_a_verbs_form_is_not_the_noun_that_is_spelled_like_its_infinitive(output, is_found):
    match = TermMatch(0, 0, "", "", ("avoir",), word_class="noun")
    assert bool(find_terms([match], output, "fr")[0]) is is_found


@pytest.mark.parametrize(("output", "is_found"), [("Überprüfen Sie es.", False), ("Es ist geprüft.", True)])
def test_a_prefix_makes_another_verb(output, is_found):
    match = TermMatch(0, 0, "", "", ("prüfen",), word_class="verb")
    assert bool(find_terms([match], output, "de")[0]) is is_found


def test_a_plural_term_is_found_in_a_singular_compound():
    assert find_terms([TermMatch(0, 0, "", "", ("Karten",), word_class="noun")], "Die Kreditkarte.", "de")[0]
