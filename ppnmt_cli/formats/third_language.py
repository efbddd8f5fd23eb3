"""Passages that are not in the job's source language, such as a quotation. A model would only garble them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import log10
from statistics import fmean

from ppnmt_cli.formats.document import left_alone
from ppnmt_cli.languages.codes import language_name, same_language
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import is_unspaced

_WORD = re.compile(r"[^\W\d_]+")
_CANDIDATES = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "ro", "sv", "ru", "tr")
_MAX_WORDS, _MAX_PLACES = 200, 5
_UNKNOWN_WORD = 3e-7
# Scores are the mean logarithm of the words' frequencies.
_PLAINLY_THE_SOURCE = -3.6
_LEAD_IF_MARKED, _LEAD_IF_UNMARKED = 0.6, 1.1
_FEWEST_UNMARKED = 5


class ThirdLanguages:
    """Judges a file's passages, and remembers those that stay."""

    def __init__(self, source_lang: str | None) -> None:
        self._source = source_lang
        self._places: defaultdict[str, list[str]] = defaultdict(list)

    def differs(self, marked: str | None) -> bool:
        return bool(marked and self._source and not same_language(marked, self._source))

    def stays(self, text: str, location: str, marked: str | None = None, fewest_words: int = 1) -> bool:
        """`marked` is the language that the file gives it. Such marks are often wrong, so the words must agree."""
        lang = self._marked(text, marked, fewest_words) if marked else self._unmarked(text)
        if lang:
            self._places[language_name(lang)].append(location)
        return bool(lang)

    @property
    def hints(self) -> list[str]:
        hints = []
        for name, places in self._places.items():
            named = "; ".join(list(dict.fromkeys(places))[:_MAX_PLACES]) + "; …" * (len(places) > _MAX_PLACES)
            hints += left_alone(len(places), "passage", f"in {name} ({named})")
        return hints

    def _marked(self, text: str, lang: str, fewest_words: int) -> str | None:
        words = _WORD.findall(text.casefold())[:_MAX_WORDS]
        if not words or not self.differs(lang) or not (source := self._comparable_source()):
            return None
        if language(lang).is_unspaced:
            return lang if all(is_unspaced(word[0]) for word in words) else None
        if len(words) < fewest_words:
            return None
        if not word_frequencies(lang):
            return lang if fmean(word in word_frequencies(source) for word in words) < 0.5 else None
        return lang if _score(words, lang) - _score(words, source) > _LEAD_IF_MARKED else None

    def _unmarked(self, text: str) -> str | None:
        # Names say nothing of the language around them.
        words = [word.casefold() for word in _WORD.findall(text)[:_MAX_WORDS] if word.islower()]
        if len(words) < _FEWEST_UNMARKED or not (source := self._comparable_source()):
            return None
        if (own := _score(words, source)) > _PLAINLY_THE_SOURCE:
            return None
        best = max(_CANDIDATES, key=lambda lang: _score(words, lang))
        return best if _score(words, best) - own > _LEAD_IF_UNMARKED else None

    def _comparable_source(self) -> str | None:
        source = self._source
        return source if source and not language(source).is_unspaced and word_frequencies(source) else None


def _score(words: Sequence[str], lang: str) -> float:
    frequencies = word_frequencies(lang)
    return fmean(log10(frequencies.get(word, _UNKNOWN_WORD)) for word in words)
