"""A term that is put into a sentence, and the changes that this calls for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ppnmt_cli.languages.words import WordClass, capitalised


class Role(NamedTuple):
    """What the source plainly shows of a term's part in its sentence."""

    is_subject: bool = False
    is_object: bool = False
    has_preposition: bool = False
    """Whether one follows it, as it follows "wait" before that verb's object."""
    clause_has_subject: bool = False
    """Whether a relative clause follows with a subject of its own: "the fee that the tenant pays"."""
    has_agent: bool = False
    """As in "replaced by an electrician"."""


NO_ROLE = Role()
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
    role: Role = NO_ROLE


Mention = Literal["subject", "object", "thing", "person", "other"]


class Mentions(NamedTuple):
    """What follows a term in the source and may stand for it, in order.

    "subject" and "object" are an "it", "thing" is an "its", and "person" a "he", "him" or "his".
    """

    pronouns: tuple[Mention, ...] = ()
    possessives: tuple[Mention, ...] = ()
    has_clause: bool = False
    """A relative clause, or a participle that serves as one."""
    stand_in: str = ""
    """The "one" of "the old one", or the "that" of "that of"."""
    has_governed_it: bool = False
    """An "it" after a preposition, and no "him". It is not among the pronouns: "on it" mostly becomes an adverb."""


def paired(places: Sequence[int], mentions: Sequence[Mention]) -> list[tuple[int, Mention]]:
    """Pronouns are matched with the source's by their order, which says nothing if one side has more."""
    return list(zip(places, mentions, strict=True)) if len(places) == len(mentions) else []


class Option(NamedTuple):
    text: str
    cost: float = 0.0
    """In nats: how much better the model must find it than an option that costs nothing."""


class Choice(NamedTuple):
    """One of the options replaces a stretch of the sentence. Each is grammatical; the cheapest comes first."""

    start: int
    end: int
    options: tuple[Option, ...]


def choice(start: int, end: int, options: Iterable[Option]) -> Choice:
    cheapest: dict[str, Option] = {}
    for option in sorted(options, key=lambda option: option.cost):
        cheapest.setdefault(option.text, option)
    return Choice(start, end, tuple(cheapest.values()))


def fixed(start: int, end: int, text: str) -> Choice:
    return Choice(start, end, (Option(text),))


def apply_cheapest(text: str, choices: Iterable[Choice]) -> str:
    """The sentence with no model asked. The choices must not overlap."""
    for each in sorted(choices, key=lambda each: (each.start, each.end), reverse=True):
        text = text[: each.start] + each.options[0].text + text[each.end :]
    return text


def cased_like(old: str, new: str) -> str:
    return capitalised(new) if old[:1].isupper() else new


def opens_sentence(text: str, start: int) -> bool:
    return not any(map(str.isalnum, text[:start]))
