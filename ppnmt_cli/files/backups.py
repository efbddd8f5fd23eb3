"""Writing a result without losing a person's work that is in its place."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.files.atomic import copy_to_backup, write_atomically
from ppnmt_cli.paths import cache_dir


class Saver:
    """Backs a file up before replacing it, unless it is still the machine output that ppnmt wrote there.

    To tell, it keeps a checksum of each file that it writes, under a checksum of its path. Losing them costs only a
    backup.
    """

    def __init__(self, notify: Notify, remembers: bool = True, hides_backups: bool = False) -> None:
        self._notify, self._remembers, self._hides_backups = notify, remembers, hides_backups

    def save(self, path: Path, data: bytes, edited_in: Path | None = None) -> None:
        """`edited_in` is the file from which `data` has a person's work. Only a later state of that may replace the
        result without a backup."""
        with self.replacing(path, data, edited_in):
            write_atomically(path, data)

    def save_resource(self, path: Path, data: bytes, edited_in: Path | None, keeps_work: bool) -> None:
        """For a file in an app's folders, whose backup is hidden, or the app's build would take it in.

        If `data` `keeps_work` of the old file's, it is no machine output, and is always backed up in its turn.
        """
        saver = Saver(self._notify, self._remembers and not keeps_work, hides_backups=True)
        saver.save(path, data, edited_in)

    @contextmanager
    def replacing(self, path: Path, data: bytes, edited_in: Path | None = None) -> Iterator[None]:
        """As `save`, for a caller that puts `data` at `path` itself."""
        record, origin = cache_dir() / "written" / _path_checksum(path), _path_checksum(edited_in) if edited_in else ""
        checksum, (last_checksum, _, last_origin) = hashlib.sha256(data).hexdigest(), _recorded(record).partition(" ")
        dispensable = {checksum, last_checksum} if last_origin in ("", origin) else {checksum}
        backup = _back_up(path, dispensable, self._hides_backups)
        try:
            yield
        except UserError:
            if backup:
                backup.unlink()
            raise
        if backup:
            self._notify(f"{path} may hold someone's edits, so the old file is kept as the backup {backup}")
        if self._remembers and path.is_file():
            with suppress(OSError):
                record.parent.mkdir(parents=True, exist_ok=True)
                record.write_text(f"{checksum} {origin}", encoding="ascii")


def _path_checksum(path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def _recorded(record: Path) -> str:
    """A record with no origin is an earlier release's, which did not tell a merged file from a draft."""
    with suppress(OSError):
        if " " in (recorded := record.read_text(encoding="latin-1")):
            return recorded
    return ""


def _back_up(path: Path, dispensable: set[str], is_hidden: bool) -> Path | None:
    try:
        if not path.is_file() or not path.stat().st_size:
            return None
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() in dispensable:
                return None
        return copy_to_backup(path, is_hidden)
    except OSError as error:
        cause = f"cannot keep a backup of it: {error.strerror or error}"
        raise UserError(cause, mend="Move it away, or choose another name.", file=path) from error
