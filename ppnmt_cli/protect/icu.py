"""ICU plural and select messages: a skeleton to keep, around branches to translate."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEAD = re.compile(r"\{\s*+([\w.]++)\s*+,\s*+(plural|selectordinal|select)\s*+,(\s*+offset:\s*+\d++)?")
_SELECTOR = re.compile(r"\s*+(=?[\w.-]++)\s*+\{")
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
        return self.kind != "select"


def find_messages(text: str) -> Iterator[Message]:
    """The outermost well-formed messages."""
    if "{" not in text or not _HEAD.search(text):
        return
    closing, done = _closing_braces(text), 0
    for head in _HEAD.finditer(text):
        if head.start() < done:
            continue
        selectors, branches, position = [], [], head.end()
        while (selector := _SELECTOR.match(text, position)) and (end := closing.get(selector.end() - 1)):
            selectors.append(selector[1])
            branches.append((selector.end(), end))
            position = end + 1
        if branches and (tail := _TAIL.match(text, position)):
            done = tail.end()
            yield Message(head.start(), done, head[1], head[2], bool(head[3]), selectors, branches)


def _closing_braces(text: str) -> dict[int, int]:
    closing, opened = {}, []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closing[opened.pop()] = brace.start()
    return closing
