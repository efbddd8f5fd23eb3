import pytest

from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.segments import Segment


def test_a_term_takes_the_place_of_the_models_word(toy):
    (translation,) = toy(glossary="dog\tKöter\n").translate("I see the dog.")
    (sentence,) = translation.sentences
    assert translation.target == "Ich sehe den Köter."
    assert [(use.source, use.found) for use in sentence.terms] == [("dog", "Köter")]
    assert [cause.name for cause in sentence.causes] == ["dog → Köter"]


def test_a_term_that_the_model_cannot_copy_is_forced(toy):
    (translation,) = toy(glossary="dog\tVierbeiner\n").translate("I see the dog.")
    assert translation.target.count(" Vierbeiner") == 1


def test_a_segments_own_terms_apply_to_it_alone(toy):
    segments = [Segment.build(["I see the dog."], terms=(("dog", "Köter"),)), Segment.build(["I see the dog."])]
    first, second = toy().translate(segments, unadapted=True)
    assert (first.target, first.unadapted, second.target) == ("Ich sehe den Köter.", *["Ich sehe den Hund."] * 2)


def test_terms_and_register_work_together(toy):
    translator = toy(("du\ndein\n", 1.0), ("Sie\nIhr\n", -1.0), glossary="computer\tRechner\n")
    assert next(translator.translate("Where is your computer?")).target == "Wo ist dein Rechner?"


def test_the_glossary_outranks_a_pair(toy):
    translator = toy(("Köter -> Hund\nIhr -> dein\n", 1.0), glossary="dog\tKöter\n")
    assert next(translator.translate("Where is your dog?")).target == "Wo ist dein Köter?"


def test_a_forbidden_term_is_not_produced(toy):
    (translation,) = toy(glossary="en\tde\tstatus\ndog\tHund\tforbidden\n").translate("I see the dog.")
    assert translation.target.startswith("Ich sehe")
    assert "Hund" not in translation.target


def test_placeholders_come_back_once(toy):
    assert next(toy().translate("I see the {thing}.")).target == "Ich sehe den {thing}."


@pytest.mark.parametrize(
    ("term", "commonest"), [("Mietpartei", "Mietparteien"), ("Auftrag", "Aufträge"), ("Kreditor", "Kreditoren")]
)
def test_common_forms_know_compounds_and_umlauts(term, commonest):
    assert common_forms(term, "de")[0] == commonest
