"""Reading a job as a CAT tool has saved it: each unit's source and target, however they are segmented and spelled."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import Element, line_of, local_name, parse_xml
from ppnmt_cli.formats.jobs.provenance import Provenance, read_provenance
from ppnmt_cli.formats.xliff.dialects import find_slots
from ppnmt_cli.formats.xliff.revisions import is_deletion
from ppnmt_cli.formats.xliff.slots import Slot, child

JOINT = "\0"
"""Stands where a tool has cut a unit into segments, which may have cost the space."""
_CHARACTER = re.compile(r"u([0-9A-F]{4})-")
_SPACE_BEFORE_LINE_END = re.compile(r"\S \n")


class Mark(NamedTuple):
    """A tag, or one half of a pair."""

    id: str
    is_end: bool = False


@dataclass(frozen=True)
class JobUnit:
    id: str
    key: str
    """The segment's context, where it has one."""
    line: int | None
    source: Sequence[str | Mark]
    target: Sequence[str | Mark]
    has_empty_segment: bool
    origin: Literal["model", "memory", "file"]
    """Whether the target is still ppnmt's draft or match, or a person's."""


@dataclass(frozen=True)
class Job:
    provenance: Provenance
    languages: tuple[str | None, str | None]
    units: Sequence[JobUnit]


def read_job(data: bytes, name: str) -> Job:
    root = parse_xml(data, name).getroot()
    files = root.findall("{*}file")
    if local_name(root) != "xliff" or len(files) != 1:
        cause = f"it holds {len(files)} files" if local_name(root) == "xliff" else "not an XLIFF file"
        raise UserError(cause, mend="Give one job that `ppnmt translate FILE -o job.xlf` wrote.", file=name)
    reader = _Reader(root)
    units = [reader.unit(unit, list(slots)) for unit, slots in groupby(find_slots(root), lambda slot: slot.unit)]
    source = files[0].get("source-language") or root.get("srcLang")
    target = files[0].get("target-language") or root.get("trgLang")
    return Job(read_provenance(files[0], name), (source, target), units)


class _Reader:
    def __init__(self, root: Element) -> None:
        # Some printers put each text and each tag on a line of its own. Those that keep the spaces can be undone.
        texts = (str(text) for source in root.iter("{*}source") if len(source) for text in source.itertext())
        self._keeps_spaces = any(text.startswith("\n") and _SPACE_BEFORE_LINE_END.search(text) for text in texts)

    def unit(self, unit: Element, slots: Sequence[Slot]) -> JobUnit:
        if local_name(unit) == "trans-unit":
            source, target = (list(self._content(child(unit, side))) for side in ("source", "target"))
        else:
            source, target = self._segments(unit)
        is_empty = any(_has_text(self._content(slot.source)) and not self._is_filled(slot) for slot in slots)
        key = unit.get("resname") or unit.get("name", "")
        return JobUnit(unit.get("id", ""), key, line_of(unit), source, target, is_empty, _origin(slots))

    def _is_filled(self, slot: Slot) -> bool:
        return _has_text(self._content(slot.target()))

    def _segments(self, unit: Element) -> tuple[list[str | Mark], list[str | Mark]]:
        """XLIFF 2 may give the targets another order, and an <ignorable> needs none."""
        source: list[str | Mark] = []
        targets: list[tuple[int, Element | None]] = []
        for number, part in enumerate(unit.iterchildren("{*}segment", "{*}ignorable"), 1):
            source += self._content(child(part, "source"))
            target = child(part, "target")
            if target is None and local_name(part) == "ignorable":
                target = child(part, "source")
            order = "" if target is None else target.get("order", "")
            targets.append((int(order) if order.isdecimal() and len(order) < 10 else number, target))
        targets.sort(key=lambda numbered: numbered[0])
        return source, [part for _, target in targets for part in (*self._content(target), JOINT)]

    def _content(self, element: Element | None) -> Iterator[str | Mark]:
        if element is None:
            return
        texts = self._texts(element)
        yield texts[0]
        for inner, tail in zip(element, texts[1:], strict=True):
            yield from self._inline(inner)
            yield tail

    def _texts(self, element: Element) -> list[str]:
        texts = [element.text or "", *(inner.tail or "" for inner in element)]
        if not (self._keeps_spaces and len(element) and all(text.startswith("\n") for text in texts)):
            return texts
        indent = texts[0].rpartition("\n")[2]
        return [text.rpartition("\n")[0].removeprefix(f"\n{indent}") for text in texts]

    def _inline(self, element: Element) -> Iterator[str | Mark]:
        name = local_name(element)
        number = element.get("rid") or element.get("startRef") or element.get("id") or ""
        if name == "cp" and re.fullmatch(r"[0-9A-Fa-f]{1,4}", element.get("hex", "")):
            yield chr(int(element.get("hex", ""), 16))
        elif character := _CHARACTER.match(number):
            yield chr(int(character[1], 16))
        elif name in ("g", "pc"):
            yield from (Mark(number), *self._content(element), Mark(number, is_end=True))
        elif name in ("x", "ph", "bx", "ex", "bpt", "ept", "sc", "ec", "it"):
            yield Mark(number, name in ("ex", "ept", "ec") or element.get("pos") == "close")
        elif name and not is_deletion(element):
            # Comments, terms and tracked insertions mark text without being part of it.
            yield from self._content(element)
            yield JOINT if element.get("mtype") == "seg" else ""


def _has_text(parts: Iterator[str | Mark]) -> bool:
    return any(isinstance(part, str) and part.replace(JOINT, "").strip() for part in parts)


def _origin(slots: Sequence[Slot]) -> Literal["model", "memory", "file"]:
    if any(slot.is_unreviewed() or slot.is_rejected() for slot in slots):
        return "model"
    return "memory" if all(slot.is_unconfirmed_match() for slot in slots) else "file"
