"""An edit: the one record in which terms, bags and grammar propose a change. `pipeline/edits.py` decides on it."""

from collections.abc import Iterable
from typing import NamedTuple

from ppnmt_cli.replacements import replaced


class Wording(NamedTuple):
    text: str
    cost: float = 0.0
    """In nats: how much better the model must find it than a wording that costs nothing."""
    judged_as: str = ""
    """What the model scores in its place, where it knows another word of the same grammar better."""


class Edit(NamedTuple):
    """One of the wordings replaces a span of a translation. To let the span stay, offer its own text too."""

    start: int
    end: int
    wordings: tuple[Wording, ...]
    """The cheapest first. A model that cannot choose takes that one."""

    @classmethod
    def of(cls, start: int, end: int, wordings: Iterable[Wording]) -> "Edit":
        """With the wordings in order, and each text once."""
        cheapest: dict[str, Wording] = {}
        for wording in sorted(wordings, key=lambda wording: wording.cost):
            cheapest.setdefault(wording.text, wording)
        return cls(start, end, tuple(cheapest.values()))

    @classmethod
    def fixed(cls, start: int, end: int, text: str) -> "Edit":
        return cls(start, end, (Wording(text),))

    def overlaps(self, other: "Edit") -> bool:
        return self.start < other.end and other.start < self.end


def apply_cheapest(text: str, edits: Iterable[Edit]) -> str:
    """The text with no model asked. The edits must not overlap."""
    return replaced(text, ((edit.start, edit.end, edit.wordings[0].text) for edit in edits))
