"""Whether a translation has the same numbers, however its language writes them."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from ppnmt_cli.languages.facts import language
from ppnmt_cli.segments import Check, Finding

_DIGIT = regex.compile(r"\d")
_NUMBER = regex.compile(r"(?P<sign>(?<![^\s(])(?<!\d )[-−–](?=\d))?(?P<digits>\d++(?:[.,:'’٫٬]\d++)*+)")
_SPACED_THOUSANDS = regex.compile(r"(?<![\d.,])\d{1,3}(?:[ \xa0\u202f\u2009]\d{3})++(?!\d)")
_SHORT_SECOND_YEAR = regex.compile(r"(?<=(?<![\d/.-])(19|20)\d\d[-–/])(?=\d\d(?![\d/-]|[.,]\d))")
_GROUPED = regex.compile(r"([1-9]\d{0,2}(?:([.,'’٬])(?:\d{2}\2)*\d{3}(?:\2\d{3})*))(?:(?!\2)[.,٫](\d+))?")
_DECIMAL = regex.compile(r"(\d+)(?:[.,٫](\d+))?")
_DATE_OR_TIME = regex.compile(r"\d+(?:[.:]\d+){2,}|\d\d?(?::|\.(?=\d\d$))\d+|\d+(?:,\d+){2,}")
_TWELVE_HOURS = regex.compile(
    r"(?i)(?<![\d.:])(\d\d?)(?:[.:]\d\d)?(?=(?: ?(?:-|–|to|and) ?[\d.:]{1,5})? ?[ap]\.? ?m\b)"
)
_CLOCK = regex.compile(r"(?i)\d ?(?:Uhr|h\b|h\d|heures)|\d:\d\d")
_MYRIADS = regex.compile("[万萬亿億만억]|लाख|करोड़")
_SHOWN = 5
_IN_WORDS = [*range(21), *range(30, 101, 10)]
_ALWAYS_SPELLED = 12


class _Number(NamedTuple):
    written: str
    values: frozenset[str]
    """Every reading: "1,500" is 1500 or 1.5."""
    fields: tuple[str, ...]
    """Its runs of digits, which a date or a time may rearrange."""
    is_negative: bool


def check_numbers(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    if not _DIGIT.search(source) and not _DIGIT.search(target):
        return
    source, target = (_SHORT_SECOND_YEAR.sub(r"\1", text) for text in (source, target))
    # "1 200" is one number or two.
    attempts = (
        _differences(one, other, source_lang, target_lang) for one in _spacings(source) for other in _spacings(target)
    )
    lost, added = min(attempts, key=lambda attempt: len(attempt[0]) + len(attempt[1]))
    problems = [
        f"{label}: {', '.join(number.written for number in numbers[:_SHOWN])}{' …' * (len(numbers) > _SHOWN)}"
        for label, numbers in (("missing from the translation", lost), ("not in the source", added))
        if numbers
    ]
    if problems:
        yield Finding(Check.NUMBER, "; ".join(problems))


def _spacings(text: str) -> list[str]:
    joined = _SPACED_THOUSANDS.sub(lambda found: "".join(found[0].split()), text)
    return [text] if joined == text else [joined, text]


def _differences(source: str, target: str, source_lang: str, target_lang: str) -> tuple[list[_Number], list[_Number]]:
    rescaled = bool(_MYRIADS.search(source + target))
    lost, added = _cancel(_numbers(source, rescaled), _numbers(target, rescaled))
    if lost or added:
        lost, added = _cancel_fields(lost, added, source + "\n" + target)
    lost = [number for number in lost if not _is_spelled(number, target, target_lang)]
    # A month or "twenty-one" may become digits, so a short new number counts only beside a loss.
    added = [number for number in added if lost or len(number.written.strip("0.,")) > 2]
    return lost, [number for number in added if not _is_spelled(number, source, source_lang)]


def _numbers(text: str, rescaled: bool) -> list[_Number]:
    numbers = []
    for found in _NUMBER.finditer(text):
        digits = _DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], 0)), found["digits"])
        fields = tuple(field.lstrip("0") for field in regex.findall(r"\d+", digits))
        values = {regex.sub(r"\D", "", digits).strip("0")} if rescaled else {digits, *_readings(digits)}
        numbers.append(_Number(found[0], frozenset(values), fields, bool(found["sign"]) and found.start() > 0))
    return numbers


def _readings(digits: str) -> Iterator[str]:
    if grouped := _GROUPED.fullmatch(digits):
        yield _value(grouped[1].replace(grouped[2], ""), grouped[3])
    # "1,000" must not pass as 1, nor "1.500" as 1.5.
    if decimal := _DECIMAL.fullmatch(digits):
        yield f"{decimal[1]}.{decimal[2]}" if grouped else _value(decimal[1], decimal[2])


def _value(whole: str, fraction: str | None) -> str:
    return f"{whole.lstrip('0') or '0'}.{(fraction or '').rstrip('0')}".rstrip(".")


def _cancel(source: list[_Number], target: list[_Number]) -> tuple[list[_Number], list[_Number]]:
    """What is left on each side when equal values are paired."""
    places: dict[tuple[str, bool], list[int]] = {}
    for index, number in reversed(list(enumerate(target))):
        for value in number.values:
            places.setdefault((value, number.is_negative), []).append(index)
    lost, used = [], set()
    for number in source:
        # A dash that is new in the translation is rarely a minus sign.
        signs = (True,) if number.is_negative else (False, True)
        keys = [(value, sign) for sign in signs for value in sorted(number.values)]
        candidates = (stack.pop() for key in keys for stack in [places.get(key, [])] for _ in range(len(stack)))
        match = next((index for index in candidates if index not in used), None)
        if match is None:
            lost.append(number)
        used.add(match)
    return lost, [number for index, number in enumerate(target) if index not in used]


def _cancel_fields(lost: list[_Number], added: list[_Number], both: str) -> tuple[list[_Number], list[_Number]]:
    """Pair the parts of dates and times: 12/25/2026 with 25.12.2026, and 3:30 pm with 15 h 30."""
    hours = {hour.lstrip("0") for hour in _TWELVE_HOURS.findall(both)}
    afternoon = {str(int(hour) + 12): hour for hour in hours if hour} | ({"": "12"} if "12" in hours else {})
    has_clock = bool(hours or _CLOCK.search(both))

    def fields(number: _Number) -> list[str] | None:
        is_loose = _DATE_OR_TIME.fullmatch(number.written) and not _GROUPED.fullmatch(number.written)
        if number.is_negative or not (len(number.fields) == 1 or (is_loose and (has_clock or len(number.fields) > 2))):
            return None
        first, *rest = number.fields
        return [afternoon.get(first, first), *filter(None, rest)]

    def unmatched(numbers: list[_Number], others: list[_Number]) -> Iterator[_Number]:
        pool = Counter(field for other in others for field in fields(other) or ())
        for number in numbers:
            wanted = Counter(fields(number) or ())
            if wanted and wanted <= pool:
                pool.subtract(wanted)
            else:
                yield number

    return list(unmatched(lost, added)), list(unmatched(added, lost))


def _is_spelled(number: _Number, text: str, lang: str) -> bool:
    """Without a word list for the language, any number that style guides spell out may be."""
    if not number.written.isdecimal() or len(number.written) > 3:
        return False
    value, patterns = int(number.written), dict(zip(_IN_WORDS, language(lang).number_words.split(), strict=False))
    if not patterns:
        return value <= _ALWAYS_SPELLED
    return value in patterns and bool(regex.search(rf"(?i)\b(?:{patterns[value]})", text))
