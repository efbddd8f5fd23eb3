"""A term that is put into a sentence, and the changes that this calls for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.words import WordClass, capitalised
from ppnmt_cli.thresholds import FORMS

DOUBTFUL, LIKELY, PLAIN = FORMS.penalties

Fit = Literal["yes", "doubtful", "no"]


class Usage(NamedTuple):
    """The word class in which a sentence uses a term."""

    word_class: WordClass | None = None
    is_sure: bool = False
    """The tagger errs on commands and labels, so it is believed only where the words before bear it out."""
    is_modifier: bool = False
    """Before a noun, the "key" of "key field" may become a noun or an adjective."""
    rival: WordClass | None = None
    """What a word that is tagged as a noun may be instead: "the date defaults to today"."""
    is_state: bool = False
    """The participle of "the cable is damaged" is a verb or an adjective."""
    is_guess: bool = False
    """Nothing shows whether the label "Share" is a noun or a verb."""

    def fit(self, classes: frozenset[WordClass]) -> Fit:
        if not classes or not self.word_class or self.word_class in classes:
            return "yes"
        if self.is_state and "adjective" in classes:
            return "yes"
        return "no" if self.is_sure and not self.is_modifier else "doubtful"


@dataclass(frozen=True)
class Placing:
    """`term`, in whatever form fits, is to stand from `start` to `end`. It may stand there already."""

    start: int
    end: int
    term: str
    plural: bool | None = None
    """None keeps the number in which `term` is written."""
    old: str = ""
    """The word that the rest of the sentence was written for, if that is known."""
    is_loan: bool = False
    """The source language's own word may only look like a noun of the tables: "die Page" is not "der Page"."""
    gender: str = ""
    """As a glossary states it, which outranks the tables."""
    before: str = ""
    after: str = ""
    """The parts of the old word that stay, if it is a compound: the "Sicherheits" of "Sicherheitsventil"."""
    governs: str = ""
    """The preposition that a glossary gives with a verb."""


def dependent(text: str, start: int, end: int, forms: Iterable[str], prior: float) -> Edit:
    """Words that may depend on a new word: their `forms` if they do, and their own text last, at the cost `prior`."""
    return Edit(start, end, (*map(Wording, dict.fromkeys(forms)), Wording(text[start:end], prior)))


def cased_like(old: str, new: str) -> str:
    return capitalised(new) if old[:1].isupper() else new


def opens_sentence(text: str, start: int) -> bool:
    return not any(map(str.isalnum, text[:start]))
