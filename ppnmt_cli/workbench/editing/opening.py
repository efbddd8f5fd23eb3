"""From the file that was named to the one that is edited, and on to the client's."""

from dataclasses import replace
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError, ignore
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.formats.document import DEFAULT_READING, ReadOptions
from ppnmt_cli.formats.editable.registry import can_be_edited
from ppnmt_cli.formats.editable.xliff import EditablePackage, EditableXliff
from ppnmt_cli.formats.jobs.cuts import has_content, sentence_ranges
from ppnmt_cli.formats.keyed.names import in_language
from ppnmt_cli.formats.registry import format_of
from ppnmt_cli.segments import Segment, SentenceResult, Translation
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.workbench.editing.session import Session
from ppnmt_cli.workbench.inputs import advice_on_missing, open_input, reading_for
from ppnmt_cli.workbench.outputs import as_job
from ppnmt_cli.workbench.overrides import profile_for_file
from ppnmt_cli.workbench.plan import FileTask, check_same_format, renamed


def open_session(
    file: Path,
    profile: Profile,
    reading: ReadOptions = DEFAULT_READING,
    notify: Notify = ignore,
) -> Session:
    """A document's job is made beside it, with empty targets, or opened again if it is there."""
    if not file.is_file():
        raise UserError("cannot read it: there is no such file", mend=advice_on_missing(file), file=file)
    if not can_be_edited(file, reading_for(reading, profile)):
        profile = profile_for_file(profile, str(file), None, None)
        file = _job_for(file, profile, reading, notify)
    if (terms := own_glossary(file)).is_file():
        profile = replace(profile, glossaries=(LexiconRef(terms), *profile.glossaries))
    memories = [memory for memory in profile.memories if memory.resolve() != file.resolve()]
    for memory in memories:
        # The first TMX is made by the first confirmation.
        if not memory.exists() and memory != next((each for each in memories if each.suffix.lower() == ".tmx"), None):
            raise UserError("cannot read it: there is no such file", mend=advice_on_missing(memory), file=memory)
        if not memory.exists():
            notify(f"{memory} is a new memory.")
    return Session.open(file, replace(profile, memories=tuple(memories)), reading.encoding, notify)


def own_glossary(job: Path) -> Path:
    """For the terms that no glossary of the profile can take."""
    return job.with_name(f"{job.stem}.terms.tsv")


def clients_file(session: Session, output: Path | None = None) -> Path | None:
    """Where a job's document is delivered: beside the original, under its name with the language. None for no job.

    That of a Trados package is its return package.
    """
    if isinstance(session.file, EditablePackage) and session.path.suffix.lower() == ".sdlppx":
        check_outputs([output := output or session.path.with_suffix(".sdlrpx")], [session.path])
        return output
    if not (isinstance(session.file, EditableXliff) and session.file.is_job):
        if output:
            cause = "it is edited in place, and is no job that ppnmt made from a document"
            raise UserError(cause, mend="Leave out -o.", file=session.path)
        return None
    provenance, profile = session.file.provenance, session.profile
    task = FileTask(session.path.parent / provenance.path, provenance.format)
    if output:
        check_same_format(task, output)
        return output
    # A job is other people's file, so it does not choose a folder to write in.
    beside = renamed(session.path.with_name(task.input.name or "document"), task)
    named = in_language(beside, beside, task.format, profile.source, profile.target, beside.parent)
    return named if named != beside else beside.with_stem(f"{beside.stem}.{profile.target}")


def _job_for(document: Path, profile: Profile, reading: ReadOptions, notify: Notify) -> Path:
    job = document.with_name(f"{document.name}.{profile.target}.xlf")
    if job.exists():
        notify(f"Going on with the job {job}")
        return job
    check_outputs([job], [document])
    task = FileTask(document, format_of(document), job, "1.2")
    opened = open_input(task, reading_for(reading, profile), notify)
    copies = [_in_sentences(line.segment, profile.source) for batch in opened.batches for line in batch]
    if not any(has_content(each.text) for each in copies):
        raise UserError("there is no text to translate", file=document)
    write_atomically(job, as_job(task, opened, copies, profile, has_targets=False), replacing=b"")
    notify(f"Made the job {job}")
    return job


def _in_sentences(segment: Segment, lang: str) -> Translation:
    """The segment as its own translation, by which a job's writer cuts it into units."""
    sentences = (segment.display(segment.text[start:end]) for start, end in sentence_ranges(segment, lang))
    return Translation(segment, segment.text, tuple(SentenceResult(each, each) for each in sentences), "copy")
