"""What XLIFF, PO and TMX have in common: source text beside its translation."""

from collections.abc import Sequence
from dataclasses import dataclass

from ppnmt_cli.formats.inline import Part


@dataclass(frozen=True, slots=True)
class Unit:
    source: Sequence[Part]
    target: Sequence[Part]


@dataclass(frozen=True)
class Bitext:
    units: Sequence[Unit]
    source_lang: str | None = None
    target_lang: str | None = None


def left_alone(count: int, noun: str, reason: str) -> list[str]:
    """The hint that says so, or none if the count is 0."""
    return [f"Left {count:,} {noun}{'' if count == 1 else 's'} alone: {reason}."] if count else []
