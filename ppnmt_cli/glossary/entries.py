"""What a glossary file holds, and what matches a sentence."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

How = Literal["exact", "case", "lemma", "fuzzy"]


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


@dataclass(frozen=True)
class TermMatch:
    start: int
    end: int
    source: str
    """The sentence's own text from `start` to `end`."""
    headword: str
    targets: tuple[str, ...]
    """Best first; empty where the entry only forbids."""
    forbidden: tuple[str, ...] = ()
    binding: bool = True
    how: How = "exact"
    lexicon: str = ""
    """The file's name; empty for a term that came with the sentence."""
    line: int = 0
