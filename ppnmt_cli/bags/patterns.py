"""Contrasting pairs: a pattern of words, and what may stand in their place."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ppnmt_cli.bags.conditions import Condition, Line
from ppnmt_cli.bags.sets import WordSet
from ppnmt_cli.bags.word_classes import BY_SUBJECT, CHANGED, COPIED, is_copied, is_of_class, verb_subjects
from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import Token

LONGEST_RUN = 25
_MOST_STEPS = 100_000
"""For one line at one place of a sentence. Each further `...` multiplies the ways in which a pattern fits."""


@dataclass(frozen=True)
class Element:
    """One place in a pattern: between `least` and `most` words of a set, a gap, or an anchor."""

    words: WordSet | None = None
    least: int = 1
    most: int = 1
    anchor: str = ""
    word_class: str = ""


GAP = Element(None, 0, LONGEST_RUN)


class Counterpart(NamedTuple):
    """Each word's counterpart in a set, with any text that goes around it."""

    words: WordSet
    before: str = ""
    after: str = ""


Replacement = Wording | Counterpart | None
"""None is no change."""


@dataclass(frozen=True, eq=False)
class Rule:
    pattern: tuple[Element, ...]
    options: tuple[tuple[Replacement, ...], ...]
    """Each has one replacement for each element. A rule with none spares the words that it matches."""
    line: Line
    condition: Condition | None = None
    is_plain: bool = False
    """Whether it only names words, as most people's pairs do, and leaves the grammar around them unsaid."""
    listed_word: str = ""
    """The left side of a plain pair, if that is one word."""

    @property
    def new_words(self) -> list[str]:
        """What a pair with a `listed_word` offers in its place."""
        return [first.text for first, *_ in self.options if isinstance(first, Wording)]

    @cached_property
    def cues(self) -> tuple[WordSet, ...]:
        """Sets that every match has a word of, and that can be looked for without loading a dictionary."""
        needed = (element.words for element in self.pattern if element.least)
        return tuple(words for words in needed if words and not words.has_endings)


_counterpart = lru_cache(maxsize=2**17)(WordSet.counterpart)


class Matcher:
    """Matches patterns against one sentence."""

    def __init__(self, words: Sequence[Token], lang: str, ignore_case: bool, source: str, source_lang: str) -> None:
        self._source, self._source_lang = source, source_lang
        self.words, self.lang, self.ignore_case = words, lang, ignore_case
        self._counterparts: dict[tuple[WordSet, int], str | None] = {}
        self._occurs: dict[WordSet, bool] = {}
        self._steps = 0
        self.changed: Container[int] = ()
        """The places of the words that earlier lines have changed."""

    def may_match(self, rule: Rule) -> bool:
        for words in rule.cues:
            if words not in self._occurs:
                self._occurs[words] = any(self.counterpart(words, place) for place in range(len(self.words)))
            if not self._occurs[words]:
                return False
        return True

    def counterpart(self, words: WordSet, place: int) -> str | None:
        if (words, place) not in self._counterparts:
            found = (_counterpart(words, each, self.lang) for each in self.words[place].spellings(self.ignore_case))
            self._counterparts[words, place] = next(filter(None, found), None)
        return self._counterparts[words, place]

    def hands_on_capital(self, place: int) -> bool:
        word = self.words[place]
        # A polite pronoun has a capital even at the head of a fragment, so the source's first letter decides.
        heads_fragment = place == 0 and self._source[:1].islower() and word.text in language(self.lang).polite_pronouns
        return word.text[0].isupper() and (word.opens_sentence or self.ignore_case) and not heads_fragment

    def of(self, rule: Rule, place: int) -> Iterator[tuple[range, ...]]:
        """The rule's matches from `place` on, or an error if there is no end of them."""
        self._steps = 0
        try:
            yield from self.matches(rule.pattern, place)
        except TimeoutError:
            raise rule.line.error("this pattern fits a sentence in too many ways", "Use fewer ... and *.") from None
        finally:
            self._steps = 0

    def matches(self, pattern: Sequence[Element], place: int) -> Iterator[tuple[range, ...]]:
        """Every way that `pattern` fits from `place` on, as the places that each element takes."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TimeoutError
        if not pattern:
            yield ()
            return
        for end in self._ends(pattern[0], place):
            for rest in self.matches(pattern[1:], end):
                yield (range(place, end), *rest)

    def _ends(self, element: Element, place: int) -> list[int]:
        if element.anchor:
            return [place] if self._is_at(element.anchor, place) else []
        end = place
        while end < min(place + element.most, len(self.words)) and self._fits(element, end):
            end += 1
        ends = list(range(place + element.least, end + 1))
        return ends if element is GAP else ends[::-1]

    def _fits(self, element: Element, place: int) -> bool:
        if element.words is None:
            return not self.words[place].breaks_clause
        if self.words[place].is_inner_mark and "*" in element.words.members and not element.word_class:
            return True  # It is part of a word, whatever the set says of stops.
        if (counterpart := self.counterpart(element.words, place)) is None:
            return False
        if element.word_class == CHANGED:
            return place in self.changed
        if element.word_class == COPIED:
            return is_copied(self.words[place].text, counterpart, self._source, self.lang)
        if element.word_class in BY_SUBJECT:
            subjects = verb_subjects(tuple(self.words), self._source, self._source_lang, self.lang)
            return subjects.get(place) in BY_SUBJECT[element.word_class]
        return not element.word_class or is_of_class(self.words, place, element.word_class, self.lang)

    def _is_at(self, anchor: str, place: int) -> bool:
        if place == len(self.words):
            return anchor == "$"
        word = self.words[place]
        if anchor == "^^^":
            return not any(earlier.text[0].isalnum() for earlier in self.words[:place])
        if anchor == "$":
            return word.breaks_clause or word.text in '"“”»'
        return word.opens_sentence or (anchor == "^" and self.words[place - 1].breaks_clause)
