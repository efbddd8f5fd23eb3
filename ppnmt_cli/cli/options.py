"""The options that several commands share, and checks and completions for their values."""

import math
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ppnmt_cli.formats.registry import FORMATS
from ppnmt_cli.languages.codes import language_code
from ppnmt_cli.paths import DataKind
from ppnmt_cli.profiles.catalogue import catalogue, did_you_mean
from ppnmt_cli.settings import MAX_CONTEXT, PRECISIONS, PRESETS


def known_language(value: str | None) -> str | None:
    if value is not None and not language_code(value):
        raise typer.BadParameter(f"unknown language {value!r}. Use a code such as en, de or pt-BR.")
    return value and language_code(value)


def one_of(choices: Collection[str]) -> Callable[[str | None], str | None]:
    def check(value: str | None) -> str | None:
        if value is not None and value.lower() not in choices:
            raise typer.BadParameter(f"{value!r} is not one of {', '.join(choices)}. {did_you_mean(value, choices)}")
        return value and value.lower()

    return check


def finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter(f"{value} is not a number.")
    return value


def filled(value: str | None) -> str | None:
    """An empty value is usually an unset shell variable, which must not pass for a missing option."""
    if value == "":
        raise typer.BadParameter("it is empty.")
    return value


def names_of(kind: DataKind) -> Callable[[str], list[str]]:
    def complete(incomplete: str) -> list[str]:
        return [name for name in catalogue(kind) if name.startswith(incomplete)]

    return complete


PAST_WORK_HELP = "Past work: TMX, XLIFF, PO or a table, which may be repeated; or a document, or a folder of them."
PastTranslation = Annotated[
    Path | None, Option("--translation", metavar="FILE", help="The translation of that document or folder.")
]
Source = Annotated[
    str | None, Option("--source", "-s", metavar="LANG", callback=known_language, help="The source language.")
]
Target = Annotated[
    str | None, Option("--target", "-t", metavar="LANG", callback=known_language, help="The target language.")
]
Profiles = Annotated[
    list[str] | None,
    Option(
        "--profile",
        "-p",
        metavar="NAME|PATH",
        autocompletion=names_of("profiles"),
        help="The profile to follow. Repeat it to combine profiles.",
    ),
]

Device = Annotated[str, Option(metavar="NAME", help="cpu, cuda, cuda:N or mps; auto takes a GPU that suits the model.")]
Threads = Annotated[int | None, Option(metavar="N", min=1, max=1024, help="CPU threads. All by default.")]
Precision = Annotated[
    str,
    Option(
        metavar="NAME",
        callback=one_of(PRECISIONS),
        help="float32, bfloat16 or int8, each smaller than the last. auto takes what suits the model.",
    ),
]
Glossaries = Annotated[
    list[str] | None,
    Option("--glossary", "-g", metavar="FILE", help="Binding terms, ahead of the profile's. May be repeated."),
]
Memories = Annotated[
    list[Path] | None,
    Option("--memory", metavar="FILE", help="A translation memory, ahead of the profile's. May be repeated."),
]
MemoryStrength = Annotated[
    float | None,
    Option(
        metavar="X",
        min=0,
        max=100,
        callback=finite,
        help="How hard similar units steer: 0 is exact matches only, 1 is normal.",
    ),
]
ModelName = Annotated[
    str | None,
    Option(
        metavar="ID|DIR|URL",
        callback=filled,
        help="A Hugging Face model, a folder, or a local server as URL or URL#NAME, instead of the profile's.",
    ),
]
AllowRemote = Annotated[
    list[str] | None, Option(metavar="HOST", help="Let text go to a model that is served on this other machine.")
]
Strength = Annotated[
    float | None,
    Option(metavar="X", min=0, max=100, callback=finite, help="How hard styles and bags steer: 0 is off."),
]
BriefText = Annotated[
    str | None, Option("--brief", metavar="TEXT", help="Instructions for a language model, after the profile's.")
]
ContextSize = Annotated[
    int | None,
    Option("--context", metavar="N", min=0, max=MAX_CONTEXT, help="Earlier sentences to heed: 2 by default, 0 is off."),
]
BeamSize = Annotated[int | None, Option(metavar="N", min=1, max=64, help="The beam size: 1 is greedy.")]
Preset = Annotated[
    str | None, Option(metavar="NAME", callback=one_of(PRESETS), help=f"Decoding settings: {' or '.join(PRESETS)}.")
]
JsonRecords = Annotated[bool, Option("--json", help="Print one JSON object for each segment.")]
Report = Annotated[Path | None, Option(metavar="FILE", help="Write the review as one HTML page.")]
Strict = Annotated[bool, Option("--strict", help="Exit with 3 if any segment has a finding.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="No progress bar, and a summary only of findings.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the translation cache.")]

Files = Annotated[
    list[Path] | None, Argument(metavar="FILE", help="Files or folders. None, or -, is the standard input.")
]
FormatName = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        callback=one_of(FORMATS),
        help=f"The format, whatever the extension: {', '.join(FORMATS)}.",
    ),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding. Detected by default.")]
Unwrap = Annotated[bool, Option("--unwrap", help="Join the lines of hard-wrapped paragraphs.")]
Redo = Annotated[bool, Option("--redo", help="Also take a file's unreviewed drafts and copies of the source.")]
Existing = Annotated[
    Path | None,
    Option(
        "--update",
        metavar="FILE",
        help="For an app's strings: take only the keys that this translation lacks, and those that changed.",
    ),
]
