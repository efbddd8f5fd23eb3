"""Roughly where a place of the source lies in its translation, with no model and no dictionary."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from ppnmt_cli.languages.clauses import clause_words
from ppnmt_cli.languages.words import ClauseWord, skeleton

_SHARED_LETTERS = 4
_LIKE_SIGNS = {"।": ".", "!": ".", "…": ".", ";": ","}
_WORTH = {".": 16.0, "?": 24.0, ",": 7.0}
_WORD_WORTH = 14.0
"""In letters: how far an anchor may bend the line between its neighbours, and still be believed."""
_FURTHEST = 60
_LOOK_BACK = 24


class Anchor(NamedTuple):
    """A sign, name, number or like word that both texts have."""

    source: int
    target: int
    worth: float = 0.0


def place_in_translation(offset: int, source: str, text: str, lang: str) -> float:
    marks = _anchors(source, text, lang)
    after = min(bisect_right(marks, offset, key=lambda mark: mark.source), len(marks) - 1)
    left, right = marks[after - 1], marks[after]
    return left.target + (offset - left.source) * (right.target - left.target) / max(right.source - left.source, 1)


@lru_cache(maxsize=256)
def _anchors(source: str, text: str, lang: str) -> list[Anchor]:
    """The chain that is worth most, less how far each link strays from the texts' ratio of lengths."""
    ratio = len(text) / max(len(source), 1)
    marks = [Anchor(0, 0), *_candidates(source, text, lang, ratio), Anchor(len(source) + 1, len(text) + 1)]
    best: list[tuple[float, list[Anchor]]] = [(0.0, marks[:1])]
    for mark in marks[1:]:
        links = []
        for score, chain in [best[0], *best[-_LOOK_BACK:]]:
            across, down = mark.source - chain[-1].source, mark.target - chain[-1].target
            if across > 0 and down > 0:
                links.append((score + mark.worth - abs(across * ratio - down) / 2, [*chain, mark]))
        best.append(max(links, default=best[0]))
    return best[-1][1]


def _candidates(source: str, text: str, lang: str, ratio: float) -> list[Anchor]:
    ends: dict[str, list[int]] = {}
    for word in clause_words(text, lang):
        ends.setdefault(_look(word), []).append(word.end)
    return [
        Anchor(word.end, end, _WORTH.get(look, _WORD_WORTH))
        for word in clause_words(source)
        if (look := _look(word))
        for end in ends.get(look, ())
        if abs(word.end * ratio - end) < _FURTHEST
    ]


def _look(word: ClauseWord) -> str:
    """What a word must share with another to count as its translation; empty if it is too short to tell."""
    if word.breaks_clause:
        return _LIKE_SIGNS.get(word.text, word.text)
    return skeleton(word.text)[:_SHARED_LETTERS] if len(word.text) >= _SHARED_LETTERS or word.text.isdigit() else ""
