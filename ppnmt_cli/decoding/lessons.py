"""What a memory gives the search: finished translations, and how each relates to the new sentence."""

from typing import NamedTuple

from ppnmt_cli.decoding.guide import Tokens

FOREIGN, NO_WORD = -1, -2
"""In place of a word's number: a word that the new sentence lacks; the task's prefix or the end mark."""


class Example(NamedTuple):
    """A source and its translation, as ids. Each ends in eos."""

    source: Tokens
    target: Tokens


class Lesson(NamedTuple):
    """An example, set against the new sentence."""

    example: Example
    words: tuple[int, ...]
    """For each id of its source, the number of that word among the new sentence's distinct words."""
    barred: tuple[int, ...]
    """The places in its target that must not be offered, such as a number that the new sentence lacks."""
    likeness: float
    precedence: int = 0
    """Of lessons that fit about equally well, the higher wins, however many disagree."""
