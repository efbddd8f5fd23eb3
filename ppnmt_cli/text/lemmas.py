"""Dictionary forms and known words."""

from collections.abc import Mapping
from functools import cache, lru_cache


def base_language(code: str) -> str:
    return code.replace("_", "-").split("-")[0].lower()


@cache
def word_forms(lang: str) -> Mapping[str, str]:
    """Every known word form with its lemma; empty for a language that simplemma lacks."""
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    lang = base_language(lang)
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(lang) if lang in SUPPORTED_LANGUAGES else {}


@lru_cache(maxsize=65536)
def lemma(word: str, lang: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, lang=base_language(lang)) if word and word_forms(lang) else word
