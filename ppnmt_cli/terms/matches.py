"""A term in a source sentence."""

from dataclasses import dataclass
from typing import Literal

How = Literal["exact", "case", "lemma", "fuzzy"]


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
