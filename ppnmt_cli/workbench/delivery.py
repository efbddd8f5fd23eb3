"""Building the client's file from a job that has been edited. It needs no model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from ppnmt_cli.errors import Notify, UserError, ignore
from ppnmt_cli.files.backups import Saver
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.formats.jobs.merging import Merger, Problem
from ppnmt_cli.formats.jobs.reader import Job, read_job
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.updates import Update
from ppnmt_cli.formats.registry import format_of, open_document
from ppnmt_cli.workbench.outputs import save_strings, written
from ppnmt_cli.workbench.plan import FileTask, check_same_format


@dataclass(frozen=True)
class Delivery:
    problems: Sequence[Problem]
    is_written: bool
    units: int
    unreviewed: int
    """The units that are still machine output, neither changed nor confirmed."""


def merge(
    job: Path | str,
    output: Path | str,
    original: Path | str | None = None,
    *,
    force: bool = False,
    allow_empty: bool = False,
    notify: Notify = ignore,
) -> Delivery:
    """Writes nothing while there is a problem, unless by `force`."""
    job, output = Path(job), Path(output).expanduser()
    returned = read_job(read_bytes(job), str(job))
    provenance = returned.provenance
    _, target_lang = returned.languages
    if not target_lang:
        raise UserError("the job does not name its target language", mend="Save it from the CAT tool again.", file=job)
    if format_of(provenance.path) == "xliff" and not provenance.format:
        cause = f"this is a CAT tool's own file for {_name_of(provenance.path)}"
        raise UserError(cause, mend="Export the target file from the tool, and merge that.", file=job)
    path = Path(original) if original else None
    if path is None and provenance.data is None:
        path = _find_original(returned, job)
    task = FileTask(path or Path(provenance.path), provenance.format or format_of(path or ""), output)
    check_same_format(task, output)
    check_outputs([output], filter(None, (job, path)))
    data = read_bytes(path) if path else provenance.data or b""
    document = open_document(data, task.name, task.format, provenance.reading)
    update = None
    if isinstance(document, KeyedStrings):
        keys = {unit.key for unit in returned.units}
        update = Update(document, task.format, provenance.reading, _find_updated(returned, job, output), keys)
    merger = Merger(document, returned.units, allow_empty)
    is_written = force or all(problem.kind == "note" for problem in merger.problems)
    if is_written:
        so_far = []
        for translation in merger.translations:
            so_far.append(translation)
            for finding in document.check(so_far):
                merger.problems.append(Problem("note", translation.segment.location, finding.message))
        result = written(document, merger.translations, target_lang, output)
        if update:
            save_strings(Saver(notify), output, result, update, merger.translations, target_lang, edited_in=job)
        else:
            Saver(notify).save(output, result, edited_in=job)
    unreviewed = sum(unit.origin == "model" for unit in returned.units)
    return Delivery(merger.problems, is_written, len(returned.units), unreviewed)


def _find_original(returned: Job, job: Path) -> Path:
    recorded = returned.provenance.path
    name = _name_of(recorded)
    # A job is other people's file, so it is not followed to an absolute path or another machine.
    as_recorded = [] if Path(recorded).anchor else [job.parent / recorded]
    if found := next(filter(os.path.isfile, (*as_recorded, job.parent / name, Path(name))), None):
        return found
    cause = f"its original, {name}, is not beside it" if name else "it does not name its original"
    raise UserError(cause, mend="Name that file with --original.", file=job)


def _find_updated(returned: Job, job: Path, output: Path) -> Path | None:
    """The translation that has the keys which the job lacks."""
    if not (recorded := returned.provenance.reading.updates):
        return None
    as_recorded = [] if Path(recorded).anchor else [job.parent / recorded]
    if found := next(filter(os.path.isfile, (*as_recorded, output)), None):
        return found
    cause = f"it has only the keys that {_name_of(recorded)} lacked, and that file is not where it was"
    raise UserError(cause, mend="Name that file with -o.", file=job)


def _name_of(path: str) -> str:
    return PureWindowsPath(path).name
