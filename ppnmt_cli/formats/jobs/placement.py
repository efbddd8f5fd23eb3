"""Finding each unit's source in the original. Ids prove nothing, because tools join, split and renumber units."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ppnmt_cli.formats.jobs.cuts import has_content
from ppnmt_cli.formats.jobs.reader import JOINT, JobUnit, Mark
from ppnmt_cli.segments import FIRST_MARKER, MARKER, Range, Segment

_ANY_CODE = chr(FIRST_MARKER)
_DISTINCTIVE = 30
"""A shorter source, such as "Yes.", could be found inside another sentence."""


class Span(NamedTuple):
    segment: int
    start: int
    end: int


class Placement:
    """The original as one string without white space, of which each unit claims a stretch."""

    def __init__(self, segments: Sequence[Segment], units: Sequence[JobUnit]) -> None:
        self._segments = segments
        texts = [_squeezed(MARKER.sub(_ANY_CODE, each.text)) if has_content(each.text) else "" for each in segments]
        self._text, self._starts = "".join(texts), list(accumulate(map(len, texts), initial=0))
        self._claimed = bytearray(len(self._text))
        self._offsets: dict[int, list[int]] = {}
        sources = [
            _squeezed("".join(_ANY_CODE if isinstance(part, Mark) else part for part in unit.source)) for unit in units
        ]
        spans: list[Range | None] = [None] * len(units)
        for shortest in (_DISTINCTIVE, 0):
            cursor = 0
            for index, source in enumerate(sources):
                spans[index] = spans[index] or self._claim(source, cursor, may_search=len(source) >= shortest)
                if span := spans[index]:
                    _, cursor = span
        self.places = [None if span is None else list(self._places(*span)) for span in spans]
        """For each unit: None if it is not in the original, and several places if it joins segments."""

    def unclaimed(self) -> Iterator[Span]:
        for run in re.finditer(b"\0+", self._claimed):
            yield from self._places(*run.span())

    def _claim(self, source: str, cursor: int, may_search: bool) -> Range | None:
        for start in self._occurrences(source, cursor, may_search):
            end = start + len(source)
            if not any(self._claimed[start:end]):
                self._claimed[start:end] = b"\1" * len(source)
                return start, end
        return None

    def _occurrences(self, source: str, cursor: int, may_search: bool) -> Iterator[int]:
        if self._text.startswith(source, cursor):
            yield cursor
        if not may_search:
            return
        for begin, end in (cursor, len(self._text)), (0, cursor + len(source)):
            found = self._text.find(source, begin, end)
            while found >= 0:
                yield found
                found = self._text.find(source, found + 1, end)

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
