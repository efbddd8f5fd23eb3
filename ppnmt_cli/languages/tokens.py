"""Cutting a sentence into words, and the keys under which terms are filed."""

from typing import NamedTuple

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import HYPHENS, IN_TERM, Word, fold, is_alphanumeric
from ppnmt_cli.segments import MARKER

_BETWEEN = rf"[.{regex.escape(HYPHENS)}_]|(?<=\d),(?=\d)"
_WORD = (
    rf"(?V1i)(?&clitic)|{IN_TERM}+(?:(?:{_BETWEEN}){IN_TERM}+)*(?:-(?=[ ,]))?"  # "Ein- und Ausgabe"
    r"|[^\s\u200b]"
)
_PART = regex.compile(rf"[^{HYPHENS}_]+|.")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    key: str


def split_words(text: str, lang: str) -> list[Word]:
    """Words and signs. "Plug-in", "3.5" and "example.com" are one word each, and so is a clitic such as "n't"."""
    return [Word(found[0], *found.span(), "") for found in language(lang).pattern(_WORD).finditer(text)]


def tokenize(text: str, lang: str) -> list[Token]:
    """The parts of those words. Hyphens inside a word and tags that touch one are left out, so terms match across."""
    tokens = []
    for word in language(lang).pattern(_WORD).finditer(text):
        for part in (word,) if word[0].isalnum() else _PART.finditer(text, *word.span()):
            if len(part[0]) > 1 or not _is_joint(text, part.start()):
                tokens.append(Token(part[0], *part.span(), fold(part[0])))
    return tokens


def key_of(term: str, lang: str) -> str:
    words = term.split()
    if term.isascii() and all(map(str.isalnum, words)):
        return " ".join(words).lower()
    return " ".join(token.key for token in tokenize(term, lang))


def _is_joint(text: str, index: int) -> bool:
    before, after = is_alphanumeric(text[index - 1 : index]), is_alphanumeric(text[index + 1 : index + 2])
    return before and after if text[index] in HYPHENS else bool(MARKER.match(text[index])) and (before or after)
