"""The amounts that a text writes in words: numerals, months, weekdays and Roman numbers."""

from collections.abc import Iterator
from decimal import Decimal

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.checks.amounts.clock import possible_hours
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import day_periods, month_names, weekday_names
from ppnmt_cli.languages.numerals import numerals
from ppnmt_cli.languages.time_words import periods_named
from ppnmt_cli.languages.words import WordFilter, places_of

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
    for word, (start, end) in places_of(_of_the_calendar(text, lang), text):
        if amount := _calendar_word(word, lang):
            amount.start, amount.end = start, end
            yield amount


def _calendar_word(word: str, lang: str) -> Amount | None:
    months, lowered = month_names(lang), word.lower()
    for name in word, lowered, word.capitalize() if word.isupper() else "", word.replace("Sept", "Sep"):
        if name in months:
            return Amount(0, 0, {Decimal(months[name])}, is_sure=False, kind="month")
    if days := [day for name, day in weekday_names(lang).items() if lowered.startswith(name.lower())]:
        return Amount(0, 0, {f"weekday {day}" for day in days}, is_sure=False, kind="weekday")
    period = "noon" if language(lang).pattern("(?&noon)").fullmatch(lowered) else day_periods(lang).get(lowered)
    if period in ("midnight", "noon"):
        return Amount(0, 0, set(), is_sure=False, minutes={12 * 60 * (period == "noon")}, is_time=True)
    return None


_of_the_calendar = WordFilter(_calendar_word)
_roman_words = WordFilter(lambda word, lang: word[0] in "IVX" and language(lang).pattern(_ROMAN).match(word))


def _roman_numbers(text: str, lang: str) -> Iterator[Amount]:
    if not _roman_words(text, lang):
        return
    for found in language(lang).pattern(_ROMAN).finditer(text):
        if value := 10 * len(found[1]) + _ROMAN_UNITS.index(found[2]):
            is_pronoun = found[0].lower() in language(lang).always_capitalised
            yield Amount(*found.span(), {Decimal(value)}, is_sure=False, kind="field" if is_pronoun else "roman")
