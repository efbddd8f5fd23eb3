"""What a bag makes of one translation: the words it wants, those it does not, and the choices its pairs offer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ppnmt_cli.bags.conditions import Condition, holds, starts
from ppnmt_cli.bags.patterns import GAP, Counterpart, Matcher, Replacement, Rule
from ppnmt_cli.bags.syntax import Bag, Entry
from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.tokens import plain_spelling, tokenize
from ppnmt_cli.languages.words import Token, capitalised
from ppnmt_cli.models.alignment import WordAlignment

Rewording = dict[int, Wording]
"""New wordings, by the place of the word that each replaces."""


class Hit(NamedTuple):
    start: int
    end: int
    weight: float


class Refusal(NamedTuple):
    rule: Rule
    place: int
    by: Rule
    """The line that had spared or changed the word at `place`."""


@dataclass
class Matches:
    words: list[Token]
    hits: list[Hit] = field(default_factory=list)
    choices: list[list[Rewording]] = field(default_factory=list)
    """For each match of a pair, the ways to revise it. No two choices edit the same word."""
    offered_by: list[Rule] = field(default_factory=list)
    """Each choice's line."""
    spared: dict[int, Rule] = field(default_factory=dict)
    claimed: dict[int, Rule] = field(default_factory=dict)
    refusals: list[Refusal] = field(default_factory=list)


@lru_cache(maxsize=2048)
def match_bag(bag: Bag, source: str, text: str, lang: str, use_pairs: bool = True) -> Matches:
    matcher = Matcher(tokenize(text, lang), lang, bag.ignore_case, source, bag.source_lang)
    matches = Matches(list(matcher.words), spared=_held(bag, source, matcher))
    matcher.changed = matches.claimed
    alignment = WordAlignment(source, text, lang=lang)
    answered: set[int] = set()
    for condition, group in groupby(bag.rules, key=lambda rule: rule.condition):
        rules = [rule for rule in group if (use_pairs or not rule.options) and matcher.may_match(rule)]
        if not rules or not holds(condition, source):
            continue
        if condition and condition.reach is not None:
            for start in sorted(set(starts(condition, source)) - answered):
                if _apply_nearest(rules, condition, alignment.place(start), matcher, matches):
                    answered.add(start)
            continue
        for rule in rules:
            for place in range(len(matcher.words)):
                _take(_offer(rule, place, matcher, matches), matches)
    lowered = plain_spelling(text.lower())
    for entry in bag.entries:
        if _may_occur(entry, lowered) and holds(entry.condition, source):
            matches.hits += _hits(entry, matcher, matches)
    return matches


def forms_in_bag(bag: Bag, source: str, words: Sequence[Token], place: int, lang: str) -> list[str]:
    """The single words that any of the bag's patterns would make of this one, wherever it stood."""
    matcher, forms = Matcher(words, lang, bag.ignore_case, source, bag.source_lang), []
    for needed, replacement, condition in bag.replacements:
        if not holds(condition, source):
            continue
        if isinstance(replacement, Counterpart):
            forms.append(matcher.counterpart(replacement.words, place))
        elif matcher.counterpart(needed, place):
            forms.append(replacement.text)
    cased = (capitalised(form) if matcher.hands_on_capital(place) else form for form in forms if form)
    return [form for form in dict.fromkeys(cased) if form != words[place].text]


def _may_occur(entry: Entry, lowered: str) -> bool:
    first = entry.rule.pattern[0].words
    return first is not None and first.members[0].lower().strip("*'") in lowered


def _hits(entry: Entry, matcher: Matcher, matches: Matches) -> list[Hit]:
    words = matcher.words
    return [
        Hit(words[place].start, words[match[-1][-1]].end, entry.weight)
        for place in range(len(words))
        if place not in matches.spared and (match := next(matcher.of(entry.rule, place), None))
    ]


def _held(bag: Bag, source: str, matcher: Matcher) -> dict[int, Rule]:
    stops, resumes = ([rule for rule in rules if holds(rule.condition, source)] for rules in (bag.holds, bag.resumes))
    held: dict[int, Rule] = {}
    holding: Rule | None = None
    for place in range(len(matcher.words)):
        if found := next((rule for rule in (resumes if holding else stops) if any(matcher.of(rule, place))), None):
            holding = None if holding else found
        if holding:
            held[place] = holding
    return held


class _Offer(NamedTuple):
    rule: Rule
    options: list[Rewording]
    spares: set[int]

    @property
    def places(self) -> set[int]:
        return self.spares.union(*self.options)


def _offer(rule: Rule, place: int, matcher: Matcher, matches: Matches) -> _Offer:
    """Earlier rules win: a match is passed over if it would edit a word that another has claimed."""
    offer = _Offer(rule, [], set())
    for match in matcher.of(rule, place):
        named = {at for element, places in zip(rule.pattern, match, strict=True) if element is not GAP for at in places}
        if not rule.options:
            offer.spares.update(named - matches.claimed.keys() - matches.spared.keys())
            continue
        found = [edits for option in rule.options if (edits := _edits(option, match, matcher)) is not None]
        if taken := named & matches.spared.keys() or set().union(*found) & matches.claimed.keys():
            at = min(taken)
            matches.refusals.append(Refusal(rule, at, matches.spared.get(at) or matches.claimed[at]))
        else:
            offer.options.extend(found)
    return offer


def _take(offer: _Offer, matches: Matches) -> None:
    if not offer.options and not offer.spares:
        return
    matches.spared |= dict.fromkeys(offer.spares, offer.rule)
    matches.claimed.update(dict.fromkeys(offer.places - offer.spares, offer.rule))
    changes = [
        {at: new for at, new in edits.items() if new != Wording(matches.words[at].text)} for edits in offer.options
    ]
    if any(changes):
        matches.choices.append([edits for index, edits in enumerate(changes) if edits not in changes[:index]])
        matches.offered_by.append(offer.rule)


def _apply_nearest(rules: Sequence[Rule], condition: Condition, at: float, matcher: Matcher, matches: Matches) -> bool:
    """Of all matches under one `@near`, take the one that ends closest to the offset `at`."""
    words, reach = matcher.words, condition.reach or 0
    here = sum(word.end <= at for word in words)
    offers = [
        offer
        for rule in rules
        for place in range(max(here - 2 * reach, 0), min(here + reach + 1, len(words)))
        if (offer := _offer(rule, place, matcher, matches)).places and abs(max(offer.places) - here) <= reach
    ]

    def distance(offer: _Offer) -> float:
        """Another sentence is much further away than its letters say."""
        last = max(offer.places)
        between = words[min(last, here) : max(last, here)]
        return abs(words[last].start - at) + sum(
            30 if word.text in ".?!।" else 8 * word.breaks_clause for word in between
        )

    if offers:
        _take(min(offers, key=distance), matches)
    return bool(offers)


def _edits(option: tuple[Replacement, ...], match: tuple[range, ...], matcher: Matcher) -> Rewording | None:
    edits = {}
    for replacement, places in zip(option, match, strict=True):
        for place in places:
            if isinstance(replacement, Counterpart):
                if (counterpart := matcher.counterpart(replacement.words, place)) is None:
                    return None
                text = replacement.before + counterpart + replacement.after
                edits[place] = Wording(text)
            elif replacement is not None:
                edits[place] = replacement
    return _with_capitals(edits, matcher)


def _with_capitals(edits: Rewording, matcher: Matcher) -> Rewording:
    """A word's capital goes to its replacement, or to the next word if it is deleted."""
    for place, word in enumerate(matcher.words):
        if place in edits and matcher.hands_on_capital(place):
            heir = place
            while word.opens_sentence and heir in edits and not edits[heir].text and heir + 1 < len(matcher.words):
                heir += 1
            wording = edits.get(heir, Wording(matcher.words[heir].text))
            edits[heir] = Wording(capitalised(wording.text), judged_as=capitalised(wording.judged_as))
    return edits
