"""How firmly a memory ties a source word to a target word, by how often one unit has both.

All units have a vote, so one that is misaligned or freely translated does not decide.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ppnmt_cli.languages.words import fold

if TYPE_CHECKING:
    from ppnmt_cli.memory.index import UnitIndex

_SHORTEST_STEM, _ENDING = 4, 2
_REMEMBERED_COUNTS = 50_000


class Bond(NamedTuple):
    share: float = 0.0
    """Of the rarer word's units. It is high for each of a word's renderings, and for a rare word beside any other."""
    cosine: float = 0.0
    """High only for words that seldom stand apart, so it tells which of several a word translates."""
    units: int = 0
    """How many have both words."""


class Bonds:
    def __init__(self, indexes: Sequence["UnitIndex"] = ()) -> None:
        self._indexes = indexes
        self._count = lru_cache(_REMEMBERED_COUNTS)(self._units_with)

    def between(self, source_word: str, target_word: str) -> Bond:
        """In the memory that ties them most firmly."""
        one, other = stem(source_word), stem(target_word)
        bonds = [Bond()]
        for index in self._indexes:
            if both := self._count(index, one, other):
                counts = self._count(index, one), self._count(index, other)
                bonds.append(Bond(both / min(counts), both / math.sqrt(math.prod(counts)), both))
        return max(bonds)

    @staticmethod
    def _units_with(index: "UnitIndex", *stems: str) -> int:
        return index.count(stems, _SHORTEST_STEM)


def stem(word: str) -> str:
    word = fold(word)
    return word[: max(_SHORTEST_STEM, len(word) - _ENDING)]
