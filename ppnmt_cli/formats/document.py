"""What every file format provides."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ppnmt_cli.errors import counted
from ppnmt_cli.formats.inline import Part
from ppnmt_cli.segments import Check, Finding, Segment, Translation


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    unwrap: bool = False
    redo: bool = False
    """In a bilingual file, also offer what is still unreviewed machine output, or only a copy of the source."""
    source_lang: str | None = None
    target_lang: str | None = None
    """The job's languages, where they are known before the file is read."""
    line_length: int = 42
    reading_speed: float = 20
    """For subtitles: the most characters in a line, and in a second. 0 is no limit."""
    linked_headings: str | None = None
    """For Markdown: the fragments under which other files link to its headings, with spaces between."""
    updates: str | None = None
    """For a job of keyed strings: the translation that has the keys which the job lacks, from the job's folder."""
    edition: int = 2
    """Of the rules that find a file's segments. A job records it, so that `merge` finds the ones that its units have.

    Edition 1 takes each JSON value whole, includes hidden cells, slides and styles, leaves out the words of Word's
    numbering, reads a drop cap apart from its word, has one plural of a gettext message for all its forms, and reads
    every line of a subtitle with its dots.
    """


DEFAULT_READING = ReadOptions()


class Key(NamedTuple):
    """What a text is called in a file and in its translation alike: a resource name, or a cell."""

    name: str
    sheet: str = ""
    """A part of the file whose own name may have been translated."""


class Document(ABC):
    """A parsed file. A format's constructor takes `(data: bytes, name: str, options: ReadOptions)`."""

    segments: Sequence[Segment]
    """What is to be translated, in reading order."""
    source_lang: str | None = None
    target_lang: str | None = None
    """The languages that a bilingual file declares."""
    hints: Sequence[str] = ()
    """Advice for the user, such as a part of the file that was left alone."""
    takes_line_breaks: bool = False
    """Whether a translator may break a target's lines where the source has no break."""

    @abstractmethod
    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        """The file with one translation in the place of each segment."""

    def check(self, translations: Sequence[Translation]) -> Sequence[Finding]:
        """What the format has against the last of `translations`, which are those of its first segments."""
        size, limit = len(translations[-1].target), translations[-1].segment.max_length
        return [too_long(size, "characters", limit)] if 0 < limit < size else []

    def keyed_segments(self) -> Sequence[tuple[Key, Segment]]:
        """Every text with its key, by which it is paired with its translation. Empty if there is only an order."""
        is_keyed = all(segment.context for segment in self.segments)
        return [(Key(segment.context), segment) for segment in self.segments] if is_keyed else ()


@dataclass(frozen=True, slots=True)
class Unit:
    source: Sequence[Part]
    target: Sequence[Part]
    location: str = ""
    context: str = ""
    """As a segment's."""
    before: str = ""
    after: str = ""
    """The source texts on either side of it, where a memory records them."""
    changed: str = ""
    """When, as TMX writes it: 20260131T120000Z."""
    target_lang: str = ""
    """Where each unit of a file states its own."""
    is_machine: bool = False
    """Whether it is machine output or a stale match that nobody has reviewed, or work that a reviewer has rejected."""
    is_rejected: bool = False
    is_match: bool = False
    """Whether it is a memory's exact match, which nobody has changed or confirmed here."""
    is_correction: bool = False
    """Whether `memory add` wrote it."""
    speaker: str = ""


@dataclass(frozen=True)
class Bitext:
    units: Sequence[Unit]
    source_lang: str | None = None
    target_lang: str | None = None
    untranslated: Sequence[tuple[int, Unit]] = ()
    """What still waits for a translation, each with the number of units before it."""


def too_long(size: int, measure: str, limit: int) -> Finding:
    return Finding(Check.TOO_LONG, f"{size} {measure}, where the file allows {limit}")


class BilingualDocument(Document):
    """A file that holds its translations beside their sources."""

    @abstractmethod
    def bitext(self) -> Bitext:
        """The translations that the file already has."""


def checksum(*texts: str) -> str:
    """Short enough to store beside a text, to tell later whether it has changed."""
    return format(zlib.crc32("\0".join(texts).encode()), "08x")


def left_alone(count: int, noun: str, reason: str) -> list[str]:
    """The hint that says so, or none if the count is 0."""
    return [f"Left {counted(count, noun)} alone: {reason}."] if count else []
