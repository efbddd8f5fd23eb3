"""The one aligner: which words of a translation stand for which words of its source."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import WORD, WORD_OR_SIGN, Token, fold, skeleton
from ppnmt_cli.models.model import Alignment, touched
from ppnmt_cli.segments import Range
from ppnmt_cli.thresholds import ALIGNMENT

_SHARED_LETTERS = 4
_LIKE_SIGNS = {"।": ".", "!": ".", "…": ".", ";": ","}
_WORTH = {".": 16.0, "?": 24.0, ",": 7.0}
_WORD_WORTH = 14.0
"""In letters: how far an anchor may bend the line between its neighbours, and still be believed."""
_FURTHEST = 60
_LOOK_BACK = 24


class _Anchor(NamedTuple):
    """A sign, name, number or like word that both texts have."""

    source: int
    target: int
    worth: float = 0.0


class WordAlignment:
    """Two texts, asked in stretches. Every answer is a share or a place, and so fits any model, or none."""

    def __init__(self, source: str, target: str, pieces: Alignment | None = None, lang: str = "und") -> None:
        """`pieces` are a model's. `lang` is the translation's, and only tells its abbreviations from its full stops."""
        self.source, self.target, self._given, self._lang = source, target, pieces, lang

    @cached_property
    def _pieces(self) -> Alignment:
        """With no model, only words that both sides spell alike have a share. A guess would put a term on another."""
        if self._given:
            return self._given
        before, after = (list(WORD_OR_SIGN.finditer(text)) for text in (self.source, self.target))
        shares = []
        for word in after:
            is_same = [fold(word[0]) == fold(other[0]) for other in before]
            shares.append([each / max(sum(is_same), 1) for each in is_same])
        return Alignment([word.span() for word in before], [word.span() for word in after], shares)

    @cached_property
    def source_words(self) -> list[Range]:
        return [word.span() for word in WORD.finditer(self.source)]

    def share(self, stretch: Range, *spans: Range) -> float:
        """How much a stretch of the translation owes to some spans of the source, from 0 to 1."""
        rows = self._rows(stretch)
        columns = {at for span in spans for at in touched(self._pieces.source_pieces, span)}
        return sum(row[at] for row in rows for at in columns) / (sum(map(sum, rows)) + ALIGNMENT.noise)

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

    def place(self, offset: int) -> float:
        """Roughly where an offset of the source lies in the translation, by the signs and words that both have."""
        anchors = _anchors(self.source, self.target, self._lang)
        after = min(bisect_right(anchors, offset, key=lambda anchor: anchor.source), len(anchors) - 1)
        left, right = anchors[after - 1], anchors[after]
        return left.target + (offset - left.source) * (right.target - left.target) / max(right.source - left.source, 1)

    def origin(self, stretch: Range, lang: str) -> Range:
        """The word of the source, which is in `lang`, that a stretch owes most to, or else lies nearest to."""

        def merit(word: Range) -> tuple[float, bool, float]:
            is_content = not is_function_word(self.source[slice(*word)], lang)
            return self.share(stretch, word), is_content, -abs(self.place(word[0]) - stretch[0])

        return max(self.source_words, key=merit)

    def _rows(self, stretch: Range) -> list[Sequence[float]]:
        pieces = zip(self._pieces.target_pieces, self._pieces.shares, strict=True)
        return [row for (start, end), row in pieces if stretch[0] <= (start + end) // 2 < stretch[1]]


@lru_cache(maxsize=256)
def _anchors(source: str, text: str, lang: str) -> list[_Anchor]:
    """The chain that is worth most, less how far each link strays from the texts' ratio of lengths."""
    ratio = len(text) / max(len(source), 1)
    anchors = [_Anchor(0, 0), *_candidates(source, text, lang, ratio), _Anchor(len(source) + 1, len(text) + 1)]
    best: list[tuple[float, list[_Anchor]]] = [(0.0, anchors[:1])]
    for anchor in anchors[1:]:
        links = []
        for score, chain in [best[0], *best[-_LOOK_BACK:]]:
            across, down = anchor.source - chain[-1].source, anchor.target - chain[-1].target
            if across > 0 and down > 0:
                links.append((score + anchor.worth - abs(across * ratio - down) / 2, [*chain, anchor]))
        best.append(max(links, default=best[0]))
    return best[-1][1]


def _candidates(source: str, text: str, lang: str, ratio: float) -> list[_Anchor]:
    ends: dict[str, list[int]] = {}
    for word in tokenize(text, lang):
        ends.setdefault(_look(word), []).append(word.end)
    return [
        _Anchor(word.end, end, _WORTH.get(look, _WORD_WORTH))
        for word in tokenize(source)
        if (look := _look(word))
        for end in ends.get(look, ())
        if abs(word.end * ratio - end) < _FURTHEST
    ]


def _look(word: Token) -> str:
    """What a word must share with another to count as its translation; empty if it is too short to tell."""
    if word.breaks_clause:
        return _LIKE_SIGNS.get(word.text, word.text)
    return skeleton(word.text)[:_SHARED_LETTERS] if len(word.text) >= _SHARED_LETTERS or word.text.isdigit() else ""
