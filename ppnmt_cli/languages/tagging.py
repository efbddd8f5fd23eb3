"""A sentence's words with their word classes, in the languages for which HanTa has a model."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import split_words, text_of
from ppnmt_cli.languages.words import Token, Word, WordClass

_LONGEST_WORD, _LONGEST_SENTENCE = 40, 300
"""The tagger's time grows fast with a word's length, and its scores underflow on endless sentences."""


def words_within(words: Sequence[Word], start: int, end: int) -> list[int]:
    """The indexes of those that a span touches."""
    return [at for at, word in enumerate(words) if word.start < end and start < word.end]


@lru_cache(maxsize=1024)
def tag(text: str, lang: str) -> tuple[Word, ...]:
    words, own = split_words(text, lang), language(lang)
    if not own.has_tagger:
        return tuple(words)
    shown = [_shown(word.text) for word in words]
    parts = (shown[start : start + _LONGEST_SENTENCE] for start in range(0, len(shown), _LONGEST_SENTENCE))
    tags = [each for part in parts for each in _tagger(own.tagger).tag_sent(part, taglevel=0)]
    tags = own.mended_tags([word.text for word in words], tags)
    return tuple(Word(word.text, word.start, word.end, each) for word, each in zip(words, tags, strict=True))


@lru_cache(maxsize=256)
def classes_of(tokens: tuple[Token, ...], lang: str) -> list[WordClass | None]:
    """Each token takes the class of the word in which it starts."""
    classes = {at: each.word_class for each in tag(text_of(tokens), lang) for at in range(each.start, each.end)}
    return [classes.get(token.start) for token in tokens]


@lru_cache(maxsize=16384)
def possible_tags(word: str, lang: str) -> dict[str, float]:
    """The tags that a word may have out of context, likeliest first, with their log-probabilities."""
    return dict(_tagger(language(lang).tagger).tag_word(_shown(word), cutoff=10))


@lru_cache(maxsize=16384)
def lemma_as(word: str, tag: str, lang: str) -> str:
    lemma: str = _tagger(language(lang).tagger).analyze(_shown(word), pos=tag)[0]
    return lemma


def _shown(word: str) -> str:
    word = word.replace("’", "'")
    return word if len(word) <= _LONGEST_WORD else word[0] + word[-_LONGEST_WORD:]


@cache
def _tagger(model: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would unpickle a file of that name in the working folder.
    return HanoverTagger(str(files("HanTa") / model))
