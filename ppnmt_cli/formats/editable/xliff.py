"""The segments of an XLIFF file in any dialect, and of the files in a Trados package."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import groupby

from ppnmt_cli.files.archive import repacked
from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.editable.rows import EditableFile, LazyRow, Row, State, share_state
from ppnmt_cli.formats.inline import Part, plain_text
from ppnmt_cli.formats.jobs.provenance import Provenance, read_provenance
from ppnmt_cli.formats.trados_package import TradosPackage
from ppnmt_cli.formats.xliff import Xliff
from ppnmt_cli.formats.xliff.dialects import find_slots
from ppnmt_cli.formats.xliff.drafts import forget_draft, has_drafts, may_hide_an_edit, remember_draft
from ppnmt_cli.formats.xliff.notes import is_job, note_for_translator, replace_notes
from ppnmt_cli.formats.xliff.reader import accepted
from ppnmt_cli.formats.xliff.revisions import with_changes_accepted
from ppnmt_cli.formats.xliff.sizes import max_length
from ppnmt_cli.formats.xliff.slots import Slot
from ppnmt_cli.formats.xml_inline import write_inline
from ppnmt_cli.segments import Segment

_LIMITS = "boolean(//@*[starts-with(local-name(), 'max') or local-name() = 'sizeRestriction'])"
"""Looking for each unit's limits is slow, and most files have none."""


class EditableXliff(Xliff, EditableFile):
    """Changes are made in the parsed tree, so that a large file is not parsed again for each."""

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        # What is left to translate, which `Xliff` works out, takes longer than all that editing needs.
        self._data, self._name = data, name
        self._root = self._parse()
        self.is_job = is_job(self._root)
        self._slots = [slot for slot in find_slots(self._root) if _is_filled(slot, slot.source)]
        self._has_limits = bool(self._root.xpath(_LIMITS))
        self._held: dict[int, tuple[str, State]] = {}
        """The target and the state that the tree has for each row that has been read."""
        self.rows = [LazyRow(partial(self._read, index)) for index in range(len(self._slots))]
        for _, own in groupby(range(len(self.rows)), lambda index: self._slots[index].unit):
            share_state([self.rows[index] for index in own if self._slots[index].shares_state()])
        self.source_lang, self.target_lang = (self._language(self._slots, side) for side in (0, 1))

    def _read(self, index: int) -> Row:
        row = _row(self._slots[index], self._has_limits)
        self._held[index] = row.target, row.state
        return row

    def done_rows(self) -> list[Row]:
        return [row for row, slot in zip(self.rows, self._slots, strict=True) if _done_state(slot)]

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        due = [index for index in changed if (self.rows[index].target, self.rows[index].state) != self._held[index]]
        for index in due:
            slot, row = self._slots[index], self.rows[index]
            is_new = row.target != self._held[index][0]
            if (old := slot.target()) is not None and is_new:
                forget_draft(slot.unit, old)
                self.drops_review_marks |= with_changes_accepted(old) is not old
            if is_new or row.state is not State.CONFIRMED:
                target = slot.open_target(target_lang, row.state is State.MATCH)
                if is_new:
                    write_inline(target, row.parts)
                if row.state in (State.DRAFT, State.MATCH):
                    remember_draft(slot.unit, target)
                elif row.state is not State.EMPTY:
                    slot.mark_edited(target)
            if self.is_job and is_new:
                replace_notes(slot.unit, ())  # They were about the old wording.
            self._held[index] = row.target, row.state
        for index in due:
            if self.rows[index].shared_state is State.CONFIRMED:
                self._slots[index].confirm()
        return self._serialized(self._root)

    @property
    def provenance(self) -> Provenance:
        return read_provenance(self._root.findall("{*}file")[0], self._name)


class EditablePackage(TradosPackage, EditableFile):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        self._editable = {
            member: EditableXliff(self._archive.read(member), f"{name} ({member})", options) for member in self._files
        }
        self.rows = [row for file in self._editable.values() for row in file.rows]

    def done_rows(self) -> list[Row]:
        return [row for file in self._editable.values() for row in file.done_rows()]

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        members, start = {}, 0
        for member, file in self._editable.items():
            if own := [index - start for index in changed if start <= index < start + len(file.rows)]:
                members[member] = file.written(own, target_lang)
                self.drops_review_marks |= file.drops_review_marks
            start += len(file.rows)
        return repacked(self._archive, members)

    def return_package(self, target_lang: str) -> bytes:
        """With the rows as they were last `written`."""
        members = {member: file.written((), target_lang) for member, file in self._editable.items()}
        return repacked(self._archive, members | {self._project: self._returned_project()})


def _row(slot: Slot, has_limits: bool) -> Row:
    source, element = accepted(slot, slot.source), slot.target()
    segment = replace(
        Segment.build(source, slot.location),
        context=slot.context if (is_software := slot.is_software) else "",
        is_software=is_software,
        is_label=slot.is_label,
        note=note_for_translator(slot.unit),
        max_length=max_length(slot.unit) if has_limits else 0,
    )
    target = [] if element is None else accepted(slot, element)
    return Row.of(segment, target, _done_state(slot) or _open_state(slot, source, target))


def _is_filled(slot: Slot, element: Element | None) -> bool:
    """Most sources and targets open with words, and need not be read."""
    return element is not None and (_has_content([element.text or ""]) or _has_content(accepted(slot, element)))


def _has_content(parts: list[Part]) -> bool:
    return any(not isinstance(part, str) or part.strip() for part in parts)


def _done_state(slot: Slot) -> State | None:
    if slot.is_locked():
        return State.LOCKED
    state = State.LOCKED if slot.has_shared_target() else State.CONFIRMED if slot.is_confirmed() else None
    return state if state and _is_filled(slot, slot.target()) else None


def _open_state(slot: Slot, source: list[Part], target: list[Part]) -> State:
    if not _has_content(target):
        return State.EMPTY
    if slot.is_edited():
        return State.EDITED
    if slot.is_marked_match():
        return State.MATCH
    if has_drafts(slot.unit) and (element := slot.target()) is not None:
        return State.PREFILLED if may_hide_an_edit(slot.unit, element) else State.DRAFT
    is_unbegun = slot.is_marked_untranslated() or slot.is_marked_outdated()
    return State.DRAFT if is_unbegun and plain_text(source) == plain_text(target) else State.PREFILLED
