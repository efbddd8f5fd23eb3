"""A Word paragraph's runs, to and from text with codes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from ppnmt_cli.files.xml import XML_SPACE, Element, legal_xml, local_name, sibling_tag
from ppnmt_cli.formats.inline import IMAGE, LINE_BREAK, TAB, Part, join_texts, shorten
from ppnmt_cli.segments import Code

_WRAPPERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "dir", "bdo"}
_PROPERTIES = {"pPr", "endParaRPr", "smartTagPr", "customXmlPr"}
_DROPPED = {"", "rPr", "proofErr", "lastRenderedPageBreak", "softHyphen"}
_CHOSEN_VALUES = {"date", "dropDownList", "comboBox", "checkbox", "picture", "citation", "equation"}
_DISPLAYS = {"br": LINE_BREAK, "cr": LINE_BREAK, "tab": TAB, "ptab": TAB}
_MARK_NAMES = {"t": "hidden", "del": "deleted", "footnoteReference": "footnote", "endnoteReference": "endnote"}
_WORD_LIKE = {"sym", "oMath", "fldSimple", "fld", "sdt", "ruby", "object", "pgNum"}
_FIELD_PIECES = {"fldChar", "instrText", "delInstrText"}
_PROSE_FIELD = re.compile(r"\s*(?:HYPERLINK|TOC)\b", re.IGNORECASE)
# Word splits runs over these, though no reader sees a difference.
_UNSEEN = {"lang", "altLang", "noProof", "hint", "bCs", "iCs", "szCs", "kern", "spacing", "w", "rPrChange", "rtl"}
_UNSEEN |= {"dirty", "err", "webHidden"}
_EMPHASIS = {"b": "b", "i": "i", "u": "u", "strike": "s", "vertAlign": "pos", "highlight": "mark", "rStyle": "style"}
_SEEN_ON_SPACES = {"u", "strike", "highlight", "shd"}
_NO_BREAK_HYPHEN = "\u2011"

Look = frozenset[tuple[str, ...]]
"""The visible properties of a run: each one's name, then its values."""


class Atom(NamedTuple):
    """One child of a run, or a child of the paragraph that is no run."""

    element: Element
    run: Element | None

    @property
    def name(self) -> str:
        return local_name(self.element)


@dataclass(frozen=True)
class Content:
    """The payload of a code."""

    atoms: Sequence[Atom] = ()
    """What is written in its place."""
    run: Element | None = None
    """For an opening code, the run whose formatting the text inside takes."""
    wrapper: Element | None = None
    """For an opening code, the link or other element that the text goes into."""
    is_link: bool = False


class _Text(NamedTuple):
    text: str
    run: Element
    look: Look


class Paragraph:
    def __init__(self, element: Element) -> None:
        self.element = element
        self._run, self.parts = _read(_atoms(element))

    def rewrite(self, parts: Iterable[Part]) -> None:
        """Replace the paragraph's content. Images and the like are moved, so text boxes in them stay editable."""
        _empty(self.element)
        levels = [(self.element, self._run)]
        for part in join_texts(parts):
            parent, run = levels[-1]
            if isinstance(part, str):
                _add_text(parent, run, part)
                continue
            content = content_of(part)
            for atom in content.atoms:
                (parent if atom.run is None else _add_run(parent, atom.run)).append(atom.element)
            if part.kind == "close":
                levels.pop()
            elif part.kind == "open":
                if content.wrapper is not None:
                    parent.append(content.wrapper)
                    parent = _empty(_inside(content.wrapper))
                levels.append((parent, content.run))
        self.element.extend(self.element.findall("{*}endParaRPr"))


def content_of(code: Code) -> Content:
    assert isinstance(code.payload, Content)
    return code.payload


def value_of(element: Element, name: str = "val") -> str | None:
    return element.get(sibling_tag(element, name))


def _inside(wrapper: Element) -> Element:
    return next(wrapper.iterchildren("{*}sdtContent"), wrapper)


def _atoms(container: Element) -> list[Atom]:
    atoms = []
    for child in container:
        if child.tag == sibling_tag(container, "r"):
            atoms += [Atom(each, child) for each in child if local_name(each) not in _DROPPED]
        elif local_name(child) not in _DROPPED | _PROPERTIES:
            atoms.append(Atom(child, None))
    return atoms


def _read(atoms: Sequence[Atom]) -> tuple[Element | None, list[Part]]:
    """The run with the ordinary formatting, and the text with a pair of codes around whatever looks different."""
    items = _without_unseen_changes(list(_items(atoms)))
    texts = [item for item in items if isinstance(item, _Text)]
    lengths: Counter[Look] = Counter()
    for text in texts:
        lengths[text.look] += sum(map(str.isalnum, text.text))
    ordinary = min(
        texts, key=lambda text: (not lengths[text.look], len(_emphasis(text.look)), -lengths[text.look]), default=None
    )
    parts: list[Part] = []
    for look, group in groupby(items, lambda item: item.look if isinstance(item, _Text) else None):
        if look is None:
            parts += [part for item in group if not isinstance(item, _Text) for part in item]
            continue
        same = [item for item in group if isinstance(item, _Text)]
        words = "".join(item.text for item in same)
        if ordinary and (look == ordinary.look or _shows_nothing(words, look | ordinary.look)):
            parts.append(words)
        else:
            name = next(iter(_emphasis(look)), "font")
            parts += Code(f"<{name}>", "open", Content(run=same[0].run)), words, Code(f"</{name}>", "close", Content())
    return None if ordinary is None else ordinary.run, parts


def _without_unseen_changes(items: list[_Text | list[Part]]) -> list[_Text | list[Part]]:
    """A plain space between two bold words does not end the bold."""
    for index in range(1, len(items) - 1):
        before, item, after = items[index - 1 : index + 2]
        if not (isinstance(before, _Text) and isinstance(item, _Text) and isinstance(after, _Text)):
            continue
        if before.look == after.look and _shows_nothing(item.text, item.look | before.look):
            items[index] = before._replace(text=item.text)
    return items


def _shows_nothing(text: str, look: Look) -> bool:
    return not text.strip() and _SEEN_ON_SPACES.isdisjoint(name for name, *_ in look)


def _items(atoms: Sequence[Atom]) -> Iterator[_Text | list[Part]]:
    index = 0
    while index < len(atoms):
        atom, stop = atoms[index], index + 1
        if atom.name in _FIELD_PIECES:
            stop, parts = _field(atoms, index)
            yield parts
        elif atom.run is not None and atom.name in ("t", "noBreakHyphen") and not _is_hidden(atom.run):
            text = (atom.element.text or "") if atom.name == "t" else _NO_BREAK_HYPHEN
            if text:
                yield _Text(re.sub(r"[\r\n]+", " ", text), atom.run, _look(atom.run))
        elif _wraps_prose(atom):
            run, parts = _read(_atoms(_inside(atom.element)))
            name = "link" if atom.name in ("hyperlink", "fldSimple") else atom.name
            opening = Content(run=run, wrapper=atom.element, is_link=name == "link")
            yield [Code(f"<{name}>", "open", opening), *parts, Code(f"</{name}>", "close", Content())]
        else:
            yield [_object(atom)]
        index = stop


def _wraps_prose(atom: Atom) -> bool:
    if atom.name == "fldSimple":
        return bool(_PROSE_FIELD.match(value_of(atom.element, "instr") or ""))
    if atom.name == "sdt":
        return atom.element.find("{*}sdtContent") is not None and not holds_chosen_value(atom.element)
    return atom.run is None and atom.name in _WRAPPERS


def holds_chosen_value(control: Element) -> bool:
    """Whether a content control shows a date, a choice or something else that Word fills in."""
    return not _CHOSEN_VALUES.isdisjoint(map(local_name, control.iterfind("{*}sdtPr/*")))


def _field(atoms: Sequence[Atom], start: int) -> tuple[int, list[Part]]:
    """Where the field ends, and its codes. Word computes a field's result, so only a link's is translated."""
    depth, result = 0, None
    for index in range(start, len(atoms)):
        kind = value_of(atoms[index].element, "fldCharType")
        depth += (kind == "begin") - (kind == "end")
        if depth <= 0:
            break
        if kind == "separate" and depth == 1:
            result = index + 1
    if depth or index == start:
        # A part of a field that runs over several paragraphs, such as a table of contents.
        stop = result or index + 1
        return stop, [Code("<field>", payload=Content(atoms[start:stop]), is_word=False)]
    instruction = "".join(
        atom.element.text or "" for atom in atoms[start : result or index] if atom.name == "instrText"
    )
    if result and _PROSE_FIELD.match(instruction):
        run, parts = _read(atoms[result:index])
        opening = Code("<link>", "open", Content(atoms[start:result], run, is_link=True))
        return index + 1, [opening, *parts, Code("</link>", "close", Content([atoms[index]]))]
    shown = "".join(_shown(atom) for atom in atoms[result or index : index])
    is_word = bool(shown) or not re.match(r"\s*(?:XE|TC|TA|SET)\b", instruction)
    return index + 1, [Code(shorten(shown) or "<field>", payload=Content(atoms[start : index + 1]), is_word=is_word)]


def _object(atom: Atom) -> Code:
    content = Content([atom])
    if atom.name in _DISPLAYS:
        is_page_break = value_of(atom.element, "type") in ("page", "column")
        return Code(TAB if is_page_break else _DISPLAYS[atom.name], payload=content, is_word=False)
    if atom.name in _WORD_LIKE:
        return Code(shorten(_shown(atom)) or f"<{atom.name}>", payload=content)
    if atom.name in ("drawing", "pict", "AlternateContent"):
        return Code(IMAGE, payload=content, is_word=atom.element.find(".//{*}anchor") is None)
    return Code(f"<{_MARK_NAMES.get(atom.name, atom.name)}>", payload=content, is_word=False)


def _shown(atom: Atom) -> str:
    return "".join(text.text or "" for text in atom.element.iter("{*}t"))


def _is_hidden(run: Element) -> bool:
    return any(value_of(flag) not in ("0", "false", "off") for flag in run.iterfind("{*}rPr/{*}vanish"))


def _look(run: Element) -> Look:
    def values(element: Element) -> list[str]:
        named = ((etree.QName(name).localname, value) for each in element.iter("{*}*") for name, value in each.items())
        return sorted(f"{name}={value!s}" for name, value in named if name not in _UNSEEN)

    # Charts and diagrams keep bold and italics in attributes.
    found = [(str(name), str(value)) for properties in run.iterchildren("{*}rPr") for name, value in properties.items()]
    children = [(local_name(child), *values(child)) for child in run.iterfind("{*}rPr/*")]
    return frozenset(each for each in (*found, *children) if each[0] not in _UNSEEN and each != ("rFonts",))


def _emphasis(look: Look) -> list[str]:
    names = {name for name, *values in look if not {"0", "val=0", "val=false", "val=none"}.intersection(values)}
    return [label for name, label in _EMPHASIS.items() if name in names]


def _empty(container: Element) -> Element:
    container[:] = [child for child in container if local_name(child) in _PROPERTIES]
    return container


def _add_run(parent: Element, model: Element | None) -> Element:
    run = etree.SubElement(parent, sibling_tag(parent, "r"))
    run.extend([] if model is None else map(deepcopy, model.iterchildren("{*}rPr")))
    return run


def is_drawing_text(element: Element) -> bool:
    """Charts and diagrams use DrawingML, whose runs hold one text and nothing else."""
    return "drawingml" in element.tag


def _add_text(parent: Element, model: Element | None, text: str) -> None:
    run = _add_run(parent, model)
    if is_drawing_text(run):
        etree.SubElement(run, sibling_tag(run, "t")).text = legal_xml(text)
        return
    for index, piece in enumerate(legal_xml(text).split(_NO_BREAK_HYPHEN)):
        if index:
            etree.SubElement(run, sibling_tag(run, "noBreakHyphen"))
        etree.SubElement(run, sibling_tag(run, "t"), {XML_SPACE: "preserve"}).text = piece
