"""The times of day that an amount may be."""

import regex

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import day_periods, notation

_TIME = regex.compile(r"(\d\d?)(?:[.:](\d\d))?")
_HALF_DAY = (
    r"(?i)(?:\s?(?:-|–|(?&range_word)|(?&and_or))\s?(?P<until>\d\d?)(?:[.:]\d\d)?)?"
    r"\s?(?!(?&false_half_day))(?P<half>[ap])\.?\s?m\b"
)
_CLOCK = r"\s?(?&hour_mark)\s?(?P<minutes>[0-5]\d)(?![\d.,]?\d)分?|\s?(?&o_clock)\b"


def read_time(amount: Amount, digits: str, text: str, lang: str) -> None:
    if amount.is_negative or not (time := _TIME.fullmatch(digits)):
        return
    hour, minute = int(time[1]), int(time[2] or 0)
    if hour > 24 or minute > 59:
        return
    half_day = language(lang).pattern(_HALF_DAY).match(text, amount.end) if hour <= 12 else None
    clock = language(lang).pattern(_CLOCK).match(text, amount.end)
    amount.is_time = bool(half_day or clock or ":" in digits)
    if half_day and not half_day["until"]:
        hours = {hour % 12 + 12 * (half_day["half"] in "pP")}
        amount.end = half_day.end()
    else:
        hours = possible_hours(hour, text, lang)
    if clock:
        amount.end, minute = clock.end(), int(clock["minutes"] or minute)
    amount.minutes = {each % 24 * 60 + minute for each in hours}


def possible_hours(hour: int, text: str, lang: str) -> set[int]:
    """Seven may be 19:00 in a language that counts twelve hours, or beside a word such as "abends"."""
    if hour > 12 or not hour:
        return {hour}
    if notation(lang).has_twelve_hours:
        return {hour, hour + 12}
    lowered = text.lower()
    periods = {period for name, period in day_periods(lang).items() if name in lowered}
    shifts = {"midnight", "night", "morning"} if hour == 12 else {"afternoon", "evening", "night"}
    return {hour, hour + 12} if periods & shifts else {hour}
