"""Dictionary forms and known words."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ppnmt_cli.languages.codes import base_language

if TYPE_CHECKING:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries import DictionaryFactory


@cache
def word_forms(lang: str) -> Mapping[str, str]:
    """Every known word form with its lemma; empty for a language that simplemma lacks."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    lang = base_language(lang)
    return _dictionaries().get_dictionary(lang) if lang in SUPPORTED_LANGUAGES else {}


@lru_cache(maxsize=65536)
def lemma(word: str, lang: str) -> str:
    return _lemmatizer().lemmatize(word, base_language(lang)) if word and word_forms(lang) else word


@cache
def _dictionaries() -> "DictionaryFactory":
    """Left compressed, since German alone would take 100 MB as a dict."""
    from simplemma.strategies.dictionaries.stream_dictionary_factory import StreamDictionaryFactory

    return StreamDictionaryFactory()


@cache
def _lemmatizer() -> "Lemmatizer":
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy

    return Lemmatizer(lemmatization_strategy=DefaultStrategy(dictionary_factory=_dictionaries()))


def is_known(word: str, lang: str) -> bool:
    known = word_forms(lang)
    return word in known or word.capitalize() in known
