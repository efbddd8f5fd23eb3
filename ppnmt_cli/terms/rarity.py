"""Which words are rare enough for a dictionary to be consulted."""

from functools import lru_cache

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.words import fold

RARE_BELOW = 2e-6
"""A share of running text: two words in a million."""


@lru_cache(maxsize=65536)
def is_rare_word(word: str, lang: str) -> bool:
    """An unusual form of a common word is not rare."""
    known = word_frequencies(lang)
    if len(word) < 4 or known.get(fold(word), 0) >= RARE_BELOW:
        return False
    return all(known.get(form, 0) < RARE_BELOW for form in base_forms(word, lang))
