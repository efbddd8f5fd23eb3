"""Replacing several stretches of a text at once."""

from collections.abc import Iterable

Replacement = tuple[int, int, str]
"""A stretch's start and end, and its new text."""


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    """The stretches may come in any order, and must not overlap."""
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(replacements):
        pieces += text[done:start], new
        done = end
    return "".join(pieces) + text[done:]
