"""The options that several commands share, and checks and completions for their values."""

import math
from collections.abc import Callable, Collection
from typing import Annotated

import typer
from typer import Option

from ppnmt_cli.paths import DataKind
from ppnmt_cli.profiles.catalogue import catalogue, did_you_mean
from ppnmt_cli.text.languages import language_code


def language(value: str | None) -> str | None:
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


Source = Annotated[str | None, Option("--source", "-s", metavar="LANG", callback=language, help="The source language.")]
Target = Annotated[str | None, Option("--target", "-t", metavar="LANG", callback=language, help="The target language.")]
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
