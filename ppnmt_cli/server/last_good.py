"""What was read from files: read again once they change, and kept while they are broken."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.server.failures import describe_fault

T = TypeVar("T")

_SETTLE_SECONDS = 0.05
"""A file that changes again within this time is still being written."""
_RETRY_SECONDS = 5
"""A read can start to work with no change to the files that are watched: a lock ends, or a missing file appears."""
_SLOW_RETRY_FACTOR = 50


class Stamp(NamedTuple):
    size: int
    modified: int
    changed: int
    inode: int


def stamp_of(path: Path) -> Stamp | None:
    """None for a missing file, and for a pipe, which can be read only once."""
    try:
        status = path.stat()
        return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino) if path.is_file() else None
    except OSError:
        return None


class Complaints:
    """Tells of a broken file once, however many profiles use it."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._open: dict[object, tuple[str, str]] = {}

    def make(self, owner: object, error: UserError) -> None:
        fault = str(error.file), error.cause
        if fault not in list(self._open.values()):
            self._notify(f"{str(error).rstrip('.')}. The last good version stays in use.")
        self._open[owner] = fault

    def withdraw(self, owner: object) -> None:
        self._open.pop(owner, None)


class LastGood(Generic[T]):
    def __init__(self, complaints: Complaints) -> None:
        self._complaints = complaints
        self._value: T | None = None
        self._inputs: object = None
        self._stamps: dict[Path, Stamp | None] = {}
        self._filled: set[Path] = set()
        self._retry_at = float("inf")

    def get(self, read: Callable[[], T], files: Callable[[], Iterable[Path]], inputs: object = None) -> T:
        """`read` depends on `files` and `inputs`. Its error is raised only if it has never worked."""
        if self._value is None:
            return self._read(read, files, inputs)
        stamps = self._current_stamps()
        if stamps != self._stamps:
            time.sleep(_SETTLE_SECONDS)
            if stamps != self._current_stamps():
                return self._value
        elif inputs == self._inputs and time.monotonic() < self._retry_at:
            return self._value
        started = time.monotonic()
        try:
            return self._read(read, files, inputs)
        except Exception as error:  # Nothing that a half-written file does to a reader may stop the server.
            changed = next((path for path in stamps if stamps[path] != self._stamps[path]), None)
            known = error if isinstance(error, UserError) else UserError(describe_fault(error), file=changed)
            self._complaints.make(self, known)
        spent = time.monotonic() - started
        self._retry_at = started + max(_RETRY_SECONDS, _SLOW_RETRY_FACTOR * spent)
        self._stamps, self._inputs = stamps, inputs
        return self._value

    def _current_stamps(self) -> dict[Path, Stamp | None]:
        return {path: stamp_of(path) for path in self._stamps}

    def _read(self, read: Callable[[], T], files: Callable[[], Iterable[Path]], inputs: object) -> T:
        # The stamps come first, so that a change during the read is noticed the next time.
        stamps = {path: stamp_of(path) for path in files()}
        for path, stamp in stamps.items():
            if stamp and not stamp.size and path in self._filled:
                raise UserError("the file is empty", mend="To switch it off, restart without it.", file=path)
        self._value = read()
        self._stamps, self._inputs, self._retry_at = stamps, inputs, float("inf")
        self._filled = {path for path, stamp in stamps.items() if stamp and stamp.size}
        self._complaints.withdraw(self)
        return self._value
