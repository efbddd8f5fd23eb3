"""Check, before any work is done, that the results can be written and will destroy nothing."""

import os
import sys
from collections.abc import Hashable, Iterable
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import in_use_error
from ppnmt_cli.files.identity import identity, stream_identity
from ppnmt_cli.files.scratch import remove_abandoned, scratch_name


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path], reads_stdin: bool = False) -> None:
    """A folder among the inputs, such as a model's, stands for its files."""
    files = (file for path in inputs for file in (path.glob("*") if path.is_dir() else [path]))
    protected = {identity(file): str(file) for file in files}
    if reads_stdin and (piped := stream_identity(sys.stdin)):
        protected[piped] = "the standard input"
    if name := protected.get(stream_identity(sys.stdout)):
        raise UserError(f"the standard output goes to an input, {name}", mend="Redirect it to another file.")
    taken: set[Hashable] = set()
    folders: set[Path] = set()
    for path in outputs:
        if path.is_char_device():
            continue
        if (key := identity(path)) in protected:
            raise UserError(f"this would overwrite an input, {protected[key]}", mend="Choose another name.", file=path)
        if key in taken:
            raise UserError("two results would be written to this file", mend="Give each its own name.", file=path)
        taken.add(key)
        check_writable(path)
        folders.add(Path(os.path.realpath(path)).parent)
    for folder in folders:
        remove_abandoned(folder)


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise UserError("this is a folder", mend="Name a file.", file=path)
    if path.exists() and not os.access(path, os.W_OK):
        raise UserError("the file is read-only", mend="Choose another name.", file=path)
    if path.exists() and not path.is_file():
        return
    try:
        if path.exists():
            path.open("r+b").close()
    except OSError as error:
        raise in_use_error(path) from error
    folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    try:
        probe = scratch_name(folder)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        cause = f"cannot write in {folder}: {error.strerror}"
        raise UserError(cause, mend="Choose another place.", file=path) from error
