"""Turn files and folders into tasks: one input, and where its translation goes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.formats.keyed.names import holds_source_strings, in_language
from ppnmt_cli.formats.registry import can_hold, format_of

STDIN = Path("-")
MAX_NAMED = 5
_JOB_SUFFIXES = (".xlf", ".xliff")
_RENAMED = {".pot": ".po", ".sdlppx": ".sdlrpx"}


@dataclass(frozen=True)
class FileTask:
    """One input, and where its translation goes."""

    input: Path
    format: str | None
    """None where neither the flag nor the extension says."""
    output: Path | None = None
    xliff: str | None = None
    """The version, where the output is a job for a CAT tool."""
    existing: Path | None = None
    """For keyed strings: the translation to bring up to date, if that is not the output."""

    @property
    def name(self) -> str:
        return "<stdin>" if self.input == STDIN else str(self.input)

    @property
    def is_text(self) -> bool:
        return self.format == "text"


def plan(
    files: Sequence[Path],
    output: str | None,
    format_name: str | None,
    notify: Notify,
    xliff: str | None = None,
    languages: tuple[str | None, str | None] = (None, None),
    existing: Path | None = None,
) -> list[FileTask]:
    files = list(dict.fromkeys(files)) or [STDIN]
    destination = Path(output).expanduser() if output else None
    several = len(files) > 1 or files[0].is_dir()
    if existing and (several or not existing.is_file()):
        cause = "--update is for one input" if several else "cannot read it: there is no such file"
        raise UserError(cause, mend="Name one file of strings, and its translation with --update.", file=existing)
    source_lang, target_lang = languages
    into_folder = bool(output and destination and (several or destination.is_dir() or output.endswith(("/", os.sep))))
    if destination and into_folder:
        check_folder(destination, files)
    elif destination and destination.suffix.lower() in _JOB_SUFFIXES:
        xliff = xliff or "1.2"
    tasks = []
    for file in files:
        is_folder = file != STDIN and file.is_dir()
        for path in documents_in(file, destination, format_name, source_lang, notify) if is_folder else [file]:
            own_format = format_name or ("text" if path == STDIN else format_of(path))
            task = FileTask(path, own_format, destination, None if own_format == "xliff" else xliff, existing)
            if destination and into_folder:
                relative = path.relative_to(file) if is_folder else Path(path.name)
                if target_lang:
                    relative = in_language(relative, path, own_format, source_lang, target_lang, destination)
                task = replace(task, output=destination / renamed(relative, task))
            tasks.append(task)
    if destination and not into_folder:
        check_same_format(tasks[0], destination)
    return tasks


def renamed(path: Path, task: FileTask) -> Path:
    """A translated template is a catalogue, and a translated package a return package."""
    if task.xliff:
        return path.with_name(f"{path.name}.xlf")
    return path.with_suffix(_RENAMED.get(path.suffix.lower(), path.suffix))


def check_folder(folder: Path, files: Sequence[Path]) -> None:
    if STDIN in files:
        cause = "the standard input has no name to give a file in this folder"
        raise UserError(cause, mend="Name a file.", file=folder)
    if not folder.is_dir() and (folder.exists() or format_of(folder)):
        raise UserError("several files need a folder for their output", mend="Give -o a folder.", file=folder)


def check_same_format(task: FileTask, output: Path) -> None:
    given = task.format or "text"
    if task.xliff:
        if output.suffix.lower() not in _JOB_SUFFIXES and not output.is_char_device():
            raise UserError("--xliff writes an XLIFF file", mend="Give the output the extension .xlf.", file=output)
    elif output.suffix.lower() != task.input.suffix.lower() and not can_hold(output, given):
        fix = "give it the same extension" if task.input.suffix else "name that with --format"
        fix += ", or .xlf for a CAT tool" if format_of(output) == "xliff" else ""
        if given == "xliff":
            fix += ". `ppnmt merge` builds the client's file from a job"
        cause = f"cannot convert {given} to {format_of(output) or output.suffix[1:]}"
        raise UserError(cause, mend=f"The output has the format of the input: {fix}.", file=output)


def documents_in(
    folder: Path, destination: Path | None, format_name: str | None, lang: str | None, notify: Notify
) -> list[Path]:
    files = list(visible_files(folder, destination, notify))
    unknown = [path for path in files if not (format_name or format_of(path))]
    others = [path for path in files if not format_name and not holds_source_strings(path, format_of(path), lang)]
    left_out = {*unknown, *others}
    documents = [path for path in files if path not in left_out]
    if others and not documents:
        cause = "no file in the folder looks like an app's source strings"
        raise UserError(cause, mend="Name the files, or their format with --format.", file=folder)
    if not documents:
        cause = "the folder holds no file of a known format"
        raise UserError(cause, mend="Name the format with --format.", file=folder)
    for reason, paths in (
        ("the format is unknown", unknown),
        ("they do not look like an app's source strings", others),
    ):
        if skipped := [str(path.relative_to(folder)) for path in paths]:
            rest = f" and {len(skipped) - MAX_NAMED:,} more" if len(skipped) > MAX_NAMED else ""
            notify(f"{folder}: left out, because {reason}: {', '.join(skipped[:MAX_NAMED])}{rest}")
    return documents


def visible_files(folder: Path, destination: Path | None, notify: Notify) -> Iterator[Path]:
    """All but hidden files, Word's lock files, and the output of an earlier run."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or (destination and path.resolve() == destination.resolve()):
            continue
        if path.is_symlink() and path.is_dir():
            notify(f"{path}: left out, because it is a link to a folder")
        elif path.is_dir():
            yield from visible_files(path, destination, notify)
        elif path.is_file() or path.is_symlink():
            yield path
