"""Proposing term pairs from past work: phrases typical of the texts, linked to those they keep company with."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ppnmt_cli.glossary.entries import Entry
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.tokens import Token, tokenize
from ppnmt_cli.languages.words import is_letters

MIN_DICE = 0.5
MIN_KEYNESS = 4.0
"""How many times commoner than in general language a source term's rarest word must be."""
_FUNCTION_WORD = 6e-4
_UNSEEN = 5e-7
_MAX_SEGMENT_TOKENS = 150


class Proposal(NamedTuple):
    source: str
    target: str
    together: int
    """In how many segments the two stand opposite each other."""
    segments: int
    """In how many the source term occurs."""

    @property
    def entry(self) -> Entry:
        return Entry(self.source, (self.target,), note=f"proposed: in {self.together} of {self.segments} segments")


class _Place(NamedTuple):
    tokens: range
    position: float
    text: str
    inflected: bool


@dataclass
class _Side:
    """One language's half of the segments."""

    places: dict[str, dict[int, _Place]]
    """For each phrase, its first place in each segment that has it."""
    phrases: list[list[str]]
    """For each segment."""
    size: int


def propose_terms(
    pairs: Sequence[tuple[str, str]], source_lang: str, target_lang: str, min_count: int = 2
) -> list[Proposal]:
    """The most useful first. Repeated segments count once, since they are no new evidence."""
    distinct = list(dict(pairs).items())
    source = _side([pair[0] for pair in distinct], source_lang, min_count)
    target = _side([pair[1] for pair in distinct], target_lang, min_count)
    keyness = {phrase: _keyness(phrase, source, source_lang) for phrase in source.places}
    # Ordinary phrases compete too, so that their translations are not left over for the terms.
    links = sorted(
        (link for phrase in source.places for link in _links(phrase, source, target, min_count)), reverse=True
    )
    ranked = [
        (_usefulness(proposal, keyness[phrase]), proposal)
        for phrase, proposal in _settle(links, source, target, min_count)
        if keyness[phrase] >= MIN_KEYNESS and not language(source_lang).is_past_form(proposal.source)
    ]
    return [proposal for _, proposal in sorted(ranked, reverse=True)]


def _usefulness(proposal: Proposal, keyness: float) -> float:
    """Names that stay as they are stand out the most, and need a glossary the least."""
    weight = 0.3 if proposal.source.lower() == proposal.target.lower() else 1
    return weight * proposal.together**1.5 / proposal.segments * math.log(keyness)


def _side(texts: list[str], lang: str, min_count: int) -> _Side:
    places: dict[str, dict[int, _Place]] = defaultdict(dict)
    size = 0
    for number, text in enumerate(texts):
        tokens = tokenize(text, lang)[:_MAX_SEGMENT_TOKENS]
        size += len(tokens)
        for phrase, place in _phrases(text, tokens, lang):
            places[phrase].setdefault(number, place)
    frequent = {phrase: found for phrase, found in places.items() if len(found) >= min_count}
    phrases: list[list[str]] = [[] for _ in texts]
    for phrase, found in frequent.items():
        for number in found:
            phrases[number].append(phrase)
    return _Side(frequent, phrases, size)


def _phrases(text: str, tokens: list[Token], lang: str) -> Iterator[tuple[str, _Place]]:
    """Runs of up to three content words that do not cut a hyphenated word."""
    known = word_frequencies(lang)
    keys = [_base(token, lang) for token in tokens]
    content = [
        len(token.key) > 2
        and is_letters(token.key)
        and max(known.get(token.key, 0), known.get(key, 0)) < _FUNCTION_WORD
        for token, key in zip(tokens, keys, strict=True)
    ]
    linking = language(lang).has_prepositions_in_terms  # "base de données"
    for first in (index for index, is_content in enumerate(content) if is_content):
        for last in range(first, min(first + 3, len(tokens))):
            if not content[last] and not (linking and is_letters(tokens[last].key)):
                break
            start, end = tokens[first].start, tokens[last].end
            if content[last] and "-" not in (text[start - 1 : start], text[end : end + 1]):
                surface = text[start:end]
                if first == 0 and not language(lang).capitalises_nouns and tokens[0].key in word_forms(lang):
                    surface = surface[0].lower() + surface[1:] if surface[1:].islower() else surface
                inflected = keys[last] != tokens[last].key
                yield (
                    " ".join(keys[first : last + 1]),
                    _Place(range(first, last + 1), first / len(tokens), surface, inflected),
                )


def _base(token: Token, lang: str) -> str:
    forms = base_forms(token.text, lang) if language(lang).fits_a_noun(token.key) else ()
    return forms[0] if forms else token.key


def _keyness(phrase: str, side: _Side, lang: str) -> float:
    general = min(word_frequencies(lang).get(word, _UNSEEN) for word in phrase.split())
    return len(side.places[phrase]) / side.size / general


def _links(phrase: str, source: _Side, target: _Side, min_count: int) -> Iterator[tuple[float, str, str]]:
    """Dice's coefficient over segments. Place, length and spelling separate phrases that always co-occur."""
    here = source.places[phrase]
    for other, together in Counter(other for number in here for other in target.phrases[number]).items():
        there = target.places[other]
        dice = 2 * together / (len(here) + len(there))
        if together >= min_count and dice >= MIN_DICE:
            shift = (
                sum(abs(here[number].position - there[number].position) for number in here.keys() & there) / together
            )
            balance = min(len(phrase), len(other)) / max(len(phrase), len(other))
            likeness = Indel.normalized_similarity(phrase, other)
            yield dice + 0.4 * (balance - shift) + 0.3 * likeness - 1 / together, phrase, other


def _settle(
    links: list[tuple[float, str, str]], source: _Side, target: _Side, min_count: int
) -> Iterator[tuple[str, Proposal]]:
    """Competitive linking (Melamed 2000): the strongest link takes its words, which then serve no other."""
    used_source: dict[int, set[int]] = defaultdict(set)
    used_target: dict[int, set[int]] = defaultdict(set)
    settled = set()
    for _, phrase, other in links:
        here, there = source.places[phrase], target.places[other]
        shared = sorted(here.keys() & there)
        free = [
            n
            for n in shared
            if used_source[n].isdisjoint(here[n].tokens) and used_target[n].isdisjoint(there[n].tokens)
        ]
        if phrase in settled or len(free) < min_count:
            continue
        settled.add(phrase)
        for number in free:
            used_source[number].update(here[number].tokens)
            used_target[number].update(there[number].tokens)
        # Both spellings come from one segment, so that a singular is not paired with a plural.
        spellings = Counter((here[n].inflected + there[n].inflected, here[n].text, there[n].text) for n in shared)
        _, *texts = min(spellings, key=lambda spelling: (spelling[0], -spellings[spelling]))
        yield phrase, Proposal(texts[0], texts[1], len(shared), len(here))
