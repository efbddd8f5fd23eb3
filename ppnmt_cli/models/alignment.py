"""The one aligner: which words of a translation stand for which words of its source."""

import math
from collections.abc import Sequence
from functools import cached_property

from ppnmt_cli.languages.words import WORD, WORD_OR_SIGN, fold
from ppnmt_cli.models.model import Alignment, touched
from ppnmt_cli.segments import Range

_NOISE = 0.02
"""Added to a stretch's attention, so that one which looks at no word owes little to any."""


class WordAlignment:
    """A model's `Alignment` of pieces, asked in stretches of text. Every answer is a share, and so fits any model."""

    def __init__(self, source: str, target: str, pieces: Alignment) -> None:
        self.source, self.target, self._pieces = source, target, pieces

    @classmethod
    def by_spelling(cls, source: str, target: str) -> "WordAlignment":
        """With no model, only words that both sides spell alike have a place. A guess would put a term on another."""
        before, after = (list(WORD_OR_SIGN.finditer(text)) for text in (source, target))
        shares = []
        for word in after:
            is_same = [fold(word[0]) == fold(other[0]) for other in before]
            shares.append([each / max(sum(is_same), 1) for each in is_same])
        return cls(source, target, Alignment([word.span() for word in before], [word.span() for word in after], shares))

    @cached_property
    def source_words(self) -> list[Range]:
        return [word.span() for word in WORD.finditer(self.source)]

    def share(self, stretch: Range, *spans: Range) -> float:
        """How much a stretch of the translation owes to some spans of the source, from 0 to 1."""
        rows = self._rows(stretch)
        columns = {at for span in spans for at in touched(self._pieces.source_pieces, span)}
        return sum(row[at] for row in rows for at in columns) / (sum(map(sum, rows)) + _NOISE)

    def looks(self, span: Range) -> list[float]:
        """What each piece of the translation owes to a span of the source."""
        columns = touched(self._pieces.source_pieces, span)
        return [sum(row[at] for at in columns) for row in self._pieces.shares]

    def coverage(self, span: Range, stretches: Sequence[Range] | None = None) -> float:
        """How much the translation, or only some stretches of it, owe to a span of the source.

        One long look counts for more than many glances.
        """
        looks = self.looks(span)
        if stretches is not None:
            looks = [looks[at] for stretch in stretches for at in touched(self._pieces.target_pieces, stretch)]
        return math.hypot(*looks)

    def _rows(self, stretch: Range) -> list[Sequence[float]]:
        pieces = zip(self._pieces.target_pieces, self._pieces.shares, strict=True)
        return [row for (start, end), row in pieces if stretch[0] <= (start + end) // 2 < stretch[1]]
