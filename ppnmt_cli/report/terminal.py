"""The review on a terminal. Brackets and signs carry the meaning, and colour only helps."""

from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ppnmt_cli.report.changes import Piece, pieces
from ppnmt_cli.report.harmless import harmless
from ppnmt_cli.report.notes import Entry, Note, entries
from ppnmt_cli.segments import SentenceResult, Translation

MARKS = {"same": ("", "", ""), "old": ("[-", "-]", "red"), "new": ("{+", "+}", "bold green")}
SIGNS = {
    "change": ("~", "dim"),
    "term": ("•", "cyan"),
    "missing": ("!", "yellow"),
    "finding": ("!", "bold yellow"),
    "alternative": ("»", "magenta"),
    "memory": ("≈", "blue"),
}
LOCATION_WIDTH = len("paragraph 100")


def show_file_name(console: Console, name: str) -> None:
    console.rule(Text(harmless(name), "bold"), align="left", style="dim")


def show_translation(console: Console, translation: Translation) -> None:
    for entry in entries(translation):
        console.print(layout(entry))
        console.print()


def layout(entry: Entry) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(width=LOCATION_WIDTH, style="dim", overflow="fold")
    grid.add_column(overflow="fold")
    notes = (note_line(note) for note in entry.notes if not note.is_repeat)
    lines = [Text(harmless(entry.sentence.source), "italic"), diff_line(entry.sentence), *notes]
    grid.add_row(Text(harmless(entry.location)), Text("\n").join(lines))
    return grid


def diff_line(sentence: SentenceResult) -> Text:
    line = Text()
    for kind, run in groupby(pieces(sentence), lambda piece: piece.kind):
        opening, closing, style = MARKS[kind]
        line.append_text(Text.assemble(opening, *map(piece_text, run), closing, style=style))
    return line


def piece_text(piece: Piece) -> Text:
    text = harmless(piece.text)
    return Text.assemble("⟦", (text, "underline"), "⟧") if piece.is_term else Text(text)


def note_line(note: Note) -> Text:
    sign, style = SIGNS[note.kind]
    return Text(harmless(f"{sign} {note.label}: {note.text}"), style)
