"""Plain text: one segment to a line, from a file or a stream."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedIOBase
from itertools import chain, pairwise
from typing import BinaryIO, NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import binary_error, decode_text
from ppnmt_cli.formats.document import DEFAULT_READING, Document, ReadOptions
from ppnmt_cli.formats.line_ends import join_wrapped
from ppnmt_cli.formats.refusals import refuse_by_content
from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.segments import Segment, Translation

MAX_LINE_LENGTH = 20_000_000
WINDOW_LINES = 2000
_READ_BYTES = 2**18
_LINE = re.compile(r"([^\r\n]*+)(\r\n|[\r\n])|([^\r\n]++)")
_LIST_ITEM = re.compile(r"\s*(?:[-*•–>#|]+|\(?\d{1,3}[.)]|\(?[a-z]\))\s")
_FULL_LINE = 45
"""A shorter line is a heading or an address, unless the next one goes on in lower case."""
WRAPPED_HINT = "the lines look hard-wrapped, and each is translated alone: pass --unwrap to join the paragraphs"


class Line(NamedTuple):
    segment: Segment
    ending: str


class _Row(NamedTuple):
    number: int
    text: str
    ending: str


class PlainText(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions = DEFAULT_READING) -> None:
        refuse_by_content(data, name)
        text = decode_text(data, name, options.encoding, languages=[options.source_lang])
        rows = list(_rows(text, name))
        self.lines = [_line(paragraph, name, options) for paragraph in _paragraphs(rows, options.unwrap)]
        self.segments = [line.segment for line in self.lines]
        if not options.unwrap and looks_wrapped([row.text for row in rows]):
            self.hints = [WRAPPED_HINT]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        pairs = zip(translations, self.lines, strict=True)
        return "".join(translation.target + line.ending for translation, line in pairs).encode()


def split_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line and its ending. Unlike `str.splitlines`, a form feed or U+2028 ends no line."""
    return ((found[1] or found[3] or "", found[2] or "") for found in _LINE.finditer(text))


def looks_wrapped(lines: Sequence[str]) -> bool:
    broken = sum(
        _FULL_LINE <= len(line) <= 130 and (line.rstrip()[-1:].isalpha() or line.endswith(",")) and _goes_on(following)
        for line, following in pairwise(lines)
    )
    return broken >= max(2, sum(bool(line.strip()) for line in lines) / 5)


def stream_lines(
    stream: BinaryIO | BufferedIOBase, options: ReadOptions = DEFAULT_READING, name: str = "standard input"
) -> Iterator[list[Line]]:
    """Whatever lines have arrived, a bounded window at a time. With `unwrap`, a paragraph waits for its end."""
    held: list[list[_Row]] = []
    count = 0
    for text in _arriving_text(stream, name, options):
        rows = list(_rows(text, name, count + 1))
        count += len(rows)
        paragraphs = _paragraphs(rows, options.unwrap, held)
        held = [paragraphs.pop()] if options.unwrap and paragraphs and paragraphs[-1][-1].text.strip() else []
        for start in range(0, len(paragraphs), WINDOW_LINES):
            yield [_line(paragraph, name, options) for paragraph in paragraphs[start : start + WINDOW_LINES]]
    if held:
        yield [_line(held[0], name, options)]


def _arriving_text(stream: BinaryIO | BufferedIOBase, name: str, options: ReadOptions) -> Iterator[str]:
    """Whole lines, decoded."""
    encoding, languages = options.encoding, [options.source_lang]
    read = getattr(stream, "read1", stream.read)
    chunks: Iterator[bytes] = iter(lambda: read(_READ_BYTES), b"")
    first = next(chunks, b"")
    if first in (b"\xff", b"\xfe"):
        first += next(chunks, b"")
    refuse_by_content(first, name)
    # In UTF-16 a line cannot be found before the bytes are decoded.
    if not encoding and first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    chunks = chain([first], chunks)
    if encoding:
        chunks, encoding = _as_utf8(chunks, name, encoding), "utf-8"
    pending = bytearray()
    for chunk in chunks:
        if b"\0" in chunk:
            raise binary_error(name)
        # A carriage return at the very end may be the first half of a line end.
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
        if end:
            yield decode_text(bytes(pending) + chunk[:end], name, encoding, languages=languages)
            pending.clear()
        pending += chunk[end:]
        if len(pending) > 4 * MAX_LINE_LENGTH:
            raise _too_long(name)
    if pending:
        yield decode_text(bytes(pending), name, encoding, languages=languages)


def _as_utf8(chunks: Iterable[bytes], name: str, encoding: str) -> Iterator[bytes]:
    try:
        yield from (text.encode() for text in codecs.iterdecode(chunks, encoding))
    except (LookupError, ValueError, TypeError) as error:
        cause = f"cannot be read as {encoding}"
        raise UserError(cause, mend="Name its encoding with --encoding.", file=name) from error


def _rows(text: str, name: str, first_number: int = 1) -> Iterator[_Row]:
    for number, (line, ending) in enumerate(split_lines(text), first_number):
        if len(line) > MAX_LINE_LENGTH:
            raise _too_long(name, number)
        yield _Row(number, line, ending)


def _too_long(name: str, number: int | None = None) -> UserError:
    return UserError(f"a line is over {MAX_LINE_LENGTH:,} characters long", mend="Split it.", file=name, line=number)


def _paragraphs(rows: Iterable[_Row], unwrap: bool, begun: Iterable[list[_Row]] = ()) -> list[list[_Row]]:
    paragraphs = list(begun)
    for row in rows:
        if unwrap and paragraphs and _continues(paragraphs[-1][-1].text, row.text):
            paragraphs[-1].append(row)
        else:
            paragraphs.append([row])
    return paragraphs


def _continues(line: str, following: str) -> bool:
    if not any(map(str.isalnum, line)) or not any(map(str.isalnum, following)) or _LIST_ITEM.match(following):
        return False
    last = line.rstrip()[-1]
    return len(line) * (2 if is_unspaced(last) else 1) >= _FULL_LINE or _goes_on(following)


def _goes_on(following: str) -> bool:
    return following.lstrip()[:1].islower() and not _LIST_ITEM.match(following)


def _line(rows: Sequence[_Row], name: str, options: ReadOptions) -> Line:
    text = join_wrapped([row.text for row in rows], options.source_lang)
    if len(text) > MAX_LINE_LENGTH:
        raise _too_long(name, rows[0].number)
    return Line(Segment.build([text], f"line {rows[0].number}"), rows[-1].ending)
