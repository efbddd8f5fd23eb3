"""`ppnmt edit`."""

import os
import sys
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ppnmt_cli.cli.merge import merge
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import (
    AllowRemote,
    BeamSize,
    BriefText,
    Device,
    Encoding,
    Glossaries,
    ModelName,
    NoCache,
    Precision,
    Profiles,
    Source,
    Target,
    Threads,
    Unwrap,
)
from ppnmt_cli.errors import UserError, counted
from ppnmt_cli.formats.document import ReadOptions

if TYPE_CHECKING:
    from ppnmt_cli.workbench.editing.session import Session

_PATIENCE_SECONDS = 10


def edit(
    file: Annotated[Path, Argument(metavar="FILE", help="A job, any bilingual file, or a document.")],
    profiles: Profiles = None,
    source: Source = None,
    target: Target = None,
    glossaries: Glossaries = None,
    memories: Annotated[
        list[Path] | None,
        Option("--memory", metavar="FILE", help="A translation memory. The first TMX gets your confirmations."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The client's file. By default, manual.de.docx for manual.docx."),
    ] = None,
    model: ModelName = None,
    no_model: Annotated[bool, Option("--no-model", help="Edit with the memory, the glossary and the checks.")] = False,
    allow_remote: AllowRemote = None,
    brief: BriefText = None,
    beam: BeamSize = None,
    encoding: Encoding = None,
    unwrap: Unwrap = False,
    device: Device = "auto",
    threads: Threads = None,
    precision: Precision = "auto",
    no_cache: NoCache = False,
) -> None:
    """Correct a translation in the terminal, while the model follows your typing.

    A bilingual file is edited in place. For a document, a job is made beside it, and leaving offers to write the
    client's file. Each confirmation is saved at once, and teaches the drafts that follow. F1 lists the keys.
    """
    from ppnmt_cli.editor.app import Editor
    from ppnmt_cli.files.backups import Saver
    from ppnmt_cli.formats.editable.xliff import EditablePackage
    from ppnmt_cli.workbench import Workbench
    from ppnmt_cli.workbench.editing.assistant import Assistant, Interruption
    from ppnmt_cli.workbench.editing.background import Background
    from ppnmt_cli.workbench.editing.desk import Desk
    from ppnmt_cli.workbench.editing.opening import clients_file, open_session
    from ppnmt_cli.workbench.overrides import Overrides, requested_profile

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("editing needs a terminal", mend="In a script or a pipe, use `ppnmt translate`.")
    # Anything that a library printed would land in the middle of the screen.
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    notices, interruption = deque[str](), Interruption()
    flags = Overrides(source, target, tuple(glossaries or ()), tuple(memories or ()), beam=beam, brief=brief)
    profile = requested_profile(profiles or [], flags, notices.append)
    session = open_session(file, profile, ReadOptions(encoding, unwrap), notices.append)
    delivery = clients_file(session, output)
    workbench = Workbench(
        device=device,
        threads=threads,
        precision=precision,
        cache=not no_cache,
        notify=notices.append,
        progress=interruption,
        allow_remote=allow_remote or (),
    )
    desk = Desk(session)
    background = Background(desk, Assistant(workbench, session.profile, model, interruption), not no_model)
    editor = Editor(desk, background, notices, delivery)
    try:
        is_delivered = editor.run()
    finally:
        editor.take_typing()
        interruption.is_wanted = True
        notices.clear()
        background.close()
        for notice in notices:
            notify(notice)
        _sum_up(session)
        for thread in editor.busy.values():  # Python aborts if it ends while a thread is inside torch.
            thread.join(_PATIENCE_SECONDS)
    if is_delivered and delivery and isinstance(session.file, EditablePackage):
        Saver(notify).save(delivery, session.file.return_package(session.profile.target), session.path)
        notify(f"Wrote the return package {delivery}")
    elif is_delivered and delivery:
        deliver(session.path, delivery)
    raise typer.Exit(editor.return_code or bool(session.trouble and session.unsaved))


def deliver(job: Path, output: Path) -> None:
    """The translator was told of the empty segments. Any other problem stops it, as it stops `ppnmt merge`."""
    from ppnmt_cli.workbench import delivery

    result = delivery.merge(job, str(output), None, notify=notify)
    problems = [problem for problem in result.problems if problem.kind != "note"]
    if any(problem.kind != "empty" for problem in problems):
        merge(job, str(output))
    if problems:
        delivery.merge(job, str(output), None, force=True, notify=notify)
    for note in (problem for problem in result.problems if problem.kind == "note"):
        notify(f"{note.place}: {note.message}")
    gaps = f", with the source's text in {counted(len(problems), 'empty segment')}" * bool(problems)
    notify(f"Wrote {output}{gaps}.")


def _sum_up(session: "Session") -> None:
    notify(f"{session.path}: {session.done:,} of {counted(len(session.rows), 'segment')} confirmed.")
    if not session.unsaved:
        return
    reason = session.trouble or "a tag is out of place"
    kept = f"The next `ppnmt edit` takes it from {session.journal}" if session.journal else "Copy it from here:"
    notify(f"The file lacks your work on {counted(len(session.unsaved), 'segment')}: {reason}. {kept}")
    for row in () if session.journal else session.unsaved:
        notify(f"{session.number(row) + 1}\t{row.segment.display()}\t{row.segment.display(row.target)}")
