"""What a line of a bag asks of the source sentence."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, get_args

import regex

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.predicates import AddressRole

TIME_LIMIT = 1.0
"""Seconds for one regular expression on one sentence."""
FINDERS: dict[str, AddressRole] = {f"*{role}*": role for role in get_args(AddressRole)}
"""These stand in place of a regular expression, and find where the source addresses the reader."""


class Line(NamedTuple):
    """Where something stands in a bag."""

    file: Path
    number: int
    text: str

    @property
    def place(self) -> str:
        return f"{self.file.name}:{self.number}"

    def error(self, cause: str, mend: str) -> UserError:
        return UserError(cause, mend=mend, file=self.file, line=self.number)


@dataclass(frozen=True, eq=False)
class Condition:
    line: Line
    pattern: regex.Pattern[str] | None
    """None if the line ends in one of the `FINDERS`."""
    present: bool = True
    reach: int | None = None
    """For `@near`: how many words away from the match's place in the translation its lines still act."""
    language: str = ""
    """What the bag's `@source` declares."""

    def holds(self, source: str) -> bool:
        return bool(starts(self, source)) == self.present


@lru_cache(maxsize=4096)
def starts(condition: Condition, source: str) -> tuple[int, ...]:
    """Where the condition's text is found. Only `@near` needs more than the first place."""
    if condition.pattern is None:
        return language(condition.language).address_starts(source, FINDERS[condition.line.text.split()[-1]])
    try:
        if condition.reach is not None:
            return tuple(found.start() for found in condition.pattern.finditer(source, timeout=TIME_LIMIT))
        found = condition.pattern.search(source, timeout=TIME_LIMIT)
    except TimeoutError:
        cause = f"this pattern took over {TIME_LIMIT:g} s on one sentence"
        raise condition.line.error(cause, r"Avoid repeating a choice: write .* in place of (.|\s)*.") from None
    return (found.start(),) if found else ()


def holds(condition: Condition | None, source: str) -> bool:
    return condition is None or condition.holds(source)
