"""The work that a file does not hold yet, kept beside it so that a kill or a failed write loses nothing."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.files.atomic import copy_to_backup, write_atomically
from ppnmt_cli.files.stamps import digest
from ppnmt_cli.formats.editable.rows import Row, State
from ppnmt_cli.paths import data_dir

_VERSION = 1


class Change(NamedTuple):
    """A person's work on one row."""

    source: str
    context: str
    occurrence: int
    """Among the rows with this source and context."""
    target: str
    state: State
    replaces: Sequence[str]
    """The targets that the file has had. Any other is somebody else's work."""
    is_owed: bool
    """Whether the memory has yet to get it."""


def keys_of(rows: Sequence[Row]) -> list[tuple[str, str, int]]:
    """What finds each row again after others have come or gone."""
    seen = Counter[tuple[str, str]]()
    keys = []
    for row in rows:
        key = row.segment.text, row.segment.context
        keys.append((*key, seen[key]))
        seen[key] += 1
    return keys


class Journal:
    """It lies beside the file, or where that cannot be written, in the user's own folder."""

    def __init__(self, file: Path) -> None:
        real = Path(os.path.realpath(file))
        self._file, own = file, data_dir() / "editing" / digest(str(real)).hex()
        self._places = real.with_name(f".{real.name}.ppnmt-edit"), own.with_suffix(".json")
        self._lock = FileLock(own.with_suffix(".lock"), timeout=0, thread_local=False)
        self.path: Path | None = None
        """Where it was last written."""

    def open(self, notify: Notify) -> tuple[int | None, list[Change]]:
        """The row that was being edited, and the changes. Two editors would write over each other's journal."""
        try:
            self._lock.acquire()
        except Timeout:
            raise UserError(
                "another ppnmt edit has it open", mend="Go on there, or leave it.", file=self._file
            ) from None
        except OSError as error:
            notify(f"Cannot tell whether another ppnmt edit has {self._file} open: {error.strerror}.")
        for path in sorted(filter(os.path.isfile, self._places), key=os.path.getmtime, reverse=True):
            try:
                stored = json.loads(path.read_bytes())
                changes = [Change(*each) for each in stored["changes"]]
                return int(stored["position"]), [each._replace(state=State(each.state)) for each in changes]
            except (ValueError, LookupError, TypeError):
                notify(f"The record of unsaved work is damaged. It is kept as {copy_to_backup(path)}")
        return None, []

    def write(self, position: int, changes: Sequence[Change]) -> None:
        data = json.dumps({"version": _VERSION, "position": position, "changes": changes}).encode()
        self.path, errors = None, []
        for path in self._places:
            try:
                with suppress(OSError):
                    path.touch(mode=0o600)
                write_atomically(path, data)
            except UserError as error:
                errors.append(error)
                with suppress(OSError):
                    if not path.stat().st_size:
                        path.unlink()
            else:
                self.path = path
                return self.remove(but=path)
        raise errors[0]

    def remove(self, but: Path | None = None) -> None:
        self.path = but
        for path in self._places:
            with suppress(OSError):
                if path != but:
                    path.unlink()

    def close(self) -> None:
        self._lock.release()
