"""Finding the words by which a text says no."""

from functools import lru_cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.clauses import clause_breaks
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.words import fold

_NEGATOR = (
    r"(?i)\b(?:(?P<false>(?&false_negator))|(?&implied_negator)|(?P<plain>(?&negator))|(?&affixed_negator)|(?P<stem>(?!)))"
    r"(?:\b|(?<=['’]))"
)
_PLAIN = r"(?i)\b(?&negator)(?:\b|(?<=['’]))"
_DERIVED = 20
"""How many times commoner than its stem a word may be, if it is to be made of it."""
_OPENING = r"(?i)\b(?&negation_opening)(?=(?:[^\s,.;]+ ){1,4}$)"
_NEW_NEGATION = r"\b(?i:(?&new_negation))\b"


class Negator(NamedTuple):
    word: str
    start: int
    is_plain: bool


def negators(text: str, lang: str) -> list[Negator] | None:
    """None for a language whose negators are not known."""
    own = language(lang)
    if not own.has_words("negator"):
        return None
    found, last_end = [], None
    for word in own.pattern(_NEGATOR).finditer(text):
        if word["false"] or (word["stem"] and not _is_derived(word[0], word["stem"], lang)):
            continue
        is_echo = last_end is not None and _is_one_negation(text, last_end, word.end(), lang)
        found.append(Negator(word[0], word.start(), bool(word["plain"]) and not is_echo))
        last_end = word.end() if word["plain"] else last_end
    return found


def may_say_no(text: str, lang: str) -> bool:
    """A quick test that spares most sentences the search for what only implies a negation."""
    return any(_is_plain(word, lang) for word in text.split())


@lru_cache(maxsize=131072)
def _is_plain(word: str, lang: str) -> bool:
    return bool(language(lang).pattern(_PLAIN).search(word))


def _is_derived(word: str, stem: str, lang: str) -> bool:
    """A word is seldom far commoner than its stem. A capital that no suffix explains is a name's or a plain noun's."""
    own = language(lang)
    stems = (stem + ending for ending in ("", *own.endings[:1]))
    if frequency(word, lang) > _DERIVED * max(frequency(each, lang) for each in stems):
        return False
    is_plain = word.istitle() and not any(suffix in stem for suffix in own.derivations)
    return not is_plain or word.lower() in word_forms(lang)


def _is_one_negation(text: str, start: int, end: int, lang: str) -> bool:
    """Whether a negator that ends at `end` only echoes the one that ends at `start`."""
    own = language(lang)
    if not own.has_negative_concord or own.pattern(_NEW_NEGATION).search(text, start, end):
        return False
    return clause_breaks(text, lang).isdisjoint(range(start, end))


def affirmed(text: str, negator: Negator, lang: str) -> str:
    """The text as it would be without the negator: "kein" as "ein", "don't" as "do", "ne dort pas" as "dort"."""
    own, word = language(lang), fold(negator.word)
    before, after = text[: negator.start], text[negator.start + len(negator.word) :]
    rests = (
        found.expand(rest) for pattern, rest in own.affirmatives.items() if (found := regex.fullmatch(pattern, word))
    )
    return " ".join((own.pattern(_OPENING).sub("", before) + next(rests, "") + after).split())
