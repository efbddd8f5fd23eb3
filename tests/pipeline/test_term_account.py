"""Every binding entry in a source is used, or is listed with its reason."""

import pytest

from ppnmt_cli.report.notes import entries
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.workbench import Workbench
from tests.scripted_model import ScriptedModel, word_by_word

WORDS = {"Good night": "Gute Nacht", "Open the": "Öffne die", "She reads a good book": "Sie liest ein gutes Buch"}


@pytest.fixture
def translate(write):
    def run(rows, source):
        workbench = Workbench(cache=False)
        workbench.add_model(ScriptedModel(word_by_word(WORDS | {"Scales": "Waagen", "Both": "Beide"})))
        glossary = write("terms.tsv", f"en\tde\tstatus\tpart of speech\n{rows}\n")
        (translation,) = workbench.pipeline(
            Profile("en", "de", glossaries=(LexiconRef(glossary),)), "scripted"
        ).translate(source)
        return translation

    return run


def uses(translation):
    return [(use.source, use.found, use.reason) for sentence in translation.sentences for use in sentence.terms]


@pytest.mark.parametrize(
    ("rows", "source", "listed"),
    [
        ("book\treservieren\t\tverb", "She reads a good book.", ("book", None, "it is a noun here")),
        ("layout\tAnordnung", "Doc.Layout", ("Layout", None, "it stands in protected text")),
        ("layout\tAnordnung", "<name of the layout>", ("layout", None, "it stands in protected text")),
    ],
)
def test_an_entry_that_is_not_applied_is_counted_and_listed(translate, rows, source, listed):
    translation, summary = translate(rows, source), Summary()
    summary.add("in.txt", translation)
    assert (uses(translation), translation.findings) == ([listed], ())
    assert "0 of 1 term used, 1 not applied" in summary.totals()
    assert summary.withheld_listing()[0].endswith(listed[2])
    assert any(listed[2] in note.text and not note.is_detail for entry in entries(translation) for note in entry.notes)


def test_the_name_of_a_variable_is_no_term(translate):
    assert uses(translate("user\tBenutzer", "Good night, {user}.")) == []


@pytest.mark.parametrize(("source", "target"), [("Good night, Scales.", "Gute Nacht, Scales."), ("Scales?", "Scales?")])
def test_a_name_that_is_not_to_be_translated_is_protected(translate, source, target):
    translation = translate("Scales\t\tdo not translate", source)
    assert (translation.target, translation.findings, uses(translation)) == (target, (), [("Scales", "Scales", "")])


@pytest.mark.parametrize(
    ("row", "source", "target"),
    [
        ("attachment(s)\tAnlage(n)", "Both attachments.", "Beide Anlagen."),
        ("attachment(s)\tAnlage(n)", "Open the attachment.", "Öffne die Anlage."),
        ("(hard) disk\tFestplatte", "Open the hard disk.", "Öffne die Festplatte."),
        ("(hard) disk\tFestplatte", "Open the disk.", "Öffne die Festplatte."),
    ],
)
def test_a_part_in_brackets_is_optional(translate, row, source, target):
    assert translate(row, source).target == target


def test_a_finding_quotes_no_mask(translate):
    (finding,) = translate("dog\tHund", "%s, Senior Android Engineer").findings
    assert "%s, Senior" in finding.message


def test_a_term_inside_a_long_name_that_the_model_copied_is_reported(translate):
    translation = translate("center\tZentrum", "Open the Global Customer Service Center Portal.")
    assert "Zentrum" in translation.target
    assert any("among untranslated words" in finding.message for finding in translation.findings)
