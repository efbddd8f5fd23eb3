"""Moses tokens with their places in the sentence, and the keys under which terms are filed."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from ppnmt_cli.segments import MARKER
from ppnmt_cli.text.lemmas import base_language

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Scripts without spaces between words. Each of their characters is a token."""
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u00ad\u200c\u200d]--[{UNSPACED}]]"
HYPHENS = "-\u2010\u2011"

_CHUNK = regex.compile(rf"(?V1){LETTER}+(?:[.,'’`]{LETTER}+)*|[^\s\u200b]")
_INNER_PUNCTUATION = regex.compile(r".[.,'’`]")
_KEPT_WHOLE = regex.compile(r"[A-Za-z0-9]+(?:(?:\.|(?<=[0-9]),(?=[0-9]))[A-Za-z0-9]+)+")
_CLITIC = regex.compile(r"([A-Za-z]+)('[A-Za-z]+)")
_SAME = str.maketrans({"’": "'", "\u2010": "-", "\u2011": "-", "\u00ad": None})


class Token(NamedTuple):
    text: str
    start: int
    end: int
    key: str


def tokenize(text: str, lang: str) -> list[Token]:
    """Leaves out hyphens inside words and tags that touch a word, so that a term matches across them."""
    tokens = []
    for chunk in _CHUNK.finditer(text):
        word, (start, end) = chunk[0], chunk.span()
        if word.isalnum() or not (_INNER_PUNCTUATION.search(word) or _is_joint(text, start)):
            tokens.append(Token(word, start, end, fold(word)))
        elif len(word) > 1:
            for length in _moses_lengths(word, lang):
                piece = text[start : start + length]
                tokens.append(Token(piece, start, start + length, fold(piece)))
                start += length
    return tokens


def fold(text: str) -> str:
    """`text` without differences of case, ligature or typography."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text.translate(_SAME)).casefold()


def key_of(term: str, lang: str) -> str:
    words = term.split()
    if term.isascii() and all(map(str.isalnum, words)):
        return " ".join(words).lower()
    return " ".join(token.key for token in tokenize(term, lang))


def _is_joint(text: str, index: int) -> bool:
    before, after = text[index - 1 : index].isalnum(), text[index + 1 : index + 2].isalnum()
    return before and after if text[index] in HYPHENS else bool(MARKER.match(text[index])) and (before or after)


@lru_cache(maxsize=16384)
def _moses_lengths(word: str, lang: str) -> tuple[int, ...]:
    # Moses takes a second to import. Only words with inner punctuation need its rules, and the commonest are known.
    plain = word.replace("’", "'")
    if _KEPT_WHOLE.fullmatch(plain):
        return (len(word),)
    if base_language(lang) == "en" and (clitic := _CLITIC.fullmatch(plain)):
        return len(clitic[1]), len(clitic[2])
    pieces = _moses(base_language(lang))(plain, escape=False)
    return tuple(map(len, pieces)) if "".join(pieces) == plain else (len(word),)


@cache
def _moses(lang: str) -> Callable[..., list[str]]:
    from sacremoses import MosesTokenizer

    return MosesTokenizer(lang).tokenize
