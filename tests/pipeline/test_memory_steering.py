import random
from dataclasses import replace

import pytest

from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.segments import Check
from ppnmt_cli.settings import Decoding, Profile
from ppnmt_cli.translator import Translator
from tests.toy_grammar import ADJECTIVES, NOUNS

INFORMAL = "en\tde\nYour dog is old.\tDein Hund ist alt.\n"


def target(translator, text):
    (translation,) = translator.translate(text)
    return translation.target


def dated(*units):
    body = "".join(
        f'<tu changedate="{year}0101T000000Z"><tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{translation}</seg></tuv></tu>'
        for year, source, translation in units
    )
    return f'<tmx><header srclang="en"/><body>{body}</body></tmx>'


@pytest.mark.parametrize("beam", [1, 4])
def test_one_similar_unit_steers_and_is_named(toy, write, beam):
    translator = toy(memories=(write("past.tsv", INFORMAL),), decoding=Decoding(beam=beam))
    (translation,) = translator.translate("Your dog is big.", unadapted=True)
    assert (translation.unadapted, translation.target) == ("Ihr Hund ist groß.", "Dein Hund ist groß.")
    (cause,) = translation.sentences[0].causes
    assert (cause.kind, cause.name, cause.match.differences) == ("memory", "past.tsv", (("old", "big"),))


def test_at_no_strength_only_exact_matches_count(toy, write):
    translator = toy(memories=(write("past.tsv", INFORMAL),), memory_strength=0)
    assert target(translator, "Your dog is big.") == "Ihr Hund ist groß."
    assert target(translator, "Your dog is old.") == "Dein Hund ist alt."


def test_the_new_source_wins_wherever_it_differs(toy, write):
    chance = random.Random(0)
    words = NOUNS | {str(digit): str(digit) for digit in range(10)}
    for trial in range(12):
        (old, new), (was, now) = chance.sample(list(words), 2), chance.sample(list(ADJECTIVES), 2)
        unit = f"en\tde\nThe {old} is {was}.\tDer {words[old]} ist {ADJECTIVES[was]}.\n"
        translator = toy(memories=(write(f"past{trial}.tsv", unit),))
        assert target(translator, f"The {new} is {was}.") == f"Der {words[new]} ist {ADJECTIVES[was]}."
        assert target(translator, f"The {old} is {now}.") == f"Der {words[old]} ist {ADJECTIVES[now]}."


def test_the_register_and_the_glossary_win_over_a_close_match(toy, write):
    memories = (write("past.tsv", INFORMAL),)
    assert target(toy(("Ihr\ndein\t-1\n", 1.0), memories=memories), "Your dog is big.") == "Ihr Hund ist groß."
    assert target(toy(glossary="dog\tKöter\n", memories=memories), "Your dog is big.") == "Dein Köter ist groß."


@pytest.mark.parametrize(("newest", "older"), [("Dein", "Ihr"), ("Ihr", "Dein")])
def test_the_newest_correction_wins_over_several_older_units(toy, write, newest, older):
    units = [(2020, f"Your dog is {word}.", f"{older} Hund ist {ADJECTIVES[word]}.") for word in ("old", "new", "here")]
    memory = write("past.tmx", dated((2025, "Your dog is small.", f"{newest} Hund ist klein."), *units))
    assert target(toy(memories=(memory,)), "Your dog is big.") == f"{newest} Hund ist groß."


def test_tries_at_mending_share_one_search_of_the_memory(toy, write, monkeypatch):
    searched, search = [], Memory.similar

    def similar(memory, text, context):
        searched.append(text)
        return search(memory, text, context)

    monkeypatch.setattr(Memory, "similar", similar)
    source = "Your dog is not 900 feet big."
    (translation,) = toy(memories=(write("past.tsv", INFORMAL),)).translate(source)
    assert translation.findings  # The toy model cannot translate it, so every remedy was tried.
    assert searched.count(source) == 1


def test_cached_results_follow_the_memory(toy, write):
    memory = write("past.tsv", INFORMAL)
    for _ in range(2):
        assert target(toy(memories=(memory,), cache=True), "Your dog is big.") == "Dein Hund ist groß."
    write("past.tsv", INFORMAL.replace("Dein", "Ihr"))
    assert target(toy(memories=(memory,), cache=True), "Your dog is big.") == "Ihr Hund ist groß."


def test_an_exact_match_with_a_wrong_number_or_a_lost_placeholder_is_flagged(toy, write):
    rows = "en\tde\nTake 5 mg daily.\tNehmen Sie täglich 50 mg ein.\nDelete %s now?\tJetzt löschen?\n"
    dose, deletion = toy(memories=(write("past.tsv", rows),)).translate(["Take 5 mg daily.", "Delete %s now?"])
    assert Check.NUMBER in {finding.check for finding in dose.findings}
    assert Check.PLACEHOLDER in {finding.check for finding in deletion.findings}


@pytest.mark.parametrize(
    ("source", "wanted", "unwanted"),
    [
        ("The supplier shall notify the buyer within 10 days.", ["Auftragnehmer", "10"], ["30", "nicht"]),
        ("The supplier shall not notify Meyer within 30 days.", ["Auftragnehmer", "nicht", "Meyer"], ["Besteller"]),
    ],
)
def test_a_real_model_takes_the_client_s_words_and_the_source_s_facts(t5_small, write, source, wanted, unwanted):
    unit = (
        "en\tde\nThe supplier shall not notify the buyer within 30 days.\t"
        "Der Auftragnehmer benachrichtigt den Besteller nicht binnen 30 Tagen.\n"
    )
    profile = replace(Profile("en", "de"), memories=(write("past.tsv", unit),))
    result = target(Translator(profile, model=t5_small, cache=False), source)
    assert [word for word in wanted + unwanted if word in result] == wanted, result


def test_paragraphs_are_numbered_as_the_client_numbers_them(toy, write):
    rows = [f"{n}. The {noun} is old.\t({n}) Der {NOUNS[noun]} ist alt." for n, noun in enumerate(list(NOUNS)[:3], 1)]
    memories = (write("past.tsv", "\n".join(["en\tde", *rows, "(a) Good morning.\ta) Guten Morgen."])),)
    assert target(toy(memories=memories), "  7. The dog is big.") == "  (7) Der Hund ist groß."
    assert target(toy(memories=memories), "(b) The dog is big.") == "(b) Der Hund ist groß."
    assert target(toy(memories=memories, memory_strength=0), "7. The dog is big.") == "7. Der Hund ist groß."


def test_a_negation_is_not_lost_to_a_match_that_only_implies_one(t5_small, write):
    unit = "en\tde\nThe report shall be sent within five days.\tDer Bericht wird spätestens am fünften Tag versandt.\n"
    profile = replace(Profile("en", "de"), memories=(write("past.tsv", unit),), memory_strength=5.0)
    translator = Translator(profile, model=t5_small, cache=False)
    assert "nicht" in target(translator, "The report shall not be sent within five days.")


def test_a_new_name_is_not_lost_to_a_free_translation(t5_small, write):
    unit = "en\tde\nWe work with our new Baltic partners.\tWir arbeiten mit den Ländern an der Ostsee zusammen.\n"
    profile = replace(Profile("en", "de"), memories=(write("past.tsv", unit),), memory_strength=5.0)
    translator = Translator(profile, model=t5_small, cache=False)
    assert "Dublin" in target(translator, "We work with our new Dublin partners.")
