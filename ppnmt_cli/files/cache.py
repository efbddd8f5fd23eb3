"""Everything that is kept only to save time. Whatever goes wrong with it, the work goes on without.

- `Cache` is a table of many small values on disk, such as translations.
- `CacheEntry` is one large blob or folder on disk that is made from files, such as an index.
- `FileCache` holds objects in memory for as long as their files stay the same.
"""

import json
import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.stamps import Snapshot, code_version, digest
from ppnmt_cli.paths import cache_dir

T = TypeVar("T")

STATES = "states"
"""The states of memories' units are large, and have a file of their own so as not to crowd translations out."""
DEFAULT_CAP_MB = 256
_LOCK_WAIT_SECONDS = 2
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_MANIFEST = "manifest.json"
_BLOB = "blob"
_used_entries: set[Path] = set()


def cap() -> int:
    """In bytes, for each table and for each kind of entry."""
    setting = os.environ.get("PPNMT_CACHE_MB") or str(DEFAULT_CAP_MB)
    if not setting.isdecimal():
        raise UserError(f"PPNMT_CACHE_MB is '{setting}'", mend="Set it to a whole number of megabytes.")
    return int(setting) * 2**20


def entry_sizes() -> dict[str, int]:
    """The bytes that each kind of `CacheEntry` takes."""
    return {folder.name: _size(folder) for folder in sorted(_entries_dir().glob("*"))}


def clear_cache() -> None:
    # The last two are where an earlier release left its indexes, which hold client text too.
    folders = [_entries_dir(), cache_dir() / "glossaries", cache_dir() / "memories"]
    try:
        for table in (Cache(), Cache(STATES)):
            table.remove()
        for folder in filter(Path.is_dir, folders):
            shutil.rmtree(folder)
    except OSError as error:
        cause = f"cannot delete it: {error.strerror or error}"
        raise UserError(cause, mend="Stop any other ppnmt, and try again.", file=error.filename) from error


class Cache:
    """A table in SQLite. A key must hold all that its value depends on, `code_version` included."""

    def __init__(self, name: str = "translations") -> None:
        self.path = cache_dir() / f"{name}.sqlite"
        self.cap = cap()

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with self._or_nothing(), self._connect() as db:
            for key in keys:
                found.update(db.execute("SELECT key, value FROM results WHERE key = ?", (key,)))
            today = _today()
            db.executemany("UPDATE results SET used = ? WHERE key = ? AND used < ?", ((today, k, today) for k in found))
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        with self._or_nothing(), self._connect() as db:
            db.executemany("REPLACE INTO results VALUES (?, ?, ?)", ((*item, _today()) for item in values.items()))
            oldest = "SELECT rowid FROM results ORDER BY used, rowid LIMIT (SELECT count(*) / 4 + 1 FROM results)"
            while _used_bytes(db) > self.cap and db.execute(f"DELETE FROM results WHERE rowid IN ({oldest})").rowcount:
                pass

    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0

    def count(self) -> int:
        if not self.path.is_file():
            return 0
        with self._or_nothing(), self._connect() as db:
            return int(db.execute("SELECT count(*) FROM results").fetchone()[0])
        return 0

    def remove(self) -> None:
        for file in self.path.parent.glob(f"{self.path.name}*"):
            file.unlink(missing_ok=True)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(mode=0o600)  # It holds client text.
        # SQLite's default journal, unlike its write-ahead log, also works for hosts that share a folder.
        with closing(sqlite3.connect(self.path, timeout=_LOCK_WAIT_SECONDS)) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB, used INTEGER)")
            yield db

    @contextmanager
    def _or_nothing(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                with suppress(OSError):
                    self.remove()


class CacheEntry:
    """A blob or a folder that is made once, and again when its `files`, its `inputs` or the program have changed.

    `kind` is its heading in `ppnmt cache info`. `name` says whose it is: a new version replaces the old one of that
    name. `name` and `inputs` count by their repr. Create the entry before reading `files`, so that what was made from
    a file that changed meanwhile is not stored. `enabled` is false under --no-cache.
    """

    def __init__(
        self, kind: str, name: object, *, enabled: bool, files: Iterable[Path] = (), inputs: object = None
    ) -> None:
        self._snapshot = Snapshot(files if enabled else ())
        self._enabled = enabled and self._snapshot.contents is not None
        version = digest((code_version(), self._snapshot.contents, inputs)).hex() if self._enabled else ""
        self._path = _entries_dir() / kind / f"{digest(name).hex()[:24]}-{version[:24]}"

    def blob(self, make: Callable[[], bytes]) -> bytes:
        """The stored bytes, or else those of `make`, which are then stored."""
        if (data := self.read()) is None:
            self.write(data := make())
        return data

    def read(self) -> bytes | None:
        with suppress(OSError):
            return (self._path / _BLOB).read_bytes() if self._is_whole() else None
        return None

    def write(self, data: bytes) -> None:
        self.folder(lambda folder: (folder / _BLOB).write_bytes(data))

    def folder(self, build: Callable[[Path], object]) -> Path | None:
        """The stored folder, which `build` fills first if need be. None where it cannot be stored."""
        if self._is_whole():
            return self._path
        if self._enabled:
            with suppress(OSError):
                return self._build(build)
        return None

    def _is_whole(self) -> bool:
        manifest = self._path / _MANIFEST
        with suppress(OSError, ValueError):
            if self._enabled and json.loads(manifest.read_bytes()) == _checksums(self._path):
                _used_entries.add(self._path)
                with suppress(OSError):
                    manifest.touch()
                return True
        return False

    def _build(self, build: Callable[[Path], object]) -> Path | None:
        """In its final place, since Windows renames no folder whose files are mapped. The manifest comes last."""
        _entries_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path.parent.mkdir(exist_ok=True)
        with _locked(self._path, wait=True):
            if self._is_whole():  # Another run has just built it.
                return self._path
            for old in self._path.parent.glob(f"{_owner(self._path)}-*"):
                shutil.rmtree(old, ignore_errors=True)
            self._path.mkdir()
            try:
                build(self._path)
                if not self._snapshot.is_current():
                    return None
                (self._path / _MANIFEST).write_text(json.dumps(_checksums(self._path)), encoding="ascii")
            finally:
                if not (self._path / _MANIFEST).exists():
                    shutil.rmtree(self._path, ignore_errors=True)
        _used_entries.add(self._path)
        with suppress(OSError):
            _evict(self._path.parent)
        return self._path


class FileCache(Generic[T]):
    """Objects that were made from files, kept in memory."""

    def __init__(self) -> None:
        self._made: dict[Hashable, tuple[Snapshot, T]] = {}

    def get(self, key: Hashable, files: Iterable[Path], make: Callable[[], T]) -> T:
        snapshot = Snapshot(files)
        if key not in self._made or self._made[key][0] != snapshot:
            self._made[key] = snapshot, make()
        return self._made[key][1]


def _entries_dir() -> Path:
    return cache_dir() / "derived"


def _owner(entry: Path) -> str:
    """The part of its folder's name that all its versions share."""
    return entry.name.partition("-")[0]


@contextmanager
def _locked(entry: Path, wait: bool) -> Iterator[None]:
    from filelock import FileLock  # Slow to import, and only a run that builds something needs it.

    with FileLock(entry.with_name(f"{_owner(entry)}.lock"), timeout=-1 if wait else 0):
        yield


def _evict(kind: Path) -> None:
    """Removes what a killed run left half built, and then the least recently used entries beyond the cap.

    Those that this run uses stay, or two large memories of one profile would push each other out at every start.
    """
    sizes = {entry: _size(entry) for entry in kind.iterdir() if entry.is_dir()}
    excess = sum(sizes.values()) - cap()
    for entry in sorted(sizes.keys() - _used_entries, key=_last_use):
        if excess > 0 or not _last_use(entry):
            with suppress(TimeoutError), _locked(entry, wait=False):
                shutil.rmtree(entry, ignore_errors=True)
                excess -= sizes[entry]


def _last_use(entry: Path) -> float:
    """0 for one that is not finished."""
    manifest = entry / _MANIFEST
    return manifest.stat().st_mtime if manifest.exists() else 0


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def _checksums(folder: Path) -> dict[str, int]:
    """Hidden files are left out, since libraries keep their locks in them."""
    files = (file for file in folder.rglob("[!.]*") if file.is_file() and file != folder / _MANIFEST)
    return {file.relative_to(folder).as_posix(): _checksum(file) for file in files}


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _today() -> int:
    """Use is recorded by the day, so that a rerun rarely has to write."""
    return int(time.time() // 86400)


def _used_bytes(db: sqlite3.Connection) -> int:
    pages, free, size = (db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size"))
    return int((pages - free) * size)
