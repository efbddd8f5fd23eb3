"""Reading runs as text with codes: those of a Word paragraph, a slide's paragraph or an Excel cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.fonts import reads_as_sentence
from ppnmt_cli.formats.inline import IMAGE, LINE_BREAK, TAB, Part, bundled, shorten, split_margins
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
from ppnmt_cli.formats.office.looks import Look, emphasis, look_of, shows_nothing
from ppnmt_cli.formats.office.run_roles import Role, Roles, value_of
from ppnmt_cli.formats.third_language import ThirdLanguages
from ppnmt_cli.segments import Code

LINK = "<link>"
_WRAPPERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "dir", "bdo"}
_DISPLAYS = {"br": LINE_BREAK, "cr": LINE_BREAK, "tab": TAB, "ptab": TAB}
_MARK_NAMES = {"t": "hidden", "del": "deleted", "footnoteReference": "footnote", "endnoteReference": "endnote"}
_WORD_LIKE = {"sym", "oMath", "fldSimple", "fld", "sdt", "ruby", "object", "pgNum", "m"}
_FIELD_PIECES = {"fldChar", "instrText", "delInstrText"}
_PROSE_FIELD = re.compile(r"\s*(?:HYPERLINK|TOC)\b", re.IGNORECASE)
_FEWEST_FOREIGN_WORDS = 3
"""Word marks a word or two with another language at the least excuse."""


class _Text(NamedTuple):
    text: str
    run: Element
    look: Look
    role: Role
    lang: str | None
    """Only if it is not the source language."""
    is_kept: bool = False


_Item = _Text | list[Part]


class Stretch(NamedTuple):
    run: Element | None
    """The one with the ordinary formatting."""
    parts: list[Part]
    """The text, with a pair of codes around whatever looks different."""


@dataclass
class RunReader:
    roles: Roles
    languages: ThirdLanguages
    location: str
    cell_font: Element | None = None
    kept_code: int = 0
    kept_languages: set[str] = field(default_factory=set)

    def read(self, atoms: Sequence[Atom]) -> Stretch:
        items = self._with_kept_text(_without_unseen_changes(list(self._items(atoms))))
        ordinary = _ordinary([item for item in items if isinstance(item, _Text)])
        parts: list[Part] = []
        for is_kept, stretch in groupby(items, lambda item: isinstance(item, _Text) and item.is_kept):
            own = list(stretch)
            parts += _kept(own, ordinary) if is_kept else _marked_up(own, ordinary)
        return Stretch(None if ordinary is None else ordinary.run, parts)

    def _items(self, atoms: Sequence[Atom]) -> Iterator[_Item]:
        index = 0
        while index < len(atoms):
            atom, stop = atoms[index], index + 1
            if atom.name in _FIELD_PIECES:
                stop, parts = self._field(atoms, index)
                yield parts
            elif atom.run is not None and atom.name in ("t", "noBreakHyphen") and not _is_hidden(atom.run):
                if text := _text_of(atom):
                    properties = next(atom.run.iterchildren("{*}rPr"), self.cell_font)
                    lang = self.roles.language(atom.run)
                    other = lang if self.languages.differs(lang) else None
                    yield _Text(text, atom.run, look_of(properties), self.roles.of(atom.run), other)
            elif _wraps_prose(atom):
                run, parts = self.read(atoms_of(inside(atom.element)))
                name = self._pair_name(run, "link" if atom.name in ("hyperlink", "fldSimple") else atom.name)
                yield _pair(name, Content(run=run, wrapper=atom.element), parts, Content())
            else:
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
            return index + 1, _pair(self._pair_name(run, "link"), opening, parts, Content([atoms[index]]))
        visible = [atom for atom in atoms[result or index : index] if atom.shown]
        is_citation = bool(visible) and self._pair_name(visible[0].run, "") == "sup"
        is_word = not is_citation if visible else not re.match(r"(?i)\s*(?:XE|TC|TA|SET)\b", instruction)
        display = shorten("".join(atom.shown for atom in visible)) or "<field>"
        return index + 1, [Code(display, payload=Content(atoms[start : index + 1]), is_word=is_word)]

    def _pair_name(self, run: Element | None, name: str) -> str:
        return "sup" if run is not None and self.roles.of(run) == "sup" else name

    def _with_kept_text(self, items: Sequence[_Item]) -> list[_Item]:
        """Code, symbols and passages in another language are not translated."""

        def reason(item: _Item) -> tuple[str, str | None]:
            if not isinstance(item, _Text):
                return "", None
            return (item.role, None) if item.role in ("code", "monospace", "symbol") else ("", item.lang)

        judged: list[_Item] = []
        for (role, lang), group in groupby(items, reason):
            own = list(group)
            text = "".join(item.text for item in own if isinstance(item, _Text)).strip()
            if lang:
                is_kept = self.languages.stays(text, self.location, lang, _FEWEST_FOREIGN_WORDS)
                self.kept_languages |= {lang} if is_kept else set()
            else:
                is_kept = bool(role and text) and not (role == "monospace" and reads_as_sentence(text))
                self.kept_code += is_kept and role != "symbol"
            judged += (item._replace(is_kept=is_kept) if isinstance(item, _Text) else item for item in own)
        return judged


def _ordinary(texts: Sequence[_Text]) -> _Text | None:
    lengths: Counter[Look] = Counter()
    for text in texts:
        lengths[text.look] += sum(map(str.isalnum, text.text))

    def rank(text: _Text) -> tuple[bool, bool, int, int]:
        is_special = text.role in ("sup", "sub") or text.is_kept
        return is_special, not lengths[text.look], len(emphasis(text.look)), -lengths[text.look]

    return min(texts, key=rank, default=None)


def _marked_up(items: Sequence[_Item], ordinary: _Text | None) -> list[Part]:
    parts: list[Part] = []
    for look, group in groupby(items, lambda item: item.look if isinstance(item, _Text) else None):
        if look is None:
            parts += [part for item in group if not isinstance(item, _Text) for part in item]
            continue
        same = [item for item in group if isinstance(item, _Text)]
        words = "".join(item.text for item in same)
        if ordinary and (look == ordinary.look or shows_nothing(words, look | ordinary.look)):
            parts.append(words)
        else:
            name = same[0].role if same[0].role in ("sup", "sub") else next(iter(emphasis(look)), "font")
            parts += _pair(name, Content(run=same[0].run), [words], Content())
    return parts


def _kept(items: Sequence[_Item], ordinary: _Text | None) -> list[Part]:
    """One code, with the spaces at its edges outside it."""
    texts = [item for item in items if isinstance(item, _Text)]
    words = "".join(item.text for item in texts).strip()
    before, after = split_margins(texts[0].text)[0], texts[-1].text[len(texts[-1].text.rstrip()) :]
    texts[0] = texts[0]._replace(text=texts[0].text.lstrip())
    texts[-1] = texts[-1]._replace(text=texts[-1].text.rstrip())
    # Another language looks ordinary, but needs its own runs to stay marked as that language.
    plain = None if any(text.lang for text in texts) else ordinary
    code = bundled(_marked_up([text for text in texts if text.text], plain), display=words)
    return [part for part in (before, code, after) if part]


def _pair(name: str, opening: Content, parts: Sequence[Part], closing: Content) -> list[Part]:
    return [Code(f"<{name}>", "open", opening), *parts, Code(f"</{name}>", "close", closing)]


def _without_unseen_changes(items: list[_Item]) -> list[_Item]:
    """A plain space between two bold words does not end the bold."""
    for index in range(1, len(items) - 1):
        before, item, after = items[index - 1 : index + 2]
        if not (isinstance(before, _Text) and isinstance(item, _Text) and isinstance(after, _Text)):
            continue
        if before.look == after.look and before.role != "symbol" and shows_nothing(item.text, item.look | before.look):
            items[index] = before._replace(text=item.text)
    return items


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


def _is_hidden(run: Element) -> bool:
    return any(value_of(flag) not in ("0", "false", "off") for flag in run.iterfind("{*}rPr/{*}vanish"))
