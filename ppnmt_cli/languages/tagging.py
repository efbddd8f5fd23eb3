"""A sentence's words with their word classes, from HanTa's German (STTS) and English (C5) models."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language

WordClass = Literal["noun", "verb", "adjective", "adverb"]

_MODELS = {"de": "morphmodel_ger.pgz", "en": "morphmodel_en.pgz"}
_CLASSES: dict[WordClass, tuple[str, ...]] = {
    "noun": ("NN", "NE", "NP", "TRUNC"),
    "verb": ("V",),
    "adjective": ("ADJ", "AJ"),
    "adverb": ("ADV", "AV0"),
}
_WORD = r"\w+(?:[-\u2010\u2011]\w+)*(?:-(?=[ ,]))?|\S"
_WORDS = {
    "en": regex.compile(rf"(?i)\w+(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|d|m|re|ve|ll)\b|{_WORD}"),
    **dict.fromkeys(("fr", "it"), regex.compile(rf"\p{{L}}+['’](?=\w)|{_WORD}")),
}
_PLAIN_WORDS = regex.compile(_WORD)
_LONGEST_WORD, _LONGEST_SENTENCE = 40, 300
"""The tagger's time grows fast with a word's length, and its scores underflow on endless sentences."""


class Word(NamedTuple):
    text: str
    start: int
    end: int
    tag: str
    """Empty in a language that has no tagger."""

    @property
    def word_class(self) -> WordClass | None:
        return word_class_of_tag(self.tag)


def word_class_of_tag(tag: str) -> WordClass | None:
    return next((name for name, starts in _CLASSES.items() if tag.startswith(starts)), None)


def words_within(words: Sequence[Word], start: int, end: int) -> list[int]:
    """The indexes of those that a span touches."""
    return [at for at, word in enumerate(words) if word.start < end and start < word.end]


def has_tagger(lang: str) -> bool:
    return base_language(lang) in _MODELS


@lru_cache(maxsize=1024)
def tag(text: str, lang: str) -> tuple[Word, ...]:
    lang = base_language(lang)
    found = list(_WORDS.get(lang, _PLAIN_WORDS).finditer(text))
    tags = [""] * len(found)
    if lang in _MODELS:
        shown = [_shown(word[0]) for word in found]
        parts = (shown[start : start + _LONGEST_SENTENCE] for start in range(0, len(shown), _LONGEST_SENTENCE))
        tags = [each for part in parts for each in _tagger(lang).tag_sent(part, taglevel=0)]
    if lang == "de":
        tags = _with_attributes_mended([word[0] for word in found], tags)
    return tuple(Word(word[0], *word.span(), each) for word, each in zip(found, tags, strict=True))


def _with_attributes_mended(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The tagger takes the "versicherte" of "der versicherte Betrag" for a noun, or for a second finite verb."""
    mended = list(tags)
    for at in range(1, len(words) - 1):
        if tags[at - 1] not in ("PDS", "ART") or tags[at + 1] != "NN" or not words[at].islower():
            continue
        has_verb = any(each.endswith("(FIN)") for each in (*tags[max(at - 2, 0) : at - 1], *tags[at + 2 : at + 3]))
        if tags[at] == "NNA" or (has_verb and tags[at] == "VV(FIN)" and words[at].endswith(("te", "ten"))):
            mended[at - 1 : at + 1] = "ART", "ADJ(A)"
    return mended


@lru_cache(maxsize=16384)
def possible_tags(word: str, lang: str) -> dict[str, float]:
    """The tags that a word may have out of context, likeliest first, with their log-probabilities."""
    return dict(_tagger(base_language(lang)).tag_word(_shown(word), cutoff=10))


@lru_cache(maxsize=16384)
def lemma_as(word: str, tag: str, lang: str) -> str:
    lemma: str = _tagger(base_language(lang)).analyze(_shown(word), pos=tag)[0]
    return lemma


def _shown(word: str) -> str:
    word = word.replace("’", "'")
    return word if len(word) <= _LONGEST_WORD else word[0] + word[-_LONGEST_WORD:]


@cache
def _tagger(lang: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name in the working folder.
    return HanoverTagger(str(files("HanTa") / _MODELS[lang]))
