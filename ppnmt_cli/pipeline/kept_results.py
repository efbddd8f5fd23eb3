"""Finished segments in the cache. The engine's cache spares a rerun the model; this spares it the passes and checks."""

import hashlib
import io
import pickle
import sysconfig
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ppnmt_cli import segments
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.formats.transfer import number, spelling
from ppnmt_cli.segments import Pair, Segment, Translation

_READ_AHEAD = 64
_LARGEST_READ = 2**22
"""A larger file is known by its size and times."""


class Placed(NamedTuple):
    """A segment between the words of the one before and the one after."""

    before: str
    segment: Segment
    after: str
    context: tuple[Pair, ...] = ()
    """The passages that its context is taken from."""


class KeptResults:
    def __init__(self, store: Cache, settings: object, files: Iterable[Path], has_memory: bool) -> None:
        """The repr of `settings`, with `files`, must hold all that a result depends on besides its segment."""
        self._store, self._has_memory = store, has_memory
        self._key = _digest((_code_version(), settings, [_stamp(file) for file in files]))

    @property
    def has_served(self) -> bool:
        """Whether these settings have translated before, so that nothing is wrong with them."""
        return bool(self._store.get([self._key]))

    def look_up(self, places: Iterable[Placed], options: object) -> Iterator[tuple[Placed, Translation | None]]:
        pending = iter(places)
        while batch := list(islice(pending, _READ_AHEAD)):
            keys = [self._key_of(placed, options) for placed in batch]
            found = self._store.get(keys)
            for placed, key in zip(batch, keys, strict=True):
                yield placed, _unpack(found[key], placed.segment) if key in found else None

    def keep(self, results: Mapping[Placed, Translation], options: object) -> None:
        if values := {self._key_of(placed, options): _pack(result) for placed, result in results.items()}:
            self._store.put(values | {self._key: b""})

    def _key_of(self, placed: Placed, options: object) -> bytes:
        segment = placed.segment
        codes = [(code.display, code.kind, code.is_word, code.payload is None) for code in segment.codes]
        own = vars(segment) | {"codes": codes, "flags": sorted(segment.flags), "location": ""}
        # A memory picks among its units by their surroundings, and pairs their tags with the segment's.
        tags = [(number(code), spelling(code)) for code in segment.codes]
        surroundings = self._has_memory and (placed.before, placed.after, segment.location, tags)
        return _digest((self._key, options, own, surroundings, placed.context))


class _RecordReader(pickle.Unpickler):
    """Makes nothing but the records of `segments`, whatever the cache's file holds."""

    def find_class(self, module: str, name: str) -> Any:
        found = vars(segments).get(name)
        if not (isinstance(found, type) and found.__module__ == module == segments.__name__):
            raise pickle.UnpicklingError(name)
        return found


def _pack(translation: Translation) -> bytes:
    """Without the segment, whose codes belong to an open document."""
    return zlib.compress(pickle.dumps(replace(translation, segment=Segment(""))), 1)


def _unpack(value: bytes, segment: Segment) -> Translation | None:
    try:
        translation: Translation = _RecordReader(io.BytesIO(zlib.decompress(value))).load()
    except (zlib.error, pickle.UnpicklingError, TypeError):
        return None
    return replace(translation, segment=segment)


def _digest(described: object) -> bytes:
    return hashlib.sha256(repr(described).encode()).digest()[:20]


def _stamp(file: Path) -> object:
    status = file.stat()
    if status.st_size <= _LARGEST_READ and file.is_file():
        return hashlib.sha256(file.read_bytes()).digest()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def _code_version() -> bytes:
    """Changes with any of the package's files, and whenever a library is installed or removed."""
    files = [file for file in Path(segments.__file__).parent.rglob("*.*") if file.suffix != ".pyc"]
    libraries = Path(sysconfig.get_path("purelib"))
    return _digest([(str(path), path.stat().st_mtime_ns) for path in sorted([*files, libraries]) if path.exists()])
