"""Whether a translation has the same numbers with the same units, however its language writes them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import regex

from ppnmt_cli.checks.amounts import HAS_SPACED_THOUSANDS, Amount, amounts
from ppnmt_cli.languages.facts import language
from ppnmt_cli.languages.locale_data import written_time
from ppnmt_cli.languages.numerals import has_numerals
from ppnmt_cli.languages.units import MEASURES, has_name, is_mentioned, written_amount
from ppnmt_cli.segments import Check, Finding

_SHOWN = 5
_ALWAYS_SPELLED = 12
_NEARBY = 30
"""Within so many characters of its number, a unit may stand in other words."""
_ROUNDING = 0.1
"""How far a converted measure may be off: "6 feet" are "1,80 m"."""
_INEXACT = regex.compile("week|month|year|mile|yard|foot|inch|acre|gallon|pint|spoon|pound|ounce|knot|horse|calorie")
_AGE = regex.compile(r"[\s-](?:old|alt)\b")
_TEMPERATURES = {"celsius", "fahrenheit", "kelvin"}


@dataclass
class _Pairing:
    lost: list[Amount]
    added: list[Amount]
    pairs: list[tuple[Amount, Amount]] = field(default_factory=list)

    def pair(self, fits: Callable[[Amount, Amount], bool]) -> None:
        """Take out the amounts that belong together, those that must have a counterpart first."""
        for sure_ones in (2, 1, 0):
            left = []
            for one in self.lost:
                others = (other for other in self.added if one.is_sure + other.is_sure == sure_ones)
                if other := next((other for other in others if fits(one, other)), None):
                    self.added.remove(other)
                    self.pairs.append((one, other))
                else:
                    left.append(one)
            self.lost = left

    def count(self) -> int:
        return sum(amount.is_sure for amount in self.lost + self.added)


def check_numbers(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    if source == target and source_lang == target_lang:
        return
    pairing = _best_pairing(source, target, source_lang, target_lang)
    lost = _unexplained(pairing.lost, pairing.added, target, target_lang)
    added = _unexplained(pairing.added, pairing.lost, source, source_lang)
    if not (lost and added):
        lost, added = [one for one in lost if _matters_alone(one)], [one for one in added if _matters_alone(one)]
    problems = [
        f"{label}: {', '.join(amount.written for amount in found[:_SHOWN])}{' …' * (len(found) > _SHOWN)}"
        for label, found in (("missing from the translation", lost), ("not in the source", added))
        if found
    ]
    if problems:
        yield Finding(Check.NUMBER, "; ".join(problems))
    # A unit that another number has taken cannot stand in for a lost one.
    source = _without(source, [one for one, _ in pairing.pairs if one.units and one.is_sure])
    target = _without(target, [other for _, other in pairing.pairs if other.units and other.is_sure])
    changes = (_unit_change(*pair, source, target, source_lang, target_lang) for pair in pairing.pairs)
    for message in list(dict.fromkeys(filter(None, changes)))[:_SHOWN]:
        yield Finding(Check.UNIT, message)


def wordings_for_lost(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[tuple[str, str]]:
    """The source's amounts that went wrong, each with a wording in the target language: "two hours", "2 Stunden"."""
    pairing = _best_pairing(source, target, source_lang, target_lang)
    relabelled = [one for one, other in pairing.pairs if one.units and not _has_same_unit(one, other)]
    for amount in (*pairing.lost, *relabelled):
        if amount.is_sure and not amount.kind and (wording := _wording(amount, target_lang)):
            yield amount.written, wording


def _wording(amount: Amount, lang: str) -> str | None:
    if amount.is_time:
        return written_time(min(amount.minutes), lang) if len(amount.minutes) == 1 else None
    values = _signed(amount)
    if len(values) != 1 or len(amount.units) > 1 or amount.per or amount.scale > 1:
        return None
    if amount.in_digits and not amount.units:
        return amount.written
    return written_amount(values[0], next(iter(amount.units), None), lang)


def _best_pairing(source: str, target: str, source_lang: str, target_lang: str) -> _Pairing:
    attempts = [
        _paired(amounts(source, source_lang, one), amounts(target, target_lang, other))
        for one in _spacings(source)
        for other in _spacings(target)
    ]
    return min(attempts, key=_Pairing.count)


def _without(text: str, found: Sequence[Amount]) -> str:
    letters = list(text)
    for amount in found:
        letters[amount.start : amount.end] = " " * (amount.end - amount.start)
    return "".join(letters)


def _spacings(text: str) -> list[bool]:
    """Whether to join "1 200", which is one number or two."""
    return [True, False] if HAS_SPACED_THOUSANDS.search(text) else [True]


def _paired(source: list[Amount], target: list[Amount]) -> _Pairing:
    pairing = _Pairing(list(source), list(target))
    pairing.pair(lambda one, other: _is_equal(one, other) and bool(one.shared & other.shared))
    pairing.pair(lambda one, other: _is_equal(one, other) and bool(one.units) and _has_same_unit(one, other))
    pairing.pair(lambda one, other: _is_equal(one, other) and one.kind == other.kind and _is_bare(one, other))
    pairing.pair(lambda one, other: _is_equal(one, other) and one.is_sure and other.is_sure)
    pairing.pair(_is_converted)
    pairing.pair(lambda one, other: _is_equal(one, other) and bool(one.units and other.units))
    pairing.pair(lambda one, other: _is_equal(one, other) and (one.is_sure or other.is_sure))
    pairing.pair(_is_equal)
    _pair_fields(pairing)
    # "900 feet (274 m)" says one thing twice.
    if not any(old.is_sure for old in pairing.lost):
        pairing.added = [new for new in pairing.added if not any(_is_converted(old, new) for old in source)]
    if not any(new.is_sure for new in pairing.added):
        pairing.lost = [old for old in pairing.lost if not any(_is_converted(old, new) for new in target)]
    return pairing


def _is_bare(one: Amount, other: Amount) -> bool:
    return not one.units and not other.units and one.is_sure == other.is_sure


def _is_equal(one: Amount, other: Amount) -> bool:
    if one.is_time or other.is_time:
        return not one.minutes.isdisjoint(other.minutes)
    if one.date_part and other.date_part and one.date_part != other.date_part:
        return False
    if one.is_label and Decimal(1) in one.values and not other.is_sure and not other.kind:
        return False
    # A dash that is new in the translation is rarely a minus sign, unless a unit follows.
    same_sign = one.is_negative == other.is_negative or (other.is_negative and not other.units)
    return same_sign and not one.values.isdisjoint(other.values)


def _has_same_unit(one: Amount, other: Amount) -> bool:
    old, new = one.units or one.shared, other.units or other.shared
    is_vague = "degree" in old | new and bool(_TEMPERATURES & (old | new))
    return is_vague or not old.isdisjoint(new)


def _is_converted(one: Amount, other: Amount) -> bool:
    """Whether both are the same measure in different units."""
    for old in one.units or one.shared:
        for new in (other.units or other.shared) - {old}:
            slack = _ROUNDING if _INEXACT.search(f"{old} {new}") else 1e-9
            for value in _signed(one):
                if (exact := _convert(value, old, new)) is not None:
                    room = 1.5 if old in _TEMPERATURES else abs(exact) * slack
                    if any(abs(exact - given) <= room for given in _signed(other)):
                        return True
    return False


def _signed(amount: Amount) -> list[float]:
    return [float(-value if amount.is_negative else value) for value in amount.values if isinstance(value, Decimal)]


def _convert(value: float, old: str, new: str) -> float | None:
    if (old, new) == ("fahrenheit", "celsius"):
        return (value - 32) / 1.8
    if (old, new) == ("celsius", "fahrenheit"):
        return value * 1.8 + 32
    before, after = MEASURES[old], MEASURES[new]
    return value * before.size / after.size if before.kind == after.kind and before.size and after.size else None


def _pair_fields(pairing: _Pairing) -> None:
    """What one side joins, the other may part: "25.12." and "December 25", "21:19" and "21-19", "1/2" and "half"."""
    for own, others in ((pairing.lost, pairing.added), (pairing.added, pairing.lost)):
        for whole in [amount for amount in own if amount.in_digits and not amount.units]:
            digits = regex.match(r"(\d{1,4})[.,:](\d{1,4})$", whole.written)
            parts = _holding(others, [Decimal(field) for field in digits.groups()]) if digits else []
            if parts and not any(part.is_time for part in parts):
                own.remove(whole)
                others[:] = [other for other in others if other not in parts]
    for one, other in pairing.pairs:
        for numerator, counterpart, own in ((one, other, pairing.lost), (other, one, pairing.added)):
            if numerator.in_digits and not counterpart.in_digits and len(numerator.values) > 1:
                own[:] = [amount for amount in own if amount.start != numerator.end + 1 or amount.units]


def _holding(found: Sequence[Amount], values: Sequence[Decimal]) -> list[Amount]:
    """An amount for each of the values, or none at all."""
    parts: list[Amount] = []
    for value in values:
        holders = [amount for amount in found if value in amount.values and amount not in parts]
        parts += [amount for amount in holders if amount.in_digits or amount.kind == "month"][:1]
    return parts if len(parts) == len(values) else []


def _unexplained(own: Sequence[Amount], others: Sequence[Amount], other_text: str, other_lang: str) -> list[Amount]:
    kinds = {other.kind for other in others} - {"", "field"}
    counts = any(other.is_sure for other in others)
    found = [
        amount
        for amount in own
        if amount.is_sure or amount.kind in kinds or (counts and amount.units and amount.kind != "ordinal")
    ]
    # "Six Nations" is a name.
    found = [one for one in found if one.in_digits or not (one.written.istitle() and f"{one.written} " in other_text)]
    if has_numerals(other_lang):
        return found
    # Without the language's number words, any number that style guides spell out may be there.
    return [one for one in found if one.in_digits and (counts or one.values.isdisjoint(range(_ALWAYS_SPELLED + 1)))]


def _matters_alone(amount: Amount) -> bool:
    """An ordinal may well be paraphrased."""
    return amount.is_sure and (amount.in_digits or bool(amount.units) or amount.kind != "ordinal")


def _unit_change(one: Amount, other: Amount, source: str, target: str, source_lang: str, target_lang: str) -> str:
    changed = f"“{one.written}” has become “{other.written}”"
    is_relabelled = _is_equal(one, other) and one.is_sure and other.is_sure
    if one.is_time or other.is_time or (_is_converted(one, other) and not is_relabelled):
        return ""
    if one.units and other.units and not _has_same_unit(one, other):
        return changed
    if one.per and other.per and one.per.isdisjoint(other.per):
        return changed
    if (not one.is_sure and not other.is_sure) or one.written.lower() in target.lower():
        return ""
    nearby = target[max(other.start - _NEARBY, 0) : other.end + _NEARBY]
    if one.units and not _has_same_unit(one, other) and _is_absent(one.units, nearby, target_lang):
        is_age = "year" in one.units and _AGE.match(source, one.end) and not _AGE.match(target, other.end)
        return "" if is_age else f"“{one.written}” has lost its unit"
    if one.per and not other.per and _is_absent(one.per, target, target_lang):
        return changed
    # "Aged 49" leaves its years unsaid, as "costs 20" does its currency.
    is_measure = any(unit != "year" and MEASURES[unit].kind not in ("currency", "angle") for unit in other.units)
    is_clock = "hour" in other.units and bool(one.minutes & other.minutes)  # "At ten" is "à dix heures".
    if is_measure and not is_clock and not _has_same_unit(one, other) and _is_absent(other.units, source, source_lang):
        return changed
    return ""


def _is_absent(units: frozenset[str], text: str, lang: str) -> bool:
    """Only a unit whose name the language is known to write can be missed."""
    if language(lang).is_unspaced or not has_name("meter", lang):
        return False
    return not any(is_mentioned(unit, text, lang) for unit in units)
