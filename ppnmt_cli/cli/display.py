"""What the standard output carries, and whether there is a progress bar beside it."""

import sys
from enum import Enum, auto

from rich.console import Console

from ppnmt_cli.cli.outputs import stream_identity, write_stdout
from ppnmt_cli.report import terminal
from ppnmt_cli.report.changes import marked
from ppnmt_cli.report.harmless import harmless
from ppnmt_cli.report.json_lines import json_line
from ppnmt_cli.segments import Translation


class View(Enum):
    NOTHING = auto()
    TRANSLATION = auto()
    REVIEW = auto()
    MARKED = auto()
    JSON = auto()


class Display:
    def __init__(self, *, json: bool, diff: bool | None, saved: bool, quiet: bool) -> None:
        self.on_terminal = sys.stdout.isatty()
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.quiet = quiet
        if json:
            self.view = View.JSON
        elif diff or (diff is None and self.on_terminal and not saved):
            self.view = View.REVIEW if self.on_terminal else View.MARKED
        else:
            self.view = View.NOTHING if saved else View.TRANSLATION

    def progress_console(self) -> Console | None:
        """None where the bar would be drawn through other output, as with `ppnmt translate FILE | less`."""
        if self.quiet or not sys.stderr.isatty():
            return None
        if self.on_terminal:
            return self.console
        return Console(stderr=True) if self.view is View.NOTHING or stream_identity(sys.stdout) else None

    def start_file(self, name: str) -> None:
        if self.view is View.REVIEW:
            terminal.show_file_name(self.console, name)

    def show(self, name: str, translation: Translation, ending: str) -> None:
        if self.view is View.REVIEW:
            terminal.show_translation(self.console, translation)
        elif self.view is View.JSON:
            self.write(json_line(name, translation))
        elif self.view is View.MARKED:
            old = translation.target if translation.unadapted is None else translation.unadapted
            self.write(marked(old, translation.target) + ending)

    def write(self, text: str) -> None:
        if self.on_terminal:
            self.console.out(harmless(text).removesuffix("\n"))
        else:
            write_stdout(text.encode())
