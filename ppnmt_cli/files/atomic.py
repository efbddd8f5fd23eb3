"""Writing a file so that an interruption or another writer loses nothing."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.scratch import scratch_name

_LOCK_WAIT_SECONDS = 600


def write_atomically(path: Path, data: bytes, replacing: bytes | None = None) -> None:
    """Replace `path`, keeping its permissions, owner, group and links. Missing folders are made.

    `replacing` is what the file held when `data` was made from it. If it holds anything else now, it stays.
    """
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device such as /dev/stdout must not be replaced by a file.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data, replacing)
    except OSError as error:
        cause = f"cannot write it: {error.strerror or error}"
        raise UserError(cause, mend="Check the path and the free space.", file=path) from error


def in_use_error(path: Path) -> UserError:
    """Windows lets nobody write or replace a file that Word or Excel has open, and says only "access denied"."""
    cause = "the file is open in another program, or protected"
    return UserError(cause, mend="Close it there, or choose another name.", file=path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Makes other runs that update `path` wait. The empty lock file stays beside it, for teammates to share."""
    from filelock import FileLock, Timeout

    real = Path(os.path.realpath(path))
    lock = FileLock(real.with_name(f".{real.name}.lock"), timeout=_LOCK_WAIT_SECONDS, mode=0o666)
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UserError("another run is still changing it", mend="Try again when that has ended.", file=path) from None
    except OSError as error:
        cause = f"cannot lock it against other runs: {error.strerror or error}"
        raise UserError(cause, mend=f"Check that you may write {lock.lock_file}.", file=path) from error
    try:
        yield
    finally:
        with suppress(OSError):
            # In a folder such as /tmp, filelock refuses another user's lock file, so it would shut teammates out.
            if real.parent.stat().st_mode & stat.S_ISVTX:
                os.unlink(lock.lock_file)
        lock.release()


def copy_to_backup(path: Path, is_hidden: bool = False) -> Path:
    """A new copy beside the file. It keeps the extension, so that it opens with a double click."""
    names = (path.with_name(f"{'.' * is_hidden}{path.stem}.backup-{number}{path.suffix}") for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    backup.touch(mode=0o600, exist_ok=False)
    try:
        _copy_owner(path, backup)
        shutil.copy2(path, backup)
    except BaseException:
        backup.unlink()
        raise
    return backup


def _replace(path: Path, data: bytes, replacing: bytes | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, exists = scratch_name(path.parent), path.exists()
    try:
        # Nobody else may open it before it has the permissions of the file that it replaces.
        draft.touch(mode=0o600 if exists else 0o666, exist_ok=False)
        can_replace = not exists or (path.stat().st_nlink <= 1 and _copy_owner(path, draft))
        if can_replace:
            _write(draft, data)
        if exists and can_replace:
            shutil.copystat(path, draft)  # On Linux, with its access control list.
            os.utime(draft)
        if replacing is not None and replacing != (path.read_bytes() if path.exists() else b""):
            raise UserError("another program has just changed it", mend="Run the command again.", file=path)
        try:
            if can_replace:
                draft.replace(path)
            else:
                _overwrite(path, data)
        except PermissionError as error:
            raise in_use_error(path) from error
    finally:
        draft.unlink(missing_ok=True)


def _overwrite(path: Path, data: bytes) -> None:
    """For a file with hard links or another user's, whose place no new file can take. A kill leaves the backup."""
    backup = copy_to_backup(path)
    try:
        _write(path, data)
    except BaseException:
        if (old := backup.read_bytes()) != path.read_bytes():
            _write(path, old)
        backup.unlink()
        raise
    backup.unlink()


def _write(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _copy_owner(model: Path, path: Path) -> bool:
    """Whether `path` now has both the owner and the group of `model`. Only root may give a file away."""
    wanted = model.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, -1, wanted.st_gid)
            os.chown(path, wanted.st_uid, -1)
    got = path.stat()
    return (got.st_uid, got.st_gid) == (wanted.st_uid, wanted.st_gid)
