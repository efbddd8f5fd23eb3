"""Indexes of large lexicons, kept between runs. Losing one only costs time."""

import contextlib
import hashlib
import shutil
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.paths import cache_dir

KEPT_FILES = 40


def index_dir() -> Path:
    return cache_dir() / "glossaries"


def load_index(name: str, stamp: str) -> bytes | None:
    """What was saved under `name`, unless it was made from other input than `stamp` stands for, or is damaged."""
    try:
        seal, _, data = _path(name).read_bytes().partition(b"\n")
    except OSError:
        return None
    return data if seal == _seal(stamp, data) else None


def save_index(name: str, stamp: str, data: bytes) -> None:
    with contextlib.suppress(OSError, UserError):
        index_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(_path(name), _seal(stamp, data) + b"\n" + data)
        for old in sorted(index_dir().glob("*.index"), key=lambda path: path.stat().st_mtime)[:-KEPT_FILES]:
            old.unlink()


def clear_indexes() -> None:
    shutil.rmtree(index_dir(), ignore_errors=True)


def _path(name: str) -> Path:
    return index_dir() / f"{hashlib.sha256(ascii(name).encode()).hexdigest()[:32]}.index"


def _seal(stamp: str, data: bytes) -> bytes:
    digest = hashlib.sha256(stamp.encode())
    digest.update(data)
    return digest.hexdigest().encode()
