"""Checks and completions for option values that several commands share."""

import math
from collections.abc import Callable, Collection

import typer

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
