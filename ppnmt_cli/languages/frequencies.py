"""How common each word of a language is."""

from collections.abc import Mapping
from functools import cache

from ppnmt_cli.languages.codes import base_language


@cache
def word_frequencies(lang: str, size: str = "small") -> Mapping[str, float]:
    """Case-folded words with their share of running text, from wordfreq's "small" or "best" list, if it has one."""
    import wordfreq

    lang = base_language(lang)
    return wordfreq.get_frequency_dict(lang, size) if lang in wordfreq.available_languages(size) else {}
