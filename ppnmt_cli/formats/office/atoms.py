"""The smallest pieces of a paragraph, and what a code remembers of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ppnmt_cli.files.xml import Element, local_name, sibling_tag
from ppnmt_cli.segments import Code

PROPERTIES = {"pPr", "endParaRPr", "smartTagPr", "customXmlPr", "phoneticPr"}
NO_BREAK_HYPHEN = "\u2011"
_DROPPED = {"", "rPr", "proofErr", "lastRenderedPageBreak", "softHyphen", "rPh"}
_CHOSEN_VALUES = {"date", "dropDownList", "comboBox", "checkbox", "picture", "citation", "equation"}
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


class Atom(NamedTuple):
    """One child of a run, or a child of the paragraph that is no run."""

    element: Element
    run: Element | None

    @property
    def name(self) -> str:
        return local_name(self.element)

    @property
    def shown(self) -> str:
        return "".join(text.text or "" for text in self.element.iter("{*}t"))


@dataclass(frozen=True)
class Content:
    """The payload of a code."""

    atoms: Sequence[Atom] = ()
    """What is written in its place."""
    run: Element | None = None
    """For an opening code, the run whose formatting the text inside takes."""
    wrapper: Element | None = None
    """For an opening code, the link or other element that the text goes into."""


def content_of(code: Code) -> Content:
    assert isinstance(code.payload, Content)
    return code.payload


def atoms_of(container: Element) -> list[Atom]:
    atoms = []
    for child in container:
        if child.tag == sibling_tag(container, "r"):
            atoms += [Atom(each, child) for each in child if local_name(each) not in _DROPPED]
        elif child.tag == sibling_tag(container, "t"):
            # A plain cell is its own run.
            atoms.append(Atom(child, container))
        elif local_name(child) not in _DROPPED and local_name(child) not in PROPERTIES:
            atoms.append(Atom(child, None))
    return atoms


def inside(wrapper: Element) -> Element:
    return next(wrapper.iterchildren("{*}sdtContent"), wrapper)


def holds_chosen_value(control: Element) -> bool:
    """Whether a content control shows a date, a choice or something else that Word fills in."""
    return not _CHOSEN_VALUES.isdisjoint(map(local_name, control.iterfind("{*}sdtPr/*")))


def is_drawing_text(element: Element) -> bool:
    """Slides, charts and diagrams use DrawingML, whose runs hold one text and nothing else."""
    return "drawingml" in element.tag


def is_cell_text(element: Element) -> bool:
    return "spreadsheetml" in element.tag


def from_cell(text: str) -> str:
    """Excel writes a carriage return and the like as "_x000D_"."""
    decoded = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def for_cell(text: str) -> str:
    return re.sub(rf"(?={_ESCAPE.pattern})_|[\x00-\x08\x0b-\x1f]", lambda found: f"_x{ord(found[0]):04X}_", text)
