"""The amounts that a text writes in words: numerals, months, weekdays and Roman numbers."""

from collections.abc import Iterator
from decimal import Decimal

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.checks.amounts.clock import possible_hours
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import day_periods, month_names, weekday_names
from ppnmt_cli.languages.numerals import numerals
from ppnmt_cli.languages.time_words import periods_named
from ppnmt_cli.languages.words import LETTERS

_ROMAN = r"\b(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?&ordinal_ending)?\b"
_ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]


def in_words(text: str, lang: str) -> Iterator[Amount]:
    for start, end, unit in periods_named(text, lang):
        yield Amount(start, end, {f"every {unit}"}, is_sure=False, kind="period")
    yield from _numerals(text, lang)
    yield from _calendar_words(text, lang)
    yield from _roman_numbers(text, lang)


def _numerals(text: str, lang: str) -> Iterator[Amount]:
    for numeral in numerals(text, lang):
        amount = Amount(numeral.start, numeral.end, {*numeral.values}, numeral.is_sure)
        amount.kind = "ordinal" if numeral.is_ordinal else ""
        if not amount.kind and not numeral.is_sure and min(numeral.values) >= 100:
            amount.kind = "scale"
        hours = [int(value) for value in numeral.values if value in range(1, 25)]
        amount.minutes = {each % 24 * 60 for hour in hours for each in possible_hours(hour, text, lang)}
        yield amount


def _calendar_words(text: str, lang: str) -> Iterator[Amount]:
    months, weekdays, periods = month_names(lang), weekday_names(lang), day_periods(lang)
    is_noon = language(lang).pattern("(?&noon)").fullmatch
    for word in LETTERS.finditer(text):
        lowered = word[0].lower()
        unshouted = word[0].capitalize() if word[0].isupper() else ""
        names = word[0], lowered, unshouted, word[0].replace("Sept", "Sep")
        if month := next((months[name] for name in names if name in months), None):
            yield Amount(*word.span(), {Decimal(month)}, is_sure=False, kind="month")
        elif days := [day for name, day in weekdays.items() if lowered.startswith(name.lower())]:
            yield Amount(*word.span(), {f"weekday {day}" for day in days}, is_sure=False, kind="weekday")
        elif periods.get(lowered) == "midnight":
            yield Amount(*word.span(), set(), is_sure=False, minutes={0}, is_time=True)
        elif periods.get(lowered) == "noon" or is_noon(lowered):
            yield Amount(*word.span(), set(), is_sure=False, minutes={12 * 60}, is_time=True)


def _roman_numbers(text: str, lang: str) -> Iterator[Amount]:
    for found in language(lang).pattern(_ROMAN).finditer(text):
        if value := 10 * len(found[1]) + _ROMAN_UNITS.index(found[2]):
            is_pronoun = found[0].lower() in language(lang).always_capitalised
            yield Amount(*found.span(), {Decimal(value)}, is_sure=False, kind="field" if is_pronoun else "roman")
