"""A number in a text, with all that it may mean."""

from dataclasses import dataclass, field
from decimal import Decimal

Value = Decimal | str
"""A string is what has no one value, such as "1.2.3", or is of another kind, such as "weekday 3"."""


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


def scaled(values: set[Value], factor: int) -> list[Decimal]:
    return [value * factor for value in values if isinstance(value, Decimal)]
