"""What stands beside a number: its unit or currency, and what multiplies it, such as "million" or "万"."""

from decimal import Decimal

import regex

from ppnmt_cli.checks.amounts.amount import Amount, scaled
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import scale_words
from ppnmt_cli.languages.units import MEASURES, units_named
from ppnmt_cli.languages.words import UNSPACED

_CURRENCY_BEFORE = regex.compile(r"(?r)(?:\p{Sc}|\b[A-Z]{3})\s?")
_JOINT = r"[\s-]{0,3}+(?&before_unit)?"
_UNIT_WORD = regex.compile(
    r"\s?[°º]\s?[CF]\b|[\s-]?(?:[\p{Sc}%％٪‰°℃℉]|(?:\p{L}\.\s?(?=\p{L}\b))?\p{L}++[²³23]?)|/h\b|/s\b"
)
_WHOLE_DECADE = regex.compile(r"(?:\d\d)?\d0s\b")
_KIND_OF_DAY = r"\s(?&unit_adjective)\s"
_PER = r"\s?/\s?(?=\p{L})|\s(?&per)\s"
_LONGEST_NAME = 4

_SCALE = regex.compile(rf"[\s-]?(\p{{L}}[\p{{L}}\p{{M}}]*+)(?: (\p{{L}}++))?|[\s-]?([{UNSPACED}])")
_MYRIAD = regex.compile(r"\s?([十百千]?[万萬亿億만억兆]+|[千百천])")
_LOWER_PLACES = regex.compile(r"\d{1,4}(?![\d.,])")
_MYRIADS = {"十": 10, "百": 100, "千": 1000, "천": 1000, "兆": 10**12}
_MYRIADS |= dict.fromkeys("万萬만", 10**4) | dict.fromkeys("亿億억", 10**8)
_OTHER_SCALES = {"bn": 10**9, "mn": 10**6, "tn": 10**12, "mio": 10**6, "lakh": 10**5, "crore": 10**7}


def read_unit(amount: Amount, text: str, lang: str) -> None:
    if _WHOLE_DECADE.match(text, amount.start):
        return
    before = currency_before(amount, text)
    # The full stop of "3 Mio. $" ends no sentence.
    joint = (
        language(lang).pattern(_JOINT).match(text, amount.end + (amount.scale > 1 and text.startswith(".", amount.end)))
    )
    units, end = _unit_at(text, joint.end() if joint else amount.end, lang)
    if not units and (adjective := language(lang).pattern(_KIND_OF_DAY).match(text, amount.end)):
        units, end = _unit_at(text, adjective.end(), lang)
    if not units and before and amount.in_digits:
        money = frozenset(unit for unit in units_named(before[0].strip(), lang) if MEASURES[unit].kind == "currency")
        amount.units, amount.start = money, before.start() if money else amount.start
    elif units:
        amount.units, amount.end = units, end
        if per := language(lang).pattern(_PER).match(text, end):
            amount.per, end = _unit_at(text, per.end(), lang)
            amount.end = end if amount.per else amount.end


def currency_before(amount: Amount, text: str) -> regex.Match[str] | None:
    return _CURRENCY_BEFORE.match(text, max(amount.start - 4, 0), amount.start)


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
        name = text[start:end].strip()
        name = "".join(name.split(maxsplit=1)) if name.startswith(("°", "º")) else name
        is_elided = len(name) == 1 and name.isalpha() and text[end : end + 1] in ("'", "’")
        if name and not is_elided and (units := units_named(name, lang)):
            return units, end
    return frozenset(), start


def read_scale(amount: Amount, text: str, lang: str) -> None:
    """Take in the "million" of "2.5 million", and all of "3億5000万"."""
    if myriad := _MYRIAD.match(text, amount.end):
        _read_myriads(amount, myriad, lang)
    elif (found := _SCALE.match(text, amount.end)) and found[1]:
        _read_scale_word(amount, found, lang)


def _read_myriads(amount: Amount, myriad: regex.Match[str], lang: str) -> None:
    for char in myriad[1]:
        amount.scale *= _MYRIADS[char]
    amount.end = myriad.end()
    rest = Amount(amount.end, amount.end, {Decimal(0)})
    digits = _LOWER_PLACES.match(myriad.string, amount.end)
    if digits and amount.start + 20 > amount.end:
        rest = Amount(amount.start, digits.end(), {Decimal(digits[0])})
        read_scale(rest, myriad.string, lang)
    tails = [tail for tail in rest.values if isinstance(tail, Decimal)]
    amount.values = {value + tail for value in scaled(amount.values, amount.scale) for tail in tails}
    amount.end = rest.end


def _read_scale_word(amount: Amount, found: regex.Match[str], lang: str) -> None:
    text, known = found.string, _OTHER_SCALES | scale_words(lang)
    is_money = bool(currency_before(amount, text))
    for words, end in ((f"{found[1]} {found[2]}", found.end()), (found[1], found.end(1))):
        name = words.lower()
        if factor := known.get(name) or (len(name) > 5 and known.get(name[:-1])):
            values = scaled(amount.values, factor)
            # "5m" is five million or five metres, and "4K" is a screen.
            is_sure = len(name) > 1 or is_money or text[end : end + 1] in ("€", "$")
            if is_sure:
                amount.values, amount.scale, amount.end = {*values}, factor, end
            elif name in "km" and found.start(1) == amount.end:
                amount.values.update(values)
            return
