"""Reading a text's numbers as values with their units, whether in digits or in words."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise, repeat

import regex

from ppnmt_cli.languages.facts import language
from ppnmt_cli.languages.locale_data import day_periods, month_names, notation, scale_words, weekday_names
from ppnmt_cli.languages.numerals import numerals
from ppnmt_cli.languages.time_words import counts_times, periods_named, spoken_time
from ppnmt_cli.languages.units import MEASURES, units_named
from ppnmt_cli.languages.words import UNSPACED

Value = Decimal | str
"""A string is what has no one value, such as "1.2.3", or is of another kind, such as "weekday 3"."""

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
_DATE_GAP = regex.compile(r"(?:\.|st|nd|rd|th|er)?\s(?:(?:of|de|the)\s)?")
_LABEL = regex.compile(r"\d+(?:\)|(?<=^\d+)\.)|(?<=\w\W+\p{Lu}\p{L}+\.? )\d")
_MINUS = regex.compile(r"(?r)(?<![^\s(])(?<!\d |^)[-−–]|(?P<word>\b[Mm]inus )")
_DAY = 24 * 60

_TIME = regex.compile(r"(\d\d?)(?:[.:](\d\d))?")
_HALF_DAY = regex.compile(
    r"(?i)(?:\s?(?:-|–|to|and|or|until)\s?(?P<until>\d\d?)(?:[.:]\d\d)?)?\s?(?P<half>[ap])\.?\s?m\b"
)
_CLOCK = regex.compile(
    r"\s?(?:h|Uhr|heures?|uur|時|点|點|时)\s?(?P<minutes>[0-5]\d)(?![\d.,]?\d)分?|\s?(?:Uhr|o['’]clock)\b"
)
_FRACTION = regex.compile(r"[/⁄]([2-9]|10)(?![\d/])")
_DECADE = regex.compile(r"['’]?s\b|-?er")
_ROMAN = regex.compile(r"\b(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?:e|er|ème)?\b")
_ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_NIGHT_BEFORE = regex.compile(r"(?<=Nacht (?:zum?|auf) )")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+")

_SCALE = regex.compile(rf"[\s-]?(\p{{L}}[\p{{L}}\p{{M}}]*+)(?: (\p{{L}}++))?|[\s-]?([{UNSPACED}])")
_MYRIAD = regex.compile(r"\s?([十百千]?[万萬亿億만억兆]+|[千百천])")
_MYRIADS = {"十": 10, "百": 100, "千": 1000, "천": 1000, "兆": 10**12}
_MYRIADS |= dict.fromkeys("万萬만", 10**4) | dict.fromkeys("亿億억", 10**8)
_OTHER_SCALES = {"bn": 10**9, "mn": 10**6, "tn": 10**12, "mio": 10**6, "lakh": 10**5, "crore": 10**7}
_OTHER_SCALES |= {"मिलियन": 10**6, "बिलियन": 10**9}
_CURRENCY_BEFORE = regex.compile(r"(?r)(?:\p{Sc}|\b[A-Z]{3})\s?")
_JOINT = regex.compile(r"[\s-]{0,3}+(?:(?:de|of|di|an?)\s|d['’])?")
_UNIT_WORD = regex.compile(
    r"\s?[°º]\s?[CF]\b|[\s-]?(?:[\p{Sc}%％٪‰°℃℉]|(?:\p{L}\.\s?(?=\p{L}\b))?\p{L}++[²³23]?)|/h\b|/s\b"
)
_WHOLE_DECADE = regex.compile(r"(?:\d\d)?\d0s\b")
_KIND_OF_DAY = regex.compile(r"\s(?:working|business|calendar|consecutive|full|more|weiteren?|vollen?)\s")
_PER = regex.compile(r"\s?/\s?(?=\p{L})|\s(?:per|pro|je|par|por|al?)\s")
_RANGE = regex.compile(r"\s?[-–—/,]\s?|\s\p{L}{1,5}\s")
_LONGEST_NAME = 4


@dataclass(eq=False)
class Amount:
    start: int
    end: int
    values: set[Value]
    """Every reading: a Swiss "1,500" is 1500 or 1.5."""
    is_sure: bool = True
    """Whether it must have a counterpart. "One" or "both" may stand for a number, but need not."""
    in_digits: bool = False
    is_negative: bool = False
    minutes: set[int] = field(default_factory=set)
    """The times of day that it can be, from midnight."""
    is_time: bool = False
    scale: int = 1
    units: frozenset[str] = frozenset()
    per: frozenset[str] = frozenset()
    """The "kg" of "mg/kg"."""
    shared: frozenset[str] = frozenset()
    """The unit of its neighbour in a range, which may be its own too."""
    kind: str = ""
    """Such as "month". One that is not sure is a finding where another of its kind stands in its place."""
    written: str = ""
    date_part: str = ""
    """Either "day" or "month", where that is certain."""
    is_label: bool = False
    """As in "Article 1" or "(1)", which no article can stand for."""


def amounts(text: str, lang: str, join_spaced: bool = True) -> list[Amount]:
    """In the order of the text. "1 200" is one number if `join_spaced`, or else two."""
    found = sorted([*_in_digits(text, lang, join_spaced), *_in_words(text, lang)], key=lambda amount: amount.start)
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
    _mark_days(read, text)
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
        _read_unit(amount, text, lang)
        _read_sign(amount, text)
        amount.is_label = amount.in_digits and not amount.units and bool(_LABEL.match(text, amount.start))


def _read_sign(amount: Amount, text: str) -> None:
    """A sign that is a word, or stands before the currency."""
    sign = _MINUS.match(text, max(amount.start - 8, 0), amount.start)
    if sign and amount.units and not amount.is_negative and (sign["word"] or not text[amount.start].isalnum()):
        amount.start, amount.is_negative = sign.start(), True


def _mark_days(found: list[Amount], text: str) -> None:
    """The number beside a month's name is its day, so that 4 March is never 3 April."""
    for one, other in pairwise(found):
        month, day = (one, other) if one.kind == "month" else (other, one)
        is_beside = one.end <= other.start and _DATE_GAP.fullmatch(text, one.end, other.start)
        if is_beside and month.kind == "month" and day.in_digits and not day.values.isdisjoint(range(1, 32)):
            month.date_part, day.date_part = "month", "day"


def _in_digits(text: str, lang: str, join_spaced: bool) -> Iterator[Amount]:
    pattern, position = _NUMBER_WITH_SPACES if join_spaced else _NUMBER, 0
    while found := pattern.search(text, position):
        position = found.end()
        if not found["digits"]:
            value = Decimal(str(unicodedata.numeric(found[0])))
            yield Amount(*found.span(), {value}, is_sure=False)
            continue
        digits = _in_ascii(found["digits"])
        amount = Amount(*found.span(), _readings(digits, lang), in_digits=True, is_negative=bool(found["sign"]))
        _read_time(amount, digits, text, lang)
        if not amount.is_time and _LIST_OR_DATE.fullmatch(digits) and not _GROUPED.fullmatch(digits):
            yield from _fields(amount, text)
            continue
        if not amount.is_time:
            _read_year(amount, digits, text)
            _read_scale(amount, text, lang)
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
    parts = list(regex.compile(r"\d+").finditer(text, whole.start, whole.end))
    is_date = _DOTTED_DATE.fullmatch(text, whole.start, whole.end)
    for part, date_part in zip(parts, ("day", "month", "") if is_date else repeat(""), strict=False):
        digits = _in_ascii(part[0])
        values = _readings(digits, "")
        if len(digits) == 2 and part.end() == whole.end and text[part.start() - 1] == ".":
            values |= {Decimal("19" + digits), Decimal("20" + digits)}
        yield Amount(*part.span(), values, in_digits=True, kind="field", date_part=date_part)


def _read_year(amount: Amount, digits: str, text: str) -> None:
    before = text[max(amount.start - 7, 0) : amount.start]
    if len(digits) == 2 and digits.isdecimal():
        if first := regex.search(r"(?<![\d/.-])(19|20)\d\d[-–/]$", before):
            amount.values.add(Decimal(first[1] + digits))
        elif _DECADE.match(text, amount.end) or before.endswith(("'", "’", "années ", "/")):
            amount.values |= {Decimal("19" + digits), Decimal("20" + digits)}
    elif regex.fullmatch(r"(?:19|20)\d0", digits) and _DECADE.match(text, amount.end):
        amount.values.add(Decimal(digits[2:]))
    if len(digits) == 1 and not before.endswith("/") and (under := _FRACTION.match(text, amount.end)):
        amount.values.add(round(Decimal(digits) / Decimal(under[1]), 2))


def _read_time(amount: Amount, digits: str, text: str, lang: str) -> None:
    if amount.is_negative or not (time := _TIME.fullmatch(digits)):
        return
    hour, minute = int(time[1]), int(time[2] or 0)
    if hour > 24 or minute > 59:
        return
    half_day, clock = _HALF_DAY.match(text, amount.end), _CLOCK.match(text, amount.end)
    # The German "um 8 am Montag" has no half of the day.
    if half_day and (hour > 12 or (language(lang).code == "de" and half_day[0].endswith("am"))):
        half_day = None
    amount.is_time = bool(half_day or clock or ":" in digits)
    if half_day and not half_day["until"]:
        hours = {hour % 12 + 12 * (half_day["half"] in "pP")}
        amount.end = half_day.end()
    else:
        hours = _hours(hour, text, lang)
    if clock:
        amount.end, minute = clock.end(), int(clock["minutes"] or minute)
    amount.minutes = {each % 24 * 60 + minute for each in hours}


def _hours(hour: int, text: str, lang: str) -> set[int]:
    """Seven may be 19:00 in a language that counts twelve hours, or beside a word such as "abends"."""
    if hour > 12 or not hour:
        return {hour}
    if notation(lang).has_twelve_hours:
        return {hour, hour + 12}
    lowered = text.lower()
    periods = {period for name, period in day_periods(lang).items() if name in lowered}
    shifts = {"midnight", "night", "morning"} if hour == 12 else {"afternoon", "evening", "night"}
    return {hour, hour + 12} if periods & shifts else {hour}


def _read_scale(amount: Amount, text: str, lang: str) -> None:
    """Take in the "million" of "2.5 million", and all of "3億5000万"."""
    if myriad := _MYRIAD.match(text, amount.end):
        for char in myriad[1]:
            amount.scale *= _MYRIADS[char]
        amount.end = myriad.end()
        rest = Amount(amount.end, amount.end, {Decimal(0)})
        if (digits := regex.compile(r"\d{1,4}(?![\d.,])").match(text, amount.end)) and amount.start + 20 > amount.end:
            rest = Amount(amount.start, digits.end(), {Decimal(digits[0])})
            _read_scale(rest, text, lang)
        tails = [tail for tail in rest.values if isinstance(tail, Decimal)]
        amount.values = {value + tail for value in _times(amount.values, amount.scale) for tail in tails}
        amount.end = rest.end
        return
    if not (found := _SCALE.match(text, amount.end)) or not found[1]:
        return
    known = _OTHER_SCALES | scale_words(lang)
    is_money = bool(_CURRENCY_BEFORE.match(text, max(amount.start - 4, 0), amount.start))
    for words, end in ((f"{found[1]} {found[2]}", found.end()), (found[1], found.end(1))):
        name = words.lower()
        if factor := known.get(name) or (len(name) > 5 and known.get(name[:-1])):
            scaled = _times(amount.values, factor)
            # "5m" is five million or five metres, and "4K" is a screen.
            is_sure = len(name) > 1 or is_money or text[end : end + 1] in ("€", "$")
            if is_sure:
                amount.values, amount.scale, amount.end = {*scaled}, factor, end
            elif name in "km" and found.start(1) == amount.end:
                amount.values.update(scaled)
            return


def _times(values: set[Value], factor: int) -> list[Decimal]:
    return [value * factor for value in values if isinstance(value, Decimal)]


def _in_words(text: str, lang: str) -> Iterator[Amount]:
    for start, end, unit in periods_named(text, lang):
        yield Amount(start, end, {f"every {unit}"}, is_sure=False, kind="period")
    for numeral in numerals(text, lang):
        amount = Amount(numeral.start, numeral.end, {*numeral.values}, numeral.is_sure)
        amount.kind = "ordinal" if numeral.is_ordinal else ""
        if not amount.kind and not numeral.is_sure and min(numeral.values) >= 100:
            amount.kind = "scale"
        hours = [int(value) for value in numeral.values if value in range(1, 25)]
        amount.minutes = {each % 24 * 60 for hour in hours for each in _hours(hour, text, lang)}
        yield amount
    months, weekdays, periods = month_names(lang), weekday_names(lang), day_periods(lang)
    for word in _WORD.finditer(text):
        lowered = word[0].lower()
        names = word[0], lowered, word[0].capitalize() if word[0].isupper() else "", word[0].replace("Sept", "Sep")
        if month := next((months[name] for name in names if name in months), None):
            yield Amount(*word.span(), {Decimal(month)}, is_sure=False, kind="month")
        elif days := [day for name, day in weekdays.items() if lowered.startswith(name.lower())]:
            days += [days[0] - 1] if _NIGHT_BEFORE.match(text, word.start()) else []
            yield Amount(*word.span(), {f"weekday {day % 7}" for day in days}, is_sure=False, kind="weekday")
        elif (period := periods.get(lowered)) in ("noon", "midnight") or lowered in ("mittag", "mittags", "midday"):
            yield Amount(*word.span(), set(), False, minutes={0 if period == "midnight" else 720}, is_time=True)
    for found in _ROMAN.finditer(text):
        if value := 10 * len(found[1]) + _ROMAN_UNITS.index(found[2]):
            is_pronoun = found[0] == "I" and language(lang).code == "en"
            yield Amount(*found.span(), {Decimal(value)}, is_sure=False, kind="field" if is_pronoun else "roman")


def _read_unit(amount: Amount, text: str, lang: str) -> None:
    if _WHOLE_DECADE.match(text, amount.start):
        return
    before = _CURRENCY_BEFORE.match(text, max(amount.start - 4, 0), amount.start)
    # The full stop of "3 Mio. $" ends no sentence.
    joint = _JOINT.match(text, amount.end + (amount.scale > 1 and text.startswith(".", amount.end)))
    units, end = _unit_at(text, joint.end() if joint else amount.end, lang)
    if not units and (adjective := _KIND_OF_DAY.match(text, amount.end)):
        units, end = _unit_at(text, adjective.end(), lang)
    if not units and before and amount.in_digits:
        money = frozenset(unit for unit in units_named(before[0].strip(), lang) if MEASURES[unit].kind == "currency")
        amount.units, amount.start = money, before.start() if money else amount.start
    elif units:
        amount.units, amount.end = units, end
        if per := _PER.match(text, end):
            amount.per, end = _unit_at(text, per.end(), lang)
            amount.end = end if amount.per else amount.end


def _unit_at(text: str, start: int, lang: str) -> tuple[frozenset[str], int]:
    """The longest name of a unit that begins here, and its end."""
    ends = [start]
    if language(lang).is_unspaced:
        ends += range(start + 1, min(start + 2 * _LONGEST_NAME, len(text) + 1))
        ends = [end for end in ends if not regex.fullmatch("[A-Za-z]{2}", text[end - 1 : end + 1])]
    else:
        while len(ends) <= _LONGEST_NAME and (word := _UNIT_WORD.match(text, ends[-1])):
            ends.append(word.end())
    for end in reversed(ends):
        name = regex.sub(r"(?<=[°º])\s", "", text[start:end].strip())
        is_elided = len(name) == 1 and name.isalpha() and text[end : end + 1] in ("'", "’")
        if name and not is_elided and (units := units_named(name, lang)):
            return units, end
    return frozenset(), start


def _share_within_ranges(found: list[Amount], text: str) -> None:
    """In "2 to 3 million euros", the scale and the unit are also the first number's."""
    sure = [amount for amount in found if amount.is_sure or amount.units or Decimal(1) in amount.values]
    for last, first in pairwise(reversed(sure)):
        if first.end > last.start or not _RANGE.fullmatch(text, first.end, last.start):
            continue
        if first.scale == 1:
            first.values.update(_times(first.values, last.scale))
        if not first.units and not first.is_time:
            first.shared = last.units or last.shared
        elif first.units and not last.units and MEASURES[min(first.units)].kind == "currency":
            last.shared = first.units
