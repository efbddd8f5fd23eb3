"""A memory file's index and vocabulary: from the cache if the file is large, and otherwise built anew."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ppnmt_cli.errors import Notify
from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.memory.index import Counts, UnitIndex, build_index
from ppnmt_cli.memory.stored_units import read_entries
from ppnmt_cli.memory.vocabulary import Vocabulary

WORTH_STORING_BYTES = 256 * 2**10
_WORTH_A_NOTICE_BYTES = 8 * 2**20
_COUNTS = "counts.json"


def open_memory(
    path: Path, source_lang: str, target_lang: str, store: bool, notify: Notify
) -> tuple[UnitIndex, Vocabulary]:
    size = path.stat().st_size if path.is_file() else 0

    def build(folder: Path | None) -> UnitIndex:
        if size >= _WORTH_A_NOTICE_BYTES:
            notify(f"Indexing {path.name}" + (", which is done again only when it changes." if folder else "."))
        index, counts = build_index(read_entries(path, source_lang, target_lang), folder)
        if folder:
            (folder / _COUNTS).write_text(json.dumps(asdict(counts)), encoding="ascii")
        return UnitIndex(index, counts, path.name)

    def stored() -> UnitIndex | None:
        with suppress(OSError, ValueError):  # tantivy reports a full disk as a ValueError.
            if folder := entry.folder(build):
                return UnitIndex.open(folder, Counts(**json.loads((folder / _COUNTS).read_bytes())), path.name)
        return None

    name, enabled = (path.resolve(), source_lang, target_lang), store and size >= WORTH_STORING_BYTES
    entry = CacheEntry("memories", name, files=[path], enabled=enabled)
    learned = CacheEntry("memories", (*name, "vocabulary"), files=[path], enabled=enabled)
    index = stored() or build(None)
    return index, Vocabulary(index, source_lang, target_lang, learned)
