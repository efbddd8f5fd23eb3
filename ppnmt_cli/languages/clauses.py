"""A translation as the words that bags are matched against."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.tagging import tag

_WORD = regex.compile(r"[\w\ufffd]+(?:['’](?=[\w\ufffd])|[:*]in(?:nen)?\b)?|\S")
# Devanagari keyboards slip in joiners and doubled marks that no reader sees.
_UNSEEN = regex.compile(r"(?<=\p{Devanagari})[\u200c\u200d]|(?<=(\p{Mn}))(?<=\p{Devanagari})\1")
_OPENS_SENTENCE = frozenset('.!?:…"„“«‚¿¡–—')
_LIST_MARK = regex.compile(r"\W*\w{1,4}\)\s*")
# German writes "am 5. Mai" and "z. B." within a clause.
_INNER_STOP = regex.compile(
    r"\.(?= ?\w)(?<=\b(?:(?i:am|im|vom|zum|zur|ab|bis|de[mnrs]|die|das|jeden) \d\d?|bzw|ggf|ca|inkl|evtl|Nr"
    r"|z(?=\. ?B)|d(?=\. ?h)|u(?=\. ?a)|z\. ?B|d\. ?h|u\. ?a)\.)"
)
_BREAKS_CLAUSE = frozenset(",;:.!?…()–—،؛؟।")


class Word(NamedTuple):
    text: str
    start: int
    end: int
    opens_sentence: bool
    """Its capital letter may be owed to its place alone."""
    breaks_clause: bool

    @property
    def is_inner_mark(self) -> bool:
        """As in "1,5" and "am 5. Mai"."""
        return self.text in _BREAKS_CLAUSE and not self.breaks_clause

    def spellings(self, ignore_case: bool) -> tuple[str, ...]:
        if (self.opens_sentence or ignore_case) and self.text[0].isupper():
            return self.text[0].lower() + self.text[1:], self.text
        return (self.text,)


def plain_spelling(text: str) -> str:
    return text if text.isascii() else _UNSEEN.sub("", text.replace("’", "'"))


def split_words(text: str) -> list[Word]:
    words: list[Word] = []
    inner_stops = {found.start() for found in _INNER_STOP.finditer(text)}
    for found in _WORD.finditer(text):
        start, end = found.span()
        is_dash = found[0] == "-" and not text[start - 1 : start].strip()
        opens = (
            not words
            or (words[-1].text in _OPENS_SENTENCE and words[-1].start not in inner_stops)
            or (words[-1].text == ")" and bool(_LIST_MARK.fullmatch(text, endpos=start)))
            or (words[-1].opens_sentence and not words[-1].text[0].isalnum())
        )
        in_number = text[start - 1 : start].isdigit() and text[end : end + 1].isdigit()
        breaks = is_dash or (found[0] in _BREAKS_CLAUSE and not in_number and start not in inner_stops)
        words.append(Word(plain_spelling(found[0]), start, end, opens, breaks))
    return words


def text_of(words: Sequence[Word]) -> str:
    """With each word at its own offset."""
    text = ""
    for word in words:
        text = text.ljust(word.start) + word.text
    return text


@lru_cache(maxsize=256)
def classes_of(words: tuple[Word, ...], lang: str) -> list[str | None]:
    """The tagger cuts words in its own way, so each takes the class of the one in which it starts."""
    classes = {at: each.word_class for each in tag(text_of(words), lang) for at in range(each.start, each.end)}
    return [classes.get(word.start) for word in words]
