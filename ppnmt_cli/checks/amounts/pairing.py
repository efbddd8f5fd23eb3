"""Which amounts of a source and its translation belong together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import regex

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.checks.amounts.digits import HAS_SPACED_THOUSANDS
from ppnmt_cli.checks.amounts.reader import amounts
from ppnmt_cli.languages.units import MEASURES
from ppnmt_cli.thresholds import CHECKS

_INEXACT = regex.compile("week|month|year|mile|yard|foot|inch|acre|gallon|pint|spoon|pound|ounce|knot|horse|calorie")
_TEMPERATURES = {"celsius", "fahrenheit", "kelvin"}


@dataclass
class Pairing:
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


def best_pairing(source: str, target: str, source_lang: str, target_lang: str) -> Pairing:
    attempts = [
        _paired(amounts(source, source_lang, one), amounts(target, target_lang, other))
        for one in _spacings(source)
        for other in _spacings(target)
    ]
    return min(attempts, key=Pairing.count)


def _spacings(text: str) -> list[bool]:
    """Whether to join "1 200", which is one number or two."""
    return [True, False] if HAS_SPACED_THOUSANDS.search(text) else [True]


def _paired(source: list[Amount], target: list[Amount]) -> Pairing:
    pairing = Pairing(list(source), list(target))
    pairing.pair(lambda one, other: is_equal(one, other) and bool(one.shared & other.shared))
    pairing.pair(lambda one, other: is_equal(one, other) and bool(one.units) and has_same_unit(one, other))
    pairing.pair(lambda one, other: is_equal(one, other) and one.kind == other.kind and _is_bare(one, other))
    pairing.pair(lambda one, other: is_equal(one, other) and one.is_sure and other.is_sure)
    pairing.pair(is_converted)
    pairing.pair(lambda one, other: is_equal(one, other) and bool(one.units and other.units))
    pairing.pair(lambda one, other: is_equal(one, other) and (one.is_sure or other.is_sure))
    pairing.pair(is_equal)
    _pair_fields(pairing)
    # "900 feet (274 m)" says one thing twice.
    if not any(old.is_sure for old in pairing.lost):
        pairing.added = [new for new in pairing.added if not any(is_converted(old, new) for old in source)]
    if not any(new.is_sure for new in pairing.added):
        pairing.lost = [old for old in pairing.lost if not any(is_converted(old, new) for new in target)]
    return pairing


def _is_bare(one: Amount, other: Amount) -> bool:
    return not one.units and not other.units and one.is_sure == other.is_sure and (one.is_sure or bool(one.kind))


def is_equal(one: Amount, other: Amount) -> bool:
    if one.is_time or other.is_time:
        return not one.minutes.isdisjoint(other.minutes)
    if one.date_part and other.date_part and one.date_part != other.date_part:
        return False
    if one.is_label and Decimal(1) in one.values and not other.is_sure and not other.kind:
        return False
    # A dash that is new in the translation is rarely a minus sign, unless a unit follows.
    same_sign = one.is_negative == other.is_negative or (other.is_negative and not other.units)
    return same_sign and not one.values.isdisjoint(other.values)


def has_same_unit(one: Amount, other: Amount) -> bool:
    old, new = one.units or one.shared, other.units or other.shared
    is_vague = "degree" in old | new and bool(_TEMPERATURES & (old | new))
    return is_vague or not old.isdisjoint(new)


def is_converted(one: Amount, other: Amount) -> bool:
    """Whether both are the same measure in different units."""
    for old in one.units or one.shared:
        for new in (other.units or other.shared) - {old}:
            slack = CHECKS.rounding if _INEXACT.search(f"{old} {new}") else 1e-9
            for value in signed_values(one):
                if (exact := _convert(value, old, new)) is not None:
                    room = 1.5 if old in _TEMPERATURES else abs(exact) * slack
                    if any(abs(exact - given) <= room for given in signed_values(other)):
                        return True
    return False


def signed_values(amount: Amount) -> list[float]:
    return [float(-value if amount.is_negative else value) for value in amount.values if isinstance(value, Decimal)]


def _convert(value: float, old: str, new: str) -> float | None:
    if (old, new) == ("fahrenheit", "celsius"):
        return (value - 32) / 1.8
    if (old, new) == ("celsius", "fahrenheit"):
        return value * 1.8 + 32
    before, after = MEASURES[old], MEASURES[new]
    return value * before.size / after.size if before.kind == after.kind and before.size and after.size else None


def _pair_fields(pairing: Pairing) -> None:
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
