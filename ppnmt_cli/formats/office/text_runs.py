"""Reading runs as text with codes: those of a Word paragraph, a slide's paragraph or an Excel cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.inline import IMAGE, LINE_BREAK, TAB, Part, has_words, shorten
from ppnmt_cli.formats.office.atoms import (
    NO_BREAK_HYPHEN,
    Atom,
    Content,
    atoms_of,
    from_cell,
    holds_chosen_value,
    inside,
    is_cell_text,
)
from ppnmt_cli.formats.office.looks import look_of
from ppnmt_cli.formats.office.run_roles import Roles, value_of
from ppnmt_cli.formats.office.runs import Item, Run, RunJoiner, Stretch, pair
from ppnmt_cli.segments import Code

_WRAPPERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "dir", "bdo"}
_DISPLAYS = {"br": LINE_BREAK, "cr": LINE_BREAK, "tab": TAB, "ptab": TAB}
_MARK_NAMES = {"t": "hidden", "del": "deleted", "footnoteReference": "footnote", "endnoteReference": "endnote"}
_WORD_LIKE = {"sym", "oMath", "fldSimple", "fld", "sdt", "ruby", "object", "pgNum", "m"}
_FIELD_PIECES = {"fldChar", "instrText", "delInstrText"}
_PROSE_FIELD = re.compile(r"\s*(?:HYPERLINK|TOC)\b", re.IGNORECASE)


@dataclass
class OfficeParagraphs:
    roles: Roles

    def read(self, paragraph: Element, joiner: RunJoiner, cell_font: Element | None) -> Stretch:
        return _RunReader(self.roles, joiner, cell_font).read(atoms_of(paragraph))

    def is_heading(self, paragraph: Element) -> bool:
        return self.roles.is_heading(paragraph)


@dataclass
class _RunReader:
    roles: Roles
    joiner: RunJoiner
    cell_font: Element | None

    def read(self, atoms: Sequence[Atom]) -> Stretch:
        return self.joiner.join(self._items(atoms))

    def _items(self, atoms: Sequence[Atom]) -> Iterator[Item]:
        index = 0
        while index < len(atoms):
            atom, stop = atoms[index], index + 1
            if atom.name in _FIELD_PIECES:
                stop, parts = self._field(atoms, index)
                yield parts
            elif atom.run is not None and atom.name in ("t", "noBreakHyphen") and not self.roles.is_hidden(atom.run):
                if text := _text_of(atom):
                    properties = next(atom.run.iterchildren("{*}rPr"), self.cell_font)
                    lang = self.joiner.foreign(self.roles.language(atom.run))
                    yield Run(text, atom.run, look_of(properties), self.roles.of(atom.run), lang)
            elif _wraps_prose(atom):
                run, parts = self.read(atoms_of(inside(atom.element)))
                name = self._pair_name(run, "link" if atom.name in ("hyperlink", "fldSimple") else atom.name)
                yield pair(name, Content(run=run, wrapper=atom.element), parts, Content())
            else:
                self.joiner.has_hidden_text |= atom.name == "t" and has_words([atom.shown])
                yield [_object(atom)]
            index = stop

    def _field(self, atoms: Sequence[Atom], start: int) -> tuple[int, list[Part]]:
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
            run, parts = self.read(atoms[result:index])
            opening = Content(atoms[start:result], run)
            return index + 1, pair(self._pair_name(run, "link"), opening, parts, Content([atoms[index]]))
        visible = [atom for atom in atoms[result or index : index] if atom.shown]
        is_citation = bool(visible) and self._pair_name(visible[0].run, "") == "sup"
        is_word = not is_citation if visible else not re.match(r"(?i)\s*(?:XE|TC|TA|SET)\b", instruction)
        display = shorten("".join(atom.shown for atom in visible)) or "<field>"
        return index + 1, [Code(display, payload=Content(atoms[start : index + 1]), is_word=is_word)]

    def _pair_name(self, run: Element | None, name: str) -> str:
        return "sup" if run is not None and self.roles.of(run) == "sup" else name


def _text_of(atom: Atom) -> str:
    if atom.name != "t":
        return NO_BREAK_HYPHEN
    text = atom.element.text or ""
    return from_cell(text) if is_cell_text(atom.element) else re.sub(r"[\r\n]+", " ", text)


def _wraps_prose(atom: Atom) -> bool:
    if atom.name == "fldSimple":
        return bool(_PROSE_FIELD.match(value_of(atom.element, "instr") or ""))
    if atom.name == "sdt":
        return atom.element.find("{*}sdtContent") is not None and not holds_chosen_value(atom.element)
    return atom.run is None and atom.name in _WRAPPERS


def _object(atom: Atom) -> Code:
    content = Content([atom])
    if atom.name in _DISPLAYS:
        is_page_break = value_of(atom.element, "type") in ("page", "column")
        return Code(TAB if is_page_break else _DISPLAYS[atom.name], payload=content, is_word=False)
    if atom.name == "fldSimple" and not atom.shown:
        return Code("<field>", payload=content, is_word=False)
    if atom.name in _WORD_LIKE:
        return Code(shorten(atom.shown) or f"<{atom.name}>", payload=content)
    if atom.name in ("drawing", "pict", "AlternateContent"):
        return Code(IMAGE, payload=content, is_word=atom.element.find(".//{*}anchor") is None)
    return Code(f"<{_MARK_NAMES.get(atom.name, atom.name)}>", payload=content, is_word=False)
