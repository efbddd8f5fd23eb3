"""The tags of an HTML text, with their places in it."""

import html
import re
from collections.abc import Sequence
from html.parser import HTMLParser
from itertools import accumulate
from typing import Literal, NamedTuple

from ppnmt_cli.formats.splice import TEMPLATE

_ATTRIBUTE = re.compile(r"""([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")
_TAG_START = re.compile("<[A-Za-z/!?]")
TEMPLATE_TAG = re.compile(rf"{TEMPLATE.pattern}|<%.{{0,300}}?%>|<\?(?:php|=).{{0,300}}?\?>")
_QUOTED_OR_COMPARISON = re.compile(r""""[^"<]*"|'[^'<]*'|(?<=[\s?%=-])>""")
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr", "param"}
_ENDED_BY_SIBLING = {"p", "li", "dt", "dd", "td", "th", "tr", "option"}


class Attribute(NamedTuple):
    value: str
    start: int
    end: int
    is_quoted: bool


class Tag(NamedTuple):
    kind: Literal["start", "end", "empty", "other"]
    """ "other" is a comment, a declaration or a processing instruction."""
    name: str
    start: int
    end: int
    attributes: dict[str, Attribute]

    def get(self, name: str) -> str:
        """An attribute's value in lower case."""
        return self.attributes[name].value.strip().lower() if name in self.attributes else ""


class _Scanner(HTMLParser):
    """Notes where each token starts. It ends where the next one does."""

    def __init__(self) -> None:
        super().__init__()
        self.events: list[tuple[tuple[int, int], Literal["start", "end", "empty", "other", "text"], str]] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.events.append((self.getpos(), "empty" if tag in _VOID else "start", tag))

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.events.append((self.getpos(), "empty", tag))

    def handle_endtag(self, tag: str) -> None:
        self.events.append((self.getpos(), "end", tag))

    def handle_data(self, data: str) -> None:
        self.events.append((self.getpos(), "text", ""))

    def handle_comment(self, data: str) -> None:
        self.events.append((self.getpos(), "other", ""))

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Older versions of the parser fail on "<![" where browsers read a comment.
        if self.rawdata.startswith("<![CDATA[", i):
            return super().parse_marked_section(i, report)
        return self.parse_bogus_comment(i)


def scan_tags(text: str, start: int, end: int) -> list[Tag]:
    if unfinished := _TAG_START.search(text, max(text.rfind(">", start, end), start), end):
        return [*scan_tags(text, start, unfinished.start()), Tag("other", "", unfinished.start(), end, {})]
    scanned = TEMPLATE_TAG.sub(_blanked, text[start:end])
    scanner = _Scanner()
    scanner.feed(scanned)
    scanner.close()
    lines = list(accumulate((len(line) + 1 for line in scanned.split("\n")), initial=0))
    starts = [lines[line - 1] + column for (line, column), _, _ in scanner.events]
    tags = []
    for (_, kind, name), first, last in zip(scanner.events, starts, [*starts[1:], len(scanned)], strict=False):
        if kind != "text":
            after_name = first + 1 + len(name)
            attributes = _attributes(scanned[after_name:last], start + after_name) if kind in ("start", "empty") else {}
            tags.append(Tag(kind, name, start + first, start + last, attributes))
    return tags


def _blanked(template: re.Match[str]) -> str:
    """A template is filled in before a browser sees it, so a quotation mark or ">" inside it ends nothing."""
    inner = _QUOTED_OR_COMPARISON.sub(lambda found: "_" * len(found[0]), template[0][:-1])
    return inner + template[0][-1]


def _attributes(text: str, offset: int) -> dict[str, Attribute]:
    """One with no value has an empty one."""
    attributes: dict[str, Attribute] = {}
    for found in _ATTRIBUTE.finditer(text):
        group = found.lastindex or 1
        start, end = found.span(group) if group > 1 else (found.end(), found.end())
        attribute = Attribute(html.unescape(text[start:end]), offset + start, offset + end, group in (2, 3))
        attributes.setdefault(found[1].lower(), attribute)
    return attributes


def element_end(tags: Sequence[Tag], index: int, limit: int) -> int:
    """Where the element that starts at `tags[index]` ends, with or without an end tag."""
    own = tags[index]
    if own.kind != "start":
        return own.end
    opened: list[str] = []
    for position in range(index + 1, len(tags)):
        tag = tags[position]
        if tag.kind == "start":
            if tag.name == own.name and own.name in _ENDED_BY_SIBLING and _ENDED_BY_SIBLING.issuperset(opened):
                return tag.start
            opened.append(tag.name)
        elif tag.kind == "end" and tag.name in opened:
            while opened.pop() != tag.name:
                pass
        elif tag.kind == "end" and tag.name not in _VOID:
            return tag.end if tag.name == own.name else tag.start
    return limit
