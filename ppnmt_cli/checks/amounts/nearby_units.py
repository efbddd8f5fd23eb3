"""The unit or currency beside an amount."""

import regex

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.units import MEASURES, units_named

_CURRENCY_BEFORE = regex.compile(r"(?r)(?:\p{Sc}|\b[A-Z]{3})\s?")
_JOINT = regex.compile(r"[\s-]{0,3}+(?:(?:de|of|di|an?)\s|d['’])?")
_UNIT_WORD = regex.compile(
    r"\s?[°º]\s?[CF]\b|[\s-]?(?:[\p{Sc}%％٪‰°℃℉]|(?:\p{L}\.\s?(?=\p{L}\b))?\p{L}++[²³23]?)|/h\b|/s\b"
)
_WHOLE_DECADE = regex.compile(r"(?:\d\d)?\d0s\b")
_KIND_OF_DAY = regex.compile(r"\s(?:working|business|calendar|consecutive|full|more|weiteren?|vollen?)\s")
_PER = regex.compile(r"\s?/\s?(?=\p{L})|\s(?:per|pro|je|par|por|al?)\s")
_LONGEST_NAME = 4


def read_unit(amount: Amount, text: str, lang: str) -> None:
    if _WHOLE_DECADE.match(text, amount.start):
        return
    before = currency_before(amount, text)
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
        name = regex.sub(r"(?<=[°º])\s", "", text[start:end].strip())
        is_elided = len(name) == 1 and name.isalpha() and text[end : end + 1] in ("'", "’")
        if name and not is_elided and (units := units_named(name, lang)):
            return units, end
    return frozenset(), start
