"""Hiding what is protected in a finished sentence, so that a change of style cannot reach it."""

from collections.abc import Mapping
from typing import NamedTuple

import regex

from ppnmt_cli.protect.outlines import Outline
from ppnmt_cli.protect.placeholders import AS_WORD, CLOSE, OPEN, POINT, STAND_IN

TAGS = OPEN + CLOSE + POINT
"""The inside of a character class: the stand-ins that take no room in a sentence."""


class Hidden(NamedTuple):
    text: str
    """With one stand-in for each protected string."""
    items: list[str]

    def show(self, changed: str) -> str:
        """`changed` has the stand-ins of `text`, in their order."""
        items = iter(self.items)
        return STAND_IN.sub(lambda _: next(items), changed)


def stand_ins(outline: Outline) -> dict[str, str]:
    return {item: outline.text[at] for at, item in outline.items.items()}


def hide(text: str, protected: Mapping[str, str]) -> Hidden:
    """`protected` gives the stand-in of each string."""
    pieces: list[str] = []
    items: list[str] = []
    present = sorted((each for each in protected if each and each in text), key=len, reverse=True)
    starts = regex.compile("|".join([*sorted({regex.escape(each[0]) for each in present}), STAND_IN.pattern]))
    done = 0
    while found := starts.search(text, done):
        at = found.start()
        item = next((each for each in present if text.startswith(each, at) and _is_whole(text, at, each)), "")
        if item or STAND_IN.match(found[0]):
            pieces += text[done:at], protected.get(item, AS_WORD)
            items.append(item or found[0])
        else:
            pieces.append(text[done : at + 1])
        done = at + (len(item) or 1)
    return Hidden("".join(pieces) + text[done:], items)


def _is_whole(text: str, at: int, item: str) -> bool:
    """The keyword "IN" is no part of "PIN"."""
    return not (item.isalpha() and item.isascii() and text[at - 1 : at].isalpha())
