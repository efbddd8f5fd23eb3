"""How common each word of a language is."""

from collections.abc import Mapping
from functools import cache


@cache
def word_frequencies(lang: str, size: str) -> Mapping[str, float]:
    """Case-folded words from wordfreq's "small" or "best" list; empty for a language that it lacks."""
    import wordfreq

    return wordfreq.get_frequency_dict(lang, size) if lang in wordfreq.available_languages(size) else {}
