"""Register, gender and term measures.

Register follows the CoCoA-MT rule (Nadejde et al. 2022), which splits on spaces alone, so that figures compare
with published ones. Gender uses the same rule on the words that tell two references apart.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

MARKED_PHRASE = re.compile(r"\[F\](.*?)\[/F\]", re.DOTALL)
MARK = re.compile(r"\[/?F\]")


class Label(StrEnum):
    """Which of two contrasting references an output sides with."""

    WANTED = "wanted"
    OPPOSITE = "opposite"
    MIXED = "mixed"
    UNMATCHED = "unmatched"


@dataclass(frozen=True)
class ContrastiveScore:
    """How often the outputs agree with the wanted reference rather than its opposite."""

    accuracy: float | None
    """wanted / (wanted + opposite). Alone it flatters: an output that dodges the choice leaves the denominator."""
    coverage: float | None
    """wanted / the unadapted outputs that took a side. It can pass 1."""
    wanted: int
    opposite: int
    mixed: int
    unmatched: int


def strip_marks(reference: str) -> str:
    return MARK.sub("", reference)


def register_label(output: str, wanted: str, opposite: str) -> Label:
    """`wanted` and `opposite` are references with their register phrases in [F]..[/F]."""
    words = set(output.split())

    def matches(reference: str) -> bool:
        return any(phrase.split() and words.issuperset(phrase.split()) for phrase in MARKED_PHRASE.findall(reference))

    return _label(matches(wanted), matches(opposite))


def gender_label(output: str, wanted: str, opposite: str) -> Label:
    words, wanted_words, opposite_words = (set(text.lower().split()) for text in (output, wanted, opposite))
    return _label(bool(words & (wanted_words - opposite_words)), bool(words & (opposite_words - wanted_words)))


def contrast(labels: Iterable[Label], unadapted_labels: Iterable[Label]) -> ContrastiveScore:
    counts, unadapted = Counter(labels), Counter(unadapted_labels)
    wanted, opposite = counts[Label.WANTED], counts[Label.OPPOSITE]
    return ContrastiveScore(
        accuracy=_share(wanted, wanted + opposite),
        coverage=_share(wanted, unadapted[Label.WANTED] + unadapted[Label.OPPOSITE]),
        wanted=wanted,
        opposite=opposite,
        mixed=counts[Label.MIXED],
        unmatched=counts[Label.UNMATCHED],
    )


def term_rate(outputs: Iterable[str], terms: Iterable[Iterable[Sequence[str]]]) -> float | None:
    """The share of all rows' (source, target) terms whose target is a substring of the row's output, in any case."""
    found = [target.lower() in output.lower() for output, row in zip(outputs, terms, strict=True) for _, target in row]
    return _share(sum(found), len(found))


def _label(wanted: bool, opposite: bool) -> Label:
    if wanted:
        return Label.MIXED if opposite else Label.WANTED
    return Label.OPPOSITE if opposite else Label.UNMATCHED


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
