"""What is said and marked beside the current segment."""

import re
from collections.abc import Iterator

from rich.text import Text

from ppnmt_cli.editor.boxes import Mark
from ppnmt_cli.editor.labels import Labels, plain
from ppnmt_cli.formats.editable.rows import with_codes_spelled
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.report.changes import edits
from ppnmt_cli.report.highlights import source_pieces, target_pieces
from ppnmt_cli.report.notes import Note, entries
from ppnmt_cli.segments import Check, Translation
from ppnmt_cli.workbench.editing.desk import Desk

STYLES = {"term": "bold cyan", "flag": "bold red", "doubt": "underline yellow"}
_SIGNS = {"finding": ("!", "red"), "memory": ("≈", "green"), "term": ("§", "cyan"), "change": ("~", "dim")}


def marks(review: Translation | None) -> tuple[list[Mark], list[Mark]]:
    """For the source and the target. They go by their words, so that they outlast typing elsewhere in the text."""
    sentences = review.sentences if review else ()
    source, target = (
        [(_whole(piece.text), STYLES[piece.role]) for each in sentences for piece in side(each) if piece.role in STYLES]
        for side in (source_pieces, target_pieces)
    )
    doubts = [(_whole(doubt.word), STYLES["doubt"]) for each in sentences for doubt in each.doubtful_words]
    return source, [*doubts, *target]


def _whole(words: str) -> str:
    """A short word would also be found inside others."""
    return rf"\b{re.escape(words)}\b" if len(words) < 5 and words.isascii() else re.escape(words)


def note_lines(desk: Desk) -> Iterator[Text]:
    """The most pressing first, since a small screen shows only those."""
    row = desk.row
    labels, notes = Labels(row), desk.notes(row)
    if row in desk.session.rivals:
        yield Text.assemble(("! another program wrote: ", "red"), labels.styled(desk.session.rivals[row]))
    lost = row.lost_tags()
    if (markers := lost or row.misplaced_tags()) and row.target and not desk.is_half_typed:
        problem = "missing (^T puts it in)" if lost else "out of place"
        yield Text.assemble((f"! tag {problem}: ", "red"), labels.styled(" ".join(markers)))
    found = [note for entry in entries(notes.review) for note in entry.notes] if notes.review else []
    is_current = desk.review(row) is not None
    # The check would name a lost tag again, and as the file spells it.
    findings = (note for note in found if note.kind == "finding" and not (lost and note.label == Check.PLACEHOLDER))
    yield from (_line(note, is_current) for note in findings if not desk.is_half_typed)
    if row.segment.note or row.segment.context:
        yield plain(f"i {' · '.join(filter(None, (row.segment.context, row.segment.note)))}", "italic")
    sentences = notes.review.sentences if notes.review else ()
    if terms := dict.fromkeys(f"{use.source} → {use.target}" for each in sentences for use in each.terms):
        yield Text.assemble(("§ terms: ", "cyan"), plain("; ".join(terms)))
    shown = (note for note in found if note.kind != "finding" and note.kind in _SIGNS and not note.is_detail)
    yield from map(_line, shown)
    spelled = with_codes_spelled(row.segment, notes.unadapted or "")
    unadapted, target = (plain_text(row.segment.parts(each)) for each in (spelled, row.target))
    if unadapted and target and unadapted != target and not desk.is_half_typed:
        diff = Text.assemble(("± unadapted: ", "dim"))
        for edit in edits(unadapted, target):
            if edit.old != edit.new:
                diff.append_text(plain(edit.old + " " * bool(edit.old.strip() and edit.new.strip()), "strike red"))
            diff.append_text(plain(edit.new, "dim" if edit.old == edit.new else "green"))
        yield diff


def _line(note: Note, is_current: bool = True) -> Text:
    sign, style = _SIGNS[note.kind]
    line = Text.assemble(plain(f"{sign} {note.label}: ", style), plain(note.text))
    line.stylize("" if is_current else "dim")
    return line
