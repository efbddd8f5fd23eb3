"""Placing a sentence's tags in its translation, properly nested whatever the alignment says."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ppnmt_cli.languages.words import is_in_word
from ppnmt_cli.segments import Range


class Tag(NamedTuple):
    """A pair of tags, or a single code between words. Parents come before their children."""

    opening: str
    closing: str = ""
    parent: int = -1
    kind: Literal["pair", "before", "after", "wrap"] = "pair"
    """A single code clings to the word that it stands before or after, or replaces a space. A pair that began in an
    earlier sentence has no opening, and one that ends in a later sentence has no closing."""


def place_tags(tags: Sequence[Tag], wanted: Sequence[Range], output: str) -> tuple[list[tuple[int, str]], list[int]]:
    """Each tag's text with its position, in writing order, and the pairs that were left with no word."""
    ranges = [_snap(tag, span, output) for tag, span in zip(tags, wanted, strict=True)]
    children: defaultdict[int, list[int]] = defaultdict(list)
    for index, tag in enumerate(tags):
        children[tag.parent].append(index)
    for index, tag in reversed(list(enumerate(tags))):
        if tag.parent >= 0 and tag.kind == "pair":
            outer, inner = ranges[tag.parent], ranges[index]
            ranges[tag.parent] = min(outer[0], inner[0]), max(outer[1], inner[1])
    for parent in sorted(children):
        children[parent] = _arrange(children[parent], tags, ranges, ranges[parent] if parent >= 0 else (0, len(output)))

    placed: list[tuple[int, str]] = []
    stack = [(index, False) for index in reversed(children[-1])]
    while stack:
        index, is_closing = stack.pop()
        start, end = ranges[index]
        if is_closing:
            placed.append((end, tags[index].closing))
        else:
            placed.append((start, tags[index].opening))
            stack += [(index, True), *((child, False) for child in reversed(children[index]))]
    whole = (index for index, tag in enumerate(tags) if tag.opening and tag.closing)
    return placed, [index for index in whole if ranges[index][0] == ranges[index][1]]


def _snap(tag: Tag, span: Range, output: str) -> Range:
    start, end = sorted(min(max(position, 0), len(output)) for position in span)
    if tag.kind == "pair":
        return start if tag.opening else 0, end if tag.closing else len(output)
    if tag.kind == "wrap":
        starts = [index + 1 for index, char in enumerate(output) if char == " "] or [len(output) // 2]
        start = min(starts, key=lambda position: abs(position - end))
    elif tag.kind == "before":
        start += len(output[start:]) - len(output[start:].lstrip())
        while start and is_in_word(output[start - 1]):
            start -= 1
    else:
        start = len(output[:start].rstrip())
        while start and is_in_word(output[start - 1]) and is_in_word(output[start : start + 1]):
            start += 1
    return start, start


def _arrange(siblings: list[int], tags: Sequence[Tag], ranges: list[Range], bounds: Range) -> list[int]:
    """Order siblings, and shrink their ranges until they lie side by side within `bounds`."""
    # Single codes may be the halves of something that only the format knows, so they keep their order.
    singles = [index for index in siblings if tags[index].kind != "pair"]
    for index, span in zip(singles, sorted(ranges[index] for index in singles), strict=True):
        ranges[index] = span

    def rank(index: int) -> tuple[bool, bool, Range]:
        tag = tags[index]
        began_earlier, ends_later = not tag.opening, tag.kind == "pair" and not tag.closing
        return not began_earlier, ends_later and not began_earlier, ranges[index]

    order = sorted(siblings, key=rank)
    cursor, limit = bounds
    for index, following in zip(order, [*order[1:], None], strict=True):
        start = min(max(ranges[index][0], cursor), limit)
        cursor = min(max(ranges[index][1], start), limit)
        if following is not None and start < ranges[following][0] < ranges[following][1] <= cursor:
            cursor = ranges[following][0]
        ranges[index] = start, cursor
    return order
