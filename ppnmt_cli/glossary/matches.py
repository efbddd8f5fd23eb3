"""A term in a source sentence."""

from dataclasses import dataclass
from typing import Literal

from ppnmt_cli.languages.words import WordClass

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
    word_class: WordClass | None = None
    """That of the first target, as it is used here."""
    is_plural: bool | None = None
    """The number that a noun needs. None if it is the number in which the target is written."""
    gender: str = ""
    """As the glossary states it."""
    governs: str = ""
    """The preposition that the glossary gives with a verb."""
    may_be: WordClass | None = None
    """Another class in which the word may be used here. Its translation will tell."""
    is_head: bool = False
    """Whether it counts only as a word of its own or a compound's last part."""
    is_protected: bool = False
    """Whether the glossary says not to translate it."""
    withheld: str = ""
    """Why a binding entry does not apply here, in words for its reader. Empty if it does."""

    @property
    def is_required(self) -> bool:
        return self.binding and bool(self.targets) and not self.withheld


OTHER_SENSE = "it seems to have another sense here"


def used_as(word_class: WordClass) -> str:
    return f"it is {'an' if word_class.startswith('a') else 'a'} {word_class} here"
