"""The abbreviations that stand before a name, so that their stop ends no sentence."""

from functools import cache

from ppnmt_cli.languages.codes import base_language


def is_title(word: str, lang: str) -> bool:
    """Whether a word, without its stop, is one such as "Dr", "Capt" or "Sra"."""
    # Moses takes a second to import, and most sentences end in a small word.
    return len(word) > 1 and word.istitle() and word in _prefixes(base_language(lang))


@cache
def _prefixes(lang: str) -> frozenset[str]:
    """Moses' non-breaking prefixes. A language that has no list gets the English one."""
    from sacremoses.corpus import NonbreakingPrefixes

    return frozenset(NonbreakingPrefixes().words(lang))
