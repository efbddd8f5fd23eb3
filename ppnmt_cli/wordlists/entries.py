"""What a glossary file holds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


def is_filled(term: str) -> bool:
    """People put a dash or a question mark where they have no term yet."""
    return bool(term.strip("-–—?"))


class Entry(NamedTuple):
    source: str
    """Empty where the forbidden terms are forbidden in every sentence."""
    targets: tuple[str, ...] = ()
    """Best first. A do-not-translate entry has its source as its one target."""
    forbidden: tuple[str, ...] = ()
    case_sensitive: bool = False
    line: int = 0
    note: str = ""


class Problem(NamedTuple):
    line: int
    kind: Literal["skipped", "duplicate", "conflict"]
    message: str


@dataclass
class TermList:
    """A file's entries in its own order. A language is None where neither the caller nor the file named it."""

    source_lang: str | None = None
    target_lang: str | None = None
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append(Problem(line, "skipped", reason))
