"""`ppnmt merge`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import filled
from ppnmt_cli.errors import UserError, counted

_MENDS = {
    "tag": "Correct the tags in the CAT tool.",
    "empty": "Fill the empty targets, or pass --allow-empty if they are meant.",
    "original": "Name the file that was translated with --original, or translate the new one with --memory {job}.",
}


def merge(
    job: Annotated[Path, Argument(metavar="JOB", help="The XLIFF file, as the CAT tool saved it.")],
    output: Annotated[str, Option("--output", "-o", metavar="FILE", callback=filled, help="The client's file.")],
    original: Annotated[
        Path | None, Option(metavar="FILE", help="The file that was translated. By default, the one the job names.")
    ] = None,
    allow_empty: Annotated[
        bool, Option("--allow-empty", help="Leave out the sentences whose target is empty.")
    ] = False,
    force: Annotated[
        bool, Option("--force", help="Write the file in spite of problems, with the source's text or tags there.")
    ] = False,
) -> None:
    """Build the client's file from an edited XLIFF job.

    The job is one that `ppnmt translate FILE -o job.xlf` wrote. No model is needed. A lost tag, an empty target or a
    changed original is named by segment, and nothing is written.
    """
    from ppnmt_cli.workbench import delivery

    result = delivery.merge(job, output, original, force=force, allow_empty=allow_empty, notify=notify)
    for problem in result.problems:
        notify(str(UserError(f"{problem.place}: {problem.message}", file=job, line=problem.line)))
    kinds = [problem.kind for problem in result.problems if problem.kind != "note"]
    if not result.is_written:
        mends = " ".join(_MENDS[kind].format(job=job) for kind in dict.fromkeys(kinds))
        cause = f"{counted(len(kinds), 'problem')}, so {output} was not written"
        raise UserError(cause, mend=f"{mends} --force writes it anyway.", file=job)
    forced = f", in spite of {counted(len(kinds), 'problem')}" if kinds else ""
    unreviewed = f" Still unreviewed machine output: {result.unreviewed:,}." if result.unreviewed else ""
    notify(f"Merged {counted(result.units, 'unit')} into {output}{forced}.{unreviewed}")
