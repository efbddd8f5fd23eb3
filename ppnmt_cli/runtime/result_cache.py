"""A disposable store of the model's results. Whatever goes wrong with it, the translation goes on without."""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from ppnmt_cli.errors import UserError
from ppnmt_cli.paths import cache_dir

STATES = "states"
"""The states of memories' units are large, and have a file of their own so as not to crowd translations out."""
DEFAULT_CAP_MB = 256
_LOCK_WAIT_SECONDS = 2
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Cache:
    def __init__(self, name: str = "translations") -> None:
        self.path = cache_dir() / f"{name}.sqlite"
        setting = os.environ.get("PPNMT_CACHE_MB") or str(DEFAULT_CAP_MB)
        if not setting.isdecimal():
            raise UserError(f"PPNMT_CACHE_MB is '{setting}'", mend="Set it to a whole number of megabytes.")
        self.cap = int(setting) * 2**20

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


def _today() -> int:
    """Use is recorded by the day, so that a rerun rarely has to write."""
    return int(time.time() // 86400)


def _used_bytes(db: sqlite3.Connection) -> int:
    pages, free, size = (db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size"))
    return int((pages - free) * size)
