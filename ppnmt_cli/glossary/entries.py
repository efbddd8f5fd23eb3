"""What a glossary file holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ppnmt_cli.languages.words import WordClass

_UNDECIDED = re.compile(
    r"(?i)[(\[<]?(?:n/a|n\.a\.|k\. ?a\.|t\.?b\.?[dca]\.?|(?-i:TODO|ToDo)|x{3,}|\.{3,}|…"
    r"|to be (?:decided|determined|defined|confirmed|translated))[)\]>]?[?!]*"
)
_SPELLED_OUT = re.compile(r"(?i)not (?:applicable|available|specified)|no (?:information|data)|to.do|all|tuberculosis")


def is_filled(term: str) -> bool:
    """People put a dash or a question mark where they have no term yet."""
    return bool(term.strip("-–—?"))


def is_undecided(target: str, sources: Sequence[str]) -> bool:
    """ "TBD" or "n/a" stands for a translation that is still missing, unless the source is such a note itself."""
    is_meant = any(_UNDECIDED.fullmatch(source) or _SPELLED_OUT.fullmatch(source) for source in sources)
    return bool(_UNDECIDED.fullmatch(target)) and not is_meant


class Entry(NamedTuple):
    source: str
    """Empty where the forbidden terms are forbidden in every sentence."""
    targets: tuple[str, ...] = ()
    """Best first. A do-not-translate entry has its source as its one target."""
    forbidden: tuple[str, ...] = ()
    case_sensitive: bool = False
    line: int = 0
    note: str = ""
    word_class: WordClass | None = None
    gender: str = ""
    """Both as the glossary states them. The gender is the first target's: "m", "f" or "n"."""
    is_protected: bool = False
    """Marked "do not translate". A word that is merely the same in both languages is declined like any other."""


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
