"""The names and terms that a job translates in several ways. They are found by the company that words keep."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import regex

from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import WORD, skeleton
from ppnmt_cli.segments import Range, Translation
from ppnmt_cli.settings import Profile

_SENTENCES = 5000
"""The first so many of a job are compared, which takes a few seconds."""
_RECURRING = 3
_EVERYDAY = 1.5e-4
"""A word's share of running text, from which it has too many senses to be a term: "way", but not "engine"."""
_SAMPLE = 5
_STEM = 5
"""Letters that two forms of a word share, where the dictionary knows neither."""


class Variants(NamedTuple):
    source: str
    counts: tuple[tuple[str, int], ...]
    """Each translation and how often it stands, the commonest first."""

    def __str__(self) -> str:
        return f"{self.source} → {', '.join(f'{target} ({count:,})' for target, count in self.counts)}"


class _Use(NamedTuple):
    sentence: str
    span: Range
    rendering: str

    @property
    def phrase(self) -> str:
        return self.sentence[slice(*self.span)]


class JobTerms:
    """Sees a job's translations, and lists their variants at the end."""

    def __init__(self, uses_cache: bool = False) -> None:
        self._uses_cache, self._name = uses_cache, ""
        self._pairs: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        self._current: list[tuple[str, str]] = []

    def start_file(self, name: str, profile: Profile) -> None:
        self._name, self._current = self._name or name, self._pairs[profile.source, profile.target]

    def add(self, translation: Translation) -> None:
        self._current += (
            (each.source, each.target) for each in translation.sentences[: _SENTENCES - len(self._current)]
        )

    @cached_property
    def variants(self) -> list[Variants]:
        """The commonest term first. Loading the dictionaries takes a second, which a repeated run is spared."""
        recurring = {langs: pairs for langs, pairs in self._pairs.items() if _has_recurring_word(pairs)}
        if not recurring:
            return []

        def make() -> bytes:
            return json.dumps(
                [each for langs, pairs in recurring.items() for each in _variants(pairs, *langs)]
            ).encode()

        entry = CacheEntry("variants", self._name, enabled=self._uses_cache, inputs=recurring)
        found = (Variants(source, tuple(map(tuple, counts))) for source, counts in json.loads(entry.blob(make)))
        return sorted(found, key=lambda each: -sum(count for _, count in each.counts))


def _has_recurring_word(pairs: Sequence[tuple[str, str]]) -> bool:
    stems = Counter(stem for source, _ in pairs for stem in {word[:_STEM].lower() for word in WORD.findall(source)})
    return any(count >= _RECURRING for count in stems.values())


def _variants(pairs: Sequence[tuple[str, str]], source_lang: str, target_lang: str) -> Iterator[Variants]:
    from ppnmt_cli.memory.renderings import PastPair, each_rendering

    uses: dict[str, list[_Use]] = defaultdict(list)
    for key, number, span, linked in each_rendering([PastPair(*pair) for pair in pairs], source_lang, target_lang):
        source, target = pairs[number]
        uses[key].append(_Use(source, span, _up_to_noun(target[slice(*linked)], target_lang) if linked else ""))
    covered: set[tuple[str, int]] = set()
    # A word that stands in a longer name or term is judged with that.
    for key in sorted(uses, key=lambda key: -key.count(" ")):
        own = [use for use in uses[key] if (use.sentence, use.span[0]) not in covered]
        if len({use.sentence for use in own}) < _RECURRING or not _is_term(own[:_SAMPLE], source_lang):
            continue
        covered |= {(use.sentence, word.start()) for use in own for word in WORD.finditer(use.sentence, *use.span)}
        counts = _counted([use.rendering for use in own if use.rendering], target_lang)
        if len(counts) > 1 and 2 * sum(count for _, count in counts) > len(own):
            yield Variants(Counter(use.phrase for use in own).most_common(1)[0][0], counts)


def _up_to_noun(rendering: str, lang: str) -> str:
    """Without a verb or a particle that is linked along with it, where capitals show the noun."""
    return regex.sub(r"(?<=\p{Lu}\S*)(?: \p{Ll}+)+$", "", rendering) if language(lang).capitalises_nouns else rendering


def _is_term(uses: Sequence[_Use], lang: str) -> bool:
    """A name, or a noun that is no everyday word."""
    if all(use.phrase.istitle() for use in uses) and any(use.span[0] > 1 for use in uses):
        return True
    if " " not in uses[0].phrase and frequency(lemma(uses[0].phrase.lower(), lang), lang) > _EVERYDAY:
        return False
    if not language(lang).has_tagger:
        return True
    tagged = ((tag(use.sentence, lang), use.span) for use in uses)
    classes = [[words[at].word_class for at in words_within(words, *span)] for words, span in tagged]
    return 2 * sum(each[-1] == "noun" and "verb" not in each for each in classes) > len(classes)


def _counted(renderings: Sequence[str], lang: str) -> tuple[tuple[str, int], ...]:
    """The forms of one translation count as one, which its shortest form stands for."""
    groups: dict[str, list[str]] = {}
    for each in sorted(renderings, key=len):
        groups.setdefault(next((first for first in groups if _is_form_of(first, each, lang)), each), []).append(each)
    return tuple(sorted(((first, len(forms)) for first, forms in groups.items()), key=lambda group: -group[1]))


def _is_form_of(one: str, other: str, lang: str) -> bool:
    def is_same(ours: str, theirs: str) -> bool:
        short, long = sorted(map(skeleton, (ours, theirs)), key=len)
        has_ending = len(long) - len(short) <= 3 and long.startswith(short[: max(len(short) - 2, _STEM)])
        return has_ending or skeleton(lemma(ours, lang)) == skeleton(lemma(theirs, lang))

    words = one.split(), other.split()
    return len(words[0]) == len(words[1]) and all(map(is_same, *words))
