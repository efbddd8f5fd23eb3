"""`ppnmt memory`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from ppnmt_cli.cli.listing import print_table, print_text
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import Encoding, Memories, Profiles, Source, Target

if TYPE_CHECKING:
    from ppnmt_cli.memory.adding import Additions

app = typer.Typer(help="Add finished work to a translation memory, and search one.", no_args_is_help=True)

_NAMED_UNITS = 20


@app.command()
def add(
    memory: Annotated[Path, Argument(metavar="MEMORY.tmx", help="The memory. It is created if it is not there.")],
    work: Annotated[
        Path, Option("--from", metavar="FILE", help="A bilingual file, or the document that --translation translates.")
    ],
    translation: Annotated[Path | None, Option(metavar="FILE", help="The document's corrected translation.")] = None,
    source: Source = None,
    target: Target = None,
    encoding: Encoding = None,
    confirm: Annotated[
        str | None,
        Option(metavar="RANGE", help="First confirm these segments of an XLIFF job unchanged: 1-40,52, or all."),
    ] = None,
) -> None:
    """Take finished work into a memory, where it counts from the next run on.

    Unreviewed machine output, unconfirmed matches and rejected work are left out. The units that were there stay, and
    a correction wins over them.
    """
    from ppnmt_cli.memory.adding import add_to_memory

    segments = () if confirm is None else _ranges(confirm)
    result = add_to_memory(memory, work, translation, source, target, encoding=encoding, confirm=segments)
    print_text("".join(f"{line}\n" for line in result_lines(memory, result)))


def _ranges(text: str) -> list[range] | Literal["all"]:
    if text.strip().lower() == "all":
        return "all"
    ranges = []
    for piece in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", piece)
        if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
            raise typer.BadParameter("give segments as 7, as 1-40,52, or as all.", param_hint="--confirm")
        ranges.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return ranges


def result_lines(memory: Path, result: "Additions") -> list[str]:
    from ppnmt_cli.formats.inline import plain_text

    added = len(result.added) + len(result.older)
    counts = (
        f"added {added:,}, replaced {len(result.replaced):,}, already there {len(result.known):,}, "
        f"could not align {len(result.unaligned):,}"
    )
    lines = [f"{memory}: {counts}."]
    if result.machine:
        lines.append(f"Left out as unreviewed machine output: {len(result.machine):,}. Confirm them to take them in.")
    if result.matches:
        lines.append(f"Left out as unconfirmed matches: {len(result.matches):,}. Confirm them to take them in.")
    named = {
        "Replaced": result.replaced,
        "Stored, but older than the memory's own": result.older,
        "Left out as rejected": result.rejected,
        "Left out for a control character, which TMX cannot hold": result.unstorable,
        "Not aligned": result.unaligned,
    }
    for label, units in named.items():
        for unit in units[:_NAMED_UNITS]:
            sides = (plain_text(side) or "(nothing)" for side in (unit.source, unit.target))
            lines.append(f"{label}, {unit.location}: {' → '.join(sides)}")
        if len(units) > _NAMED_UNITS:
            lines.append(f"{label}: {len(units) - _NAMED_UNITS:,} more.")
    return lines


@app.command()
def search(
    ctx: typer.Context,
    text: Annotated[str, Argument(metavar="TEXT", help="Words or parts of words, in either language.")],
    memories: Memories = None,
    profiles: Profiles = None,
    source: Source = None,
    target: Target = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="Show at most this many units.")] = 20,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object for each unit.")] = False,
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor write a stored index.")] = False,
) -> None:
    """Show how the memory has translated some words: a concordance."""
    from ppnmt_cli.report.escaping import escaped_json
    from ppnmt_cli.workbench import Workbench
    from ppnmt_cli.workbench.overrides import Overrides, requested_profile, with_languages_of_memory

    profile = requested_profile(profiles or [], Overrides(source, target, memories=tuple(memories or ())), notify)
    if not profile.memories:
        ctx.fail("Name a memory with --memory, or a profile that has one.")
    if not any(map(str.isalnum, text)):
        ctx.fail("Give a word to search for.")
    found = Workbench(cache=not no_cache, notify=notify).memory(with_languages_of_memory(profile)).concordance(text)
    rows = [(entry.source, entry.target, entry.memory) for entry in found[:limit]]
    if as_json:
        records = ({"source": source, "target": target, "memory": memory} for source, target, memory in rows)
        print_text("".join(map(escaped_json, records)))
    elif rows:
        print_table(("Source", "Target", "Memory"), rows, wraps=True)
    if not found:
        notify("No unit holds these words.")
    elif len(found) > limit:
        notify(f"{len(found) - limit:,} more units hold these words: raise --limit to see them.")
