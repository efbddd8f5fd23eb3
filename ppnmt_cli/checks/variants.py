"""The names and terms that a job translates in several ways.

Words are paired by the company that they keep. Every run ends with this, so it asks no dictionary and no tagger.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, Prefix

from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.languages.frequencies import frequency, is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import is_unspaced, skeleton
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.thresholds import CHECKS

_SENTENCES, _SENTENCE_WORDS = 3000, 50
"""The first so many of a job, and of a sentence, are compared."""
_RECURRING = 3
_STEM = 4
"""The fewest letters that an ending leaves of a word."""
_RIVALS = 1
"""The most other words that a translation which is seen only once may be mistaken for."""
_WORD = regex.compile(r"(?<![\w%\\{<@-])\p{L}[\p{L}\p{M}]++(?:-\p{L}[\p{L}\p{M}]*+)*+(?![\w}>])")
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:])\W*")


class Variants(NamedTuple):
    source: str
    counts: tuple[tuple[str, int], ...]
    """Each translation and how often it stands, the commonest first."""

    def __str__(self) -> str:
        return f"{self.source} → {', '.join(f'{target} ({count:,})' for target, count in self.counts)}"


class _Word(NamedTuple):
    """A content word, or several that are one term."""

    start: int
    end: int
    root: str


class _Use(NamedTuple):
    source: str
    word: _Word
    target: str
    rendering: str
    """Empty if no words are linked to this one alone."""
    seen: int
    """How often the job has the rendering, for whatever word."""
    rivals: int
    """How many other nouns of the target the job has only here."""

    @property
    def phrase(self) -> str:
        return self.source[self.word.start : self.word.end]

    @property
    def opens_sentence(self) -> bool:
        return bool(_SENTENCE_START.match(self.source, 0, self.word.start))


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
        """The commonest term first. Loading the word counts takes a second, which a repeated run is spared."""
        jobs = {langs: pairs for langs, pairs in self._pairs.items() if len(pairs) >= _RECURRING}
        if not jobs:
            return []

        def make() -> bytes:
            return json.dumps([each for langs, pairs in jobs.items() for each in _variants(pairs, *langs)]).encode()

        entry = CacheEntry("variants", self._name, enabled=self._uses_cache, inputs=jobs)
        found = (Variants(source, tuple(map(tuple, counts))) for source, counts in json.loads(entry.blob(make)))
        return sorted(found, key=lambda each: -sum(count for _, count in each.counts))


def _variants(pairs: Sequence[tuple[str, str]], source_lang: str, target_lang: str) -> Iterator[Variants]:
    for uses in _uses(pairs, source_lang, target_lang):
        phrase = Counter(use.phrase for use in uses).most_common(1)[0][0]
        # Other capitals make it a program's keyword, or a part of a name.
        uses = [use for use in uses if _is_cased_like(use, phrase)]
        if len({use.source for use in uses}) >= _RECURRING and _is_term(phrase, uses, source_lang, target_lang):
            counts = _counted(phrase, uses, target_lang)
            if len(counts) > 1 and 2 * sum(count for _, count in counts) > len(uses):
                yield Variants(phrase, counts)


def _uses(pairs: Sequence[tuple[str, str]], source_lang: str, target_lang: str) -> list[list[_Use]]:
    """Those of each recurring word of the sources."""
    sources = _with_terms([source for source, _ in pairs], source_lang)
    counts = Counter(word.root for words in sources for word in words)
    if not (recurring := {root for root, count in counts.items() if count >= _RECURRING}):
        return []
    from ppnmt_cli.memory.word_links import link_words

    targets = [_words(target, target_lang) for _, target in pairs]
    links = link_words(*([[word.root for word in words] for words in side] for side in (sources, targets)))
    seen = Counter(word.root for words in targets for word in words)
    uses = defaultdict(list)
    for (source, target), words, theirs, own in zip(pairs, sources, targets, links, strict=True):
        new = [each for each in theirs if seen[each.root] == 1 and _may_be_noun(target[each.start], target_lang)]
        places = defaultdict(list)
        for link in own:
            if link.is_mutual or " " in words[link.source].root:
                places[link.source].append(link.target)
        claims = Counter(link.target for link in own)
        for at, word in enumerate(words):
            if word.root in recurring:
                first, last = min(places[at], default=0), max(places[at], default=-1)
                # A compound may stand for two words of the source.
                is_alone = last - first <= word.root.count(" ") and all(claims[each] == 1 for each in places[at])
                found = theirs[first : last + 1] if is_alone else []
                rendering = target[found[0].start : found[-1].end] if found else ""
                rarest = min((seen[each.root] for each in found), default=0)
                if " " in word.root and source[word.start : word.end] in target:
                    rendering = source[word.start : word.end]
                uses[word.root].append(_Use(source, word, target, rendering, rarest, len(new) - len(found)))
    return list(uses.values())


def _words(text: str, lang: str) -> list[_Word]:
    spaced = (word for word in _WORD.finditer(text) if not is_unspaced(word[0][-1]))
    words = [_Word(*word.span(), root) for word in spaced if (root := _root(word[0], lang))]
    return words[:_SENTENCE_WORDS]


@lru_cache(maxsize=65536)
def _root(word: str, lang: str) -> str:
    """What most forms of a word share. Empty for a function word."""
    if is_function_word(word, lang):
        return ""
    bare = skeleton(word)
    endings = language(lang).endings
    return next((bare[:at] for at in range(max(_STEM, len(bare) - 4), len(bare)) if bare[at:] in endings), bare)


def _with_terms(texts: Sequence[str], lang: str) -> list[list[_Word]]:
    """Each text's words, where those that mostly stand together are one: "Blue Harbor", "analysis engine"."""
    sentences = [_words(text, lang) for text in texts]
    counts = Counter(word.root for words in sentences for word in words)
    neighbours = [
        [(one.root, other.root) if text[one.end : other.start] == " " else None for one, other in pairwise(words)]
        for text, words in zip(texts, sentences, strict=True)
    ]
    together = Counter(pair for own in neighbours for pair in own if pair)
    terms = {pair for pair, count in together.items() if count >= max(_RECURRING, CHECKS.one_term * counts[pair[1]])}
    joined = []
    for words, own in zip(sentences, neighbours, strict=True):
        joined.append(words[:1])
        for word, pair in zip(words[1:], own, strict=True):
            if pair in terms:
                first = joined[-1].pop()
                word = _Word(first.start, word.end, f"{first.root} {word.root}")
            joined[-1].append(word)
    return joined


def _is_cased_like(use: _Use, phrase: str) -> bool:
    own = use.phrase
    return own.isupper() == phrase.isupper() and (own[0].isupper() == phrase[0].isupper() or use.opens_sentence)


def _may_be_noun(words: str, lang: str) -> bool:
    return not (language(lang).capitalises_nouns and words.split()[-1][0].islower())


def _is_term(phrase: str, uses: Sequence[_Use], lang: str, target_lang: str) -> bool:
    """A name, or a noun that is no everyday word. Capitals on either side show a noun, or else an article does."""
    is_everyday = frequency(min((use.phrase for use in uses), key=len), lang) > CHECKS.no_term
    inner = [use for use in uses if " " in phrase or not use.opens_sentence]
    if inner and all(use.phrase.istitle() for use in inner) and not language(lang).capitalises_nouns:
        return True
    if is_everyday or not inner:
        return False
    if language(lang).capitalises_nouns:
        return any(_may_be_noun(use.phrase, lang) for use in inner)
    if language(target_lang).capitalises_nouns:
        return 2 * sum(bool(use.rendering) and _may_be_noun(use.rendering, target_lang) for use in uses) > len(uses)
    article = language(lang).pattern(r"(?ir)\b(?&definite) ")
    return not language(lang).has_words("definite") or any(article.match(u.source, 0, u.word.start) for u in inner)


def _counted(phrase: str, uses: Sequence[_Use], lang: str) -> tuple[tuple[str, int], ...]:
    """The forms of one translation count as one, which its shortest form stands for."""
    groups: dict[str, list[_Use]] = {}
    nouns = [use for use in uses if use.rendering and _may_be_noun(use.rendering, lang)]
    for use in sorted(nouns, key=lambda use: len(use.rendering)):
        first = next((first for first in groups if _is_form_of(first, use.rendering)), use.rendering)
        groups.setdefault(first, []).append(use)
    counts: Counter[str] = Counter()
    left = set(uses)
    # A sentence that has a commoner translation, also inside a compound, has no other, whatever is linked.
    for first in sorted(groups, key=lambda first: -len(groups[first])):
        own = [use for use in groups[first] if use in left]
        is_compound = any(skeleton(other) in skeleton(first) for other in groups if other != first)
        if own and (" " in phrase or not is_compound) and _is_believed(own, (phrase, *counts)):
            roots = [_root(word, lang) for word in first.split()]
            left -= {*own, *(use for use in left if all(root in skeleton(use.target) for root in roots))}
            counts[first] = sum(use not in left for use in uses) - counts.total()
    return tuple(counts.most_common())


def _is_believed(uses: Sequence[_Use], known: Sequence[str]) -> bool:
    """Whether the words that these uses are linked to are really their translation."""
    first = uses[0]
    if any(
        Indel.normalized_similarity(first.rendering.lower(), each.lower()) >= CHECKS.respelled_term for each in known
    ):
        return True
    is_repeated = len({use.source for use in uses}) > 1
    is_its_own = len(uses) >= min(CHECKS.its_own * first.seen, CHECKS.enough_uses)
    return is_its_own and (is_repeated or first.rivals <= _RIVALS)


def _is_form_of(one: str, other: str) -> bool:
    """Whether they differ only in the endings of their words."""
    ours, theirs = skeleton(one).split(), skeleton(other).split()
    return len(ours) == len(theirs) and all(
        Prefix.similarity(*words) >= max(_STEM - 1, *(len(word) - _ending(word) for word in words))
        for words in zip(ours, theirs, strict=True)
    )


def _ending(word: str) -> int:
    """The most letters that its ending may have."""
    return 2 if len(word) < 2 * _STEM else 3
