"""Finding each unit's source in the original. Ids prove nothing, because tools join, split and renumber units."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ppnmt_cli.files.xml import legal_xml
from ppnmt_cli.formats.jobs.cuts import has_content
from ppnmt_cli.formats.jobs.reader import JOINT, JobUnit, Mark
from ppnmt_cli.segments import FIRST_MARKER, MARKER, Range, Segment

_ANY_CODE = chr(FIRST_MARKER)
_DISTINCTIVE = 30
"""A shorter source, such as "Yes.", could be found inside another sentence."""
_OPENING = 200
"""The characters by which a sentence is looked up."""
_MAY_START_SENTENCE = re.compile(r"(?<=[^\w ])")


class Span(NamedTuple):
    segment: int
    start: int
    end: int


class Placement:
    """The original as one string without white space, of which each unit claims a stretch.

    Where the job has kept the original's keys, a unit starts in a segment with its key, or nowhere.
    """

    def __init__(self, segments: Sequence[Segment], units: Sequence[JobUnit]) -> None:
        self._segments = segments
        texts = [_squeezed(MARKER.sub(_ANY_CODE, each.text)) if has_content(each.text) else "" for each in segments]
        self._text, self._starts = "".join(texts), list(accumulate(map(len, texts), initial=0))
        self._claimed = bytearray(len(self._text))
        self._offsets: dict[int, list[int]] = {}
        sources = [
            _squeezed("".join(_ANY_CODE if isinstance(part, Mark) else part for part in unit.source)) for unit in units
        ]
        self._keys = [_squeezed(legal_xml(segment.context)) for segment in segments]
        known = set(self._keys)
        keys = [key if (key := _squeezed(unit.key)) in known else "" for unit in units]
        if not any(keys):
            self._keys = [""] * len(segments)
        self._occurrences: dict[str, dict[str, list[int]]] = {}
        spans: list[Range | None] = [None] * len(units)
        for shortest in (_DISTINCTIVE, 0):
            cursor = 0
            for index, source in enumerate(sources):
                spans[index] = spans[index] or self._claim(source, keys[index], cursor, len(source) >= shortest)
                if span := spans[index]:
                    _, cursor = span
        self.places = [None if span is None else list(self._places(*span)) for span in spans]
        """For each unit: None if it is not in the original, and several places if it joins segments."""

    def unclaimed(self) -> Iterator[Span]:
        for run in re.finditer(b"\0+", self._claimed):
            yield from self._places(*run.span())

    def _claim(self, source: str, key: str, cursor: int, may_search: bool) -> Range | None:
        for start in self._candidates(source, key, cursor, may_search):
            end = start + len(source)
            if self._claimed.find(1, start, end) < 0:
                self._claimed[start:end] = b"\1" * len(source)
                return start, end
        return None

    def _candidates(self, source: str, key: str, cursor: int, may_search: bool) -> Iterator[int]:
        """At the cursor, then after it, then before it. An occurrence is offered once: it is taken, or not free."""
        if not source or (self._text.startswith(source, cursor) and self._key_at(cursor) == key):
            yield cursor
        starts = self._occurrences_of(source).get(key, []) if may_search else []
        while starts:
            yield starts.pop(bisect_left(starts, cursor) % len(starts))

    def _occurrences_of(self, source: str) -> dict[str, list[int]]:
        if source not in self._occurrences:
            opening = source[:_OPENING]

            def text_at(start: int) -> str:
                return self._text[start : start + len(opening)]

            first, last = (bound(self._index, opening, key=text_at) for bound in (bisect_left, bisect_right))
            by_key = self._occurrences[source] = {}
            for start in sorted(self._index[first:last]):
                if self._text.startswith(source, start):
                    by_key.setdefault(self._key_at(start), []).append(start)
        return self._occurrences[source]

    @cached_property
    def _index(self) -> list[int]:
        """A suffix array of the places where a sentence may start."""
        starts: set[int] = set()
        for segment, start, end in zip(self._segments, self._starts, self._starts[1:], strict=False):
            lengths = (len(_squeezed(piece)) for piece in _MAY_START_SENTENCE.split(segment.text))
            starts.update(at for at in accumulate(lengths, initial=start) if at < end)
        return sorted(starts, key=lambda start: self._text[start : start + _OPENING])

    def _key_at(self, position: int) -> str:
        return self._keys[bisect_right(self._starts, position) - 1]

    def _places(self, start: int, end: int) -> Iterator[Span]:
        while start < end:
            number = bisect_right(self._starts, start) - 1
            first, stop = self._starts[number], min(end, self._starts[number + 1])
            if number not in self._offsets:
                self._offsets = {
                    number: [at for at, char in enumerate(self._segments[number].text) if not char.isspace()]
                }
            yield Span(number, self._offsets[number][start - first], self._offsets[number][stop - first - 1] + 1)
            start = stop


def _squeezed(text: str) -> str:
    return "".join(text.replace(JOINT, "").split())
