"""Misspelt and doubled words."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from ppnmt_cli.languages.frequencies import is_foreign
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.spelling import correction
from ppnmt_cli.languages.words import WordFilter, letter_runs
from ppnmt_cli.segments import Check, Finding

_SHOWN = 3
_SHORT = 5
_DOUBLED_LETTER = regex.compile(r"(.)\1")
_WHOLE_WORD = regex.compile(
    r"(?<![\w\ufffc\ufffd\xad/\\.*:·)-])\p{L}++(?![\w\ufffc\ufffd\xad/\\(*'’·-]|\.\w|\. \p{Ll})"
    r"|(?<=\w-)\p{Lu}\p{L}++(?![\w-])"
)
"""No part of an identifier, no abbreviation, and not cut by a hyphen, an apostrophe or a mark of gender."""
_misspelt = WordFilter(lambda word, lang: word[1:].islower() and correction(word, lang))


def check_spelling(
    source: str, target: str, source_lang: str, lang: str, known: Iterable[str] = ()
) -> Iterator[Finding]:
    """The words of the source and of the `known` texts, such as terms, are the job's own."""
    if not language(lang).is_spell_checked:
        return
    slips = {word: correction(word, lang) for word in _misspelt(target, lang)}
    if not slips:
        return
    own = {word.lower() for text in (source, *known) for word in letter_runs(text)}
    whole = [word for word in dict.fromkeys(_WHOLE_WORD.findall(target)) if word in slips]
    wrong = [
        word
        for word in whole
        if _has_source_doubling(word.lower(), slips[word].lower(), source)
        or not _is_own(word.lower(), own, source_lang, lang)
    ]
    for word in wrong[:_SHOWN]:
        yield Finding(Check.SPELLING, f"“{word}” is in no dictionary; the nearest word is “{slips[word]}”")


def _has_source_doubling(word: str, mended: str, source: str) -> bool:
    """ "Addresse" looks like the source's "address" with an ending, and is the commonest kind of slip."""
    is_doubling = _DOUBLED_LETTER.sub(r"\1", word) == _DOUBLED_LETTER.sub(r"\1", mended)
    return is_doubling and word not in source.lower() and word[:-1] in source


def _is_own(word: str, own: set[str], source_lang: str, lang: str) -> bool:
    """It may have an ending, or be a compound's last part. A word of the source language is no misspelling either."""
    stems = {
        word,
        *(word.removesuffix(ending) for ending in (*language(lang).endings, *language(lang).feminine_endings)),
    }
    is_built_on = any(stem.endswith(each) for stem in stems for each in own if len(each) > _SHORT)
    return is_built_on or not stems.isdisjoint(own) or any(is_foreign(stem, source_lang, lang) for stem in stems)


def check_doubling(source: str, target: str, lang: str) -> Iterator[Finding]:
    """Only in a language that says which of its words may come twice, since many double words for emphasis."""
    own = language(lang)
    if own.has_words("may_double") and (doubled := _doubled(target)) and not _doubled(source):
        for word in doubled:
            if not own.pattern("(?i)(?&may_double)").fullmatch(word.partition(" ")[0]):
                yield Finding(Check.REPETITION, f"“{word}” has one word twice")
                return


def _doubled(text: str) -> list[str]:
    """A capital tells two words apart, as in "Essen essen", except at the start."""
    words = letter_runs(text)
    pairs = [f"{one} {other}" for one, other in pairwise(words) if one == other]
    if len(words) > 1 and words[0] != words[1] and words[0].lower() == words[1]:
        pairs.append(f"{words[0]} {words[1]}")
    return [pair for pair in pairs if len(pair) > 3 and regex.search(rf"(?<![\w'’-]){pair}(?![\w'’-])", text)]
