"""Keeping what was made from files for as long as they stay the same."""

from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")


class Shelf(Generic[T]):
    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, T]] = {}

    def get(self, key: Hashable, files: Iterable[Path], make: Callable[[], T]) -> T:
        # A pipe has no stamp, and can be read only once.
        statuses = [path.stat() for path in files if path.is_file()]
        stamp = [(status.st_mtime_ns, status.st_size, status.st_ino) for status in statuses]
        if key not in self._kept or self._kept[key][0] != stamp:
            self._kept[key] = stamp, make()
        return self._kept[key][1]
