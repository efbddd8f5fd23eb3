"""ICU's plural and select messages, and Java's choice: a skeleton to keep, around branches to translate."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEAD = re.compile(r"\{\s*+([\w.]++)\s*+,\s*+(plural|selectordinal|select|choice)\s*+,(\s*+offset:\s*+\d++)?")
_SELECTOR = re.compile(r"\s*+(=?[\w.-]++)\s*+\{")
_LIMIT = re.compile(r"\s*+(-?[\d.∞]++)\s*+([#<≤])")
_TAIL = re.compile(r"\s*+\}")


class Message(NamedTuple):
    start: int
    end: int
    argument: str
    kind: str
    has_offset: bool
    selectors: list[str]
    branches: list[tuple[int, int]]

    @property
    def counts(self) -> bool:
        """Whether `#` in a branch stands for the number."""
        return self.kind in ("plural", "selectordinal")


def find_messages(text: str) -> Iterator[Message]:
    """The outermost well-formed messages."""
    if "{" not in text or not _HEAD.search(text):
        return
    closing, done = _closing_braces(text), 0
    for head in _HEAD.finditer(text):
        if head.start() < done:
            continue
        if head[2] == "choice":
            if (end := closing.get(head.start())) and (choice := _choice(text, head, end, closing)):
                done = choice.end
                yield choice
            continue
        selectors, branches, position = [], [], head.end()
        while (selector := _SELECTOR.match(text, position)) and (end := closing.get(selector.end() - 1)):
            selectors.append(selector[1])
            branches.append((selector.end(), end))
            position = end + 1
        if branches and (tail := _TAIL.match(text, position)):
            done = tail.end()
            yield Message(head.start(), done, head[1], head[2], bool(head[3]), selectors, branches)


def _choice(text: str, head: re.Match[str], end: int, closing: dict[int, int]) -> Message | None:
    """{0,choice,0#no files|1#one file|1<{0} files}, whose selectors are given as ICU would name them."""
    selectors, branches, position = [], [], head.end()
    while position <= end:
        if not (limit := _LIMIT.match(text, position, end)):
            return None
        position = limit.end()
        while position < end and text[position] != "|":
            position = closing.get(position, position) + 1
        selectors.append("other" if limit[2] == "<" else f"={limit[1]}")
        branches.append((limit.end(), position))
        position += 1
    return Message(head.start(), end + 1, head[1], "choice", False, selectors, branches)


def _closing_braces(text: str) -> dict[int, int]:
    closing, opened = {}, []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closing[opened.pop()] = brace.start()
    return closing
