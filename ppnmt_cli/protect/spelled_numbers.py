"""Contracts give a number twice, as in "sixty (60) days". Models write "60 (60)", or give it once."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.conventions import NO_BREAKS
from ppnmt_cli.languages.locale_data import cldr
from ppnmt_cli.languages.numerals import numerals
from ppnmt_cli.protect.masked_text import TAGS

_GAP = f"[ {NO_BREAKS}{TAGS}]"
_GROUP = f"[.,'’ {NO_BREAKS}]"
_DIGITS = rf"(?P<digits>\d{{1,3}}(?:{_GROUP}\d{{3}}){{1,3}}|\d{{1,12}})"
_CURRENCY = rf"(?:\p{{Sc}}|[A-Z]{{3}}|US\$){_GAP}?"
_UNIT_WORDS = rf"(?:{_GAP}+\p{{L}}+){{0,2}}"
_DIGITS_FOLLOW = regex.compile(rf"(?P<unit>{_UNIT_WORDS}){_GAP}*\((?:{_CURRENCY})?{_DIGITS}(?![.,]?\d)")
_DIGITS_LEAD = regex.compile(rf"(?<=(?<![\d.,]){_DIGITS}{_GAP}*\()")
_ALONE_BEFORE, _ALONE_AFTER = rf"(?<![\w§]|\d{_GROUP}|[\d\p{{L}}][-/:])", rf"(?!\w|[.,:/-]\w|{_GROUP}\d{{3}})"


class _Doubled(NamedTuple):
    value: int
    words: str
    words_lead: bool
    is_bare: bool
    """Whether no unit stands between the two, as one does in "five percent (5%)"."""


def spell_again(source: str, target: str, source_lang: str, target_lang: str) -> str:
    """Each number that `source` has in words and in digits is given both ways in `target`."""
    if "(" not in source:
        return target
    for doubled in dict.fromkeys(_doubled_numbers(source, source_lang)):
        # "One" agrees with its noun, and a model that spells it knows better how.
        if doubled.value != 1 and (spelled := _spelled(doubled.value, base_language(target_lang))):
            target = _with_words(source, target, doubled, spelled, target_lang)
    return target


def _doubled_numbers(source: str, lang: str) -> Iterator[_Doubled]:
    for numeral in numerals(source, lang):
        after = _DIGITS_FOLLOW.match(source, numeral.end)
        before = _DIGITS_LEAD.match(source, numeral.start) if source.startswith(")", numeral.end) else None
        found = before or after
        if not found or numeral.is_ordinal:
            continue
        value = int(regex.sub(r"\D", "", found["digits"]))
        if value in numeral.values:
            is_bare = bool(before) or (not found["unit"] and source.startswith(")", found.end()))
            yield _Doubled(value, source[numeral.start : numeral.end], not before, is_bare)


def _with_words(source: str, target: str, doubled: _Doubled, spelled: str, lang: str) -> str:
    digits = _ALONE_BEFORE + f"{_GROUP}?".join(str(doubled.value)) + _ALONE_AFTER
    unspelled = rf"(?:{digits}|\b{regex.escape(doubled.words)}\b)"
    if not doubled.words_lead:
        target = regex.sub(rf"(?<={digits}{_GAP}*\(){unspelled}(?=\))", spelled, target)
    else:
        bracket = rf"{_GAP}*\((?:{_CURRENCY})?{digits}"
        target = regex.sub(rf"{unspelled}{_GAP}?%(?={bracket})", lambda _: _percent(doubled, spelled, lang), target)
        target = regex.sub(rf"(?<!\p{{Sc}}{_GAP}?){unspelled}(?={_UNIT_WORDS}{bracket})", spelled, target)
        target = _correct_words(target, bracket, doubled.value, spelled, lang)
    places = list(regex.finditer(digits, target))
    if not doubled.is_bare or len(places) != 1 or len(regex.findall(digits, source)) != 1:
        return target
    place, has_words = places[0], any(doubled.value in numeral.values for numeral in numerals(target, lang))
    if has_words or target.endswith("(", 0, place.start()) or target[place.end() :].lstrip().startswith("("):
        return target
    both = f"{spelled} ({place[0]})" if doubled.words_lead else f"{place[0]} ({spelled})"
    return target[: place.start()] + both + target[place.end() :]


def _correct_words(target: str, bracket: str, value: int, spelled: str, lang: str) -> str:
    """Models copy digits well, and spell large numbers badly: "cent quatre-vingt-huit (180)"."""
    found = sorted(numerals(target, lang))
    for last in reversed(found):
        is_another_number = last.is_sure and not last.is_ordinal and value not in last.values
        if is_another_number and regex.match(bracket, target[last.end :]):
            start = last.start
            for earlier in reversed(found):
                is_a_part = earlier.end < start and not target[earlier.end : start].strip(" -")
                start = earlier.start if is_a_part and max(earlier.values) >= 100 else start
            target = target[:start] + spelled + target[last.end :]
    return target


def _percent(doubled: _Doubled, spelled: str, lang: str) -> str:
    from babel.units import format_unit

    locale = cldr(lang)
    written = format_unit(doubled.value, "concentr-percent", "long", "0", locale) if locale else f"{doubled.value} %"
    return written.replace(str(doubled.value), spelled)


@cache
def _spelled(value: int, lang: str) -> str:
    """Empty for a language that CLDR cannot spell."""
    from unicode_rbnf import RbnfEngine
    from unicode_rbnf.engine import RbnfError

    with suppress(ValueError, RbnfError):
        return RbnfEngine.for_language(lang).format_number(value).text
    return ""
