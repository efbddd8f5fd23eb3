"""Which words a style may replace outright, as its examples show. Any other word may only change its form."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import permutations

from rapidfuzz.distance import Indel

from ppnmt_cli.languages.lemmas import is_known, lemma
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Contrast

_ALIKE = 0.5
"""The share of their letters that two forms of one word have in common."""
_ELIDED = 2
"""Letters. No dictionary lists the "qu" of "qu'il"."""


def replaceable_words(examples: Iterable[Contrast], lang: str = "und") -> set[str]:
    """In lower case: those that most examples exchange for other words, as "Sie" for "du".

    Without a language only the spelling counts, so that "sind" and "bist" are among them.
    """
    changed, gone = Counter[str](), Counter[str]()
    for old, new in (sides for each in examples for sides in permutations((each.wanted, each.unwanted))):
        changed.update((_words(old) - _words(new)).keys())
        gone.update(vanished(old, new, lang))
    return {word for word, count in gone.items() if 2 * count >= changed[word]}


def vanished(old: str, new: str, lang: str) -> set[str]:
    """The words of `old`, in lower case, that `new` has in no form."""
    before, after = _words(old), _words(new)
    return {word for word in before - after if not any(are_forms(word, other, lang) for other in after - before)}


def invents_words(old: str, new: str, lang: str) -> bool:
    """Whether words that the dictionary has gave way to one that it lacks. Names and German nouns are too many."""
    before, after = set(WORD.findall(old)), set(WORD.findall(new))
    added = [word for word in after - before if word.islower() and len(word) > _ELIDED]
    were_known = before - after and all(is_known(word.lower(), lang) for word in before - after)
    return bool(were_known) and not all(is_known(word, lang) for word in added)


def _words(text: str) -> Counter[str]:
    return Counter(WORD.findall(text.lower()))


def are_forms(one: str, other: str, lang: str) -> bool:
    """Whether two spellings are of one word, by their letters or by the dictionary."""
    return look_alike(one, other) or lemma(one.lower(), lang) == lemma(other.lower(), lang)


def look_alike(one: str, other: str) -> bool:
    first, second = (unicodedata.normalize("NFD", word.casefold()) for word in (one, other))
    return first[0] == second[0] and Indel.normalized_similarity(first, second) >= _ALIKE
