"""One bilingual file while it is edited. It needs no model, and whatever happens, what was typed is kept."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError, counted, ignore
from ppnmt_cli.files.atomic import copy_to_backup, write_atomically
from ppnmt_cli.files.safeguards import check_writable
from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.formats.document import ReadOptions, Unit
from ppnmt_cli.formats.editable.catalogues import EditableCatalog
from ppnmt_cli.formats.editable.registry import open_editable
from ppnmt_cli.formats.editable.rows import EditableFile, Row, State
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.segments import FIRST_MARKER, MARKER
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.editing.journal import Change, Journal, keys_of
from ppnmt_cli.workbench.inputs import reading_for
from ppnmt_cli.workbench.overrides import profile_for_file

_MACHINE_MADE = (State.EMPTY, State.DRAFT, State.MATCH)
_ROWS_AT_ONCE = 100
_DRAFT_TICKS = 10
"""New drafts wait so long to be written, since writing a large file holds up a key."""


class TagError(UserError):
    """A target cannot be confirmed with its tags as they are."""

    def __init__(self, lost: Sequence[str], misplaced: Sequence[str]) -> None:
        super().__init__("a tag is missing" if lost else "a tag is doubled, or a pair is torn or overlaps another")
        self.markers, self.is_lost = lost or misplaced, bool(lost)


@dataclass
class _Work:
    """What is known of a row that a person has touched."""

    replaces: list[str]
    settled: tuple[str, State]
    """Its target and state before the latest typing, to which undoing that returns it."""
    is_saved: bool = False
    is_owed: bool = False


@dataclass
class Session:
    """One thread may use it. Nothing here raises for a failed write: see `trouble`."""

    path: Path
    profile: Profile
    """With the file's languages."""
    reading: ReadOptions
    notify: Notify
    file: EditableFile
    _data: bytes
    """The file as it was last read or written."""
    position: int = 0
    trouble: str = ""
    """Why the file lacks some of the work, while it does."""
    rivals: dict[Row, str] = field(default_factory=dict)
    """Another program's targets for rows that were changed here too."""

    def __post_init__(self) -> None:
        self._journal = Journal(self.path)
        self._work: dict[Row, _Work] = {}
        self._changed: set[Row] = set()
        self._is_file_due = self._is_journal_due = False
        self._journal_position = -1
        self._ticks_with_drafts = 0
        self._has_backup = False
        self._stamp: object = None
        self._index()

    @classmethod
    def open(cls, path: Path, profile: Profile, encoding: str | None = None, notify: Notify = ignore) -> "Session":
        """Goes on where an earlier one was stopped."""
        data, reading = read_bytes(path), reading_for(ReadOptions(encoding), profile)
        file = open_editable(data, path, reading)
        if not file or not file.rows:
            raise UserError("there is no segment to edit", mend="Give a job, or a bilingual file.", file=path)
        # gettext takes its message ids to be English, and few catalogues say so.
        usual = "en" if isinstance(file, EditableCatalog) and not reading.source_lang else None
        profile = profile_for_file(profile, str(path), file.source_lang or usual, file.target_lang)
        session = cls(path, profile, reading, notify, file, data)
        session._recover()
        return session

    @property
    def rows(self) -> list[Row]:
        return self.file.rows

    @property
    def done(self) -> int:
        """How many rows are confirmed or locked."""
        return len(self._done_when_read - self._work.keys()) + sum(row.state.is_done for row in self._work)

    def read_on(self) -> bool:
        """Reads some more rows of a large file, which takes no longer than a key. Returns whether any are left."""
        for row in self.rows[self._rows_read : self._rows_read + _ROWS_AT_ONCE]:
            self._repetitions.setdefault(_wording(row), []).append(row)
            self._rows_read += 1
        return self._rows_read < len(self.rows)

    def type(self, row: Row, target: str) -> None:
        if target == row.target or row.state is State.LOCKED:
            return
        settled, state = self._touch(row).settled
        row.target, row.state = target, state if target == settled else State.EDITED

    def draft(self, row: Row, target: str, is_match: bool = False) -> bool:
        """Whether the row took it. A person's work is never replaced, however late the draft comes."""
        if row.state not in _MACHINE_MADE or row not in self._numbers:
            return False
        row.target, row.state = target, State.MATCH if is_match else State.DRAFT
        if work := self._work.get(row):
            work.settled = row.target, row.state
        self._changed.add(row)
        self._is_file_due |= self.file.has_states
        self._ticks_with_drafts = self._ticks_with_drafts or 1
        return True

    def confirm(self, row: Row) -> list[Row]:
        """Saves at once. Returns the repetitions that it filled."""
        if row.state is State.LOCKED:
            return []
        filled = self._confirm(row)
        self.save()
        return filled

    def confirm_all(self, rows: Iterable[Row]) -> tuple[list[Row], list[Row]]:
        """As they stand. Returns those that it confirmed, and those that are empty or have a fault in their tags."""
        confirmed, refused = [], []
        due = [row for row in rows if not row.state.is_done]
        chosen = set(due)
        for row in due:
            try:
                self._confirm(row, spared=chosen)
                confirmed.append(row)
            except UserError:
                refused.append(row)
        self.save()
        return confirmed, refused

    def owed(self) -> dict[Row, Unit]:
        """The confirmations that the memory has yet to get."""
        return {row: unit_of(row) for row, work in self._work.items() if work.is_owed and row.state is State.CONFIRMED}

    def paid(self, units: dict[Row, Unit]) -> None:
        for row, unit in units.items():
            if row in self._work and unit.target == row.parts:
                self._work[row].is_owed, self._is_journal_due = False, True

    def tick(self) -> None:
        """To be called every second or so: keeps the typing and the drafts, and notices another program's change."""
        if self.read_on():  # The journal's keys would read all the rest at once.
            return
        self._ticks_with_drafts += bool(self._ticks_with_drafts)
        is_due = self.trouble or self._ticks_with_drafts > _DRAFT_TICKS
        if is_due or (self._stamp != self._status() and self._is_changed_outside()):
            self.save()
        elif self._is_journal_due or self._journal_position != self.position:
            self._write_journal()

    def save(self) -> None:
        """The journal comes first, since it is small and quick."""
        self._ticks_with_drafts = 0
        self._write_journal()
        try:
            self._write_file()
            self.trouble = ""
        except (UserError, OSError) as error:
            self.trouble = error.cause if isinstance(error, UserError) else error.strerror or str(error)
        self._write_journal()

    def close(self) -> None:
        self.save()
        if not self._changes(only_unsaved=True):
            self._journal.remove()
        self._journal.close()

    @property
    def unsaved(self) -> list[Row]:
        """The rows whose target the file lacks."""
        return [row for row, work in self._work.items() if not work.is_saved and row.state not in _MACHINE_MADE]

    @property
    def journal(self) -> Path | None:
        """Where the unsaved work is kept. None if it could be kept nowhere."""
        return self._journal.path

    def has(self, row: Row) -> bool:
        """Rows are made anew when another program has changed the file."""
        return row in self._numbers

    def number(self, row: Row) -> int:
        """From 0."""
        return self._numbers[row]

    def _index(self) -> None:
        self._numbers = {row: number for number, row in enumerate(self.rows)}
        self._done_when_read = set(self.file.done_rows())
        self._repetitions: dict[object, list[Row]] = {}
        self._rows_read = 0
        vars(self).pop("_keys", None)

    @cached_property
    def _keys(self) -> list[tuple[str, str, int]]:
        return keys_of(self.rows)

    def _touch(self, row: Row) -> _Work:
        for each in row.group or [row]:  # Their one state in the file is about to change.
            self._work.setdefault(each, _Work([each.target], (each.target, each.state), is_saved=True))
        self._changed.add(row)
        self._work[row].is_saved = False
        self._is_file_due = self._is_journal_due = True
        return self._work[row]

    def _confirm(self, row: Row, spared: Iterable[Row] = ()) -> list[Row]:
        if not plain_text(row.parts) and (plain_text(row.segment.parts()) or not row.target):
            raise UserError("the translation is empty")
        if row.lost_tags() or row.misplaced_tags():
            raise TagError(row.lost_tags(), row.misplaced_tags())
        work = self._touch(row)
        row.state = State.CONFIRMED
        work.settled, work.is_owed = (row.target, row.state), True
        self.rivals.pop(row, None)
        # A tag that only this target has, such as a comment's, is not repeated.
        target = MARKER.sub(lambda marker: marker[0] if marker[0] in row.segment.text else "", row.target)
        while self.read_on():
            pass
        others = (other for other in self._repetitions[_wording(row)] if other not in spared)
        return [other for other in others if self.draft(other, target, is_match=True)]

    def _changes(self, only_unsaved: bool) -> list[Change]:
        def is_held(row: Row, work: _Work) -> bool:
            has_state = row.state is not State.CONFIRMED or (self.file.has_states and row.shared_state is row.state)
            return work.is_saved and has_state and not work.is_owed

        return [
            Change(*self._keys[self._numbers[row]], row.target, row.state, work.replaces, work.is_owed)
            for row, work in self._work.items()
            if row.state in (State.EDITED, State.CONFIRMED) and not (only_unsaved and is_held(row, work))
        ]

    def _write_journal(self) -> None:
        try:
            self._journal.write(self.position, self._changes(only_unsaved=True))
            self._is_journal_due, self._journal_position = False, self.position
        except UserError as error:
            self.trouble = self.trouble or (error.cause if self.unsaved else "")

    def _write_file(self) -> None:
        if self._is_changed_outside():
            self._take_in(read_bytes(self.path))
        exists = self.path.exists()
        if exists and not self._is_file_due:
            return
        check_writable(self.path)
        writable = [row for row in self._changed if row not in self._work or not row.misplaced_tags()]
        if not self.file.has_states:  # A draft would pass for a translation there.
            writable = [row for row in writable if row.state not in _MACHINE_MADE]
        data = self.file.written(sorted(map(self.number, writable)), self.profile.target)
        if self.file.drops_review_marks and exists and not self._has_backup:
            kept = copy_to_backup(self.path)
            self.notify(f"A segment that you change loses its tracked changes and comments. {kept} has them.")
            self._has_backup = True
        write_atomically(self.path, data, replacing=self._data if exists else b"")
        self._data, self._is_file_due = data, False
        for row in writable:
            if (work := self._work.get(row)) and not work.is_saved:
                work.is_saved = True
                work.replaces.append(row.target)

    def _status(self) -> object:
        with suppress(OSError):
            found = self.path.stat()
            return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
        return None

    def _is_changed_outside(self) -> bool:
        status = self._status()
        try:
            is_changed = self.path.read_bytes() != self._data
        except OSError:
            return False
        self._stamp = None if is_changed else status
        return is_changed

    def _take_in(self, data: bytes) -> None:
        """The other program's file becomes the one that is edited, and this session's work is put into it again."""
        try:
            file = open_editable(data, self.path, self.reading)
        except UserError as error:
            raise UserError(f"another program has changed it, and now it is {error.cause}") from None
        if not file or not file.rows:
            raise UserError("another program has changed it, and now it has no segments")
        changes, key = self._changes(only_unsaved=False), self._keys[self.position]
        kept = f" Its version is kept as {copy_to_backup(self.path)}" if changes else ""
        self._keep_unplaced(changes, file)
        self.file, self._data, self._work, self._changed, self._is_file_due = file, data, {}, set(), False
        self.rivals = {}
        self._index()
        self.position = self._keys.index(key) if key in self._keys else min(self.position, len(self.rows) - 1)
        self.notify(f"Another program has changed {self.path.name}, which was read again.{kept}")
        self._apply(changes)

    def _recover(self) -> None:
        position, changes = self._journal.open(self.notify)
        first_open = next((number for number, row in enumerate(self.rows) if row not in self._done_when_read), 0)
        self.position = first_open if position is None else min(max(position, 0), len(self.rows) - 1)
        self._keep_unplaced(changes, self.file)
        self._apply(changes)
        if self.rivals:
            self.notify(f"The other program's version is kept as {copy_to_backup(self.path)}")
        if self.unsaved:
            self.notify(f"Recovered the unsaved work on {counted(len(self.unsaved), 'segment')}.")

    def _apply(self, changes: Sequence[Change]) -> None:
        rows = dict(zip(self._keys, self.rows, strict=True)) if changes else {}
        for change in changes:
            if (row := rows.get(change[:3])) is None or row.state is State.LOCKED:
                continue
            theirs, their_state = row.target, row.state
            work = self._touch(row)
            row.target, row.state = _within(change.target, row), change.state
            work.replaces, work.is_owed, work.is_saved = (
                [*change.replaces, theirs],
                change.is_owed,
                theirs == row.target,
            )
            if work.is_saved and their_state is State.CONFIRMED and change.state is State.EDITED:
                row.state = their_state
            if theirs not in (row.target, *change.replaces) and their_state not in _MACHINE_MADE:
                self.rivals[row], row.state = theirs, State.EDITED
            if row.state is State.CONFIRMED:
                work.settled = row.target, row.state
        if self.rivals:
            numbers = ", ".join(str(self.number(row) + 1) for row in self.rivals)
            self.notify(f"Changed both here and by another program: segment {numbers}. Your wording stands.")

    def _keep_unplaced(self, changes: Sequence[Change], file: EditableFile) -> None:
        """Work on segments that the file no longer has, or has locked, goes into a table."""
        if not changes:
            return
        rows = dict(zip(keys_of(file.rows), file.rows, strict=True))
        lost = [
            each
            for each in changes
            if (row := rows.get(each[:3])) is None or (row.state is State.LOCKED and row.target != each.target)
        ]
        if lost:
            text = io.StringIO()
            pairs = ([MARKER.sub("", side) for side in (each.source, each.target)] for each in lost)
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows([("source", "target"), *pairs])
            names = (self.path.with_name(f"{self.path.stem}.unplaced-{number}.tsv") for number in count(1))
            write_atomically(
                path := next(name for name in names if not os.path.lexists(name)), text.getvalue().encode()
            )
            self.notify(
                f"{counted(len(lost), 'segment')} that you changed can no longer be edited. Your work is in {path}"
            )


def unit_of(row: Row) -> Unit:
    segment = row.segment
    return Unit(segment.parts(), row.parts, segment.location, segment.context, is_correction=True)


def _wording(row: Row) -> object:
    """What repetitions share. A plural's forms share their source, and must each be translated."""
    segment = row.segment
    kinds = tuple(segment.code(marker).kind for marker in MARKER.findall(segment.text))
    form = row.group.index(row) if row.group and segment.is_software else None
    return segment.text, kinds, segment.flags, form


def _within(target: str, row: Row) -> str:
    """Without the markers of codes that the row no longer has."""
    return MARKER.sub(lambda marker: marker[0] * (ord(marker[0]) - FIRST_MARKER < len(row.segment.codes)), target)
