"""Indexes of large memories, kept between runs. One that is stale or damaged is built again."""

import hashlib
import json
import shutil
import tempfile
import zlib
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ppnmt_cli.errors import Notify
from ppnmt_cli.memory.index import Counts, UnitIndex, build_index
from ppnmt_cli.memory.stored_units import read_entries
from ppnmt_cli.paths import cache_dir

WORTH_STORING_BYTES = 256 * 2**10
_WORTH_A_NOTICE_BYTES = 8 * 2**20
_KEPT_INDEXES = 12
_SEAL = "seal.json"


def memory_index_dir() -> Path:
    return cache_dir() / "memories"


def index_of(path: Path, source_lang: str, target_lang: str, store: bool, notify: Notify) -> UnitIndex:
    size = path.stat().st_size if path.is_file() else 0
    folder = _folder(path, source_lang, target_lang) if store and size >= WORTH_STORING_BYTES else None
    if folder and (stored := _open(folder, path.name)):
        return stored
    if size >= _WORTH_A_NOTICE_BYTES:
        notify(f"Indexing {path.name}" + (", which is done again only when it changes." if folder else "."))
    if folder:
        with suppress(OSError, ValueError):  # tantivy reports a full disk as a ValueError.
            _save(path, source_lang, target_lang, folder)
        if stored := _open(folder, path.name):
            return stored
    return UnitIndex(*build_index(read_entries(path, source_lang, target_lang), None), path.name)


def _folder(path: Path, source_lang: str, target_lang: str) -> Path:
    """Named by the file, and then by what it holds: a date or a size would miss some changes."""
    name = hashlib.sha256(ascii((path.resolve(), source_lang, target_lang)).encode()).hexdigest()[:24]
    return memory_index_dir() / f"{name}-{_checksum(path):08x}{_reader_version():08x}"


def _open(folder: Path, name: str) -> UnitIndex | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        seal = json.loads((folder / _SEAL).read_bytes())
        if seal["files"] == _checksums(folder):
            (folder / _SEAL).touch()
            return UnitIndex.open(folder, Counts(**seal["counts"]), name)
    return None


def _save(path: Path, source_lang: str, target_lang: str, folder: Path) -> None:
    """Built aside and then renamed, so that another run never sees half of it."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="new", ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch, "index")
        draft.mkdir()
        _, counts = build_index(read_entries(path, source_lang, target_lang), draft)
        (draft / _SEAL).write_text(json.dumps({"counts": asdict(counts), "files": _checksums(draft)}))
        by_last_use = sorted(folder.parent.glob(f"*/{_SEAL}"), key=lambda seal: seal.stat().st_mtime)
        outdated = folder.parent.glob(f"{folder.name.partition('-')[0]}-*")
        for old in [*outdated, *(seal.parent for seal in by_last_use[:-_KEPT_INDEXES])]:
            shutil.rmtree(old, ignore_errors=True)
        draft.rename(folder)


def _checksums(folder: Path) -> dict[str, int]:
    files = (file for file in folder.iterdir() if file.name != _SEAL and not file.name.startswith("."))
    return {file.name: _checksum(file) for file in files}


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


@cache
def _reader_version() -> int:
    """A digest of the code that turns a file into an index, so that an upgrade never reads an older one."""
    package = Path(__file__).parents[1]
    files = [file for folder in ("memory", "formats", "tables") for file in sorted((package / folder).rglob("*.py"))]
    return zlib.crc32(b"".join(file.read_bytes() for file in files))
