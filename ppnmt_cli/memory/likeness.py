"""How alike two source texts are, and where they differ."""

from collections.abc import Sequence

import regex
from rapidfuzz.distance import Indel

from ppnmt_cli.languages.words import WORD, WORD_OR_SIGN, fold

_STEM_LETTERS = 6
_NOT_EXACT = 0.99


def words_of(text: str) -> list[str]:
    return WORD.findall(fold(text))


def stems_of(text: str) -> list[str]:
    return [word[:_STEM_LETTERS] for word in words_of(text)]


def match_rate(stored: str, new: str) -> float:
    """By letters. Only an exact match, which is found another way, has a rate of 1."""
    return min(Indel.normalized_similarity(stored.casefold(), new.casefold()), _NOT_EXACT)


def word_likeness(stored: str, new: str) -> float:
    """By words, so that unrelated sentences come near 0."""
    return Indel.normalized_similarity(stems_of(stored), stems_of(new))


def differences(stored: str, new: str) -> tuple[tuple[str, str], ...]:
    """Each stretch of `stored` that is not in `new`, with what stands there instead."""
    old_words, new_words = (list(WORD_OR_SIGN.finditer(text)) for text in (stored, new))
    blocks = Indel.opcodes([word[0] for word in old_words], [word[0] for word in new_words]).as_matching_blocks()
    found = []
    old_done = new_done = 0
    for block in blocks:
        gone, come = old_words[old_done : block.a], new_words[new_done : block.b]
        if gone or come:
            found.append((_stretch(stored, gone), _stretch(new, come)))
        old_done, new_done = block.a + block.size, block.b + block.size
    return tuple(found)


def _stretch(text: str, words: Sequence[regex.Match[str]]) -> str:
    return text[words[0].start() : words[-1].end()] if words else ""
