"""Operations on running text with inline codes, whatever format it came from."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ppnmt_cli.segments import Code, Segment

Part = str | Code
CodeTest = Callable[[Code], bool]
_LETTER = re.compile(r"[^\W\d_]")
_ODD_SPACE = re.compile(r" [ \t\r\n]+|[\t\r\n][ \t\r\n]*")
_LONGEST_DISPLAY = 32
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:[ ,'’-]|[.!?]?$)")

LINE_BREAK, TAB, IMAGE = "↵", "⇥", "<image>"
"""How these codes are displayed, in any format."""
_WRAPPED_LINE = "⤶"


@dataclass(frozen=True)
class Bundle:
    """The payload of a code that stands for text and codes which translation must not touch, such as "m²"."""

    parts: Sequence[Part]


def bundled(parts: Sequence[Part], *, is_word: bool = True, display: str = "") -> Code:
    return Code(display or displayed(parts), payload=Bundle(parts), is_word=is_word)


def displayed(parts: Iterable[Part]) -> str:
    """The text with each code as a reader sees it."""
    return "".join(part if isinstance(part, str) else part.display for part in parts)


def _unbundled(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Code) and isinstance(part.payload, Bundle):
            yield from _unbundled(part.payload.parts)
        else:
            yield part


def has_words(parts: Iterable[Part]) -> bool:
    return any(isinstance(part, str) and _LETTER.search(part) for part in parts)


def plain_text(parts: Iterable[Part]) -> str:
    """The words alone, on one line."""
    pieces = (part if isinstance(part, str) else _plain_code(part) for part in _unbundled(parts))
    return _ODD_SPACE.sub(" ", "".join(pieces)).strip()


def prose(parts: Iterable[Part]) -> str:
    """The text that translation is about, with no code's own."""
    return " ".join(part for part in parts if isinstance(part, str))


def _plain_code(code: Code) -> str:
    if code.payload is None:
        return code.display
    return " " if code.kind == "standalone" else ""


def join_texts(parts: Iterable[Part]) -> list[Part]:
    """Neighbouring strings as one, together with the codes that are only literal text. Bundles are opened."""
    parts = _unbundled(parts)
    literal = (part.display if isinstance(part, Code) and part.payload is None else part for part in parts)
    joined: list[Part] = []
    for is_text, group in groupby(filter(None, literal), lambda part: isinstance(part, str)):
        same = list(group)
        joined += ["".join(map(str, same))] if is_text else same
    return joined


def shorten(display: str) -> str:
    display = " ".join(display.split())
    return display if len(display) <= _LONGEST_DISPLAY else f"{display[: _LONGEST_DISPLAY - 2]}…{display[-1]}"


def split_margins(text: str) -> tuple[str, str, str]:
    """The leading white space, the rest, and the trailing white space."""
    core = text.strip()
    start = len(text) - len(text.lstrip())
    return text[:start], core, text[start + len(core) :]


def pair_up(parts: Sequence[Part], key: Callable[[Code], Hashable]) -> list[Part]:
    """Make standalone every opening or closing code that lacks a partner with its key, or that would overlap."""
    paired: set[int] = set()
    opened: list[tuple[Hashable, int]] = []
    for index, part in enumerate(parts):
        if isinstance(part, Code) and part.kind == "open":
            opened.append((key(part), index))
        elif isinstance(part, Code) and part.kind == "close":
            depth = next((depth for depth in reversed(range(len(opened))) if opened[depth][0] == key(part)), None)
            if depth is not None:
                paired |= {opened[depth][1], index}
                del opened[depth:]
    return [
        replace(part, kind="standalone", is_word=False)
        if isinstance(part, Code) and part.kind != "standalone" and index not in paired
        else part
        for index, part in enumerate(parts)
    ]


def partners(parts: Sequence[Part]) -> dict[int, int]:
    """The index of each opening code, with that of its closing code."""
    found, opened = {}, []
    for index, part in enumerate(parts):
        if isinstance(part, Code) and part.kind == "open":
            opened.append(index)
        elif isinstance(part, Code) and part.kind == "close" and opened:
            found[opened.pop()] = index
    return found


def in_source_order(parts: Sequence[Part], segment: Segment, is_bound: CodeTest) -> list[Part]:
    """Deal the bound codes out again, in the source's order, over the places that the translation gave them."""
    bound = (code for code in segment.codes if is_bound(code))
    return [next(bound) if isinstance(part, Code) and is_bound(part) else part for part in parts]


def is_mark(code: Code) -> bool:
    """Whether the code only sits between words. Such codes may be the two ends of something, so they never swap."""
    return code.kind == "standalone" and not code.is_word


def passages(parts: Sequence[Part], is_link: CodeTest) -> Iterator[slice]:
    """The stretches of a paragraph to translate, without the codes and the blank parts that merely surround them.

    A tab ends a passage, and so does a line break unless a sentence runs on over it. Links with no words between
    them are a passage each.
    """
    closing = partners(parts)

    def outermost(start: int, stop: int) -> Iterator[int]:
        while start < stop:
            yield start
            start = closing.get(start, start) + 1

    def is_margin(index: int) -> bool:
        part = parts[index]
        if isinstance(part, str):
            return not part.strip()
        return is_mark(part) or part.display == IMAGE or closing.get(index) == index + 1

    def is_cut(index: int) -> bool:
        part = parts[index]
        return isinstance(part, Code) and part.display in (LINE_BREAK, TAB) and not _runs_on(parts, index)

    def within(start: int, stop: int) -> Iterator[slice]:
        for cut in [*filter(is_cut, outermost(start, stop)), stop]:
            yield from line(start, cut)
            start = cut + 1

    def line(start: int, stop: int) -> Iterator[slice]:
        if not has_words(parts[start:stop]):
            return
        kept = [index for index in outermost(start, stop) if not is_margin(index)]
        own = [parts[index] for index in kept]
        codes = [part for part in own if isinstance(part, Code)]
        if not has_words(own) and (len(kept) == 1 or all(map(is_link, codes))):
            for index in kept:
                yield from within(index + 1, closing.get(index, index))
        else:
            yield slice(kept[0], closing.get(kept[-1], kept[-1]) + 1)

    return within(0, len(parts))


def passage_segment(parts: Sequence[Part], location: str) -> Segment:
    """A line break in mid-sentence becomes a mark after a space, so that the sentence is translated whole."""
    joined: list[Part] = []
    for index, part in enumerate(parts):
        if isinstance(part, Code) and _runs_on(parts, index):
            is_spaced = any(isinstance(text, str) and text[-1:].isspace() for text in joined[-1:])
            joined += "" if is_spaced else " ", replace(part, display=_WRAPPED_LINE)
        else:
            joined.append(part)
    return Segment.build(joined, location)


def _runs_on(parts: Sequence[Part], index: int) -> bool:
    def nearest(indices: range) -> str:
        around = (parts[at] for at in indices)
        return next((part.strip() for part in around if isinstance(part, str) and part.strip()), "")

    code = parts[index]
    if not isinstance(code, Code) or code.display != LINE_BREAK:
        return False
    before, after = nearest(range(index, -1, -1)), nearest(range(index, len(parts)))
    return after[:1].islower() and bool(_PLAIN_WORD.match(after)) and before[-1:] not in ".!?:;)"
