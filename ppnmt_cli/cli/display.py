"""What the standard output carries, and whether there is a progress bar beside it."""

import sys
from collections.abc import Sequence
from enum import Enum, auto

from rich.console import Console

from ppnmt_cli.checks.variants import Variants
from ppnmt_cli.cli.listing import write_stdout
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.identity import is_redirected
from ppnmt_cli.files.text import decode_text
from ppnmt_cli.formats.registry import is_binary
from ppnmt_cli.report import terminal
from ppnmt_cli.report.changes import marked
from ppnmt_cli.report.escaping import escape_controls
from ppnmt_cli.report.json_lines import json_line
from ppnmt_cli.segments import Translation
from ppnmt_cli.workbench.plan import FileTask


class View(Enum):
    """What the standard output shows."""

    NOTHING = auto()
    TRANSLATION = auto()
    REVIEW = auto()
    MARKED = auto()
    JSON = auto()


class Display:
    """The writer of the standard output, in the view that the flags and the terminal call for."""

    def __init__(self, *, json: bool, diff: bool | None, saved: bool, quiet: bool) -> None:
        self.on_terminal = sys.stdout.isatty()
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.quiet = quiet
        self.line_is_open = False
        if json:
            self.view = View.JSON
        elif diff or (diff is None and self.on_terminal and not saved):
            self.view = View.REVIEW if self.on_terminal else View.MARKED
        else:
            self.view = View.NOTHING if saved else View.TRANSLATION

    def check_fits(self, tasks: Sequence[FileTask]) -> None:
        """Refuse what the standard output cannot carry."""
        if self.view is not View.TRANSLATION:
            return
        if len(tasks) > 1 and any(task.xliff or task.format not in (None, "text") for task in tasks):
            raise UserError("several documents cannot share the standard output", mend="Give -o a folder.")
        if self.on_terminal and not tasks[0].xliff and is_binary(tasks[0].format):
            raise UserError("a terminal cannot show a file of this format", mend="Save it with -o.", file=tasks[0].name)

    def progress_console(self, reads_stdin: bool) -> Console | None:
        """None where the bar would be drawn through typing or other output, as with `ppnmt translate FILE | less`."""
        if self.quiet or not sys.stderr.isatty() or (reads_stdin and sys.stdin.isatty()):
            return None
        if self.on_terminal:
            return self.console
        return Console(stderr=True) if self.view is View.NOTHING or is_redirected(sys.stdout) else None

    def start_file(self, name: str, named: bool) -> None:
        if self.line_is_open:
            self.write("\n")
        if named and self.view is View.REVIEW:
            terminal.show_file_name(self.console, name)

    def show_review(
        self, name: str, translation: Translation, ending: str, variants: Sequence[Variants] | None
    ) -> None:
        if self.view is View.REVIEW:
            terminal.show_translation(self.console, translation)
        elif self.view is View.JSON:
            self.write(json_line(name, translation, variants))
        elif self.view is View.MARKED:
            old = translation.target if translation.unadapted is None else translation.unadapted
            self.write(marked(old, translation.target) + ending)

    def show_line(self, line: str) -> None:
        if self.view is View.TRANSLATION:
            self.write(line)

    def show_document(self, data: bytes) -> None:
        if self.view is View.TRANSLATION and self.on_terminal:
            self.write(decode_text(data, "the translation"))
        elif self.view is View.TRANSLATION:
            write_stdout(data)

    def write(self, text: str) -> None:
        if self.on_terminal:
            self.console.out(escape_controls(text.rstrip("\r\n")))
        else:
            write_stdout(text.encode())
            self.line_is_open = not text.endswith(("\n", "\r"))
