"""Masked text: one mask character for each protected item, so that no cut and no change of style can reach it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ppnmt_cli.protect.pairs import paired_placeholders
from ppnmt_cli.protect.placeholders import AS_WORD, CLOSE, MASK_CHARACTER, OPEN, POINT, UNNUMBERED, Item, find_items
from ppnmt_cli.replacements import Replacement, replaced
from ppnmt_cli.segments import Range, Segment

TAGS = OPEN + CLOSE + POINT
"""The inside of a character class: the mask characters that take no room in a sentence."""


@dataclass(frozen=True)
class MaskedText:
    """A text in which each protected item is one mask character."""

    text: str
    items: dict[int, str]
    """What each mask character stands for, by position."""
    partners: dict[int, int]
    """Where the other half of each pair is."""
    lang: str

    def expand(self, start: int, end: int) -> str:
        return MASK_CHARACTER.sub(lambda found: self.items[start + found.start()], self.text[start:end])

    def part(self, start: int, end: int, without: Collection[int]) -> "MaskedText":
        """A stretch, less some of its ordinary characters. A partner outside it lies before 0 or beyond its end."""
        kept = [at for at in range(start, end) if at not in without]
        moved = {at: index for index, at in enumerate(kept)}
        partners = {at: self.partners[at] for at in kept if at in self.partners}
        return MaskedText(
            "".join(self.text[at] for at in kept),
            {moved[at]: self.items[at] for at in kept if at in self.items},
            {moved[at]: moved.get(other, other - start) for at, other in partners.items()},
            self.lang,
        )


def mask_items(
    text: str,
    segment: Segment,
    lang: str = "",
    patterns: Sequence[regex.Pattern[str]] = (),
    whole: Iterable[Range] = (),
) -> MaskedText:
    """Mask `text`, which is all or part of the segment's. The `whole` ranges each count as one word.

    Only a caller that cuts sentences needs `lang`, which helps to tell a wrapped line from a sentence's end.
    """
    items = find_items(text, segment, lang, patterns, whole)
    partners = _pair(_with_placeholder_pairs(items, text, segment))
    replacements: list[Replacement] = []
    positions: list[int] = []
    shrunk = 0
    for index, item in enumerate(items):
        kind = item.kind
        if index in partners:
            kind = OPEN if partners[index] > index else CLOSE
        replacements.append((item.start, item.end, kind))
        positions.append(item.start - shrunk)
        shrunk += item.end - item.start - 1
    return MaskedText(
        replaced(text, replacements),
        {position: text[item.start : item.end] for position, item in zip(positions, items, strict=True)},
        {positions[one]: positions[other] for one, other in partners.items()},
        lang,
    )


def _with_placeholder_pairs(items: list[Item], text: str, segment: Segment) -> list[Item]:
    words = [index for index, item in enumerate(items) if item.kind == AS_WORD and not item.tag]
    places = [(items[index].start, items[index].end) for index in words]
    shown = [segment.display(text[start:end]) for start, end in places]
    # Tags may change places with a mask, which placeholders that are filled in turn must not.
    in_turn = sum(bool(UNNUMBERED.fullmatch(text, start, end)) for start, end in places)
    named = list(items)
    for opening, closing in paired_placeholders(text, places, shown):
        if in_turn <= 2 or not UNNUMBERED.fullmatch(text, *places[opening]):
            named[words[opening]] = items[words[opening]]._replace(tag=f"{{{opening}")
            named[words[closing]] = items[words[closing]]._replace(tag=f"/{{{opening}")
    return named


def _pair(items: Sequence[Item]) -> dict[int, int]:
    """Match halves by index. Literal tags pair only where they nest properly within the format's own codes."""
    partners: dict[int, int] = {}
    levels: list[tuple[int, list[int], Counter[str]]] = [(-1, [], Counter())]
    for index, item in enumerate(items):
        _, opened, names = levels[-1]
        if item.kind == OPEN:
            levels.append((index, [], Counter()))
        elif item.kind == CLOSE and len(levels) > 1:
            partners[index] = levels.pop()[0]
        elif item.tag and not item.tag.startswith("/"):
            opened.append(index)
            names[item.tag] += 1
        elif names[item.tag[1:]]:
            while index not in partners:
                candidate = opened.pop()
                names[items[candidate].tag] -= 1
                if items[candidate].tag == item.tag[1:]:
                    partners[index] = candidate
    return partners | {other: one for one, other in partners.items()}


class Hidden(NamedTuple):
    text: str
    """With one mask character for each protected string."""
    items: list[str]

    def show(self, changed: str) -> str:
        """`changed` has the mask characters of `text`, in their order."""
        items = iter(self.items)
        return MASK_CHARACTER.sub(lambda _: next(items), changed)


def mask_characters(masked: MaskedText) -> dict[str, str]:
    return {item: masked.text[at] for at, item in masked.items.items()}


def hide(text: str, protected: Mapping[str, str]) -> Hidden:
    """`protected` gives the mask character of each string."""
    pieces: list[str] = []
    items: list[str] = []
    present = sorted((each for each in protected if each and each in text), key=len, reverse=True)
    starts = regex.compile("|".join([*sorted({regex.escape(each[0]) for each in present}), MASK_CHARACTER.pattern]))
    done = 0
    while found := starts.search(text, done):
        at = found.start()
        item = next((each for each in present if text.startswith(each, at) and _is_whole(text, at, each)), "")
        if item or MASK_CHARACTER.match(found[0]):
            pieces += text[done:at], protected.get(item, AS_WORD)
            items.append(item or found[0])
        else:
            pieces.append(text[done : at + 1])
        done = at + (len(item) or 1)
    return Hidden("".join(pieces) + text[done:], items)


def _is_whole(text: str, at: int, item: str) -> bool:
    """The keyword "IN" is no part of "PIN"."""
    return not (item.isalpha() and item.isascii() and text[at - 1 : at].isalpha())
