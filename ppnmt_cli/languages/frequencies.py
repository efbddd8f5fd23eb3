"""How common each word of a language is."""

from collections.abc import Mapping
from functools import cache

from ppnmt_cli.languages.codes import base_language

_FUNCTION_WORD = 1e-3
"""A share of running text, which about a hundred words of a language reach."""
_FOREIGN = 5.0


@cache
def word_frequencies(lang: str, size: str = "small") -> Mapping[str, float]:
    """Case-folded words with their share of running text, from wordfreq's "small" or "best" list, if it has one."""
    import wordfreq

    lang = base_language(lang)
    return wordfreq.get_frequency_dict(lang, size) if lang in wordfreq.available_languages(size) else {}


def frequency(word: str, lang: str, size: str = "small") -> float:
    """A word's share of running text, whatever its case; 0 if it is not listed."""
    return word_frequencies(lang, size).get(word.casefold(), 0.0)


def is_function_word(word: str, lang: str) -> bool:
    """Whether a word is so common that it is taken for an article, a pronoun, a preposition or the like."""
    return frequency(word, lang) > _FUNCTION_WORD


def is_foreign(word: str, source_lang: str, lang: str, times: float = _FOREIGN) -> bool:
    """Whether a word is so many `times` commoner in the source language that it does not belong in `lang`.

    Names, loans and units are about as common in one language as in the other.
    """
    return frequency(word, source_lang) > times * frequency(word, lang)
