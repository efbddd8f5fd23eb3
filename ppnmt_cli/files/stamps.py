"""Telling whether files, or the program itself, have changed. Every cache goes by these."""

import hashlib
import os
import stat
import sysconfig
import time
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, get_args

from ppnmt_cli import paths

_ALWAYS_READ_BYTES = 2**18
_CLOCK_STEP_SECONDS = 2
"""FAT's, the coarsest. A file that is younger can change again and keep its times."""


class Stamp(NamedTuple):
    """One state of a file or folder."""

    content: bytes
    """A digest, which stays the same when the file is only touched or copied."""
    size: int
    status: tuple[int, ...]
    """Its times and its inode, which also tell of a change that has been undone."""


def stamp(path: Path) -> Stamp | None:
    """None for a missing file, and for a pipe, which can be read only once.

    A folder goes by its files' sizes and times, since reading a model's gigabytes would slow every start.
    """
    try:
        found = path.stat()
        status = found.st_mtime_ns, found.st_ctime_ns, found.st_dev, found.st_ino
        if stat.S_ISDIR(found.st_mode):
            return Stamp(_listing(file for file in path.iterdir() if file.is_file()), 0, ())
        if not stat.S_ISREG(found.st_mode):
            return None
        is_settled = time.time() - found.st_ctime > _CLOCK_STEP_SECONDS
        if is_settled and found.st_size > _ALWAYS_READ_BYTES:
            return Stamp(_remembered_content(path.absolute(), found.st_size, status), found.st_size, status)
        return Stamp(_content(path), found.st_size, status)
    except OSError:
        return None


class Snapshot:
    """The stamps of some files. Take it before they are read: if it is still current afterwards, it is of the bytes
    that were read."""

    def __init__(self, files: Iterable[Path] = ()) -> None:
        self.stamps = {file: stamp(file) for file in files}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and self.stamps == other.stamps

    def is_current(self) -> bool:
        return self == Snapshot(self.stamps)

    @property
    def contents(self) -> list[bytes] | None:
        """What the files held, for a cache's key. None if one of them has no stamp."""
        contents = [each.content for each in self.stamps.values() if each]
        return contents if len(contents) == len(self.stamps) else None


def digest(described: object) -> bytes:
    """A cache's key for anything whose repr says all about it."""
    return hashlib.sha256(ascii(described).encode()).digest()[:20]


@cache
def code_version() -> bytes:
    """Changes with any file of the package or of its bundled data, and with any installed library's version."""
    folders = [Path(paths.__file__).parent, *map(paths.bundled_dir, get_args(paths.DataKind))]
    files = {file for folder in folders for file in folder.rglob("*.*") if "__pycache__" not in file.parts}
    libraries = sorted(found.name for found in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    return digest((_listing(files), libraries))


def _listing(files: Iterable[Path]) -> bytes:
    statuses = ((name, os.stat(name)) for name in sorted(map(str, files)))
    return digest([(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in statuses])


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@lru_cache(maxsize=256)
def _remembered_content(path: Path, size: int, status: tuple[int, ...]) -> bytes:
    return _content(path)
