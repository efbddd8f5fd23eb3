"""Inline markup of XLIFF 1.2, XLIFF 2 and TMX, to and from codes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Literal

from lxml import etree

from ppnmt_cli.files.xml import Element, legal_xml, local_name
from ppnmt_cli.formats.inline import Part, pair_up, shorten
from ppnmt_cli.segments import Code

_CONTAINERS = {"g", "pc", "mrk", "hi"}
_HALVES: dict[str, Literal["open", "close"]] = {
    **dict.fromkeys(("bpt", "bx", "sc", "sm"), "open"),
    **dict.fromkeys(("ept", "ex", "ec", "em"), "close"),
}
_BETWEEN_WORDS = re.compile(
    r"\b(br|lb|pb|cb|tab|nbsp|fnote|enote|index|anchor)\b|break|bookmark|(foot|end)note|^\\[nt]$", re.I
)


@dataclass(frozen=True)
class Tag:
    """The payload of a code that came from an inline element."""

    element: Element
    native: str = ""
    """The markup of the original document that the element stands for, if the file gives it."""
    is_container: bool = False

    @property
    def pair_key(self) -> tuple[str, str]:
        name = local_name(self.element)
        numbers = (self.element.get(attribute) for attribute in ("rid", "startRef", "i", "id"))
        number = next(filter(None, numbers), "")
        if self.is_container:
            return name, number
        return "annotation" if name in ("sm", "em") else "span", number


@dataclass(frozen=True)
class Spelled:
    """The payload of a code that the file writes as text, in a way of its own."""

    text: str


def tag_of(code: Code) -> Tag:
    assert isinstance(code.payload, Tag)
    return code.payload


def read_inline(element: Element, natives: Mapping[str, str] | None = None) -> list[Part]:
    """The element's content. `natives` holds original markup that the file keeps elsewhere, by id."""
    if not len(element):
        return [element.text] if element.text else []
    return pair_up(list(_content(element, natives or {})), lambda code: tag_of(code).pair_key)


def _content(element: Element, natives: Mapping[str, str]) -> Iterator[Part]:
    if element.text:
        yield element.text
    for child in element:
        name = local_name(child)
        if name in _CONTAINERS and (len(child) or child.text) and not _is_protected(child):
            tag, label = Tag(child, is_container=True), f"{name}{child.get('id', '')[:8]}"
            yield Code(f"<{label}>", "open", tag)
            yield from _content(child, natives)
            yield Code(f"</{label}>", "close", tag)
        elif name:
            yield _leaf(child, name, natives)
        if child.tail:
            yield child.tail


def _is_protected(element: Element) -> bool:
    return element.get("translate") == "no" or element.get("mtype") in ("protected", "x-sdl-deleted")


def _leaf(element: Element, name: str, natives: Mapping[str, str]) -> Code:
    native = text_of(element) or natives.get(element.get("dataRef") or element.get("id", ""), "")
    kind: Literal["standalone", "open", "close"] = _HALVES.get(name, "standalone")
    number = (element.get("id") or element.get("startRef") or element.get("x") or "")[:8]
    generic = {"open": f"<t{number}>", "close": f"</t{number}>", "standalone": f"<{name}{number}/>"}[kind]
    shown = element.get("disp") or element.get("equiv-text") or element.get("equiv") or native
    if name in _CONTAINERS:
        is_word = bool(native) and element.get("mtype") != "x-sdl-deleted"
    else:
        descriptions = (native, *(element.get(key, "") for key in ("ctype", "type", "subType")))
        is_word = name not in ("it", "ut", "cp") and not any(map(_BETWEEN_WORDS.search, descriptions))
    return Code(shorten(shown) or generic, kind, Tag(element, native), is_word)


def text_of(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def write_inline(element: Element, parts: Iterable[Part]) -> None:
    """Replace the element's content."""
    element.text = None
    element[:] = []
    parents = [element]
    for part in parts:
        if isinstance(part, str):
            append_text(parents[-1], part)
        elif not isinstance(part.payload, Tag):
            append_text(parents[-1], part.payload.text if isinstance(part.payload, Spelled) else part.display)
        elif not (tag := part.payload).is_container:
            parents[-1].append(deepcopy(tag.element))
            parents[-1][-1].tail = None
        elif part.kind == "open":
            parents.append(etree.SubElement(parents[-1], tag.element.tag, tag.element.attrib))  # type: ignore[arg-type]
        else:
            parents.pop()


def append_text(element: Element, text: str) -> None:
    if len(element):
        element[-1].tail = (element[-1].tail or "") + legal_xml(text)
    else:
        element.text = (element.text or "") + legal_xml(text)
