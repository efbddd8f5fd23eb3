"""The amounts that a text writes in digits: numbers in any notation, dates, years and fractions."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import repeat

import regex

from ppnmt_cli.checks.amounts.amount import Amount, Value
from ppnmt_cli.checks.amounts.clock import read_time
from ppnmt_cli.checks.amounts.units import read_scale
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import notation

_SPACES = " \xa0\u202f\u2009"
_DIGITS = r"\d++(?:[.,:'’٫٬]\d++)*+"
_SIGN = r"(?P<sign>(?<![^\s(])(?<!\d )(?<!^)[-−–](?=\d)|−(?=\d))?"
_SPACED = rf"[1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}})++(?!\d)(?:[.,]\d++)?"
_NUMBER = regex.compile(rf"{_SIGN}(?P<digits>{_DIGITS}|(?<![\w.])\.\d++)|[¼-¾⅐-⅞⁰¹²³⁴-⁹₀-₉]")
_NUMBER_WITH_SPACES = regex.compile(rf"{_SIGN}(?P<digits>{_SPACED}|{_DIGITS}|(?<![\w.])\.\d++)|[¼-¾⅐-⅞⁰¹²³⁴-⁹₀-₉]")
HAS_SPACED_THOUSANDS = regex.compile(rf"(?<![\d.,]){_SPACED}")
_GROUPED = regex.compile(rf"([1-9]\d{{0,2}}([.,'’٬{_SPACES}])(?:\d\d\2)*\d{{3}}(?:\2\d{{3}})*)(?:(?!\2)[.,٫](\d+))?")
_DECIMAL = regex.compile(r"(\d*?)[.,٫]?((?<=[.,٫])\d+)?")
_LIST_OR_DATE = regex.compile(r"\d\d?\.\d\d?\.(?:\d\d){1,2}|\d{4}\.\d\d?\.\d\d?|\d+(?:,\d+){2,}|\d+(?::\d+)+")
_LONGEST_NUMBER = 28
_DOTTED_DATE = regex.compile(r"\d\d?\.(?:0?\d|1[0-2])\.\d{4}")
_FRACTION = regex.compile(r"[/⁄]([2-9]|10)(?![\d/])")
_ANY_DIGIT = regex.compile(r"\p{N}")
"""Far quicker to find than a number, which begins two characters before it at the most."""
_FIELD = regex.compile(r"\d+")
_YEAR_BEFORE, _ROUND_YEAR = regex.compile(r"(?<![\d/.-])(19|20)\d\d[-–/]$"), regex.compile(r"(?:19|20)\d0")
_SHORT_YEAR = "(?:['’/]|(?&before_decade))$"
_DECADE = "(?&decade_ending)"


def in_digits(text: str, lang: str, join_spaced: bool) -> Iterator[Amount]:
    pattern, position = _NUMBER_WITH_SPACES if join_spaced else _NUMBER, 0
    while (digit := _ANY_DIGIT.search(text, position)) and (
        found := pattern.search(text, max(digit.start() - 2, position))
    ):
        position = found.end()
        if not found["digits"]:
            value = Decimal(str(unicodedata.numeric(found[0])))
            yield Amount(*found.span(), {value}, is_sure=False)
            continue
        digits = _in_ascii(found["digits"])
        amount = Amount(*found.span(), _readings(digits, lang), in_digits=True, is_negative=bool(found["sign"]))
        read_time(amount, digits, text, lang)
        if not amount.is_time and _LIST_OR_DATE.fullmatch(digits) and not _GROUPED.fullmatch(digits):
            yield from _fields(amount, text)
            continue
        if not amount.is_time:
            _read_year(amount, digits, text, lang)
            read_scale(amount, text, lang)
        position = amount.end
        yield amount


def _in_ascii(digits: str) -> str:
    return digits if digits.isascii() else "".join(str(unicodedata.digit(char, char)) for char in digits)


def _readings(digits: str, lang: str) -> set[Value]:
    if len(digits) > _LONGEST_NUMBER:
        return {digits}
    grouped, decimal = _GROUPED.fullmatch(digits), _DECIMAL.fullmatch(digits)
    if grouped and decimal:
        # Only the language tells whether "1,500" is more than a thousand.
        marks = notation(lang)
        grouped = None if grouped[2] in (marks.decimal, "٫") else grouped
        decimal = None if grouped and grouped[2] == marks.group else decimal
    readings: set[Value] = set()
    if grouped:
        readings.add(Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    if decimal:
        readings.add(Decimal(f"{decimal[1] or 0}.{decimal[2] or 0}"))
    return readings or {digits.replace(",", ".") if ":" in digits else digits}


def _fields(whole: Amount, text: str) -> Iterator[Amount]:
    """A date's parts come in any order, and its month may be a word."""
    parts = list(_FIELD.finditer(text, whole.start, whole.end))
    is_date = _DOTTED_DATE.fullmatch(text, whole.start, whole.end)
    for part, date_part in zip(parts, ("day", "month", "") if is_date else repeat(""), strict=False):
        digits = _in_ascii(part[0])
        values = _readings(digits, "")
        if len(digits) == 2 and part.end() == whole.end and text[part.start() - 1] == ".":
            values |= {Decimal("19" + digits), Decimal("20" + digits)}
        yield Amount(*part.span(), values, in_digits=True, kind="field", date_part=date_part)


def _read_year(amount: Amount, digits: str, text: str, lang: str) -> None:
    before = text[max(amount.start - 7, 0) : amount.start]
    if len(digits) == 2 and digits.isdecimal():
        if first := _YEAR_BEFORE.search(before):
            amount.values.add(Decimal(first[1] + digits))
        elif language(lang).pattern(_DECADE).match(text, amount.end) or language(lang).pattern(_SHORT_YEAR).search(
            before
        ):
            amount.values |= {Decimal("19" + digits), Decimal("20" + digits)}
    elif _ROUND_YEAR.fullmatch(digits) and language(lang).pattern(_DECADE).match(text, amount.end):
        amount.values.add(Decimal(digits[2:]))
    if len(digits) == 1 and not before.endswith("/") and (under := _FRACTION.match(text, amount.end)):
        amount.values.add(round(Decimal(digits) / Decimal(under[1]), 2))
