"""Telling whether two names mean one file. WebDAV and sshfs drives give every file the inode 0, which says nothing."""

import os
import stat
from collections.abc import Hashable
from pathlib import Path
from typing import IO, Any


def identity(path: Path) -> Hashable:
    """Equal for two names of one file, be they symbolic links, hard links or another letter case."""
    real = os.path.realpath(path)
    try:
        status = os.stat(real)
    except OSError:
        return os.path.normcase(real)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(real)


def is_same_file(one: Path, other: Path) -> bool:
    return identity(one) == identity(other)


def stream_identity(stream: IO[Any]) -> Hashable:
    """The identity of the file that a stream is redirected to, or None where there is none to tell."""
    status = _file_status(stream)
    return (status.st_dev, status.st_ino) if status and status.st_ino else None


def is_redirected(stream: IO[Any]) -> bool:
    """Whether a file lies behind it, and not a pipe or a terminal."""
    return _file_status(stream) is not None


def _file_status(stream: IO[Any]) -> os.stat_result | None:
    try:
        status = os.fstat(stream.fileno())
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None
