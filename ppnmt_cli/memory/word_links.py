"""Which words of past sentences translate which, from the company that they keep. No translation model is needed.

This is IBM Model 1 with a leaning to the diagonal (Dyer et al. 2013), trained in both directions at once so that the
two agree (Liang et al. 2006). A cell is one source word against one target word of the same unit.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

_ROUNDS = 5
_DIAGONAL = 3.0
"""Nats against a link from one end of a sentence to the other."""
_UNLINKED = 0.003
"""The weight of a word's having no counterpart."""
_COGNATE, _COGNATE_NATS = 0.5, 6.0
"""The likeness in spelling from which a pair is favoured, and by how much for the whole of what is above that."""
_SMOOTHING = 0.3
"""Units. Without it, a word that occurs once would explain its whole sentence."""
_LIKELY = 0.45


class Link(NamedTuple):
    source: int
    target: int
    is_mutual: bool
    """False where only one word needs the other, as the second word of a compound does."""


class _Side:
    """All words of one language, one after the other."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        numbers: dict[str, int] = {}
        self.kinds = np.array([numbers.setdefault(word, len(numbers)) for each in sentences for word in each], np.int64)
        self.spellings = np.array(list(numbers), object)
        self.lengths = np.array(list(map(len, sentences)), np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.units = np.repeat(np.arange(len(sentences)), self.lengths)
        self.places = np.arange(len(self.kinds)) - self.starts[self.units]
        self.shares = ((self.places + 0.5) / self.lengths[self.units]).astype(np.float32)
        self.counts = np.bincount(self.kinds)


def link_words(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> list[list[Link]]:
    """For each unit, its links by the places of their words. The forms of one word must be spelt alike."""
    source, target = _Side(sources), _Side(targets)
    links: list[list[Link]] = [[] for _ in sources]
    widths = target.lengths[source.units]
    if not widths.sum():
        return links
    rows = np.repeat(np.arange(len(widths), dtype=np.int32), widths)
    first_cells = np.cumsum(widths) - widths
    columns = (np.arange(len(rows)) + np.repeat(target.starts[source.units] - first_cells, widths)).astype(np.int32)
    pairs, pair_of = np.unique(source.kinds[rows] * len(target.counts) + target.kinds[columns], return_inverse=True)
    ours, theirs = np.divmod(pairs, len(target.counts))
    likeness = cpdist(source.spellings[ours], target.spellings[theirs], scorer=Indel.normalized_similarity)
    prior = np.exp(_COGNATE_NATS * np.maximum(likeness - _COGNATE, 0))[pair_of]
    prior *= np.exp(-_DIAGONAL * np.abs(source.shares[rows] - target.shares[columns]))

    together: NDArray[np.number] = np.bincount(pair_of).astype(np.float32)
    # Dice's coefficient is the first guess.
    forward = backward = 2 * together / (source.counts[ours] + target.counts[theirs] + _SMOOTHING)
    for _ in range(_ROUNDS):
        of_source = _normalised(backward.astype(np.float32)[pair_of] * prior, rows)
        of_target = _normalised(forward.astype(np.float32)[pair_of] * prior, columns)
        together = np.bincount(pair_of, np.sqrt(of_source * of_target))
        forward = together / (source.counts[ours] + _SMOOTHING)
        backward = together / (target.counts[theirs] + _SMOOTHING)

    cells = np.flatnonzero(np.maximum(of_source, of_target) > _LIKELY)
    are_mutual = (of_source * of_target)[cells] > _LIKELY**2
    found = source.units[rows[cells]], source.places[rows[cells]], target.places[columns[cells]], are_mutual
    for unit, *link in zip(*(each.tolist() for each in found), strict=True):
        links[unit].append(Link(*link))
    return links


def _normalised(weights: NDArray[np.float32], words: NDArray[np.int32]) -> NDArray[np.float32]:
    """Each cell's share among those of its word."""
    totals: NDArray[np.float32] = (np.bincount(words, weights) + _UNLINKED).astype(np.float32)
    return weights / totals[words]
