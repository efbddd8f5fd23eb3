"""Open a task's input: whole where it is a file, and as it arrives where it is a pipe of text."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.files.identity import is_redirected
from ppnmt_cli.files.text import read_bytes, read_stream
from ppnmt_cli.formats.document import Document, ReadOptions
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.updates import Update
from ppnmt_cli.formats.plain import WRAPPED_HINT, Line, PlainText, looks_wrapped, stream_lines
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.profiles.catalogue import did_you_mean, files_in
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.overrides import asked_languages
from ppnmt_cli.workbench.plan import STDIN, FileTask

_HEAD_BYTES = 1000


@dataclass(frozen=True)
class Input:
    batches: Iterable[list[Line]]
    total: int | None = None
    document: Document | None = None
    """None for plain text, which is written a line at a time."""
    reading: ReadOptions = field(default_factory=ReadOptions)
    data: bytes = b""
    update: Update | None = None

    @property
    def languages(self) -> tuple[str | None, str | None]:
        return (self.document.source_lang, self.document.target_lang) if self.document else (None, None)


def reading_for(options: ReadOptions, profile: Profile) -> ReadOptions:
    source, target = asked_languages(profile)
    return replace(options, source_lang=source, target_lang=target)


def open_input(task: FileTask, options: ReadOptions, notify: Notify) -> Input:
    if task.input == STDIN and task.is_text and not task.xliff and not is_redirected(sys.stdin):
        return Input(arriving_lines(task.name, options, notify))
    if task.input != STDIN and not os.path.lexists(task.input):
        raise UserError("cannot read it: there is no such file", mend=advice_on_missing(task.input), file=task.name)
    data = read_stream(sys.stdin.buffer, task.name) if task.input == STDIN else read_bytes(task.input)
    if task.xliff and task.format in (None, "text") and b"<xliff" in data[:_HEAD_BYTES]:
        raise UserError("this is XLIFF already", mend="Say so with --format xliff.", file=task.name)
    document = open_document(data, task.name, task.format, options)
    update = None
    if isinstance(document, KeyedStrings):
        update = Update(document, task.format, options, task.existing or (None if task.xliff else task.output))
    elif task.existing:
        mend = "A bilingual file holds its own translations. For a document, pass the old ones with --memory."
        raise UserError("--update is for files of keyed strings in one language", mend=mend, file=task.name)
    for hint in (*document.hints, *(update.hints if update else ())):
        notify(f"{task.name}: {hint}")
    if isinstance(document, PlainText) and not task.xliff:
        return Input([document.lines], len(document.lines))
    lines = [Line(segment, "\n") for segment in document.segments]
    return Input([lines], len(lines), document, options, data, update)


def advice_on_missing(path: Path) -> str:
    if nearest := did_you_mean(path.name, files_in(path.parent), cutoff=0.8):
        return nearest
    if " " in path.name and not path.suffix[1:].isalnum():
        return "To translate a sentence, pipe it in: echo 'Good morning.' | ppnmt translate ..."
    return "Check the path."


def arriving_lines(name: str, options: ReadOptions, notify: Notify) -> Iterator[list[Line]]:
    if sys.stdin.isatty():
        keys = "Ctrl-Z and then Enter" if sys.platform == "win32" else "Ctrl-D"
        notify(f"Type or paste text. {keys} ends it.")
    hinted = options.unwrap
    for lines in stream_lines(sys.stdin.buffer, options, name):
        if not hinted and looks_wrapped([line.segment.text for line in lines]):
            hinted = True
            notify(f"{name}: {WRAPPED_HINT}")
        yield lines
