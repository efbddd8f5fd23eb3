"""What a word is, in any script."""

import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

# These three are parts of patterns. The last two need the (?V1) flag.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー\u3000-\u303f\uff00-\uffef"
"""The inside of a character class: the scripts that put no spaces between words."""
IN_WORD = rf"[[\w\ufffd]--[{UNSPACED}]]"
"""A character of a word. U+FFFD stands for a letter that the model could not write."""
IN_TERM = rf"[[\p{{L}}\p{{M}}\p{{N}}\u00ad\u200c\u200d]--[{UNSPACED}]]"
"""The same for finding terms, which an underscore separates and a soft hyphen does not."""

WORD = regex.compile(rf"(?V1){IN_WORD}+|[\w&&[{UNSPACED}]]")
"""In an unspaced script, each character counts as a word."""
WORD_OR_SIGN = regex.compile(rf"(?V1){IN_WORD}+|(?=\S)\X")
LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*+")
"""A run of letters, which a digit ends: the "May" of "5May"."""
HYPHENS = "-\u2010\u2011"
EMOJI_MARKS = "\ufe0e\ufe0f\u20e3"

_UNSPACED = regex.compile(f"[{UNSPACED}]")
_SHORTEST_STEM, _ENDING = 4, 2
_REMEMBERED_WORDS = 200_000
_SAME = str.maketrans({"’": "'", "\u2010": "-", "\u2011": "-", "\u00ad": None})

WordClass = Literal["noun", "verb", "adjective", "adverb"]


_CLASSES: dict[WordClass, tuple[str, ...]] = {
    "noun": ("NN", "NE", "NP", "TRUNC"),
    "verb": ("V",),
    "adjective": ("ADJ", "AJ"),
    "adverb": ("ADV", "AV0"),
}


class Word(NamedTuple):
    """Tokens that are written as one, or a part of those."""

    text: str
    start: int
    end: int
    tag: str = ""
    """Empty in a language that has no tagger."""

    @property
    def key(self) -> str:
        return fold(self.text)

    @property
    def word_class(self) -> WordClass | None:
        return word_class_of_tag(self.tag)

    @property
    def is_name(self) -> bool:
        return self.tag.startswith(("NE", "NP"))


class Token(NamedTuple):
    """A run of letters or a sign, with its part in the sentence's punctuation."""

    text: str
    start: int
    end: int
    opens_sentence: bool
    """Its capital letter may be owed to its place alone."""
    breaks_clause: bool
    is_inner_mark: bool
    """A mark within a number, a date or an abbreviation."""

    def spellings(self, ignore_case: bool) -> tuple[str, ...]:
        if (self.opens_sentence or ignore_case) and self.text[0].isupper():
            return self.text[0].lower() + self.text[1:], self.text
        return (self.text,)


def word_class_of_tag(tag: str) -> WordClass | None:
    return next((name for name, starts in _CLASSES.items() if tag.startswith(starts)), None)


@lru_cache(maxsize=64)
def letter_runs(text: str) -> tuple[str, ...]:
    """Kept, since each check of a sentence asks for them."""
    return tuple(LETTERS.findall(text))


@lru_cache(maxsize=64)
def _distinct_words(text: str) -> frozenset[str]:
    return frozenset(letter_runs(text))


class WordFilter:
    """Finds those of a text's `letter_runs` that pass a test. Each word is tested once, and then costs no call."""

    def __init__(self, test: Callable[..., object]) -> None:
        """`test` takes a word and the languages."""
        self._test = test
        self._known: dict[tuple[str, ...], tuple[set[str], set[str]]] = {}

    def __call__(self, text: str, *langs: str) -> frozenset[str]:
        if langs not in self._known or len(self._known[langs][0]) > _REMEMBERED_WORDS:
            self._known[langs] = set(), set()
        (tested, passed), words = self._known[langs], _distinct_words(text)
        if new := words - tested:
            passed.update([word for word in new if self._test(word, *langs)])
            tested.update(new)
        return words & passed


def places_of(words: Collection[str], text: str) -> list[tuple[str, tuple[int, int]]]:
    """Where some of a text's `letter_runs` stand, in order. It is quicker than a match for every word."""
    places, done = [], 0
    for word in letter_runs(text) if words else ():
        done = text.index(word, done) + len(word)
        if word in words:
            places.append((word, (done - len(word), done)))
    return places


def is_unspaced(char: str) -> bool:
    return bool(_UNSPACED.match(char))


def is_alphanumeric(char: str) -> bool:
    """A letter, mark or number. `str.isalnum` leaves out marks, such as Hindi's vowel signs."""
    return bool(char) and unicodedata.category(char)[0] in "LMN" and char not in EMOJI_MARKS


def is_letters(word: str) -> bool:
    """`str.isalpha`, with the marks that letters carry."""
    return word[:1].isalpha() and all(unicodedata.category(char)[0] in "LM" for char in word)


def is_in_word(char: str) -> bool:
    """Whether this character would run together with a letter set next to it."""
    return is_alphanumeric(char) and not is_unspaced(char)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def fold(text: str) -> str:
    """`text` without differences of case, ligature or typography."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text.translate(_SAME)).casefold()


@lru_cache(maxsize=65536)
def skeleton(word: str) -> str:
    """Folded and without accents, since plurals add umlauts and move the stress."""
    if word.isascii():
        return word.lower()
    return "".join(char for char in unicodedata.normalize("NFD", fold(word)) if not "\u0300" <= char <= "\u036f")


def is_same_word(one: str, other: str) -> bool:
    """Whether two spellings differ in little but their endings. No dictionary is asked."""
    one, other = skeleton(one), skeleton(other)
    stem = max(_SHORTEST_STEM, len(one) - _ENDING, len(other) - _ENDING)
    return one[:stem] == other[:stem]


def strip_accents(word: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))
