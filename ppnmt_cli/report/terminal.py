"""The review on a terminal. Brackets and signs carry the meaning, and colour only helps."""

from collections.abc import Iterable
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ppnmt_cli.report.escaping import escape_controls
from ppnmt_cli.report.highlights import Piece, source_pieces, target_pieces
from ppnmt_cli.report.notes import Note, ReviewEntry, entries
from ppnmt_cli.segments import Translation

MARKS = {
    "same": ("", "", ""),
    "old": ("[-", "-]", "red"),
    "new": ("{+", "+}", "bold green"),
    "guess": ("{?", "?}", "italic cyan"),
}
ROLES = {"": "", "tag": "dim", "term": "underline", "doubt": "underline yellow", "flag": "reverse yellow"}
SIGNS = {
    "change": ("~", "dim"),
    "finding": ("!", "bold yellow"),
    "risk": ("?", "yellow"),
    "alternative": ("»", "magenta"),
    "memory": ("≈", "blue"),
}
LOCATION_WIDTH = len("paragraph 100")
SIDE_BY_SIDE_WIDTH = 100
MAX_REPLACED = 3
"""With more changes than this, the old words between the new ones would make a sentence unreadable."""


def show_file_name(console: Console, name: str) -> None:
    console.rule(Text(escape_controls(name), "bold"), align="left", style="dim")


def show_translation(console: Console, translation: Translation) -> None:
    for entry in entries(translation):
        console.print(layout(entry, console.width >= SIDE_BY_SIDE_WIDTH))
        console.print()


def layout(entry: ReviewEntry, is_wide: bool) -> Table:
    grid = Table.grid(padding=(0, 2 if is_wide else 1), expand=True)
    grid.add_column(width=LOCATION_WIDTH, style="bold yellow" if entry.sentence.findings else "dim", overflow="fold")
    source = Text.assemble(
        *((escape_controls(piece.text), ROLES[piece.role]) for piece in source_pieces(entry.sentence))
    )
    target = [*target_lines(entry), *(note_line(note) for note in entry.notes if not note.is_detail)]
    if is_wide:
        grid.add_column(ratio=4, overflow="fold")
        grid.add_column(ratio=5, overflow="fold")
        grid.add_row(Text(escape_controls(entry.location)), source, Text("\n").join(target))
    else:
        source.stylize("italic")
        grid.add_column(ratio=1, overflow="fold")
        grid.add_row(Text(escape_controls(entry.location)), Text("\n").join([source, *target]))
    return grid


def target_lines(entry: ReviewEntry) -> list[Text]:
    pieces = list(target_pieces(entry.sentence))
    if sum(piece.kind == "old" for piece in pieces) <= MAX_REPLACED:
        return [marked_line(pieces)]
    unadapted = note_line(Note("change", "unadapted", entry.sentence.unadapted or ""))
    return [marked_line(piece for piece in pieces if piece.kind != "old"), unadapted]


def marked_line(pieces: Iterable[Piece]) -> Text:
    line = Text()
    for kind, run in groupby(pieces, lambda piece: piece.kind):
        opening, closing, style = MARKS[kind]
        line.append_text(Text.assemble(opening, *map(piece_text, run), closing, style=style))
    return line


def piece_text(piece: Piece) -> Text:
    text = escape_controls(piece.text), ROLES[piece.role]
    return Text.assemble("⟦", text, "⟧") if piece.role == "term" else Text.assemble(text)


def note_line(note: Note) -> Text:
    sign, style = SIGNS[note.kind]
    return Text(escape_controls(f"{sign} {note.label}: {note.text}"), style)
