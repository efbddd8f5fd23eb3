"""A unit's notes. Findings become notes in a job that ppnmt made, and never in a client's own file."""

from collections.abc import Iterable

from ppnmt_cli.files.xml import Element, legal_xml, local_name, sibling_tag
from ppnmt_cli.segments import Finding

READING_NOTE = "ppnmt-reading"
_AUTHOR = "ppnmt"


def notes_by(parent: Element, author: str) -> list[Element]:
    """The notes of a file or a unit, in either version."""
    return [note for note in _notes(parent) if author in (note.get("from"), note.get("category"))]


def note_for_translator(unit: Element) -> str:
    """A unit's notes on one line, without the findings that an earlier run left there."""
    ours = notes_by(unit, _AUTHOR)
    return " ".join(word for note in _notes(unit) if note not in ours for word in (note.text or "").split())


def _notes(parent: Element) -> list[Element]:
    return [note for path in ("{*}note", "{*}header/{*}note", "{*}notes/{*}note") for note in parent.iterfind(path)]


def is_job(root: Element) -> bool:
    return any(notes_by(file, READING_NOTE) for file in root.iterchildren("{*}file"))


def replace_notes(unit: Element, findings: Iterable[Finding]) -> None:
    for note in notes_by(unit, _AUTHOR):
        next(note.iterancestors()).remove(note)
    is_version_1 = local_name(unit) == "trans-unit"
    holder = unit if is_version_1 else _notes_element(unit)
    for finding in findings:
        note = unit.makeelement(sibling_tag(unit, "note"), {"from" if is_version_1 else "category": _AUTHOR})
        note.text = legal_xml(f"{finding.check.value}: {finding.message}")
        if is_version_1:
            # A tool's own elements must stay last.
            [*unit.iterchildren("{*}source", "{*}seg-source", "{*}target", "{*}note")][-1].addnext(note)
        else:
            holder.append(note)
    if not is_version_1 and not len(holder):
        unit.remove(holder)


def _notes_element(unit: Element) -> Element:
    notes = unit.find("{*}notes")
    if notes is None:
        notes = unit.makeelement(sibling_tag(unit, "notes"))
        next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(notes)
    return notes
