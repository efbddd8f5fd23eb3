"""What was read from files: read again once they change, and kept while they are broken."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.files.stamps import Snapshot, Stamp
from ppnmt_cli.server.errors import describe_fault

T = TypeVar("T")

_SETTLE_SECONDS = 0.05
"""A file that changes again within this time is still being written."""
_RETRY_SECONDS = 5
"""A read can start to work with no change to the files that are watched: a lock ends, or a missing file appears."""
_SLOW_RETRY_FACTOR = 50
"""Retries of a large broken file take at most one part in this many of the time."""


class ReloadErrors:
    """Tells of a broken file once, however many profiles use it."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._open: dict[object, tuple[str, str]] = {}

    def make(self, owner: object, error: UserError) -> None:
        fault = str(error.file), error.cause
        if fault not in list(self._open.values()):
            stop = "" if str(error).endswith((".", "?")) else "."
            self._notify(f"{error}{stop} The last good version stays in use.")
        self._open[owner] = fault

    def withdraw(self, owner: object) -> None:
        self._open.pop(owner, None)


class LastGood(Generic[T]):
    """The last value that could be read from some files."""

    def __init__(self, reload_errors: ReloadErrors) -> None:
        self._reload_errors = reload_errors
        self._value: T | None = None
        self._error = UserError("it is still being written")
        self._inputs: object = None
        self._stamps: dict[Path, Stamp | None] = {}
        self._filled: set[Path] = set()
        self._retry_at = 0.0

    def get(self, read: Callable[[], T], files: Callable[[], Iterable[Path]], inputs: object = None) -> T:
        """`read` depends on `files` and `inputs`. Its error is raised only if it has never worked."""
        if self._is_due(inputs):
            self._try(read, files, inputs)
        if self._value is None:
            raise self._error.with_traceback(None)
        return self._value

    def _is_due(self, inputs: object) -> bool:
        stamps = _stamps_of(self._stamps)
        if stamps == self._stamps:
            return inputs != self._inputs or time.monotonic() >= self._retry_at
        time.sleep(_SETTLE_SECONDS)
        return stamps == _stamps_of(stamps)

    def _try(self, read: Callable[[], T], files: Callable[[], Iterable[Path]], inputs: object) -> None:
        started, before = time.monotonic(), self._stamps
        # The stamps come first, so that a change during the read is noticed the next time.
        self._stamps, self._inputs = _stamps_of(before), inputs
        try:
            self._stamps = _stamps_of(files())
            self._refuse_emptied()
            self._value = read()
        except Exception as error:  # Nothing that a half-written file does to a reader may stop the server.
            changed = next((path for path, stamp in self._stamps.items() if stamp != before.get(path)), None)
            unforeseen = UserError(f"cannot read it ({describe_fault(error)})", file=changed)
            self._error = error if isinstance(error, UserError) else unforeseen
            wait = max(_RETRY_SECONDS, _SLOW_RETRY_FACTOR * (time.monotonic() - started))
            self._retry_at = started + wait if self._stamps else 0
            if self._value is not None:
                self._reload_errors.make(self, self._error)
        else:
            self._retry_at = float("inf")
            self._filled = {path for path, stamp in self._stamps.items() if stamp and stamp.size}
            self._reload_errors.withdraw(self)

    def _refuse_emptied(self) -> None:
        """Many programs empty a file before they write it."""
        for path, stamp in self._stamps.items():
            if stamp and not stamp.size and path in self._filled:
                raise UserError("the file is empty", mend="To do without it, restart the server.", file=path)


def _stamps_of(paths: Iterable[Path]) -> dict[Path, Stamp | None]:
    return Snapshot(paths).stamps
