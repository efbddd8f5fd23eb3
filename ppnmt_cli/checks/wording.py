"""Signs that a translation dropped words, looped, or copied its source."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.frequencies import frequency, is_foreign, is_function_word, word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known, word_forms
from ppnmt_cli.languages.words import WORD, WordFilter, is_unspaced, letter_runs
from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.thresholds import CHECKS

_MARKUP = regex.compile(r"</?\w[^<>]*>|\{[^{}]*\}|`[^`]*`|(?<!\S)(?=\S*?(?:[@_\\]|://))[!-~]++|[%$&:][\w(]\w*")
_MARKUP_SIGN = regex.compile(r"[<{`@_\\%$&:]")
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_STUTTER = regex.compile(r"(\p{L}{2,12}?)\1{3}")
_stuttered = WordFilter(_STUTTER.search)
_SPEECH = regex.compile(r"(?<!\w)[\"“]([^\s\"“”][^\"“”]{0,200})[.!?][\"”]")
"""A quotation that ends as a sentence does. Titles and labels, which may well stay, do not."""
_SHORTEST_CUT, _SHORTEST_HEADING = 8, 3
_SHOWN_CHARACTERS = 60
_LONGEST_LOOP = 8
_COPIED_RUN = 4
_FOREIGN, _SURELY_FOREIGN = 5, 25
"""How many times commoner in the source language. A finding asks for more than a choice between wordings does."""


def check_length(source: str, target: str) -> Iterator[Finding]:
    before, after = weighted_length(source), weighted_length(target)
    if any(map(str.isalnum, source)) and not any(map(str.isalnum, target)):
        yield Finding(Check.LENGTH, "the translation is empty")
    elif after < (before - CHECKS.slack) * CHECKS.shortest:
        yield Finding(Check.LENGTH, f"the translation has {after / before:.0%} of the source's length")
    elif after > (before + CHECKS.slack) * CHECKS.longest:
        yield Finding(Check.LENGTH, f"the translation is {after / max(before, 1):.1f} times as long as the source")


def check_ending(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    """A model that runs out of room stops anywhere, and often adds a full stop."""
    before, after = source.split(), target.split()
    if len(before) < _SHORTEST_HEADING or not after:
        return
    last, own = after[-1].removesuffix("."), language(target_lang)
    ends_in_determiner = after[-1] in own.before_nouns
    if not (last in own.dangling_words or ends_in_determiner or last.endswith(",")):
        return
    if before[-1][-1].isalpha():
        # A label may end in the open, as "Sort the list by" does, but then nothing else of it is missing.
        old, new = (
            sum(len(word) for word in own if word not in other) for own, other in ((before, after), (after, before))
        )
        breaks_off = new < CHECKS.heading * old or (
            ends_in_determiner and not is_function_word(before[-1], source_lang)
        )
    else:
        is_sentence = len(before) >= _SHORTEST_CUT and before[-1].endswith(".") and not before[-1].endswith("..")
        breaks_off = is_sentence and before[-1].removesuffix(".") not in language(source_lang).dangling_words
    if breaks_off:
        yield Finding(Check.OMISSION, f"the translation breaks off after “{' '.join(after[-4:])}”")


def weighted_length(text: str) -> float:
    """Length in letters, where an ideograph or a syllable block counts as several."""
    text = " ".join(_without_markup(text, "x").split())
    return len(text) + (0 if text.isascii() else 2 * len(_DENSE.findall(text)))


def _without_markup(text: str, stand_in: str) -> str:
    return _MARKUP.sub(stand_in, text) if _MARKUP_SIGN.search(text) else text


def check_repetition(source: str, target: str) -> Iterator[Finding]:
    words = WORD.findall(target.lower())
    if _stuttered(target) and (stutter := _STUTTER.search(target)) and not _STUTTER.search(source):
        yield Finding(Check.REPETITION, f"“{stutter[1]}” is repeated")
    elif len(set(words)) < len(words) - 1:
        source_words = WORD.findall(source.lower())
        if len(set(pairwise(words))) == len(words) - 1:
            return  # Any loop repeats two words.
        count, phrase = _longest_loop(words)
        is_loop = count >= 3 or (count == 2 and len("".join(phrase)) > 8 and len(phrase) > 1)
        if is_loop and count > _longest_loop(source_words)[0]:
            yield Finding(Check.REPETITION, f"“{' '.join(phrase)}” comes {count} times in a row")
            return
        # A loop that drifts: one phrase keeps coming back, and no word of the source does.
        for phrase, count in Counter(_runs(words, 3)).most_common(1):
            if count >= 3 and count > max(Counter(source_words).values(), default=0):
                yield Finding(Check.REPETITION, f"“{' '.join(phrase)}” comes {count} times")


def _longest_loop(words: Sequence[str]) -> tuple[int, Sequence[str]]:
    """The phrase that comes most often in a row, and how often."""
    best: tuple[int, Sequence[str]] = 1, ()
    for size in range(1, min(_LONGEST_LOOP, len(words) // 2) + 1):
        start = 0
        for repeats, run in groupby(one == other for one, other in zip(words, words[size:], strict=False)):
            length = len(list(run))
            if repeats and length // size + 1 > best[0]:
                best = length // size + 1, words[start : start + size]
            start += length
    return best


def check_untranslated(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    if base_language(source_lang) == base_language(target_lang):
        return
    if letter_runs(source) and set(map(str.lower, letter_runs(source))).isdisjoint(map(str.lower, letter_runs(target))):
        return
    before, after = (WORD.findall(_without_markup(text, " ")) for text in (source, target))

    def stands_out(word: str) -> bool:
        has_lists = word_frequencies(source_lang) and word_frequencies(target_lang)
        return not has_lists or is_foreign(word, source_lang, target_lang, _SURELY_FOREIGN)

    def is_ordinary(word: str) -> bool:
        return word.isalpha() and (source.isupper() or not word[0].isupper())

    if [word.lower() for word in before] == [word.lower() for word in after]:
        words = _spelled(before)
        if sum(map(is_ordinary, words)) > 2 or any(
            _needs_translating(word, source_lang, target_lang) for word in words
        ):
            yield _left_as_it_is(source)
        return
    for speech in _SPEECH.findall(source):
        words = _spelled(WORD.findall(_MARKUP.sub(" ", speech)))
        if speech in target and any(word.islower() and stands_out(word) for word in words):
            yield _left_as_it_is(speech)
            return
    runs = set(_runs(before, _COPIED_RUN))
    for run in filter(runs.__contains__, _runs(after, _COPIED_RUN)):
        is_copied = all(is_ordinary(word) or word.isdigit() for word in run)
        if is_copied and sum(map(stands_out, _spelled(run))) >= _COPIED_RUN - 1:
            yield _left_as_it_is(" ".join(run))
            return


def _needs_translating(word: str, source_lang: str, lang: str) -> bool:
    """For a label that is left as it is. A name is in no dictionary, and a loan word is in both."""
    if not (word_frequencies(source_lang) and word_frequencies(lang)):
        return True
    own, other = frequency(word, source_lang, "best"), frequency(word, lang, "best")
    if word_forms(source_lang) and word.lower() not in word_forms(source_lang):
        return False
    is_loan = is_known(word.lower(), lang) or frequency(word, lang) > 0
    return own > (_SURELY_FOREIGN if is_loan else _FOREIGN) * other


def _runs(words: Sequence[str], length: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(length)), strict=False))


def _left_as_it_is(text: str) -> Finding:
    shown = text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
    return Finding(Check.UNTRANSLATED, f"“{shown}” is left as in the source")


def _spelled(words: Sequence[str]) -> list[str]:
    """Without numbers, and without single letters, which are variables or keys."""
    return [word for word in words if word.isalpha() and (len(word) > 1 or is_unspaced(word))]
