"""A model reads finished work: one verdict on a sentence, and a risk."""

from dataclasses import replace

import pytest

from ppnmt_cli.checks.amounts.places import in_source_order
from ppnmt_cli.checks.risk import rated_by_parts, rated_by_scores, with_adapting
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.segments import Cause, Check, Finding, MemoryMatch, SentenceResult, TermUse
from ppnmt_cli.settings import Profile
from ppnmt_cli.thresholds import RISK
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel

PROFILE = Profile("en", "de")
SOURCE = "Copy the address and the private key and send them to the person who is to receive the files."
WHOLE = "Kopiere die Adresse und den privaten Schlüssel und schicke sie der Person, die die Dateien empfangen soll."
SHORT = WHOLE.replace(" und den privaten Schlüssel", "")


@pytest.fixture
def table(tmp_path):
    def write(*rows):
        path = tmp_path / f"work{len(rows)}.tsv"
        path.write_text("en\tde\n" + "".join(f"{source}\t{target}\n" for source, target in rows), "utf-8")
        return path

    return write


def test_a_short_omission_has_one_verdict_alone_among_others_and_from_a_memory(table, t5_small):
    bench, options, alone = Workbench(), Options(t5_small), table((SOURCE, SHORT))
    (checked,) = bench.check(alone, PROFILE, options=options).translations
    assert [finding.check for finding in checked.findings] == [Check.OMISSION]
    assert "private key" in checked.findings[0].message
    others = table((SOURCE.replace("Copy", "Now copy"), WHOLE), (SOURCE, SHORT))
    whole, among = bench.check(others, PROFILE, options=options).translations
    (recalled,) = bench.translate(SOURCE, replace(PROFILE, memories=(alone,)), options)
    assert recalled.origin == "memory"
    assert checked.findings == among.findings == recalled.findings
    assert not whole.findings


def test_the_model_takes_no_bare_negator_for_a_paraphrase(table, t5_small):
    rows = table(
        ("My uncle came.", "Mein Onkel kam nicht."), ("Stay away from the edge.", "Gehen Sie nicht an den Rand.")
    )
    added, paraphrased = Workbench().check(rows, PROFILE, options=Options(t5_small)).translations
    assert [finding.check for finding in added.findings] == [Check.NEGATION]
    assert not paraphrased.findings


def test_the_model_tells_exchanged_numbers_from_another_word_order(table, t5_small):
    source = "We found 3 files in 5 folders."
    rows = table(
        (source, "Wir fanden 5 Dateien in 3 Ordnern."),
        (source.replace("We", "Then we"), "In 5 Ordnern fanden wir 3 Dateien."),
    )
    exchanged, reordered = Workbench().check(rows, PROFILE, options=Options(t5_small)).translations
    assert exchanged.findings == (Finding(Check.NUMBER, "3 and 5 have changed places"),)
    assert not reordered.findings


@pytest.mark.parametrize("text", ["Do you have the computer?", "Do you have the computer? We need the printer."])
def test_a_draft_has_the_same_risk_when_it_is_checked(table, toy_marian, text):
    bench, options = Workbench(), Options(str(toy_marian))
    (draft,) = bench.translate(text, PROFILE, options)
    (checked,) = bench.check(table((draft.segment.text, draft.target)), PROFILE, options=options).translations
    assert checked.findings == draft.findings
    assert checked.risk == pytest.approx(draft.risk, abs=0.01)


def test_the_words_that_a_profile_asks_for_are_not_doubtful(table, t5_small):
    bench, options, profile = Workbench(), Options(t5_small), load_profile("informal-de")
    (draft,) = bench.translate("Can you send me your address?", profile, options)
    (checked,) = bench.check(table((draft.segment.text, draft.target)), profile, options=options).translations
    assert "Kannst du" in draft.target
    for result in draft, checked:
        assert {each.word for each in result.doubtful_words}.isdisjoint({"Kannst", "du", "deine"})
        assert result.risk < RISK.risky


def test_a_date_in_the_other_order_is_not_put_to_the_model():
    assert not in_source_order("Return it by 03/04/2026.", "Senden Sie es bis zum 04.03.2026 zurück.", "en", "de")
    assert in_source_order("Put 3 files in 5 folders.", "Lege 5 Dateien in 3 Ordner.", "en", "de")


def test_a_model_that_only_writes_compares_with_its_own_translation(table):
    bench = Workbench()
    bench.add_model(ScriptedModel(lambda request: WHOLE))
    rows = [
        (f"{SOURCE[:-1]}{end}", target)
        for end, target in zip(".!;", (WHOLE, SHORT, WHOLE.replace("Adresse", "Gurke")), strict=True)
    ]
    whole, short, wrong = bench.check(table(*rows), PROFILE, options=Options("scripted")).translations
    assert (whole.findings, whole.risk) == ((), 0)
    assert [finding.check for finding in short.findings] == [Check.OMISSION]
    assert "privaten Schlüssel" in short.findings[0].message
    assert [each.word for each in wrong.doubtful_words] == ["Gurke"]
    assert whole.risk < wrong.risk < short.risk


def rated(target, text, unsure, **more):
    words = list(WORD.finditer(text))
    log_probs = [-5.0 if word[0] in unsure else -0.05 for word in words]
    return rated_by_scores(SentenceResult("x", target, **more), text, [word.span() for word in words], log_probs, "de")


def test_doubtful_words_are_placed_in_the_text_that_a_reader_sees():
    result = rated("<b>Die</b> %s Pumpe läuft", "Die X1 Pumpe läuft", {"Die", "Pumpe"})
    assert result.doubtful_words == (("Pumpe", 14, 19),)
    whole = rated_by_parts(SentenceResult("x", f"Ja, {result.target}"), [rated("Ja,", "Ja,", ()), result])
    assert whole.doubtful_words == (("Pumpe", 18, 23),)
    assert whole.risk > result.risk


def test_the_risk_rises_with_doubt_findings_and_weak_matches_but_not_with_a_term():
    text = "Die Pumpe läuft"
    sure, unsure = rated(text, text, ()), rated(text, text, {"Pumpe"})
    assert rated(text, text, {"Pumpe"}, terms=(TermUse("pump", "Pumpe", "Pumpe"),)).risk <= sure.risk < unsure.risk
    assert unsure.risk < replace(unsure, findings=(Finding(Check.NUMBER, ""),)).risk < 1
    causes = (Cause("memory", "m", ("Pumpe",), MemoryMatch("", "", likeness, "m")) for likeness in (0.9, 0.4))
    close, weak = (with_adapting(replace(sure, causes=(cause,))) for cause in causes)
    assert with_adapting(sure).risk == sure.risk < close.risk < weak.risk
