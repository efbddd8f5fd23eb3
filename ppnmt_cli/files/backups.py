"""Writing a result without losing what someone has put in its place."""

import hashlib
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from shutil import copy2

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.paths import cache_dir


class Saver:
    """Keeps a checksum of each file that it writes, under a checksum of its path. Losing them costs only a backup."""

    def __init__(self, notify: Notify, remembers: bool = True) -> None:
        self._notify, self._remembers = notify, remembers

    def save(self, path: Path, data: bytes) -> None:
        record = cache_dir() / "written" / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()
        checksum = hashlib.sha256(data).hexdigest()
        backup = _back_up(path, {checksum, _recorded(record)})
        try:
            write_atomically(path, data)
        except UserError:
            if backup:
                backup.unlink()
            raise
        if backup:
            self._notify(f"{path} is not as ppnmt last wrote it, so the old file is kept as the backup {backup}")
        if self._remembers and path.is_file():
            with suppress(OSError):
                record.parent.mkdir(parents=True, exist_ok=True)
                record.write_bytes(checksum.encode())


def _recorded(record: Path) -> str:
    try:
        return record.read_text(encoding="latin-1")
    except OSError:
        return ""


def _back_up(path: Path, dispensable: set[str]) -> Path | None:
    """The copy keeps the extension, so that it opens with a double click."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return None
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() in dispensable:
                return None
        names = (path.with_name(f"{path.stem}.backup-{number}{path.suffix}") for number in count(1))
        return _copy(path, next(name for name in names if not os.path.lexists(name)))
    except OSError as error:
        cause = f"cannot keep a backup of it: {error.strerror or error}"
        raise UserError(cause, mend="Move it away, or choose another name.", file=path) from error


def _copy(path: Path, backup: Path) -> Path:
    backup.touch(mode=0o600, exist_ok=False)
    try:
        copy2(path, backup)
    except OSError:
        backup.unlink()
        raise
    return backup
