"""The renderings that past work keeps to, or that its newest correction brought in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.words import HYPHENS, WORD, fold, is_letters, skeleton
from ppnmt_cli.memory.word_links import Link, link_words
from ppnmt_cli.segments import Range
from ppnmt_cli.thresholds import MEMORY

HABIT = 3
"""Units that make a rendering a habit. With fewer, it may be chance or a wrong link."""
_PHRASE_WORDS, _RENDERING_WORDS = 3, 4
_UNIT_WORDS = 50
_WITNESSES = 40
"""The newest units of a phrase that are heard."""
_FRESH_CORRECTIONS = 2000
"""So many of the newest may each teach a rendering alone."""


class PastPair(NamedTuple):
    source: str
    target: str
    corrected: str = ""
    """The date of a correction. Empty for other work."""


class Rendering(NamedTuple):
    """A phrase and its translation, as one past pair shows them in their plainest forms."""

    pair: int
    source: Range
    target: Range | None
    """None where a correction holds the phrase, and the statistics cannot tell what it made of it."""
    units: int
    """How many hold the phrase."""
    kept: int = 0
    """How many of them have this rendering."""
    linked: int = 0
    """In how many of those that were looked at the two are linked. One link alone is a guess."""
    is_correction: bool = False
    """Whether the newest unit that holds the phrase is a correction."""


class _Word(NamedTuple):
    """A content word."""

    start: int
    end: int
    key: str
    root: str
    """The same for all its forms."""


class _Sighting(NamedTuple):
    pair: int
    source: Sequence[_Word]
    target: Sequence[_Word]
    """Empty if no words are linked to the phrase alone."""


_Letters = Callable[[int], str]
"""Gives the words of a pair's target, each with its root."""


def find_renderings(pairs: Sequence[PastPair], source_lang: str, target_lang: str) -> dict[str, Rendering]:
    """By the keys of `phrases_of`. The pairs come newest first."""
    sources, targets, links = _with_links(pairs, source_lang, target_lang)
    counts = Counter[str]()
    seen: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for number, (pair, words) in enumerate(zip(pairs, sources, strict=True)):
        for key, (first, end) in dict(_phrases(pair.source, words, source_lang)).items():
            counts[key] += 1
            if counts[key] <= _WITNESSES:
                seen[key].append((number, first, end))

    def sighting(number: int, first: int, end: int) -> _Sighting:
        linked = _linked(links[number], first, end, pairs[number].target, targets[number])
        return _Sighting(number, sources[number][first:end], linked)

    letters = cache(lambda number: " ".join(f"{word.key} {word.root}" for word in targets[number]))
    found = {}
    for key, places in seen.items():
        newest = places[0][0]
        date = pairs[newest].corrected if newest < _FRESH_CORRECTIONS else ""
        if len(places) > 1 or date:
            sightings = [sighting(*each) for each in places]
            corrections = [each for each in sightings if date and pairs[each.pair].corrected == date]
            if one := _decided(sightings, corrections, letters):
                found[key] = one._replace(kept=one.kept * counts[key] // len(places), units=counts[key])
    return found


def _with_links(
    pairs: Sequence[PastPair], source_lang: str, target_lang: str
) -> tuple[list[list[_Word]], list[list[_Word]], list[list[Link]]]:
    sources = [_content_words(pair.source, source_lang)[:_UNIT_WORDS] for pair in pairs]
    targets = [_content_words(pair.target, target_lang)[:_UNIT_WORDS] for pair in pairs]
    links = link_words(*([[word.root for word in words] for words in side] for side in (sources, targets)))
    return sources, targets, links


def phrases_of(text: str, lang: str) -> Iterator[tuple[str, Range]]:
    """Each run of content words that may be a term, with the key that its other forms have too."""
    words = _content_words(text, lang)
    return ((key, _span(words[first:end])) for key, (first, end) in _phrases(text, words, lang))


def _decided(sightings: Sequence[_Sighting], corrections: Sequence[_Sighting], letters: _Letters) -> Rendering | None:
    """What all units keep to, unless the newest `corrections` among them say otherwise."""
    usual = _agreed(sightings, sightings, letters) if len(sightings) > 1 else ()
    is_usual = not corrections or bool(usual and _is_constant(usual[0].target, corrections, letters))
    alike = usual if is_usual else _agreed(corrections, sightings, letters)
    if not alike:
        if not 0 < len(corrections) < HABIT:
            return None
        return Rendering(corrections[0].pair, _span(corrections[0].source), None, len(sightings), is_correction=True)
    spellings = Counter(tuple(word.key for word in each.target) for each in alike)

    def plainness(each: _Sighting) -> tuple[bool, bool, bool, int]:
        """A singular is not paired with a plural, unless all units do that."""
        ours, theirs = (skeleton(side[-1].key) == side[-1].root for side in (each.source, each.target))
        has_own_case = each.source[0].start > 0 and each.target[0].start > 0
        return ours == theirs, theirs, has_own_case, spellings[tuple(word.key for word in each.target)]

    best = max(alike, key=plainness)
    kept = sum(_holds(letters(each.pair), best.target) for each in sightings)
    return Rendering(
        best.pair, _span(best.source), _span(best.target), len(sightings), kept, len(alike), bool(corrections)
    )


def _agreed(voters: Sequence[_Sighting], sightings: Sequence[_Sighting], letters: _Letters) -> Sequence[_Sighting]:
    """Those of `sightings` that are linked to the rendering which the voters keep to."""
    votes = Counter(_roots(each.target) for each in voters if each.target)
    # The longest first, since a rendering of two words is constant in each of them too.
    for roots, count in sorted(votes.most_common(3), key=lambda vote: -len(vote[0])):
        alike = [each for each in sightings if _roots(each.target) == roots]
        if count >= MEMORY.linked * len(voters) and _is_constant(alike[0].target, voters, letters):
            return alike
    return ()


def _is_constant(words: Sequence[_Word], sightings: Sequence[_Sighting], letters: _Letters) -> bool:
    return sum(_holds(letters(each.pair), words) for each in sightings) >= MEMORY.constant * len(sightings)


def _content_words(text: str, lang: str) -> list[_Word]:
    words = ((word.span(), _keys(word[0], lang)) for word in WORD.finditer(text))
    return [_Word(*span, *keys) for span, keys in words if keys]


@lru_cache(maxsize=200_000)
def _keys(word: str, lang: str) -> tuple[str, str] | None:
    """None for a word that is no content word."""
    if (
        not is_letters(word)
        or (len(word) < 3 and word.isascii() and not word.isupper())
        or is_function_word(word, lang)
    ):
        return None
    root = lemma(word if language(lang).capitalises_nouns else word.lower(), lang)
    return None if is_function_word(root, lang) and word.islower() else (fold(word), skeleton(root))


def _phrases(text: str, words: Sequence[_Word], lang: str) -> Iterator[tuple[str, Range]]:
    """With the places of their words. Only a noun's forms share a key: "signed" is translated unlike "sign"."""
    grammar = language(lang)
    for first, opening in enumerate(words):
        if _is_joined(text, opening.start - 1):
            continue
        for last in range(first, min(first + _PHRASE_WORDS, len(words))):
            word = words[last]
            if last > first and not _is_within(
                text[words[last - 1].end : word.start], grammar.has_prepositions_in_terms
            ):
                break
            if not _is_joined(text, word.end):
                head = word.root if grammar.fits_a_noun(word.key) else word.key
                yield " ".join([*(each.key for each in words[first:last]), head]), (first, last + 1)


def _is_joined(text: str, at: int) -> bool:
    """Whether a hyphen or a backslash makes the word beside it a part of something else."""
    return 0 <= at < len(text) and text[at] in HYPHENS + "\\"


def _is_within(gap: str, may_hold_word: bool) -> bool:
    """Whether what stands between two content words leaves them one phrase, as the "de" of "base de données" does."""
    if may_hold_word and len(gap.split()) == 1 and is_letters(gap.strip().rstrip("'’")):
        return True
    return gap.isspace() or gap in ("", *HYPHENS)


def _linked(links: Sequence[Link], first: int, end: int, text: str, words: Sequence[_Word]) -> Sequence[_Word]:
    """The target's words for the source's from `first` to `end`, if they stand together and for nothing else."""
    own = [link for link in links if first <= link.source < end]
    if len({link.source for link in own}) < end - first or not (mutual := [link for link in own if link.is_mutual]):
        return ()
    left, right = min(link.target for link in mutual), max(link.target for link in mutual)
    taken = {link.target for link in links if link.is_mutual and not first <= link.source < end}
    free = {link.target for link in own} - taken
    left, right = left - (left - 1 in free), right + (right + 1 in free)
    found = words[left : right + 1]
    is_shared = any(left <= link.target <= right and link.source in (first - 1, end) for link in links)
    is_whole = all(left <= link.target <= right for link in own) and free.issuperset(range(left, right + 1))
    is_cut = _is_joined(text, found[0].start - 1) or _is_joined(text, found[-1].end)
    is_phrase = all(_is_within(text[one.end : other.start], True) for one, other in pairwise(found))
    return found if is_whole and is_phrase and not (is_shared or is_cut) and len(found) <= _RENDERING_WORDS else ()


def _holds(letters: str, words: Sequence[_Word]) -> bool:
    """In any form, also inside compounds."""
    return all(word.root in letters or word.key in letters for word in words)


def _roots(words: Sequence[_Word]) -> tuple[str, ...]:
    return tuple(word.root for word in words)


def _span(words: Sequence[_Word]) -> Range:
    return words[0].start, words[-1].end
