"""Which sentences of a translation answer to which of its source: by length (Gale and Church 1993), by the numbers and
names that both hold, by their punctuation, and by where paragraphs end."""

import math
import re
import sys
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ppnmt_cli.languages.words import skeleton

_SHAPES = {(1, 1): 0.0, (1, 2): 3.0, (2, 1): 3.0, (1, 3): 5.5, (3, 1): 5.5, (1, 0): 4.5, (0, 1): 4.5}
"""The cost of so many sentences to so many."""
_VARIANCE = 5.0
_WORST_LENGTH = 7.0
_ACROSS_PARAGRAPHS, _ONE_SIDED_END, _OTHER_ENDING, _ANCHOR, _LONE_NUMBER = 2.5, 1.0, 1.0, 1.5, 0.7
_SLACK, _FIRST_SLACK, _MOST_SLACK = 25, 4, 64
"""How many sentences a pairing may stray: in a short text, and in a long one, where it doubles until it suffices."""
_SHORT_TEXT = 400
_LANDMARK = re.compile(r"\d+|[^\W\d_]{6,}")
_ANCHORS = re.compile(r"\d+|[^\W\d_]{4,}")
_ENDINGS = str.maketrans("。？！：؟।", ".?!:?.")


class Bead(NamedTuple):
    """Sentences that translate each other, counted through the whole text. One side may be empty."""

    sources: range
    targets: range


class _Run(NamedTuple):
    """One to three neighbouring sentences."""

    length: int
    anchors: frozenset[str]
    numbers: frozenset[str]
    ending: str
    ends_paragraph: bool
    breaks: int


_Runs = dict[tuple[int, int], _Run]
"""By their end and their number of sentences."""


def are_parallel(sources: Sequence[str], targets: Sequence[str]) -> bool:
    """Whether each paragraph answers to the one in its place. A shift shows as misfits close together."""
    if len(sources) != len(targets):
        return False
    ratio = length_ratio(sources, targets)
    misfits = [not is_likely_pair(source, target, ratio) for source, target in zip(sources, targets, strict=True)]
    return not any(sum(misfits[start : start + 4]) > 1 for start in range(len(misfits)))


def is_likely_pair(source: str, target: str, ratio: float) -> bool:
    """`ratio` is the usual length of a translation, in parts of its source's."""
    return _length_cost(len(source) * ratio, len(target)) < _WORST_LENGTH / 2


def length_ratio(sources: Sequence[str], targets: Sequence[str]) -> float:
    return (sum(map(len, targets)) + 50) / (sum(map(len, sources)) + 50)


def pair_sentences(
    source_paragraphs: Sequence[Sequence[str]], target_paragraphs: Sequence[Sequence[str]]
) -> list[Bead]:
    sources, targets = _runs(source_paragraphs), _runs(target_paragraphs)
    count, other = (sum(map(len, paragraphs)) for paragraphs in (source_paragraphs, target_paragraphs))
    ratio = _usual_ratio(source_paragraphs, target_paragraphs)
    if min(count, other) <= _SHORT_TEXT:
        return _cheapest(sources, targets, ratio, _band([(0, 0), (count, other)], _SLACK))
    anchors = [(0, 0), *_shared_landmarks(source_paragraphs, target_paragraphs), (count, other)]
    slack = _FIRST_SLACK
    while True:
        band = _band(anchors, slack)
        beads = _cheapest(sources, targets, ratio, band)
        corners = ((band[bead.sources.stop], bead.targets.stop) for bead in beads)
        is_cramped = any(0 < column < other and column in (row[0], row[-1]) for row, column in corners)
        if not is_cramped or slack >= _MOST_SLACK:
            return beads
        slack *= 2


def _band(anchors: Sequence[tuple[int, int]], slack: int) -> list[range]:
    """After each number of source sentences, the numbers of target sentences to try, on the way through `anchors`."""
    _, total = anchors[-1]
    band: list[range] = []
    for (top, left), (bottom, right) in pairwise(anchors):
        del band[top:]
        for row in range(top, bottom + 1):
            first, last = sorted((left + row - top, right - (bottom - row)))
            band.append(range(max(max(first, left) - slack, 0), min(min(last, right) + slack, total) + 1))
    return band


def _shared_landmarks(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """The longest chain, in order, of sentence pairs that share a number or a word which no other sentence has."""
    ours, theirs = _landmarks(sources), _landmarks(targets)
    pairs = {(row, theirs[word]) for word, row in ours.items() if row and theirs.get(word)}
    ends: list[tuple[int, int]] = []
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for row, column in sorted(pairs, key=lambda pair: (pair[0], -pair[1])):
        length = bisect_left(ends, column, key=lambda end: end[1])
        previous[row, column] = ends[length - 1] if length else None
        ends[length : length + 1] = [(row, column)]
    chain = ends[-1:]
    while chain and (before := previous[chain[-1]]):
        chain.append(before)
    return chain[::-1]


def _landmarks(paragraphs: Sequence[Sequence[str]]) -> dict[str, int]:
    """Each with the index of its sentence, or 0 if several have it."""
    found: dict[str, int] = {}
    for index, text in enumerate(text for paragraph in paragraphs for text in paragraph):
        for word in set(_LANDMARK.findall(text)):
            found[word] = 0 if word in found else index
    return found


def _cheapest(sources: _Runs, targets: _Runs, ratio: float, band: Sequence[range]) -> list[Bead]:
    costs: dict[int, dict[int, float]] = {}
    steps: list[dict[int, tuple[int, int]]] = []
    for row, columns in enumerate(band):
        costs[row] = {} if row else {0: 0.0}
        costs.pop(row - 4, None)
        steps.append({})
        shapes = [(shape, cost, costs[row - shape[0]]) for shape, cost in _SHAPES.items() if shape[0] <= row]
        for column in columns:
            least = math.inf
            for shape, cost, earlier in shapes:
                taken, given = shape
                total = earlier.get(column - given, math.inf) + cost
                # Shared words are all that can lower a cost.
                if taken and given and total - 3 * _ANCHOR < least:
                    total += _misfit(sources[row, taken], targets[column, given], ratio)
                if total < least:
                    least = costs[row][column] = total
                    steps[row][column] = shape
    beads = []
    row, column = len(band) - 1, band[-1][-1]
    while row or column:
        taken, given = steps[row][column]
        beads.append(Bead(range(row - taken, row), range(column - given, column)))
        row, column = row - taken, column - given
    return beads[::-1]


def _usual_ratio(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> float:
    """Of whole texts, or of mean sentences if that is nearer to 1, as it is where a part was left untranslated."""
    ours, theirs = ([text for paragraph in side for text in paragraph] for side in (sources, targets))
    whole = length_ratio(ours, theirs)
    return min(whole, whole * max(len(ours), 1) / max(len(theirs), 1), key=lambda ratio: abs(math.log(ratio)))


def _runs(paragraphs: Sequence[Sequence[str]]) -> _Runs:
    texts = [text for paragraph in paragraphs for text in paragraph]
    ends = [index == len(paragraph) - 1 for paragraph in paragraphs for index in range(len(paragraph))]
    words = [frozenset(map(_anchor, _ANCHORS.findall(text))) for text in texts]
    runs = {}
    for end in range(1, len(texts) + 1):
        for start in range(max(0, end - 3), end):
            text = " ".join(texts[start:end])
            anchors = frozenset().union(*words[start:end])
            numbers = frozenset(filter(str.isdigit, anchors))
            ending = re.sub(r"[^.?!:]", "", text[-2:].translate(_ENDINGS))[-1:]
            runs[end, end - start] = _Run(
                len(text), anchors, numbers, ending, ends[end - 1], sum(ends[start : end - 1])
            )
    return runs


def _anchor(word: str) -> str:
    return sys.intern(word.lstrip("0") if word.isdigit() else skeleton(word)[:4])


def _misfit(source: _Run, target: _Run, ratio: float) -> float:
    return (
        _length_cost(source.length * ratio, target.length)
        + _ACROSS_PARAGRAPHS * (source.breaks + target.breaks)
        + _ONE_SIDED_END * (source.ends_paragraph != target.ends_paragraph)
        + _OTHER_ENDING * (source.ending != target.ending)
        + _LONE_NUMBER * min(3, len(source.numbers ^ target.numbers))
        - _ANCHOR * min(3, len(source.anchors & target.anchors))
    )


def _length_cost(expected: float, found: float) -> float:
    return min(_WORST_LENGTH, (found - expected) ** 2 / (_VARIANCE * (expected + found + 10)))
