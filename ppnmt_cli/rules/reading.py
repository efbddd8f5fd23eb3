"""What a bag makes of one translation: the words it wants, those it does not, and the choices its pairs offer."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.rules.clauses import Word, split_words
from ppnmt_cli.rules.patterns import GAP, Counterpart, Reader, Replacement, Rule, Wording
from ppnmt_cli.rules.syntax import Bag, Entry

Edits = dict[int, Wording]
"""New wordings, by the place of the word that each replaces."""


class Hit(NamedTuple):
    start: int
    end: int
    weight: float


@dataclass
class Reading:
    words: list[Word]
    hits: list[Hit] = field(default_factory=list)
    choices: list[list[Edits]] = field(default_factory=list)
    """For each match of a pair, the ways to revise it. No two choices edit the same word."""
    spared: set[int] = field(default_factory=set)


@lru_cache(maxsize=2048)
def read_translation(bag: Bag, source: str, text: str, lang: str, use_pairs: bool = True) -> Reading:
    reader = Reader(split_words(text), lang, bag.ignore_case)
    reading = Reading(list(reader.words), spared=_held(bag, source, reader))
    claimed: set[int] = set()
    for rule in bag.rules:
        if (use_pairs or not rule.options) and reader.may_match(rule) and rule.condition.holds(source):
            for place in range(len(reader.words)):
                _apply(rule, place, reader, reading, claimed)
    lowered = text.lower().replace("’", "'")
    for entry in bag.entries:
        if _may_occur(entry, lowered) and entry.condition.holds(source):
            reading.hits += _hits(entry, reader, reading.spared)
    return reading


def _may_occur(entry: Entry, lowered: str) -> bool:
    first = entry.pattern[0].words
    return first is not None and first.members[0].lower().strip("*'") in lowered


def _hits(entry: Entry, reader: Reader, spared: set[int]) -> list[Hit]:
    words = reader.words
    return [
        Hit(words[place].start, words[match[-1][-1]].end, entry.weight)
        for place in range(len(words))
        if place not in spared and (match := next(reader.matches(entry.pattern, place), None))
    ]


def _held(bag: Bag, source: str, reader: Reader) -> set[int]:
    holds, resumes = ([rule for rule in rules if rule.condition.holds(source)] for rules in (bag.holds, bag.resumes))
    held, holding = set(), False
    for place in range(len(reader.words)):
        if any(any(reader.matches(rule.pattern, place)) for rule in (resumes if holding else holds)):
            holding = not holding
        if holding:
            held.add(place)
    return held


def _apply(rule: Rule, place: int, reader: Reader, reading: Reading, claimed: set[int]) -> None:
    """Earlier rules win: a match is passed over if it would edit a word that another has claimed."""
    options: list[Edits] = []
    for match in reader.matches(rule.pattern, place):
        named = {at for element, places in zip(rule.pattern, match, strict=True) if element is not GAP for at in places}
        if not rule.options:
            reading.spared |= named - claimed
            continue
        found = [edits for option in rule.options if (edits := _edits(option, match, reader)) is not None]
        if not named & reading.spared and not any(claimed.intersection(edits) for edits in found):
            options += found
    claimed.update(*options)
    changes = [{at: new for at, new in edits.items() if new != (reader.words[at].text,) * 2} for edits in options]
    if any(changes):
        reading.choices.append([edits for index, edits in enumerate(changes) if edits not in changes[:index]])


def _edits(option: tuple[Replacement, ...], match: tuple[range, ...], reader: Reader) -> Edits | None:
    edits = {}
    for replacement, places in zip(option, match, strict=True):
        for place in places:
            if isinstance(replacement, Counterpart):
                if (counterpart := reader.counterpart(replacement.words, place)) is None:
                    return None
                text = replacement.before + counterpart + replacement.after
                edits[place] = Wording(text, text)
            elif replacement is not None:
                edits[place] = replacement
    return _with_capitals(edits, reader)


def _with_capitals(edits: Edits, reader: Reader) -> Edits:
    """A word's capital goes to its replacement, or to the next word if it is deleted."""
    for place, word in enumerate(reader.words):
        if place in edits and len(word.spellings(reader.ignore_case)) > 1:
            passes_on = word.opens_sentence and not edits[place].text and place + 1 < len(reader.words)
            heir = place + 1 if passes_on else place
            wording = edits.get(heir, (reader.words[heir].text,) * 2)
            edits[heir] = Wording(*map(capitalised, wording))
    return edits
