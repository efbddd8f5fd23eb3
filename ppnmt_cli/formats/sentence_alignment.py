"""Which sentences of a translation answer to which of its source: by length (Gale and Church 1993), by the numbers and
names that both hold, by their punctuation, and by where paragraphs end."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ppnmt_cli.languages.words import skeleton

_SHAPES = {(1, 1): 0.0, (1, 2): 3.0, (2, 1): 3.0, (1, 3): 5.5, (3, 1): 5.5, (1, 0): 4.5, (0, 1): 4.5}
"""The cost of so many sentences to so many."""
_VARIANCE = 5.0
_WORST_LENGTH = 7.0
_ACROSS_PARAGRAPHS, _ONE_SIDED_END, _OTHER_ENDING, _ANCHOR, _LONE_NUMBER = 2.5, 1.0, 1.0, 1.5, 0.7
_BAND = 25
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


class _Way(NamedTuple):
    """The cheapest pairing up to some place, with the sentences that its last bead has on either side."""

    cost: float
    taken: int
    given: int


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
    reach = _BAND + abs(count - other)
    best = {(0, 0): _Way(0.0, 0, 0)}
    for row in range(count + 1):
        diagonal = row * other // max(count, 1)
        for column in range(max(0, diagonal - reach), min(other, diagonal + reach) + 1):
            ways = []
            for (taken, given), cost in _SHAPES.items():
                if before := best.get((row - taken, column - given)):
                    misfit = _misfit(sources[row, taken], targets[column, given], ratio) if taken and given else 0.0
                    ways.append(_Way(before.cost + cost + misfit, taken, given))
            if ways:
                best[row, column] = min(ways)
    beads = []
    while count or other:
        _, taken, given = best[count, other]
        beads.append(Bead(range(count - taken, count), range(other - given, other)))
        count, other = count - taken, other - given
    return beads[::-1]


def _usual_ratio(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> float:
    """Of whole texts, or of mean sentences if that is nearer to 1, as it is where a part was left untranslated."""
    ours, theirs = ([text for paragraph in side for text in paragraph] for side in (sources, targets))
    whole = length_ratio(ours, theirs)
    return min(whole, whole * max(len(ours), 1) / max(len(theirs), 1), key=lambda ratio: abs(math.log(ratio)))


def _runs(paragraphs: Sequence[Sequence[str]]) -> dict[tuple[int, int], _Run]:
    """By their end and their number of sentences."""
    texts = [text for paragraph in paragraphs for text in paragraph]
    ends = [index == len(paragraph) - 1 for paragraph in paragraphs for index in range(len(paragraph))]
    runs = {}
    for end in range(1, len(texts) + 1):
        for start in range(max(0, end - 3), end):
            text = " ".join(texts[start:end])
            anchors = frozenset(
                word.lstrip("0") if word.isdigit() else skeleton(word)[:4] for word in _ANCHORS.findall(text)
            )
            numbers = frozenset(filter(str.isdigit, anchors))
            ending = re.sub(r"[^.?!:]", "", text[-2:].translate(_ENDINGS))[-1:]
            runs[end, end - start] = _Run(
                len(text), anchors, numbers, ending, ends[end - 1], sum(ends[start : end - 1])
            )
    return runs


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
