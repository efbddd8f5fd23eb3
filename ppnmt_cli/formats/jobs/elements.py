"""The elements of a job, and a segment's codes as its inline tags."""

import re
from collections.abc import Sequence

from lxml import etree

from ppnmt_cli.files.xml import Element, legal_xml, sibling_tag
from ppnmt_cli.formats.inline import Part, partners
from ppnmt_cli.formats.xml_inline import append_text
from ppnmt_cli.segments import Code, Segment

_FORMATTING = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underlined", "a": "link"}
_NAME = re.compile(r"<(\w+)")


def add(parent: Element, name: str, attributes: dict[str, str] | None = None, text: str = "") -> Element:
    filled = {key: legal_xml(value) for key, value in (attributes or {}).items() if value}
    element = etree.SubElement(parent, sibling_tag(parent, name), filled)
    element.text = legal_xml(text) or None
    return element


class TagWriter:
    """A code's id is its number in the document's segment, so ids stay unique when a tool joins its sentences."""

    def __init__(self, segment: Segment, is_version_2: bool) -> None:
        self._ids = {code: str(number) for number, code in enumerate(segment.codes, 1)}
        self._is_version_2 = is_version_2

    def write(self, element: Element, parts: Sequence[Part]) -> None:
        closing = partners(parts)
        ends = set(closing.values())
        parents = [element]
        for index, part in enumerate(parts):
            if isinstance(part, str):
                self._write_text(parents[-1], part, index)
            elif index in closing:
                parents.append(self._pair(parents[-1], part, parts[closing[index]]))
            elif index in ends:
                parents.pop()
            else:
                self._single(parents[-1], self._ids[part], part.display, part.kind == "standalone" and part.is_word)

    def _write_text(self, parent: Element, text: str, index: int) -> None:
        """A character that XML cannot hold travels as a tag."""
        if legal_xml(text) == text:
            append_text(parent, text)
            return
        for position, char in enumerate(text):
            if legal_xml(char) == char:
                append_text(parent, char)
            elif self._is_version_2:
                add(parent, "cp", {"hex": f"{ord(char):04X}"})
            else:
                self._single(parent, f"u{ord(char):04X}-{index}-{position}", f"U+{ord(char):04X}", False)

    def _pair(self, parent: Element, opening: Code, closing: Part) -> Element:
        assert isinstance(closing, Code)
        if self._is_version_2:
            return add(
                parent, "pc", {"id": self._ids[opening], "dispStart": opening.display, "dispEnd": closing.display}
            )
        name = _NAME.match(opening.display)
        kind = _FORMATTING.get(name[1].lower(), f"x-{name[1]}") if name else ""
        return add(parent, "g", {"id": self._ids[opening], "ctype": kind})

    def _single(self, parent: Element, number: str, display: str, is_word: bool) -> None:
        """A tag that only sits between words says so, or --redo would take it for a word."""
        if self._is_version_2:
            kind = {} if is_word else {"type": "other", "subType": "ppnmt:anchor"}
            add(parent, "ph", {"id": number, "disp": display, **kind})
        else:
            add(parent, "x", {"id": number, "equiv-text": display, "ctype": "" if is_word else "x-anchor"})
