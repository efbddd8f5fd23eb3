"""`ppnmt count`."""

import json
from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from ppnmt_cli.cli.listing import print_table, print_text
from ppnmt_cli.cli.messages import ExitCode, complain, notify
from ppnmt_cli.cli.options import (
    Encoding,
    Existing,
    Files,
    FormatName,
    Memories,
    Profiles,
    Redo,
    Source,
    Target,
    Unwrap,
)
from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import ReadOptions

if TYPE_CHECKING:
    from ppnmt_cli.workbench.quote import Quote

ALL_FILES = "all files"


def count(
    files: Files = None,
    memories: Memories = None,
    profiles: Profiles = None,
    source: Source = None,
    target: Target = None,
    format_name: FormatName = None,
    encoding: Encoding = None,
    unwrap: Unwrap = False,
    redo: Redo = False,
    update: Existing = None,
    as_json: Annotated[bool, Option("--json", help="Print the counts as one JSON object.")] = False,
) -> None:
    """Count segments, words and characters for a quote.

    Each sentence is an exact match in a memory, a repetition, a fuzzy match or new. Of a bilingual file, only what
    is still to be translated counts. No model is needed.
    """
    from ppnmt_cli.workbench import Workbench
    from ppnmt_cli.workbench.overrides import Overrides, asked_languages, requested_profile
    from ppnmt_cli.workbench.plan import plan
    from ppnmt_cli.workbench.quote import Quote, Quoter

    profile = requested_profile(profiles or [], Overrides(source, target, memories=tuple(memories or ())), notify)
    tasks = plan(files or [], None, format_name, notify, None, asked_languages(profile), update)
    quoter = Quoter(Workbench(notify=notify), profile, ReadOptions(encoding, unwrap, redo))
    quotes: dict[str, Quote] = {}
    for task in tasks:
        try:
            quotes[task.name] = quoter.quote(task)
        except UserError as error:
            if error.file in (*profile.memories, *map(str, profile.memories)):
                raise
            complain(error)
    whole = sum(quotes.values(), Quote())
    if quotes and as_json:
        each = [{"file": name, **record(quote)} for name, quote in quotes.items()]
        print_text(json.dumps({"files": each, **record(whole)}, indent=2) + "\n")
    elif quotes:
        sections = list(quotes.items())
        if len(quotes) > 1:
            sections.append((ALL_FILES, whole))
        rows = (
            (name, band, *map(str, astuple(tally)))
            for name, quote in sections
            for band, tally in (*quote.bands.items(), ("total", quote.total))
        )
        print_table(("file", "band", "segments", "words", "characters"), rows)
    if len(quotes) < len(tasks):
        raise typer.Exit(ExitCode.FAILED)


def record(quote: "Quote") -> dict[str, Any]:
    return {"total": asdict(quote.total), "bands": {band: asdict(tally) for band, tally in quote.bands.items()}}
