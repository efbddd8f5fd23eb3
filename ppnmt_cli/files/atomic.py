"""Writing a file so that an interruption leaves the old one intact."""

import os
import secrets
import shutil
from pathlib import Path

from ppnmt_cli.errors import UserError


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` in one step, keeping its permissions. Missing folders are made, and links are followed."""
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device such as /dev/stdout must not be replaced by a file.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        cause = f"cannot write it: {error.strerror or error}"
        raise UserError(cause, mend="Check the path and the free space.", file=path) from error


def scratch_name(folder: Path) -> Path:
    """To be created once. On Windows, `tempfile` takes a refusal for a name clash, and tries two billion times."""
    return folder / f".ppnmt-{secrets.token_hex(6)}.tmp"


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = scratch_name(path.parent)
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
