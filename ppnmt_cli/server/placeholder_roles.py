"""Tools send a variable, a footnote and half of a bold span as the same placeholder. Its spacing tells which."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ppnmt_cli.formats.inline import LINE_BREAK, Part
from ppnmt_cli.segments import Code

_ENDS_A_WORD = re.compile(r"(?:\w|(?<!\s)[.!?,:;)”])\Z")
_WRITTEN_TAG = re.compile(r"</?\w+>")
_SUFFIX = re.compile(r"(?:st|nd|rd|th|[b-z]|ms|px|[KkMGT]i?B)\b")
"""What follows a variable directly, as in %dth or %sMB."""


def with_roles(given: Iterable[Part]) -> list[Part]:
    """In `Press {1}Save{2} for {3} now{4}.`, 1 and 2 are a pair, 3 takes a word's place, and 4 is a mark."""
    parts = [part for part in given if part != ""]
    before = _nearest_texts(parts)
    after = _nearest_texts(parts[::-1])[::-1]
    opened: list[int] = []
    for index, part in enumerate(parts):
        if isinstance(part, str) or part.kind != "standalone":
            # A guessed pair must not cross a real one.
            if not isinstance(part, str) or "<" in part:
                opened.clear()
            continue
        if not part.is_word:
            continue
        clings_left, clings_right = bool(_ENDS_A_WORD.search(before[index][-2:])), after[index][:1].isalnum()
        if clings_left and clings_right:
            # Only a code with a payload is written back by something other than its display.
            if after[index][0].isupper() and part.payload is not None:
                parts[index] = replace(part, display=LINE_BREAK, is_word=False)
        elif clings_right and not _SUFFIX.match(after[index]):
            parts[index] = replace(part, is_word=False)
            opened.append(index)
        elif clings_left and opened:
            start = opened.pop()
            opening = parts[start]
            assert isinstance(opening, Code)
            parts[start], parts[index] = replace(opening, kind="open"), replace(part, kind="close")
        elif clings_left:
            parts[index] = replace(part, is_word=False)
    return parts


def _nearest_texts(parts: list[Part]) -> list[str]:
    """For each part, the text before it, looking through tags. A placeholder may be a word, so it hides the text."""
    texts, latest = [], ""
    for part in parts:
        texts.append(latest)
        if isinstance(part, str):
            latest = _WRITTEN_TAG.sub("", part) or latest
        elif part.kind == "standalone" and part.is_word:
            latest = ""
    return texts
