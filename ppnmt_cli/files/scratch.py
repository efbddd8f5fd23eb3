"""Hidden files and folders in which a result is prepared. They hold client text, so none may outlive its run."""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from contextlib import suppress
from pathlib import Path

_NAME = re.compile(r"\.ppnmt-(?:(?P<host>[0-9a-f]{8})-(?P<process>\d{1,9})-)?[0-9a-f]+\.tmp")
_LONGEST_WRITE_SECONDS = 600


def scratch_name(folder: Path) -> Path:
    """To be created once. On Windows, `tempfile` takes a refusal for a name clash, and tries two billion times."""
    return folder / f".ppnmt-{_host()}-{os.getpid()}-{secrets.token_hex(6)}.tmp"


def remove_abandoned(folder: Path) -> None:
    """Deletes what runs that were killed have left in `folder`."""
    for path in folder.glob(".ppnmt-*.tmp"):
        with suppress(OSError):
            if _is_abandoned(path):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _is_abandoned(path: Path) -> bool:
    if not (name := _NAME.fullmatch(path.name)):
        return False
    if not name["process"]:  # An earlier release's.
        return True
    if name["host"] == _host() and os.name == "posix" and not _is_running(int(name["process"])):
        return True
    return time.time() - path.stat().st_mtime > _LONGEST_WRITE_SECONDS


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)  # No signal is sent.
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


def _host() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"
