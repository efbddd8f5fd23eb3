"""`ppnmt check`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ppnmt_cli.cli.messages import ExitCode, notify
from ppnmt_cli.cli.options import (
    AllowRemote,
    Device,
    Encoding,
    Glossaries,
    JsonRecords,
    ModelName,
    NoCache,
    Precision,
    Profiles,
    Quiet,
    Report,
    Source,
    Strict,
    Target,
    Threads,
    Unwrap,
)
from ppnmt_cli.formats.document import ReadOptions


def check(
    ctx: typer.Context,
    file: Annotated[
        Path, Argument(metavar="FILE", help="A bilingual file (XLIFF, TMX, PO, a table), or a source document.")
    ],
    translation: Annotated[Path | None, Option(metavar="FILE", help="The source document's translation.")] = None,
    profiles: Profiles = None,
    source: Source = None,
    target: Target = None,
    glossaries: Glossaries = None,
    model: ModelName = None,
    allow_remote: AllowRemote = None,
    no_model: Annotated[
        bool, Option("--no-model", help="Start at once, with no search for omissions and no doubtful words.")
    ] = False,
    encoding: Encoding = None,
    unwrap: Unwrap = False,
    json: JsonRecords = False,
    report: Report = None,
    strict: Strict = False,
    quiet: Quiet = False,
    device: Device = "auto",
    threads: Threads = None,
    precision: Precision = "auto",
    no_cache: NoCache = False,
) -> None:
    """Review a finished translation, human or machine. No file is changed.

    It runs the checks of `translate`, and shows each segment that has a finding, then the riskiest others. With a
    profile it also finds the wrong register, and missing or forbidden terms.
    """
    from ppnmt_cli.checks.scope import Scope
    from ppnmt_cli.checks.variants import JobTerms
    from ppnmt_cli.cli.display import Display
    from ppnmt_cli.cli.learning_progress import learning_bar
    from ppnmt_cli.files.backups import Saver
    from ppnmt_cli.files.safeguards import check_outputs
    from ppnmt_cli.report import terminal
    from ppnmt_cli.report.exports import Exports
    from ppnmt_cli.report.progress import Bar
    from ppnmt_cli.report.summary import Summary
    from ppnmt_cli.workbench import Options, Workbench
    from ppnmt_cli.workbench.overrides import Overrides, files_behind, requested_profile

    if model and no_model:
        ctx.fail("Give either --model or --no-model.")
    if Path("-") in (file, translation, report):
        ctx.fail("check needs a file's name, not -.")
    profile = requested_profile(profiles or [], Overrides(source, target, tuple(glossaries or ())), notify)
    check_outputs(filter(None, [report]), [*filter(None, [file, translation]), *files_behind(profile, model)])
    workbench = Workbench(
        device=device,
        threads=threads,
        precision=precision,
        cache=not no_cache,
        notify=notify,
        learning=lambda name: learning_bar(name, quiet),
        allow_remote=allow_remote or (),
    )
    options = Options(model, reading=ReadOptions(encoding, unwrap))
    work = workbench.check(file, profile, translation, options, use_model=not no_model)

    display, name = Display(json=json, diff=None, saved=True, quiet=quiet), str(file)
    summary = Summary(job_terms=JobTerms(not no_cache))
    summary.job_terms.start_file(name, work.profile)
    summary.scopes.append(Scope(work.profile.source, work.profile.target, reads=bool(work.model_name)))
    exports = Exports(None, report, None, Saver(notify, remembers=not no_cache))
    exports.start_file(name, work.profile, work.model_name or "no model")
    with Bar(display.progress_console(reads_stdin=False), file.name, work.total) as bar:
        for number, reviewed in enumerate(work.translations, 1):
            summary.add(name, reviewed)
            exports.add(name, reviewed)
            if json:
                display.show_review(name, reviewed, "\n", summary.job_terms.variants if number == work.total else None)
            elif reviewed.findings:
                terminal.show_translation(display.console, reviewed)
            bar.advance()
    for line in () if quiet else (*summary.variant_listing(), *summary.withheld_listing()):
        notify(line)
    for line in summary.closing(quiet):
        notify(line)
    exports.write(summary, [])
    raise typer.Exit(ExitCode.FINDINGS if strict and summary.findings else ExitCode.OK)
