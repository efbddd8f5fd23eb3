"""Marked-up text that is translated in place: whatever is not a passage's text is copied from the source."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from ppnmt_cli.formats.inline import (
    Part,
    in_source_order,
    is_mark,
    join_texts,
    pair_up,
    passage_segment,
    passages,
    prose,
    shorten,
)
from ppnmt_cli.formats.raised import with_raised_text_fixed
from ppnmt_cli.formats.third_language import ThirdLanguages
from ppnmt_cli.replacements import Replacement
from ppnmt_cli.segments import Code, Segment, Translation

TEMPLATE = re.compile(r"\{\{[^{}\n]{0,300}\}\}|\{%[^{}\n]{0,300}%\}")
ENTITY = re.compile(r"&(?:[A-Za-z][\w.-]{0,31}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_ESCAPED_TAG = re.compile(
    r"(?:&lt;|\\<)(/?)([A-Za-z][\w:-]{0,30})(?:\s[^<>\n]{0,40}?=[^<>\n]{0,200}?| ?/)?(?:&gt;|\\?>)"
)
_NAMES_A_TAG = re.compile(r"(?i)br|hr|p|div|li|[uod]l|d[td]|t[rdh]|table|h[1-6]|blockquote|title|html|body|img|a|[biu]")
_CLINGING_WORDS = re.compile(r"\w(?:[^<>]*[^<>\s])?")
_SPACES = " \t\r\n\f"

Spell = Callable[[Code], str]
Writer = Callable[[Sequence[Part], Spell], str]
"""Turns a translation into source text, given how each code is spelled."""

_BEFORE_LABEL = re.compile(
    r"""(?i)(?:<(?:h[1-6]|button|option|summary|legend)\b[^<>]*>(?:\s*</?(?:a|span|i|b|em|strong|img)\b[^<>]*>)*\s*"""
    r"""|<a\b[^<>]*>\s*|<input\b[^<>]*\bvalue=["']?|(?m:^) {0,3}#{1,6}[ \t]+[*_\[]*)\Z"""
)
"""What opens a heading, a button or a link by itself in HTML and Markdown."""
_LONGEST_TAGS = 400


class Markup(NamedTuple):
    """The payload of a code: where it stands in the source."""

    start: int
    end: int
    name: str = ""
    """The element's name, by which the halves of a pair find each other."""


class Piece(NamedTuple):
    start: int
    end: int
    part: Part | None
    """None is markup that no sentence runs over."""


class Excerpt(NamedTuple):
    """Text as a parser sees it, without the prefixes of its lines."""

    text: str
    offsets: Sequence[int]
    """Where in the source each character starts, and then where the last one ends."""

    def code(
        self,
        start: int,
        end: int,
        kind: Literal["standalone", "open", "close"] = "standalone",
        *,
        name: str = "",
        display: str = "",
        is_word: bool = True,
    ) -> Piece:
        markup = Markup(self.offsets[start], self.offsets[end], name)
        return Piece(start, end, Code(display or shorten(self.text[start:end]), kind, markup, is_word))


class Dialect(NamedTuple):
    decode: Callable[[str], str]
    writer: Callable[[str], Writer]
    """The writer for a passage, given the passage's source text without its codes."""


class _Place(NamedTuple):
    start: int
    end: int
    segment: Segment
    writer: Writer


class _Edit(NamedTuple):
    start: int
    end: int
    text: Callable[[], str]


class Splicer:
    def __init__(self, source: str, source_lang: str | None) -> None:
        self.source, self.languages = source, ThirdLanguages(source_lang)
        self.line_starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", source))]
        self._places: list[_Place] = []

    @property
    def segments(self) -> list[Segment]:
        return [place.segment for place in self._in_order()]

    def location(self, position: int) -> str:
        return f"line {bisect_right(self.line_starts, position)}"

    def changed(self, translations: Sequence[Translation]) -> list[int]:
        """Where each passage starts whose translation differs from it, in order."""
        pairs = zip(self._in_order(), translations, strict=True)
        return [place.start for place, translation in pairs if translation.text != place.segment.text]

    def add(self, excerpt: Excerpt, start: int, end: int, markup: Iterable[Piece], dialect: Dialect) -> None:
        """Find the passages between `start` and `end`. `markup` is in order, and all that lies between it is text."""
        pieces: list[Piece] = []
        for piece in (*markup, Piece(end, end, None)):
            pieces += *_text_pieces(excerpt.text, start, piece.start, dialect), piece
            start = piece.end
        for is_cut, flow in groupby(pieces, lambda piece: piece.part is None):
            if not is_cut:
                self._add_flow(excerpt, list(flow), dialect)

    def write(self, translations: Sequence[Translation], extra: Iterable[Replacement] = ()) -> str | None:
        """The source with its translations and the `extra` replacements, or None if no translation changes it."""
        changed = [
            (place, translation.text)
            for place, translation in zip(self._in_order(), translations, strict=True)
            if translation.text != place.segment.text
        ]
        if not changed:
            return None

        def translated(place: _Place, text: str) -> _Edit:
            parts = join_texts(in_source_order(place.segment.parts(text), place.segment, _is_half))
            return _Edit(place.start, place.end, lambda: place.writer(parts, spell))

        def spell(code: Code) -> str:
            return render(markup_of(code).start, markup_of(code).end)

        def render(start: int, end: int) -> str:
            # A code's own text may hold edits too, such as an image's alt text.
            pieces: list[str] = []
            for edit in edits[bisect_left(starts, start) : bisect_left(starts, end)]:
                if start <= edit.start and edit.end <= end:
                    pieces += self.source[start : edit.start], edit.text()
                    start = edit.end
            return "".join(pieces) + self.source[start:end]

        edits = [translated(*change) for change in changed]
        edits += [_Edit(start, end, text.__str__) for start, end, text in extra]
        edits.sort(key=lambda edit: (edit.start, -edit.end))
        starts = [edit.start for edit in edits]
        # One past the end, so that text can be added there.
        return render(0, len(self.source) + 1)

    def _in_order(self) -> list[_Place]:
        return sorted(self._places, key=lambda place: place.start)

    def _add_flow(self, excerpt: Excerpt, flow: Sequence[Piece], dialect: Dialect) -> None:
        parts = pair_up([piece.part for piece in flow if piece.part is not None], lambda code: markup_of(code).name)
        for span in passages(parts, lambda code: markup_of(code).name in ("a", "link")):
            own = flow[span]
            start, end = excerpt.offsets[own[0].start], excerpt.offsets[own[-1].end]
            spelled = "".join(excerpt.text[piece.start : piece.end] for piece in own if isinstance(piece.part, str))
            fixed, location = with_raised_text_fixed(parts[span]), self.location(start)
            if not self.languages.stays(prose(fixed), location):
                is_label = bool(_BEFORE_LABEL.search(self.source, max(start - _LONGEST_TAGS, 0), start))
                segment = replace(passage_segment(fixed, location), is_label=is_label)
                self._places.append(_Place(start, end, segment, dialect.writer(spelled)))


def markup_of(code: Code) -> Markup:
    assert isinstance(code.payload, Markup)
    return code.payload


def _is_half(code: Code) -> bool:
    """A tag whose partner lies outside the passage."""
    return is_mark(code) and isinstance(code.payload, Markup) and bool(code.payload.name)


def _text_pieces(text: str, start: int, end: int, dialect: Dialect) -> Iterator[Piece]:
    """The words apart from the space around them, so that the source's indentation stays outside a passage."""
    first = end - len(text[start:end].lstrip(_SPACES))
    last = first + len(text[first:end].rstrip(_SPACES))
    for left, right in ((start, first), (first, last), (last, end)):
        if left < right:
            yield Piece(left, right, re.sub(f"[{_SPACES}]+", " ", dialect.decode(text[left:right])))


def with_matches(
    markup: Iterable[Piece], start: int, end: int, find: Callable[[int, int], Iterable[Piece]]
) -> Iterator[Piece]:
    """The outermost pieces of `markup` in order, with whatever `find` finds in the text between them."""
    for piece in sorted(markup, key=lambda piece: (piece.start, -piece.end)):
        if piece.start >= start:
            yield from (*find(start, piece.start), piece)
            start = piece.end
    yield from find(start, end)


def mentioned_tags(excerpt: Excerpt) -> list[Piece]:
    """A tag that the text speaks of, as in "&lt;b&gt;", is a word. "&lt;your name&gt;" is prose.

    Two that cling to the words between them are a pair.
    """
    found = list(_ESCAPED_TAG.finditer(excerpt.text))
    closed = {tag[2] for tag in found if tag[1]}
    tags = [tag for tag in found if tag[2] in closed or "=" in tag[0] or _NAMES_A_TAG.fullmatch(tag[2])]
    pieces = {tag: excerpt.code(*tag.span()) for tag in tags}
    for first, second in pairwise(tags):
        is_closed = not first[1] and second[1] and first[2] == second[2]
        if is_closed and _CLINGING_WORDS.fullmatch(excerpt.text, first.end(), second.start()):
            pieces[first] = excerpt.code(*first.span(), "open", name="mentioned")
            pieces[second] = excerpt.code(*second.span(), "close", name="mentioned")
    return list(pieces.values())


def entity_spellings(source: str) -> dict[int, str]:
    """A translation table that writes symbols, such as a no-break space, with the source's own entities."""
    found = ((html.unescape(entity), entity) for entity in ENTITY.findall(source))
    return {ord(char): entity for char, entity in found if len(char) == 1 and not char.isascii() and not char.isalpha()}
