"""From a returned job to one translation for each segment of the original, and what stands in the way."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ppnmt_cli.formats.document import Document
from ppnmt_cli.formats.inline import partners
from ppnmt_cli.formats.jobs.cuts import glue
from ppnmt_cli.formats.jobs.placement import Placement, Span
from ppnmt_cli.formats.jobs.reader import JOINT, JobUnit, Mark
from ppnmt_cli.formats.jobs.spacing import without_layout
from ppnmt_cli.protect.masked_text import mask_items
from ppnmt_cli.segments import FIRST_MARKER, MARKER, Segment, Translation

_VARIABLE = re.compile(r"(?:%(?!%)|[$#@]?\{|<)\S+")
_QUOTED_LENGTH = 50


@dataclass(frozen=True)
class Problem:
    kind: Literal["tag", "empty", "original", "note"]
    """A note is told, and stops nothing."""
    place: str
    message: str
    line: int | None = None
    """In the job."""


@dataclass
class _Piece:
    """A unit in its place."""

    unit: JobUnit
    place: Span
    source: str
    is_absorbed: bool
    """The unit begins in an earlier segment, which gets all of its target."""
    target: str = ""
    """Like the source, with the markers of the segment's codes."""


class Merger:
    """The translations are always complete: where there is a problem, they keep the source's text or tags."""

    def __init__(self, document: Document, units: Sequence[JobUnit], allows_empty: bool = False) -> None:
        segments, self._takes_line_breaks = document.segments, document.takes_line_breaks
        self.problems: list[Problem] = []
        self._segments, self._allows_empty = segments, allows_empty
        self._pieces: defaultdict[int, list[_Piece]] = defaultdict(list)
        placement = Placement(segments, units)
        for unit, places in zip(units, placement.places, strict=True):
            self._take(unit, places)
        for place in placement.unclaimed():
            segment = segments[place.segment]
            quoted = _quoted(segment.display(segment.text[place.start : place.end]))
            self.problems.append(Problem("original", segment.location, f"the original has {quoted}, which no unit has"))
        self.translations = [
            self._translation(segment, self._pieces[number]) for number, segment in enumerate(segments)
        ]
        self.problems.sort(key=lambda problem: (problem.line is None, problem.line or 0))

    def _take(self, unit: JobUnit, places: Sequence[Span] | None) -> None:
        if not places:
            if shown := _words(unit.source if places is None else unit.target):
                what = "is not in the original" if places is None else "translates nothing: the unit's source is empty"
                place = f"unit {unit.id} ({unit.key})" if unit.key else f"unit {unit.id}"
                self.problems.append(Problem("original", place, f"{_quoted(shown)} {what}", unit.line))
            return
        pieces = [
            _Piece(unit, place, self._segments[place.segment].text[place.start : place.end], place != places[0])
            for place in places
        ]
        first, *others = pieces
        if others:
            joined = ", ".join(self._segments[other.place.segment].location for other in others)
            if any(MARKER.search(other.source) for other in others):
                self._report("tag", first, f"it is joined with {joined}, whose tags cannot move here. Split it again")
                return
            self._report("note", first, f"it is joined with {joined}, and takes the translation from there")
        for piece in pieces:
            self._pieces[piece.place.segment].append(piece)

    def _translation(self, segment: Segment, pieces: list[_Piece]) -> Translation:
        if not pieces:
            return Translation(segment, segment.text, origin="copy")
        pieces.sort(key=lambda piece: piece.place)
        # A translator may move a tag to another sentence of the paragraph.
        shared = {mark: marker for piece in pieces for mark, marker in _markers(piece).items()}
        for piece in pieces:
            piece.target = self._target(piece, shared | _markers(piece))
        self._mend_tags(segment, pieces)
        self._check_variables(segment, pieces)
        # A segment is only as far along as its least reviewed sentence.
        origin = min((piece.unit.origin for piece in pieces), key=("model", "memory", "file").index)
        return Translation(segment, _joined(segment, pieces), origin=origin)

    def _target(self, piece: _Piece, markers: dict[Mark, str]) -> str:
        unit = piece.unit
        if piece.is_absorbed:
            return ""
        if unit.has_empty_segment and not self._allows_empty:
            what = "a segment of the target" if _words(unit.target) else "the target"
            self._report("empty", piece, f"{what} is empty: {_quoted(_words(unit.source))}")
            return piece.source
        if unit.has_empty_segment:
            self._report("note", piece, f"left empty: {_quoted(_words(unit.source))}")
        for number in dict.fromkeys(part.id for part in unit.target if isinstance(part, Mark) and part not in markers):
            self._report("tag", piece, f"the target has a tag {number}, which the source lacks")
        text = "".join(
            markers.get(part, "") if isinstance(part, Mark) else MARKER.sub("", part) for part in unit.target
        )
        if not _words(unit.target):
            return text.replace(JOINT, "").strip() or "".join(MARKER.findall(piece.source))
        return without_layout(text, piece.source, self._segments[piece.place.segment], self._takes_line_breaks)

    def _mend_tags(self, segment: Segment, pieces: Sequence[_Piece]) -> None:
        counts = Counter(marker for piece in pieces for marker in MARKER.findall(piece.target))
        for piece in pieces:
            marks = {marker: mark for mark, marker in _markers(piece).items()}
            faults: dict[str, str] = {}
            for marker in MARKER.findall(piece.source):
                if counts[marker] != 1:
                    fault = "is missing from the target" if not counts[marker] else "is in the target more than once"
                    number = marks[marker].id if marker in marks else ""
                    faults.setdefault(number, f"tag {number} ({segment.code(marker).display}) {fault}")
            for fault in faults.values():
                self._report("tag", piece, fault)
        for piece in pieces:
            wrong = [marker for marker in MARKER.findall(piece.source) if counts[marker] != 1]
            for other in pieces if wrong else ():
                other.target = other.target.translate(dict.fromkeys(map(ord, wrong)))
            piece.target += "".join(wrong)
        if not _is_nested(segment, _joined(segment, pieces)):
            moved = [piece for piece in pieces if MARKER.findall(piece.source) != MARKER.findall(piece.target)]
            if set(counts.values()) == {1}:
                self._report("tag", moved[0], "a pair of tags overlaps another, or closes before it opens")
            for piece in moved:
                piece.target = MARKER.sub("", piece.target) + "".join(MARKER.findall(piece.source))

    def _check_variables(self, segment: Segment, pieces: Sequence[_Piece]) -> None:
        """Placeholders such as %s travel as text, so no tool has guarded them."""
        whole = " ".join(piece.target for piece in pieces)
        for piece in pieces:
            for item in dict.fromkeys(mask_items(piece.source, segment).items.values()):
                if _VARIABLE.fullmatch(item) and item not in whole and piece.target:
                    self._report("note", piece, f"the placeholder {segment.display(item)} is missing from the target")

    def _report(self, kind: Literal["tag", "empty", "note"], piece: _Piece, message: str) -> None:
        place = f"unit {piece.unit.id} ({self._segments[piece.place.segment].location})"
        self.problems.append(Problem(kind, place, message, piece.unit.line))


def _markers(piece: _Piece) -> dict[Mark, str]:
    """The source's tags are the original's codes in order, whatever ids a tool has given them."""
    marks = () if piece.is_absorbed else (part for part in piece.unit.source if isinstance(part, Mark))
    return dict(zip(marks, MARKER.findall(piece.source), strict=False))


def _joined(segment: Segment, pieces: Sequence[_Piece]) -> str:
    texts: list[str] = []
    previous = None
    for piece in pieces:
        gap = segment.text[previous.place.end if previous else 0 : piece.place.start]
        if previous and gap == " " and not (previous.target and piece.target):
            gap = " " if piece.target and "".join(texts).strip() else ""
        elif previous:
            gap = glue(gap, (previous.source, piece.source), (previous.target, piece.target))
        texts += gap, piece.target
        previous = piece
    return "".join(texts) + segment.text[pieces[-1].place.end :]


def _is_nested(segment: Segment, text: str) -> bool:
    order = [ord(marker) - FIRST_MARKER for marker in MARKER.findall(text)]
    pairs = partners([segment.codes[index] for index in order])
    return {order[start]: order[end] for start, end in pairs.items()} == partners(segment.codes)


def _words(parts: Sequence[str | Mark]) -> str:
    return " ".join("".join(part for part in parts if isinstance(part, str)).replace(JOINT, " ").split())


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= _QUOTED_LENGTH else f"“{text[: _QUOTED_LENGTH - 1]}…”"
