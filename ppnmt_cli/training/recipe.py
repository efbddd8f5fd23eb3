"""The choices that a training run takes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Method(StrEnum):
    LORA = "lora"
    FULL = "full"


class LexiconMode(StrEnum):
    """The ways to train with a lexicon of Alabi and Bawden (2024)."""

    INLINE = "inline"
    CONCAT = "concat"
    CONCAT_DIFF = "concat-diff"
    INLINE_CONCAT = "inline+concat"
    INLINE_CONCAT_DIFF = "inline+concat-diff"

    @property
    def annotates(self) -> bool:
        return self.startswith("inline")

    @property
    def concatenates(self) -> bool:
        return "concat" in self

    @property
    def marks_entries(self) -> bool:
        return self.endswith("diff")


Progress = Callable[[int, int, float | None], None]
"""Called at the start and after each step with the step, the planned steps and the best held-out loss."""
PEAK_RATES = {Method.LORA: 2e-3, Method.FULL: 2e-4}
USUAL_EPOCHS, MOST_EPOCHS = 3, 6
FEWEST_STEPS = 24


@dataclass(frozen=True)
class Recipe:
    method: Method = Method.LORA
    lexicon_mode: LexiconMode | None = None
    rare_below: int = 5
    """A word is rare if the training sources hold it fewer times than this."""
    epochs: int | None = None
    """None suits the number of passes to the size of the data."""
    max_steps: int = 2000
    """Bounds the time that a large memory takes."""
    rank: int = 16
    learning_rate: float | None = None
    seed: int = 0
    threads: int | None = None
    lexicon_pairs: int = 5000
    """The concat modes take a seeded sample of a lexicon that has more pairs."""

    def peak_rate(self, steps: int, steered: bool = False) -> float:
        """Alone, a short run needs longer strides to get anywhere.

        Under bags it takes shorter ones: a half-learnt register writes broken verbs, which the bags cannot mend.
        """
        short_run = 0.5 if steered else 2
        return self.learning_rate or PEAK_RATES[self.method] * (short_run if steps <= 2 * FEWEST_STEPS else 1)

    def steps(self, batches: int) -> int:
        """The updates to plan. A few pairs make few batches, and need more passes to teach anything."""
        suited = max(USUAL_EPOCHS * batches, min(MOST_EPOCHS * batches, FEWEST_STEPS))
        return min(self.epochs * batches if self.epochs else suited, self.max_steps)
