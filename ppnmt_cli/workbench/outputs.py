"""What a translated input becomes: a file of its own format, or a job for a CAT tool."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.files.backups import Saver
from ppnmt_cli.formats.document import Document
from ppnmt_cli.formats.jobs.provenance import Provenance
from ppnmt_cli.formats.jobs.writer import write_job
from ppnmt_cli.formats.keyed.updates import Update, record_path
from ppnmt_cli.formats.trados_package import TradosPackage
from ppnmt_cli.segments import SentenceResult, Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.inputs import Input
from ppnmt_cli.workbench.plan import STDIN, FileTask


def written(document: Document, translations: Sequence[Translation], target_lang: str, output: Path | None) -> bytes:
    if isinstance(document, TradosPackage) and output and output.suffix.lower() == ".sdlppx":
        return document.write_same_kind(translations, target_lang)
    return document.write(translations, target_lang)


def save_strings(
    saver: Saver,
    path: Path,
    data: bytes,
    update: Update,
    translations: Sequence[Translation],
    lang: str,
    edited_in: Path | None = None,
) -> None:
    """Keyed strings, and beside them the record that the next update needs."""
    record = update.record(data, path, translations, lang)
    saver.save_resource(path, data, edited_in, update.keeps_work)
    if path.is_file():
        write_atomically(record_path(path), record)


def as_job(
    task: FileTask, opened: Input, translations: Sequence[Translation], profile: Profile, has_targets: bool = True
) -> bytes:
    assert task.xliff
    reading = replace(opened.reading, updates=_path_from(task.output, task.existing) if task.existing else None)
    if task.input == STDIN:
        provenance = Provenance("stdin", task.format, reading, opened.data)
    else:
        provenance = Provenance(_path_from(task.output, task.input), task.format or "text", reading)
    return write_job(translations, (profile.source, profile.target), provenance, task.xliff, has_targets)


def checked_by_format(document: Document, translations: Sequence[Translation]) -> Translation:
    """The last of the translations, with the findings that only its format can make."""
    last = translations[-1]
    if not (findings := document.check(translations)):
        return last
    *others, closing = last.sentences or [SentenceResult(last.segment.display().strip(), last.target.strip())]
    return replace(last, sentences=(*others, replace(closing, findings=(*closing.findings, *findings))))


def _path_from(job: Path | None, original: Path) -> str:
    start, goal = (job or Path("job")).absolute().parent, original.absolute()
    is_on_same_drive = start.drive.lower() == goal.drive.lower()
    return Path(os.path.relpath(goal, start)).as_posix() if is_on_same_drive else original.name
