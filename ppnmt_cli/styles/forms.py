"""The forms that a word may take under a style: those of its lemma, and those that the examples show."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache

from rapidfuzz.distance import Prefix

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.frequencies import frequency, word_frequencies
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.words import WORD, capitalised, skeleton
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.styles.replacements import are_forms, look_alike

_LAST_LETTERS = 2
_LEADS, _LED = 0.85, 0.6
"""Shares of examples: of those with a word, and of those with a change of form."""
_OTHER_THAN_SHOWN = 3.0
"""Nats, where the examples have this very word and make something else of it."""
_RARE_ENDING = 0.02
"""A share of the commonest ending's uses. Rarer endings come from slips and from rewording."""


class ShownForms:
    """What a style's examples make of their unwanted words."""

    def __init__(self, examples: Sequence[Contrast], lang: str) -> None:
        self._lang = lang
        self._made: dict[str, Counter[str]] = defaultdict(Counter)
        endings = Counter[str]()
        for each in examples:
            for old, new in _exchanges(each.unwanted.lower(), each.wanted.lower()):
                self._made[skeleton(old)][new] += 1
                endings.update(_endings(old, new) if look_alike(old, new) else ())
        most = max(endings.values(), default=1)
        self._endings = {ending: count / most for ending, count in endings.items() if count / most >= _RARE_ENDING}
        self.words = frozenset(word for made in self._made.values() for word in made)
        """All that they become, in lower case."""
        inner = {word for each in examples for word in WORD.findall(each.wanted)[1:]}
        self.small_words = frozenset(word for word in self.words & inner if capitalised(word) not in inner)
        """Those that have no capital within a sentence."""

    def is_shown(self, old: str, new: str) -> bool:
        """Whether the examples make this change, or give other words this ending. The result must be a word in use."""
        old, new = old.lower(), new.lower()
        if self._is_made(old, new):
            return True
        has_ending = new in self.words or any(each in self._endings for each in _endings(old, new))
        return has_ending and are_forms(old, new, self._lang) and not is_unheard_of(old, new, self._lang)

    def rarity(self, old: str, new: str) -> float:
        """In nats: 0 for a change that the examples make, and otherwise by how seldom they have its ending."""
        if self._is_made(old, new):
            return 0.0
        share = max(self._endings.get(each, _RARE_ENDING) for each in _endings(old, new))
        return -math.log(share) + _OTHER_THAN_SHOWN * (skeleton(old) in self._made)

    def _is_made(self, old: str, new: str) -> bool:
        return skeleton(new) in map(skeleton, self._made.get(skeleton(old), ()))

    def of(self, old: str) -> list[str]:
        """What `old` may become, the likeliest first."""
        made = [word for word, _ in self._made.get(skeleton(old), Counter()).most_common()]
        others = [form for form in other_forms(old, self._lang) if self.is_shown(old, form)]
        others.sort(key=lambda form: self.rarity(old, form))
        return list(dict.fromkeys(spelled_like(old, form) for form in (*made, *others)))


def leading_words(examples: Sequence[Contrast], replaceable: frozenset[str]) -> frozenset[str]:
    """The new words that other words change their form for: "du", and not "dein". Empty if forms change without any."""
    new = [set(WORD.findall(each.wanted.lower())) - set(WORD.findall(each.unwanted.lower())) for each in examples]
    inflected = [words for words in new if words - replaceable]
    uses, leads = (Counter(word for words in own for word in words & replaceable) for own in (new, inflected))
    found = frozenset(word for word, count in leads.items() if count >= max(_LEADS * uses[word], 2))
    return found if sum(bool(words & found) for words in inflected) >= _LED * len(inflected) else frozenset()


def other_forms(word: str, lang: str) -> list[str]:
    """The common words that have its lemma and its first letter, the commonest first."""
    listed = _listed(word, lang)
    lemmas = {lemma(each, lang).lower() for each in (word, listed)}
    forms = {form for each in lemmas for form in _by_lemma(skeleton(word)[:1], lang).get(each, ())} - {listed}
    return [spelled_like(word, form) for form in sorted(forms, key=lambda form: (-frequency(form, lang), form))]


def is_unheard_of(old: str, new: str, lang: str) -> bool:
    """Whether a common word gave way to one that nobody writes."""
    return bool(frequency(_listed(old, lang), lang)) and not frequency(_listed(new, lang), lang, "best")


def spelled_like(word: str, form: str) -> str:
    """With the word's own letters as far as they go, since word lists have no capitals and no "ß"."""
    for length in range(len(word), 0, -1):
        stem = word[:length].casefold()
        if form.casefold().startswith(stem) and form[: len(stem)].lower() == stem:
            return word[:length] + form[len(stem) :]
    return capitalised(form) if word.istitle() else form


def _listed(word: str, lang: str) -> str:
    """As wordfreq spells it: Romanian "ş" is "ș" there."""
    from wordfreq.preprocess import preprocess_text

    if not word_frequencies(lang):
        return word.casefold()
    return preprocess_text(word, base_language(lang))  # type: ignore[arg-type]  # It takes a code too.


@cache
def _by_lemma(initial: str, lang: str) -> Mapping[str, Sequence[str]]:
    """One letter at a time, since the whole list takes seconds."""
    found = defaultdict(list)
    for word in word_frequencies(lang):
        if skeleton(word[:1]) == initial and word.isalpha():
            found[lemma(word, lang).lower()].append(word)
    return dict(found)


def _endings(old: str, new: str) -> tuple[str, str]:
    """How the new word ends, and what was exchanged for what."""
    old, new = skeleton(old), skeleton(new)
    stem = Prefix.similarity(old, new)
    return new[-_LAST_LETTERS:], f"{old[stem:]}>{new[stem:]}"


def _exchanges(old: str, new: str) -> Iterator[tuple[str, str]]:
    before, after = WORD.findall(old), WORD.findall(new)
    for kind, first, last, start, end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind == "replace":
            gone, come = before[first:last], after[start:end]
            places = counterparts(gone, come)
            yield from ((gone[at], word) for at, word in zip(places, come, strict=True) if at is not None)


def counterparts(old: Sequence[str], new: Sequence[str], lang: str = "und") -> list[int | None]:
    """For each new word of a changed stretch, the place of the old word that it stands for, if that is clear."""
    found: list[int | None] = []
    for word in new:
        forms = (at for at, other in enumerate(old) if at not in found and are_forms(other, word, lang))
        found.append(next(forms, None))
    left = [at for at in range(len(old)) if at not in found]
    if len(left) == found.count(None):
        found = [left.pop(0) if at is None else at for at in found]
    return found
