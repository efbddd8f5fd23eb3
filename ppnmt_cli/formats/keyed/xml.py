"""XML elements with their places in the text, which lxml does not give. It only judges whether the XML is sound."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import legal_xml, parse_xml
from ppnmt_cli.formats.inline import Part, join_texts
from ppnmt_cli.formats.keyed.document import MAX_DEPTH
from ppnmt_cli.replacements import Replacement
from ppnmt_cli.segments import Code, Range

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_MARKUP = re.compile(
    rf"(?s)<!--(?P<comment>.*?)-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!(?:{_QUOTED}|[^\[>])*+[\[>]"
    rf"|<(?P<closes>/?)(?P<name>[^\s/>]++)(?:{_QUOTED}|[^>])*+>"
)
_ATTRIBUTE = re.compile(rf"([^\s=]++)\s*=\s*({_QUOTED})")
_CHARACTER_DATA = re.compile(r"(?s)<!\[CDATA\[(.*?)\]\]>|<!--.*?-->|<\?.*?\?>|&([^;]+);|([^<&]+)")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


@dataclass
class Node:
    source: str = field(repr=False)
    name: str
    start: int
    inner_start: int
    inner_end: int
    end: int
    comment: str = ""
    """The one that stands just before it, or after it on its line."""
    children: list["Node"] = field(default_factory=list)

    @property
    def inner(self) -> Range:
        return self.inner_start, self.inner_end

    @property
    def text(self) -> str:
        return _text_of(self.source[self.inner_start : self.inner_end]) if not self.children else ""

    def all(self, *names: str) -> list["Node"]:
        return [child for child in self.children if child.name in names]

    def text_of(self, name: str) -> str:
        return "".join(child.text for child in self.all(name))

    def place_of(self, attribute: str) -> Range | None:
        """That of its value, without the quotes."""
        found = _ATTRIBUTE.finditer(self.source, self.start + len(self.name) + 1, self.inner_start)
        return next(((each.start(2) + 1, each.end(2) - 1) for each in found if each[1] == attribute), None)

    def get(self, attribute: str) -> str:
        place = self.place_of(attribute)
        return _text_of(self.source[slice(*place)]) if place else ""

    def set(self, attribute: str, value: str) -> Replacement:
        if place := self.place_of(attribute):
            return *place, value
        at = self.inner_start - (2 if self.inner_start == self.end else 1)
        return at, at, f' {attribute}="{value}"'

    def content(self) -> Iterator["Part | Node"]:
        """Its text and its children, in order."""
        position = self.inner_start
        for child in self.children:
            yield from (*_character_data(self.source[position : child.start]), child)
            position = child.end
        yield from _character_data(self.source[position : self.inner_end])


def read_root(source: str, name: str, expected: str, kind: str) -> Node:
    """`kind` is what a file with the `expected` root is called."""
    mend = "Export it as XLIFF from a CAT tool, or name its format with --format."
    if source.strip() and not source.lstrip().startswith("<"):
        raise UserError(f"this is not {kind}, which is XML", mend=mend, file=name)
    # The text is decoded already, whatever its declaration says.
    parse_xml(re.sub(r"\A<\?xml[^>]*>", "", source).encode(), name)
    opened, comment = [Node(source, "", 0, 0, 0, 0)], ""
    for found in _MARKUP.finditer(source):
        siblings = opened[-1].children
        if found["comment"] is not None:
            comment = " ".join(found["comment"].split())
            if siblings and re.compile(r"[ \t]*").fullmatch(source, siblings[-1].end, found.start()):
                siblings[-1].comment, comment = comment, ""
        elif found["closes"]:
            node, comment = opened.pop(), ""
            node.inner_end, node.end = found.span()
        elif found["name"]:
            siblings.append(Node(source, found["name"], found.start(), found.end(), found.end(), found.end(), comment))
            opened += [] if found[0].endswith("/>") else siblings[-1:]
            comment = ""
        if len(opened) > MAX_DEPTH:
            raise RecursionError
    root = opened[0].children[0]
    if root.name != expected:
        raise UserError(f"this is not {kind}: it starts with <{root.name}>, not <{expected}>", mend=mend, file=name)
    return root


def _character_data(raw: str) -> Iterator[Part]:
    """An entity of the file's own stays as it is."""
    for found in _CHARACTER_DATA.finditer(raw):
        if not (entity := found[2]):
            yield re.sub(r"\r\n?", "\n", found[1] or found[3] or "")
        elif entity.startswith("#"):
            yield chr(int(entity[2:], 16) if entity[1] == "x" else int(entity[1:]))
        else:
            yield _ENTITIES.get(entity) or Code(found[0], payload=found[0])


def _text_of(raw: str) -> str:
    return "".join(part if isinstance(part, str) else part.display for part in _character_data(raw))


def text_parts(node: Node) -> list[Part]:
    """The content, with each child kept whole."""
    return join_texts(whole(each) if isinstance(each, Node) else each for each in node.content())


def whole(node: Node) -> Code:
    return Code(node.text or f"<{node.name}/>", payload=node.source[node.start : node.end])


def spelled_xml(parts: Sequence[Part], newline: str = "\n") -> str:
    entities = {"\r": "&#13;", "\n": newline}
    return "".join(
        escape(legal_xml(part), entities) if isinstance(part, str) else str(part.payload) for part in join_texts(parts)
    )
