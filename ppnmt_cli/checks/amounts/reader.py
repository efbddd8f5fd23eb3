"""All of a text's amounts, each read with what stands around it."""

from decimal import Decimal
from itertools import pairwise

import regex

from ppnmt_cli.checks.amounts.amount import Amount, scaled
from ppnmt_cli.checks.amounts.digits import in_digits
from ppnmt_cli.checks.amounts.spelled import in_words
from ppnmt_cli.checks.amounts.units import read_unit
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.time_words import counts_times, spoken_time
from ppnmt_cli.languages.units import MEASURES

_DATE_GAP = r"(?:\.|(?&ordinal_ending))?\s(?:(?&date_word)\s)?"
_LABEL = regex.compile(r"\d+(?:\)|(?<=^\d+)\.)|(?<=\w\W+\p{Lu}\p{L}+\.? )\d")
_MINUS = r"(?r)(?<![^\s(])(?<!\d |^)[-−–]|(?P<word>\b(?&minus) )"
_DAY = 24 * 60
_RANGE = regex.compile(r"\s?[-–—/,]\s?|\s\p{L}{1,5}\s")


def amounts(text: str, lang: str, join_spaced: bool = True) -> list[Amount]:
    """In the order of the text. "1 200" is one number if `join_spaced`, or else two."""
    found = sorted([*in_digits(text, lang, join_spaced), *in_words(text, lang)], key=lambda amount: amount.start)
    read: list[Amount] = []
    for amount in found:
        if read and amount.start < read[-1].end:  # The "2" of "m2", and the "per" of "mg per day".
            continue
        if read and _repeats(amount, read[-1], text):
            amount.start, amount.end = read.pop().start, amount.end + 1
        if not amount.is_time and amount.kind in ("", "ordinal", "scale"):
            _read_surroundings(amount, text, lang)
        if amount.is_time and read and amount.start <= read[-1].start:  # The "half" of "half past three".
            read.pop()
        amount.written = text[amount.start : amount.end].strip()
        read.append(amount)
    _share_within_ranges(read, text)
    _mark_days(read, text, lang)
    return read


def _repeats(amount: Amount, before: Amount, text: str) -> bool:
    """Whether it is the figure of a contract's "sixty (60)"."""
    is_bracketed = text[before.end : amount.start].strip() == "(" and text.startswith(")", amount.end)
    return is_bracketed and amount.in_digits and not before.in_digits and not amount.values.isdisjoint(before.values)


def _read_surroundings(amount: Amount, text: str, lang: str) -> None:
    if counts_times(text, amount.start, amount.end, lang):
        amount.kind = "times"
    elif amount.minutes and (spoken := spoken_time(text, amount.start, amount.end, lang)):
        hours = {int(value) + half for value in amount.values if isinstance(value, Decimal) for half in (0, 12)}
        amount.minutes = {(60 * hour + spoken.minutes) % _DAY for hour in hours}
        amount.start, amount.end, amount.is_time, amount.is_sure = spoken.start, spoken.end, True, True
    else:
        read_unit(amount, text, lang)
        _read_sign(amount, text, lang)
        amount.is_label = amount.in_digits and not amount.units and bool(_LABEL.match(text, amount.start))


def _read_sign(amount: Amount, text: str, lang: str) -> None:
    """A sign that is a word, or stands before the currency."""
    sign = language(lang).pattern(_MINUS).match(text, max(amount.start - 8, 0), amount.start)
    if sign and amount.units and not amount.is_negative and (sign["word"] or not text[amount.start].isalnum()):
        amount.start, amount.is_negative = sign.start(), True


def _mark_days(found: list[Amount], text: str, lang: str) -> None:
    """The number beside a month's name is its day, so that 4 March is never 3 April."""
    for one, other in pairwise(found):
        month, day = (one, other) if one.kind == "month" else (other, one)
        is_beside = one.end <= other.start and language(lang).pattern(_DATE_GAP).fullmatch(text, one.end, other.start)
        if is_beside and month.kind == "month" and day.in_digits and not day.values.isdisjoint(range(1, 32)):
            month.date_part, day.date_part = "month", "day"


def _share_within_ranges(found: list[Amount], text: str) -> None:
    """In "2 to 3 million euros", the scale and the unit are also the first number's."""
    sure = [amount for amount in found if amount.is_sure or amount.units or Decimal(1) in amount.values]
    for last, first in pairwise(reversed(sure)):
        if first.end > last.start or not _RANGE.fullmatch(text, first.end, last.start):
            continue
        if first.scale == 1:
            first.values.update(scaled(first.values, last.scale))
        if not first.units and not first.is_time:
            first.shared = last.units or last.shared
        elif first.units and not last.units and MEASURES[min(first.units)].kind == "currency":
            last.shared = first.units
