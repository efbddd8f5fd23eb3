import pytest

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.checks.review import Reviewer, check_sentence
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.segments import Segment


def names(source, target):
    return [finding.check for finding in check_sentence(source, target, "en", "de")]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Copy %s to %d places.", "An %2$d Orte %1$s kopieren."),
        ("Hello {name}, see {place}.", "Siehe {place}, {name}."),
        ('Open <a title="Help">the page</a>.', 'Öffne <a title="Hilfe">die Seite</a>.'),
        ("Usage: show <file>", "Aufruf: show <Datei>"),
        ("{n, plural, one {file} other {files}} left", "{n, plural, one {Datei} other {Dateien}} übrig"),
    ],
)
def test_what_a_translator_may_change_passes(source, target):
    assert names(source, target) == []


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Delete %s now?", "Jetzt löschen?"),
        ("Delete %s now?", "%d jetzt löschen?"),
        ("Delete it now?", "%s jetzt löschen?"),
        ("Copy %s to %d places.", "An %d Orte %s kopieren."),
        ("Hello {name}!", "Hallo {Name}!"),
        ("Press <b>here</b> now.", "Jetzt <b>hier drücken."),
        ("See https://example.org/a first.", "Siehe zuerst https://example.org/b."),
        ("{n, plural, one {# of {all}} other {# of {all}}}", "{n, plural, one {# von allen} other {# von allen}}"),
    ],
)
def test_a_lost_changed_or_new_placeholder_is_found(source, target):
    assert names(source, target) == ["placeholder"]


def test_a_stored_translation_is_checked_like_any_other():
    reviewer = Reviewer(Glossary((), "en", "de"), Bags((), 0, "de"))
    source = "Give %s a dose of 5 mg."
    result = reviewer.review_stored(source, "Geben Sie eine Dosis von 50 mg.", Segment.build([source]))
    assert {finding.check for finding in result.findings} == {"placeholder", "number"}
