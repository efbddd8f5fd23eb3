"""`ppnmt translate`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import (
    AllowRemote,
    BeamSize,
    BriefText,
    ContextSize,
    Device,
    Encoding,
    Existing,
    Files,
    FormatName,
    Glossaries,
    JsonRecords,
    Memories,
    MemoryStrength,
    ModelName,
    NoCache,
    Precision,
    Preset,
    Profiles,
    Quiet,
    Redo,
    Report,
    Source,
    Strength,
    Strict,
    Target,
    Threads,
    Unwrap,
    filled,
    finite,
    one_of,
)
from ppnmt_cli.formats.document import ReadOptions

XLIFF_VERSIONS = ("1.2", "2", "2.0", "2.1")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def translate(
    ctx: typer.Context,
    files: Files = None,
    profiles: Profiles = None,
    source: Source = None,
    target: Target = None,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            callback=filled,
            help="The output file, or a folder for several. A file named .xlf is a job for a CAT tool.",
        ),
    ] = None,
    glossaries: Glossaries = None,
    memories: Memories = None,
    memory_strength: MemoryStrength = None,
    model: ModelName = None,
    allow_remote: AllowRemote = None,
    brief: BriefText = None,
    context: ContextSize = None,
    strength: Strength = None,
    beam: BeamSize = None,
    preset: Preset = None,
    format_name: FormatName = None,
    encoding: Encoding = None,
    unwrap: Unwrap = False,
    redo: Redo = False,
    update: Existing = None,
    xliff: Annotated[
        str | None,
        Option(
            metavar="VERSION",
            callback=one_of(XLIFF_VERSIONS),
            help="Write jobs in XLIFF 1.2, 2.0 or 2.1. An output named .xlf is 1.2 by default.",
        ),
    ] = None,
    max_line_length: Annotated[
        int, Option(metavar="N", min=0, help="For subtitles: the most characters in a line. 0 is no limit.")
    ] = ReadOptions.line_length,
    max_reading_speed: Annotated[
        float,
        Option(
            metavar="N", min=0, callback=finite, help="For subtitles: the most characters in a second. 0 is no limit."
        ),
    ] = ReadOptions.reading_speed,
    diff: Annotated[
        bool | None,
        Option("--diff/--no-diff", help="Compare with the unadapted translation. On by default on a terminal."),
    ] = None,
    json: JsonRecords = False,
    alternatives: Annotated[
        int, Option(metavar="N", min=0, max=16, show_default=False, help="Offer up to N other wordings in the review.")
    ] = 0,
    report: Report = None,
    tmx: Annotated[Path | None, Option(metavar="FILE", help="Export the run as a translation memory.")] = None,
    strict: Strict = False,
    quiet: Quiet = False,
    device: Device = "auto",
    threads: Threads = None,
    precision: Precision = "auto",
    no_cache: NoCache = False,
) -> None:
    """Translate text or documents under a profile.

    A terminal shows each sentence with what the profile changed. A pipe, or the file named by -o, gets only the
    translation, in the format of the input. Flags override the profile. With -s and -t and no profile, the
    translation is unadapted.
    """
    from ppnmt_cli.cli.display import Display, View
    from ppnmt_cli.cli.learning_progress import learning_bar
    from ppnmt_cli.cli.presenter import Presenter
    from ppnmt_cli.files.backups import Saver
    from ppnmt_cli.report.exports import Exports
    from ppnmt_cli.workbench import Options, Workbench
    from ppnmt_cli.workbench.overrides import (
        NAME_THE_LANGUAGES,
        UNDETERMINED,
        Overrides,
        asked_languages,
        requested_profile,
    )
    from ppnmt_cli.workbench.plan import STDIN, plan
    from ppnmt_cli.workbench.runs import Run

    if STDIN in (report, tmx):
        ctx.fail("--report and --tmx need a file's name, not -.")
    flags = Overrides(
        source,
        target,
        tuple(glossaries or ()),
        tuple(memories or ()),
        preset,
        beam,
        strength,
        memory_strength,
        brief,
        context,
    )
    profile = requested_profile(profiles or [], flags, notify)
    json_file = Path(output) if json and output and output.lower().endswith(JSON_SUFFIXES) else None
    tasks = plan(
        files or [],
        None if json_file or output == "-" else output,
        format_name,
        notify,
        xliff,
        asked_languages(profile),
        update,
    )
    if UNDETERMINED in (profile.source, profile.target) and all(task.is_text for task in tasks):
        ctx.fail(f"Which languages? {NAME_THE_LANGUAGES}")
    display = Display(json=json and not json_file, diff=diff, saved=bool(json_file or tasks[0].output), quiet=quiet)
    reviewed = bool(report or json_file) or display.view not in (View.NOTHING, View.TRANSLATION)
    if alternatives and not (report or json_file or display.view in (View.REVIEW, View.JSON)):
        notify("--alternatives has no effect here: they show on a terminal, in --json and in --report.")
        alternatives = 0
    reading = ReadOptions(encoding, unwrap, redo, line_length=max_line_length, reading_speed=max_reading_speed)
    options = Options(model, reviewed and diff is not False, alternatives, format_name, reading)
    saver = Saver(notify, remembers=not no_cache)
    presenter = Presenter(display, Exports(json_file, report, tmx, saver), len(tasks), uses_cache=not no_cache)
    workbench = Workbench(
        device=device,
        threads=threads,
        precision=precision,
        cache=not no_cache,
        notify=notify,
        allow_remote=allow_remote or (),
        progress=presenter.working,
        learning=lambda name: learning_bar(name, quiet),
    )
    run = Run(workbench.pipeline, tasks, profile, options, notify, filter(None, (json_file, report, tmx)), saver)
    display.check_fits(tasks)
    with presenter.bar:
        run.translate(presenter)
    raise typer.Exit(presenter.sum_up(strict))
