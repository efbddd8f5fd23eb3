"""Which words are rare enough for a dictionary to be consulted."""

from collections.abc import Mapping
from functools import cache, lru_cache

from ppnmt_cli.glossary.base_forms import base_forms
from ppnmt_cli.glossary.tokens import fold
from ppnmt_cli.text.lemmas import base_language

RARE_BELOW = 2e-6
"""A share of running text: two words in a million."""


@cache
def frequencies(lang: str, wordlist: str = "small") -> Mapping[str, float]:
    """Folded words with their share of running text; empty for a language that wordfreq lacks."""
    import wordfreq

    lang = base_language(lang)
    return wordfreq.get_frequency_dict(lang, wordlist) if lang in wordfreq.available_languages(wordlist) else {}


@lru_cache(maxsize=65536)
def is_rare_word(word: str, lang: str) -> bool:
    """An unusual form of a common word is not rare."""
    known = frequencies(lang)
    if len(word) < 4 or known.get(fold(word), 0) >= RARE_BELOW:
        return False
    return all(known.get(form, 0) < RARE_BELOW for form in base_forms(word, lang))
