"""What multiplies a number: "million", "bn", "万"."""

from decimal import Decimal

import regex

from ppnmt_cli.checks.amounts.amount import Amount, scaled
from ppnmt_cli.checks.amounts.nearby_units import currency_before
from ppnmt_cli.languages.locale_data import scale_words
from ppnmt_cli.languages.words import UNSPACED

_SCALE = regex.compile(rf"[\s-]?(\p{{L}}[\p{{L}}\p{{M}}]*+)(?: (\p{{L}}++))?|[\s-]?([{UNSPACED}])")
_MYRIAD = regex.compile(r"\s?([十百千]?[万萬亿億만억兆]+|[千百천])")
_LOWER_PLACES = regex.compile(r"\d{1,4}(?![\d.,])")
_MYRIADS = {"十": 10, "百": 100, "千": 1000, "천": 1000, "兆": 10**12}
_MYRIADS |= dict.fromkeys("万萬만", 10**4) | dict.fromkeys("亿億억", 10**8)
_OTHER_SCALES = {"bn": 10**9, "mn": 10**6, "tn": 10**12, "mio": 10**6, "lakh": 10**5, "crore": 10**7}
_OTHER_SCALES |= {"मिलियन": 10**6, "बिलियन": 10**9}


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
