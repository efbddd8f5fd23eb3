"""Where a sentence's clauses end, and the words that bags are matched against."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import IN_WORD, ClauseWord, Word, WordClass

# A word as `words.WORD` has it, with the apostrophe of an elision or the ending of a gender-inclusive spelling.
_WORD = regex.compile(rf"(?V1){IN_WORD}+(?:['’](?={IN_WORD})|(?<=\p{{L}})[:*]\p{{Ll}}{{1,5}}\b)?|\S")
# Devanagari keyboards slip in joiners and doubled marks that no reader sees.
_UNSEEN = regex.compile(r"(?<=\p{Devanagari})[\u200c\u200d]|(?<=(\p{Mn}))(?<=\p{Devanagari})\1")
_OPENS_SENTENCE = frozenset('.!?:…"„“«‚¿¡–—')
_LIST_MARK = regex.compile(r"\W*\w{1,4}\)\s*")
_CLAUSE_MARK = regex.compile(r"[,;:.!?…()–—،؛؟।]|(?<!\S)-")
_INNER_MARK = r"(?<=\d)[^\w\s](?=\d)|\.(?= ?\w)(?<=\b(?&inner_stop)\.)"


def plain_spelling(text: str) -> str:
    return text if text.isascii() else _UNSEEN.sub("", text.replace("’", "'"))


@lru_cache(maxsize=1024)
def _marks(text: str, lang: str) -> tuple[set[int], set[int]]:
    """The offsets of the marks that end a clause, and of those that only look so."""
    marks = {found.start() for found in _CLAUSE_MARK.finditer(text)}
    inner = marks & {found.start() for found in language(lang).pattern(_INNER_MARK).finditer(text)}
    return marks - inner, inner


def clause_breaks(text: str, lang: str) -> set[int]:
    """The offsets of the punctuation between clauses."""
    return _marks(text, lang)[0]


def clause_at(text: str, start: int, end: int, lang: str) -> tuple[int, int]:
    """The clause that a span lies in, from one mark to the next."""
    breaks = clause_breaks(text, lang)
    first = max((at + 1 for at in breaks if at < start), default=0)
    return first, min((at for at in breaks if at >= end), default=len(text))


def clause_words(text: str, lang: str = "und") -> list[ClauseWord]:
    """Words and signs, cut as users' bags are written: a hyphen is a word of its own, and "l'" keeps its apostrophe.

    `tokens.py` cuts for the tagger and for glossaries instead. `lang` matters only for where clauses and sentences end.
    """
    words: list[ClauseWord] = []
    breaks, inner = _marks(text, lang)
    for found in _WORD.finditer(text):
        start, end = found.span()
        opens = (
            not words
            or (words[-1].text in _OPENS_SENTENCE and not words[-1].is_inner_mark)
            or (words[-1].text == ")" and bool(_LIST_MARK.fullmatch(text, endpos=start)))
            or (words[-1].opens_sentence and not words[-1].text[0].isalnum())
        )
        words.append(ClauseWord(plain_spelling(found[0]), start, end, opens, start in breaks, start in inner))
    return words


def text_of(words: Sequence[ClauseWord | Word]) -> str:
    """With each word at its own offset."""
    text = ""
    for word in words:
        text = text.ljust(word.start) + word.text
    return text


@lru_cache(maxsize=256)
def classes_of(words: tuple[ClauseWord, ...], lang: str) -> list[WordClass | None]:
    """The tagger keeps hyphenated words whole, so each part takes the class of the word in which it starts."""
    classes = {at: each.word_class for each in tag(text_of(words), lang) for at in range(each.start, each.end)}
    return [classes.get(word.start) for word in words]
