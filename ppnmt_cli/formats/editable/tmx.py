"""The units of a TMX file, for one pair of its languages."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

from ppnmt_cli.files.xml import Element, parse_xml, serialize_xml
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.editable.rows import EditableFile, Row, State
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.tmx.reader import DRAFT, MACHINE, MATCH, Tmx, fingerprint
from ppnmt_cli.formats.xml_inline import write_inline
from ppnmt_cli.segments import Segment

_AUTHOR = "ppnmt"


class EditableTmx(Tmx, EditableFile):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name)
        self._tree = parse_xml(data, name)
        self._units = list(self._tree.getroot().iter("{*}tu"))
        self.source_lang, self.target_lang = source, target = self.pair(options.source_lang, options.target_lang)
        self._stored = [stored for _, stored in self.stored_units(source, target)] if source and target else []
        self.rows = []
        for unit, stored in zip(self.units(source, target) if source and target else (), self._stored, strict=True):
            state = State.MATCH if unit.is_match else State.CONFIRMED
            if unit.is_machine:
                state = State.DRAFT if _marks(stored.unit) else State.PREFILLED
            segment = replace(Segment.build(unit.source, unit.location), context=unit.context)
            self.rows.append(Row.of(segment, unit.target, state if plain_text(unit.target) else State.EMPTY))
        self._held = [(row.target, row.state) for row in self.rows]

    def _elements(self) -> "list[Element]":  # type: ignore[override]
        """Those of the tree that is changed."""
        return self._units

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        for index in changed:
            row, (unit, _, variant) = self.rows[index], self._stored[index]
            if self._held[index] == (row.target, row.state):
                continue
            self._held[index] = row.target, row.state
            segment = next(variant.iter("{*}seg"))
            write_inline(segment, row.parts)
            for mark in _marks(unit):
                next(mark.iterancestors()).remove(mark)
            # What is not confirmed must not count as past work.
            variant.set("changeid", _AUTHOR if row.state is State.CONFIRMED else MACHINE)
            variant.set("changedate", datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ"))
            if row.state in (State.DRAFT, State.MATCH):
                mark = unit.makeelement(segment.tag.removesuffix("seg") + "prop", {"type": DRAFT})
                mark.text = fingerprint(segment)
                unit.insert(0, mark)
        return serialize_xml(self._tree)


def _marks(unit: Element) -> list[Element]:
    return [prop for prop in unit.iter("{*}prop") if prop.get("type") in (DRAFT, MATCH)]
