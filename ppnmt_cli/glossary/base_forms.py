"""The dictionary forms that a word of the source may stand for."""

import re
from functools import lru_cache

from ppnmt_cli.glossary.tokens import fold
from ppnmt_cli.text.lemmas import base_language, lemma, word_forms

_ENGLISH_PLURAL = re.compile(r"(?:[^s]s|men|children|people|[ml]ice|feet|teeth|geese|[aix]|ae)$")
# The lemmatiser gives "leaves" and "bases" one lemma each, and does not know most of a client's jargon.
_SECOND_SINGULARS = (("ves", "f"), ("ves", "fe"), ("ses", "sis"))
_REGULAR_SINGULARS = (("s", ""), ("ies", "y"), *((f"{end}es", end) for end in ("s", "x", "z", "ch", "sh")))
_INFINITIVES = {
    "de": r"(?:^| )[a-zäöü]\w+(?:e[lr]?n|tun)$",
    "nl": r"\w+en$",
    "fr": r"^(?:se |s['’])?\w+(?:er|ir|re)\b",
    "es": r"^\w+[aeií]r(?:se)?\b",
    "pt": r"^\w+[aeioô]r\b",
    "it": r"^\w+(?:[aeir]re|rsi)\b",
    "ro": r"^a ",
    "ru": r"^\w+(?:ть|ти|чь)(?:ся)?\b",
    "pl": r"^\w+ć\b",
}


@lru_cache(maxsize=65536)
def base_forms(word: str, lang: str) -> tuple[str, ...]:
    """Folded, and without the word's own folded form."""
    key = fold(word)
    if len(word) < 3 or not word.isalpha():
        return ()
    if base_language(lang) == "en":
        forms = _english_forms(key, acronym=word[:-1].isupper() and word[-1] == "s")
    else:
        forms = [lemma(word, lang), lemma(word.capitalize(), lang)] if word.isupper() else [lemma(word, lang)]
    return tuple(form for form in dict.fromkeys(map(fold, forms)) if form != key)


def _english_forms(word: str, acronym: bool) -> list[str]:
    known = word in word_forms("en") and not acronym
    found = lemma(word, "en")
    if known and found == word:
        return []
    rules = _SECOND_SINGULARS if known else _SECOND_SINGULARS + _REGULAR_SINGULARS
    return [found, *(word.removesuffix(plural) + singular for plural, singular in rules if word.endswith(plural))]


def fits_a_noun(inflected: str, lang: str) -> bool:
    """False for English forms that no noun has: "driving" and "drove" are not the noun "drive"."""
    return base_language(lang) != "en" or bool(_ENGLISH_PLURAL.search(inflected))


def is_infinitive(target: str, lang: str) -> bool | None:
    """Whether a translation looks like a verb; None where that cannot be told."""
    pattern = _INFINITIVES.get(base_language(lang))
    return bool(re.search(pattern, target)) if pattern else None
