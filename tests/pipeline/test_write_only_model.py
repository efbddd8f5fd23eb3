"""The whole pipeline on a model that can neither score, align nor be steered."""

from dataclasses import replace

import pytest

from ppnmt_cli.profiles import load_profile
from ppnmt_cli.segments import Check
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel, word_by_word

GERMAN = Profile("en", "de")
SCRIPTED = Options("scripted", unadapted=True)


def bench_with(script):
    bench, model = Workbench(cache=False), ScriptedModel(script)
    bench.add_model(model)
    return bench, model


def translate(text, script, profile=GERMAN):
    (translation,) = bench_with(script)[0].translate(text, profile, SCRIPTED)
    return translation


def test_a_placeholder_comes_back():
    result = translate("Hello {name}, welcome.", word_by_word({"Hello": "Hallo", "welcome": "willkommen"}))
    assert (result.target, result.findings) == ("Hallo {name}, willkommen.", ())


def test_a_term_is_brought_in(write):
    profile = replace(GERMAN, glossaries=(LexiconRef(write("terms.tsv", "dog\tKöter\n")),))
    result = translate("I see the dog.", word_by_word({"I see the": "Ich sehe den", "dog": "Hund"}), profile)
    assert (result.target, result.unadapted) == ("Ich sehe den Köter.", "Ich sehe den Hund.")
    assert [use.found for use in result.sentences[0].terms] == ["Köter"]


def test_a_term_that_it_will_not_write_is_flagged(write):
    profile = replace(GERMAN, glossaries=(LexiconRef(write("terms.tsv", "dog\tKöter\n")),))
    result = translate("I see the dog.", lambda request: "Ich sehe etwas.", profile)
    assert result.target == "Ich sehe etwas."
    assert Check.TERM in {finding.check for finding in result.findings}


def test_a_bag_changes_the_register():
    result = translate("Do you have the key?", lambda request: "Haben Sie den Schlüssel?", load_profile("informal-de"))
    assert (result.target, result.findings) == ("Hast du den Schlüssel?", ())


def test_a_memorys_units_are_given_as_examples(write):
    memory = write("past.tsv", "I see the old dog in the garden.\tIch erblicke den alten Hund im Garten.\n")
    bench, model = bench_with(lambda request: "Ich erblicke den jungen Hund im Garten.")
    list(bench.translate("I see the young dog in the garden.", replace(GERMAN, memories=(memory,)), SCRIPTED))
    examples = {example.target for request in model.requests for example in request.examples}
    assert examples == {"Ich erblicke den alten Hund im Garten."}


@pytest.mark.parametrize(
    ("source", "written", "check"),
    [
        ("The tank holds 40 litres.", "Der Tank fasst 400 Liter.", Check.NUMBER),
        ("Do not open the valve.", "Öffnen Sie das Ventil.", Check.NEGATION),
        ("The pump stops when the tank is empty.", "The pump stops when the tank is empty.", Check.UNTRANSLATED),
    ],
)
def test_the_checks_run(source, written, check):
    assert check in {finding.check for finding in translate(source, lambda request: written).findings}


def test_a_document_keeps_its_tags(write, tmp_path):
    bench, _ = bench_with(word_by_word({"Open": "Öffne", "now": "jetzt"}))
    bench.translate_files([write("a.html", "<p>Open <b>Firefox</b> now.</p>")], GERMAN, tmp_path / "b.html", SCRIPTED)
    assert (tmp_path / "b.html").read_text("utf-8") == "<p>Öffne <b>Firefox</b> jetzt.</p>"


def test_finished_work_is_checked(write):
    bench, _ = bench_with({"The tank holds 40 litres.": "Der Tank fasst 40 Liter."})
    work = bench.check(
        write("done.tsv", "The tank holds 40 litres.\tDer Tank fasst 400 Liter.\n"), GERMAN, None, SCRIPTED
    )
    assert [finding.check for each in work.translations for finding in each.findings] == [Check.NUMBER]
