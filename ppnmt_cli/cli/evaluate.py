"""`ppnmt eval`."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import (
    AllowRemote,
    BeamSize,
    BriefText,
    ContextSize,
    Device,
    Glossaries,
    Memories,
    MemoryStrength,
    ModelName,
    Precision,
    Preset,
    Source,
    Strength,
    Target,
    Threads,
    names_of,
)
from ppnmt_cli.errors import UserError
from ppnmt_cli.settings import Profile

if TYPE_CHECKING:
    from ppnmt_cli.evaluation.comparison import Result
    from ppnmt_cli.workbench.overrides import Overrides


def evaluate(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="TEST", help="JSON Lines, a file of pairs, or a source file and a reference file."),
    ],
    profile: Annotated[
        list[str] | None,
        typer.Option(
            "--profile",
            "-p",
            metavar="NAME|PATH",
            autocompletion=names_of("profiles"),
            help="Repeat for more rows. A+B combines two in one.",
        ),
    ] = None,
    source: Source = None,
    target: Target = None,
    reference: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="formal, informal, feminine, masculine or reference. By default, the one in the profile's name.",
        ),
    ] = None,
    model: ModelName = None,
    allow_remote: AllowRemote = None,
    brief: BriefText = None,
    context: ContextSize = None,
    glossary: Glossaries = None,
    memories: Memories = None,
    memory_strength: MemoryStrength = None,
    terms: Annotated[bool, typer.Option(help="Give the translator each row's terms. They are counted anyway.")] = True,
    beam: BeamSize = None,
    strength: Strength = None,
    preset: Preset = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Use the first N rows.")] = None,
    bertscore: Annotated[bool, typer.Option("--bertscore", help="Add BERTScore F1. Needs the extra.")] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each profile's translations there, a line per row.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead of the table.")] = False,
    device: Device = "auto",
    threads: Threads = None,
    precision: Precision = "auto",
    cache: Annotated[bool, typer.Option(help="Use and fill the translation cache.")] = True,
) -> None:
    """Measure profiles on a test set, beside unadapted output."""
    from ppnmt_cli.cli.evaluate_table import print_results, track
    from ppnmt_cli.cli.learning_progress import learning_bar
    from ppnmt_cli.evaluation.comparison import Comparison
    from ppnmt_cli.evaluation.scores import require_bertscore
    from ppnmt_cli.evaluation.testsets import choose_reference, read_rows
    from ppnmt_cli.workbench import Workbench
    from ppnmt_cli.workbench.overrides import Overrides

    if bertscore:
        require_bertscore()
    files_of_flags = tuple(glossary or ()), tuple(memories or ())
    flags = Overrides(source, target, *files_of_flags, preset, beam, strength, memory_strength, brief, context)
    profiles = _load_profiles(profile or [], flags)
    rows = read_rows(files, profiles[0].source, profiles[0].target)[:limit]
    wanted = [choose_reference(rows, each.name, reference) for each in profiles]
    if save:
        save.mkdir(parents=True, exist_ok=True)

    workbench = Workbench(
        device=device,
        threads=threads,
        precision=precision,
        cache=cache,
        notify=notify,
        learning=learning_bar,
        allow_remote=allow_remote or (),
    )
    comparison = Comparison(rows, workbench, terms, bertscore, track)
    has_terms = terms and any(row.terms for row in rows)
    groups: dict[Result, list[Result]] = {}
    for each, name in zip(profiles, wanted, strict=True):
        group = groups.setdefault(comparison.measure_unadapted(each, name, model), [])
        if profile or glossary or memories or has_terms:
            group.append(comparison.measure(each, name, model))
    results = [result for unadapted, group in groups.items() for result in (unadapted, *group)]

    if as_json:
        report: dict[str, Any] = {"rows": len(rows), "results": [result.summary() for result in results]}
        typer.echo(json.dumps(report, indent=2))
    else:
        print_results(results)
    if save:
        _save_outputs(results, save, files, cache)


def _load_profiles(names: Sequence[str], flags: "Overrides") -> list[Profile]:
    from ppnmt_cli.languages.codes import same_language
    from ppnmt_cli.workbench.overrides import NAME_THE_LANGUAGES, UNDETERMINED, requested_profile

    combinations = [[name] if os.path.isfile(name) else name.split("+") for name in names]
    profiles = [requested_profile(parts, flags, notify) for parts in combinations or [[]]]
    first = profiles[0]
    for profile in profiles:
        if UNDETERMINED in (profile.source, profile.target):
            raise UserError("the languages are not named", mend=NAME_THE_LANGUAGES)
        if not (same_language(profile.source, first.source) and same_language(profile.target, first.target)):
            cause = f"{profile.name} is for {profile.source} → {profile.target}, and {first.name} is not"
            raise UserError(cause, mend="Keep to one language pair in a run.")
    return profiles if names else [replace(first, name="memory" if flags.memories else "terms")]


def _save_outputs(results: Sequence["Result"], folder: Path, inputs: Sequence[Path], cache: bool) -> None:
    from ppnmt_cli.files.backups import Saver
    from ppnmt_cli.files.safeguards import check_outputs

    saver, taken = Saver(notify, remembers=cache), {path.resolve() for path in inputs}
    for name, outputs in dict.fromkeys((result.name, result.outputs) for result in results):
        candidates = [folder / f"{name}.txt", *(folder / f"{name}.{number}.txt" for number in range(2, len(taken) + 2))]
        path = next(path for path in candidates if path.resolve() not in taken)
        taken.add(path.resolve())
        check_outputs([path], inputs)
        saver.save(path, "".join(re.sub(r"[\r\n]+", " ", output) + "\n" for output in outputs).encode())
