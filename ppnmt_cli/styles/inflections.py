"""Inflecting a word as a style's examples inflect others: "glauben" becomes "glaubst", as "gehen" became "gehst"."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, product

from rapidfuzz.distance import Indel, Prefix

from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.persons import ORDERS, in_other_form, readings
from ppnmt_cli.styles.forms import (
    LAST_LETTERS,
    forms_ending_in,
    is_in_use,
    look_alike,
    plain_letters,
    share_a_lemma,
    spelled_like,
)
from ppnmt_cli.thresholds import STYLES

_SHORTEST_PART = 5
"""Letters, of a compound."""
_LONG = 8
"""Letters. A shorter word that an ending leaves of a word may be in use by chance."""
_MANY = 10
"""Among so many changed words, a change that only one of them shows is a slip, or a rewording."""


class Inflections:
    def __init__(self, changed: Sequence[tuple[str, str]], lang: str) -> None:
        """`changed` has each unwanted word with a wanted one, in lower case."""
        self._lang, self._least = lang, 2 if len(changed) >= _MANY else 1
        self._persons = _changes_of_person(changed, lang)
        self._endings: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        """For each old ending, the new ones, with the letters that they followed."""
        self._last_letters = Counter[str]()
        for old, new in changed:
            if look_alike(old, new):
                stem = Prefix.similarity(old, new)
                self._endings[old[stem:]][new[stem:]][old[:stem][-1:]] += 1
                self._last_letters[new[-LAST_LETTERS:]] += 1

    def of(self, word: str) -> list[Wording]:
        """The likeliest first, each at the nats by which the examples prefer that one."""
        weights = self._conjugated(word) or self._by_endings(word)
        most = max(weights.values(), default=0)
        forms = sorted(weights, key=lambda form: -weights[form])
        return [Wording(spelled_like(word, form, self._lang), math.log(most / weights[form])) for form in forms]

    def is_guess(self, word: str, form: str) -> bool:
        has_verbs = sum(self._persons.values()) >= _MANY
        return has_verbs and not self._conjugated(word) and form.lower() in self._by_endings(word)

    def _conjugated(self, word: str) -> dict[str, float]:
        """Empty for a word that is in no table of verbs."""
        found: dict[str, float] = {}
        for (old, new), count in self._persons.items():
            if count >= self._least and (form := in_other_form(word.lower(), old, new, self._lang)):
                found.setdefault(form, count)
        return found

    def _by_endings(self, word: str) -> dict[str, float]:
        old, found = plain_letters(word, self._lang), defaultdict[str, float](float)
        rules = [
            (cut, ending, letters)
            for cut in range(1, len(old) + 1)
            for ending, letters in self._endings.get(old[cut:], {}).items()
            if letters.total() >= self._least
        ]
        for cut, ending, letters in rules:
            if self._is_form(old, form := old[:cut] + ending, cut):
                found[form] += letters.total() + (STYLES.same_letter_before - 1) * letters[old[cut - 1]]
        # A word that ends as the examples' do may also change its stem.
        is_of_kind = any(cut < len(old) for cut, _, _ in rules)
        for last, count in self._last_letters.items() if is_of_kind else ():
            for form in forms_ending_in(word, last, self._lang) if count >= self._least else ():
                found[form] += STYLES.irregular * count * Indel.normalized_similarity(old, form) ** 2
        return found

    def _is_form(self, old: str, new: str, stem: int) -> bool:
        """Whether an ending makes a word in use of the word, or of the last part of a long one."""
        starts = range(1, min(stem, len(old) - _SHORTEST_PART + 1)) if len(old) > _LONG else ()
        parts = (at for at in starts if is_in_use(old[at:], self._lang))
        return any(self._is_listed_form(old[at:], new[at:]) for at in chain([0], parts))

    def _is_listed_form(self, old: str, new: str) -> bool:
        lang = self._lang
        if not (look_alike(old, new) and is_in_use(new, lang)):
            return False
        # "Lehrerin" has its own entry in a dictionary. So has "Lehre".
        is_derived = len(new) >= min(len(old), _LONG) and not is_function_word(old, lang)
        return is_derived or share_a_lemma(old, new, lang) or not word_forms(lang)


def _changes_of_person(changed: Sequence[tuple[str, str]], lang: str) -> dict[tuple[str, str], int]:
    """The fewest that explain the changed verbs, each with its count of them. "Sais" alone may be a first person."""
    left = [_explanations(old, new, lang) for old, new in changed]
    found = {}
    while counts := Counter(change for own in left for change in own):
        change = max(counts, key=lambda each: (counts[each], (each[0] in ORDERS) == (each[1] in ORDERS), each))
        found[change] = counts[change]
        left = [own for own in left if change not in own]
    return found


def _explanations(old: str, new: str, lang: str) -> set[tuple[str, str]]:
    """The changes of person that make one form of the other. The tables have one order of "erzähl" and "erzähle"."""
    persons = product({person for _, person in readings(old, lang)}, {person for _, person in readings(new, lang)})
    found = {change for change in persons if in_other_form(old, *change, lang) == new}
    order = "polite-order", "order"
    return found | {order} if in_other_form(old, *order, lang) == new[:-1] else found
