"""Numbers that are written in words. text2num reads them where it can, and CLDR's spell-out rules fill in."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import scale_words
from ppnmt_cli.languages.words import LETTERS, WordFilter, places_of, skeleton

_TEXT2NUM = {"da", "de", "en", "es", "fr", "it", "nl", "pt"}
_TOKEN = regex.compile(rf"{LETTERS.pattern}|\s++|.", regex.DOTALL)
_HAN = regex.compile("[〇零一二两兩三四五六七八九十百千万萬亿億]++")
_SPELLED = [*range(101), *range(200, 1001, 100)]
_SHORTEST_STEM = 3


class Numeral(NamedTuple):
    start: int
    end: int
    values: frozenset[Decimal]
    is_sure: bool
    """False for "one", "second" or "zweitägig", which may stand for a number but need not."""
    is_ordinal: bool = False


def numerals(text: str, lang: str) -> Iterator[Numeral]:
    lang = base_language(lang)
    read: list[Numeral] = []
    if lang not in _TEXT2NUM:
        read += _looked_up(list(_TOKEN.finditer(text)), lang)
    elif parts := _number_parts(text, lang):
        # Reading is slow, so it is kept to the stretch that has number words, with a word on either side.
        spans = [span for _, span in places_of(parts, text)]
        start, end = text.rfind(" ", 0, max(spans[0][0] - 1, 0)) + 1, (text + "  ").find(" ", spans[-1][1] + 1)
        read += _parsed(list(_TOKEN.finditer(text, start, end)), lang)
    yield from read
    for word, (start, end) in places_of(_hinting_words(text, lang), text):
        if not any(numeral.start <= start < numeral.end for numeral in read):
            yield Numeral(start, end, _hinted(word, lang), False)
    for found in () if text.isascii() else _HAN.finditer(text):
        yield Numeral(*found.span(), frozenset([_han_value(found[0])]), False)


def has_numerals(lang: str) -> bool:
    return bool(_spellings(base_language(lang)))


def has_word_for(value: Decimal, lang: str) -> bool:
    return any(value in values for _, values in _also_means(base_language(lang)))


class _Token(NamedTuple):
    """What text2num asks of a word."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def _is_number_part(word: str, lang: str) -> bool:
    from text_to_num import find_numbers

    return word.lower() in scale_words(lang) or bool(find_numbers([_Token(word)], lang, 0))


_number_parts = WordFilter(_is_number_part)


def _parsed(tokens: list[regex.Match[str]], lang: str) -> Iterator[Numeral]:
    from text_to_num import find_numbers

    words = [_Token(" " if token[0] == "-" else token[0]) for token in tokens]
    for found in find_numbers(words, lang, 0):
        first, last = tokens[found.start], tokens[found.end - 1]
        written, value = first.string[first.start() : last.end()].lower(), Decimal(str(found.value))
        # "Hundreds" is no exact number.
        is_exact = first is not last or written in _spellings(lang) or written in scale_words(lang) or value % 100
        is_sure = (
            bool(is_exact)
            and value > 1 + found.is_ordinal
            and written.rstrip("s") not in language(lang).number_homonyms
        )
        is_sure &= first is not last or not (written in scale_words(lang) or _is_noun(first, lang))
        yield Numeral(first.start(), last.end(), frozenset([value]), is_sure, found.is_ordinal)


def _is_noun(word: regex.Match[str], lang: str) -> bool:
    """Within a sentence, a capital makes another word of it: "außer Acht lassen", "die Elf"."""
    is_within = word.string[: word.start()].rstrip()[-1:].isalpha()
    return language(lang).capitalises_nouns and word[0].istitle() and is_within


def _looked_up(tokens: list[regex.Match[str]], lang: str) -> Iterator[Numeral]:
    """The longest spelling at each place, of up to three words. Its inflections are not all known, so none is sure."""
    spellings, index = _spellings(lang), 0
    while index < len(tokens):
        for last in reversed(tokens[index : index + 5]):
            start = tokens[index].start()
            if (value := spellings.get(_plain(last.string[start : last.end()]))) is not None:
                yield Numeral(start, last.end(), frozenset([Decimal(value)]), False)
                index += tokens[index : index + 5].index(last)
                break
        index += 1


def _plain(words: str) -> str:
    """CLDR writes Romanian with the cedilla, and most people with the comma."""
    return words.lower().replace("ş", "ș").replace("ţ", "ț")


@cache
def _spellings(lang: str) -> dict[str, int]:
    from unicode_rbnf import FormatPurpose, RbnfEngine
    from unicode_rbnf.engine import RbnfError

    if lang not in RbnfEngine.get_supported_languages():
        return {}
    engine = RbnfEngine.for_language(lang)
    spellings: dict[str, int] = {}
    for purpose in (FormatPurpose.ORDINAL, FormatPurpose.CARDINAL):
        for number in _SPELLED:
            with suppress(ValueError, RbnfError):  # A language may have no rules for ordinals.
                texts = engine.format_number(number, purpose).text_by_ruleset.values()
                spellings |= dict.fromkeys(map(_plain, texts), number)
    return spellings


@cache
def _stems(lang: str) -> dict[str, int]:
    """What derived words begin with: "zwölf-jährig", "eight-ies", "quinz-aine"."""
    spellings = ((skeleton(text), number) for text, number in _spellings(lang).items() if number > 1)
    return {text.rstrip("ey") if len(text) > 4 else text: n for text, n in spellings if len(text) >= _SHORTEST_STEM}


@cache
def _also_means(lang: str) -> list[tuple[regex.Pattern[str], frozenset[Decimal]]]:
    table = language(lang).number_words
    return [(regex.compile(words), frozenset(map(Decimal, values.split()))) for values, words in table.items()]


@cache
def _any_hint(lang: str) -> regex.Pattern[str]:
    return regex.compile("|".join(language(lang).number_words.values()) or "(?!)")


@cache
def _stem_starts(lang: str) -> frozenset[str]:
    return frozenset(stem[:_SHORTEST_STEM] for stem in _stems(lang))


@lru_cache(maxsize=1024)
def _hinted(word: str, lang: str) -> frozenset[Decimal]:
    word = word.lower()
    stems, bare = _stems(lang), skeleton(word)[:40]
    if bare[:_SHORTEST_STEM] not in _stem_starts(lang) and not _any_hint(lang).fullmatch(word):
        return frozenset()
    values = {value for pattern, means in _also_means(lang) if pattern.fullmatch(word) for value in means}
    starts = [Decimal(stems[bare[:end]]) for end in range(len(bare) + 1) if bare[:end] in stems]
    halves = [start + Decimal("0.5") for start in starts if language(lang).pattern("(?&half)").search(word)]
    return frozenset([*values, *starts[-2:], *halves])


_hinting_words = WordFilter(_hinted)


def _han_value(text: str) -> Decimal:
    """Both "二千二十六" and "二〇二六" are 2026."""
    total = section = digits = 0
    for char in text:
        value = 2 if char in "两兩" else int(unicodedata.numeric(char))
        if value < 10:
            digits = digits * 10 + value
        elif value < 10_000:
            section, digits = section + (digits or 1) * value, 0
        else:
            total, section, digits = total + (section + digits or 1) * value, 0, 0
    return Decimal(total + section + digits)
