"""The lines of a subtitle cue: their markup, and sharing a translation out among them."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple

from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.segments import Code, Translation

_TAG = r"</?(?i:[biucv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}"
_TAGS = re.compile(_TAG)
_NAME = re.compile(r"</?([A-Za-z]+)")
_LEAD = re.compile(rf"(?:\s|{_TAG}|[-–—](?![\d-])|(?:>|&gt;){{2}})*+")
_SPEAKER = re.compile(r"<v[.\s]|(?:^|[\s>}])[-–—]|>>|&gt;")
_PAUSES = ",;:.!?…，。；：！？、"
_NO_WORDS = "…"


class Cue(NamedTuple):
    number: int
    start: int
    end: int


class Caption(NamedTuple):
    """One line of a cue."""

    cue: Cue
    line_index: int
    lead: str
    parts: list[str | Code]
    """The text, with the tags that enclose some of its words."""
    tail: str
    """`lead` and `tail` hold the dashes and tags around the whole line, which stay with it."""
    fixed: list[tuple[float, str]]
    """Timestamps and lone tags, which must not leave the line, and how far along it each stands."""
    words: str

    @property
    def has_speaker(self) -> bool:
        return bool(_SPEAKER.search(self.lead))

    @property
    def markup(self) -> str:
        return self.lead.strip() + "".join(tag for _, tag in self.fixed) + self.tail.strip()


def parse_cue(cue: Cue, lines: Sequence[tuple[int, str]], is_vtt: bool) -> Iterator[Caption]:
    for index, line in lines:
        tags = list(_TAGS.finditer(line))
        partners = _pair(tags)
        start, end = _text_range(line, tags, partners)
        parts: list[str | Code] = []
        fixed, done = [], start
        for number, tag in enumerate(tags):
            if start <= tag.start() < end:
                parts.append(line[done : tag.start()])
                done = tag.end()
                if number in partners:
                    kind: Literal["open", "close"] = "open" if partners[number] > number else "close"
                    parts.append(Code(tag[0], kind, payload=tags[partners[number]][0]))
                else:
                    fixed.append(((tag.start() - start) / (end - start), tag[0]))
        parts.append(line[done:end])
        parts = [html.unescape(part) if is_vtt and isinstance(part, str) else part for part in parts]
        if words := "".join(part for part in parts if isinstance(part, str)).strip():
            yield Caption(cue, index, line[:start], parts, line[end:], fixed, words)


def _pair(tags: Sequence[re.Match[str]]) -> dict[int, int]:
    partners: dict[int, int] = {}
    opened: list[tuple[int, str]] = []
    for number, tag in enumerate(tags):
        if not (name := _NAME.match(tag[0])):
            continue
        if not tag[0].startswith("</"):
            opened.append((number, name[1].lower()))
        elif opened and opened[-1][1] == name[1].lower():
            partners[number] = opened.pop()[0]
    return partners | {other: one for one, other in partners.items()}


def _text_range(line: str, tags: Sequence[re.Match[str]], partners: dict[int, int]) -> tuple[int, int]:
    lead = _LEAD.match(line)
    start, end = lead.end() if lead else 0, len(line.rstrip())
    for tag in reversed(tags):
        if tag.end() == end > start:
            end = tag.start()
            while end > start and line[end - 1].isspace():
                end -= 1
    # A tag at the edge whose partner is among the words moves with them.
    edges = [tags[one] for one, other in partners.items() if start <= tags[other].start() < end]
    return min([start, *(tag.start() for tag in edges)]), max([start, end, *(tag.end() for tag in edges)])


def share_out(translation: Translation, passage: Sequence[Caption], is_vtt: bool) -> Iterator[str | None]:
    """Each line's new text, in proportion to its old length. None is a later line of a cue that got no words."""
    cues = [list(lines) for _, lines in groupby(passage, key=lambda caption: caption.cue)]
    weights = [sum(len(caption.words) for caption in lines) for lines in cues]
    opened: list[Code] = []
    for lines, share in zip(cues, _divide(" ".join(translation.text.splitlines()), weights), strict=True):
        pieces = _divide(share, [len(caption.words) for caption in lines])
        for caption, piece in zip(lines, pieces, strict=True):
            if piece or caption is lines[0]:
                parts = _with_fixed_tags(translation, piece or _NO_WORDS, caption.fixed)
                yield caption.lead + _render(parts, opened, is_vtt) + caption.tail
            else:
                yield None


def _divide(text: str, weights: Sequence[int]) -> list[str]:
    """Cut between words, at punctuation where some is near. With too few words, the last shares are empty."""
    gaps, cuts = _gaps(text), [0]
    total, taken = sum(weights), 0
    for done, weight in enumerate(accumulate(weights[:-1])):
        ideal = len(text) * weight / total
        last = max(len(gaps) - (len(weights) - 2 - done), taken + 1)
        costs = {
            index: abs(gap - ideal) - len(text) / len(weights) / 3 * (text[gap - 1] in _PAUSES)
            for index, gap in enumerate(gaps[taken : min(last, taken + 2000)], taken)
        }
        taken = min(costs, key=costs.__getitem__, default=len(gaps)) + 1
        cuts.append(gaps[taken - 1] if costs else len(text))
    return [text[start:end].strip(" ") for start, end in pairwise([*cuts, len(text)])]


def _gaps(text: str) -> list[int]:
    return [
        index
        for index, (before, char) in enumerate(pairwise(text.rstrip()), 1)
        if before != " "
        and (text[index + 1 : index + 2] not in "!?:;»" if char == " " else is_unspaced(before) and char.isalpha())
    ]


def _with_fixed_tags(translation: Translation, text: str, fixed: Sequence[tuple[float, str]]) -> list[str | Code]:
    parts: list[str | Code] = []
    done = 0
    for share, tag in fixed:
        ideal = round(share * len(text))
        starts = text.rfind(" ", 0, ideal) + 1, text.find(" ", ideal) + 1
        position = max(min(starts, key=lambda start: abs(start - ideal)) if " " in text else ideal, done)
        parts += *translation.segment.parts(text[done:position]), Code(tag)
        done = position
    return [*parts, *translation.segment.parts(text[done:])]


def _render(parts: Sequence[str | Code], opened: list[Code], is_vtt: bool) -> str:
    """A pair that reaches past the line's end is closed there, and opened again on the next line."""
    pieces = [code.display for code in opened]
    for part in parts:
        if isinstance(part, str):
            pieces.append(html.escape(part, quote=False) if is_vtt else part)
            continue
        pieces.append(part.display)
        if part.kind == "open":
            opened.append(part)
        elif part.kind == "close":
            opened.pop()
    return "".join([*pieces, *(str(code.payload) for code in reversed(opened))])
