"""Moses tokens with their places in the sentence, and the keys under which terms are filed."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import HYPHENS, IN_TERM, fold, is_alphanumeric
from ppnmt_cli.segments import MARKER

_CHUNK = regex.compile(rf"(?V1){IN_TERM}+(?:[.,'’`]{IN_TERM}+)*|[^\s\u200b]")
_INNER_PUNCTUATION = regex.compile(r".[.,'’`]")
_KEPT_WHOLE = regex.compile(r"[A-Za-z0-9]+(?:(?:\.|(?<=[0-9]),(?=[0-9]))[A-Za-z0-9]+)+")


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


def key_of(term: str, lang: str) -> str:
    words = term.split()
    if term.isascii() and all(map(str.isalnum, words)):
        return " ".join(words).lower()
    return " ".join(token.key for token in tokenize(term, lang))


def _is_joint(text: str, index: int) -> bool:
    before, after = is_alphanumeric(text[index - 1 : index]), is_alphanumeric(text[index + 1 : index + 2])
    return before and after if text[index] in HYPHENS else bool(MARKER.match(text[index])) and (before or after)


@lru_cache(maxsize=16384)
def _moses_lengths(word: str, lang: str) -> tuple[int, ...]:
    # Moses takes a second to import. Only words with inner punctuation need its rules, and the commonest are known.
    plain = word.replace("’", "'")
    if _KEPT_WHOLE.fullmatch(plain):
        return (len(word),)
    if clitic := regex.fullmatch(language(lang).clitic, plain):
        return len(clitic[1]), len(clitic[2])
    pieces = _moses(base_language(lang))(plain, escape=False)
    return tuple(map(len, pieces)) if "".join(pieces) == plain else (len(word),)


@cache
def _moses(lang: str) -> Callable[..., list[str]]:
    from sacremoses import MosesTokenizer

    return MosesTokenizer(lang).tokenize
