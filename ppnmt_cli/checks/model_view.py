"""A model's view of a finished translation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple

from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.models.model import Alignment, touched
from ppnmt_cli.segments import Range
from ppnmt_cli.thresholds import CHECKS


class Pieces(NamedTuple):
    text: str
    ranges: Sequence[Range]
    """Where each token lies."""


@dataclass(frozen=True)
class Reading:
    """A model's view of one translation."""

    source: Pieces
    target: Pieces
    attention: Sequence[Sequence[float]]
    """For each target token, its attention on each source token."""
    log_probs: Sequence[float]

    @cached_property
    def words(self) -> list[Range]:
        return [word.span() for word in WORD.finditer(self.source.text)]

    @cached_property
    def looks(self) -> list[list[float]]:
        """For each source word, the attention that each target token gives it."""
        pieces = Alignment(self.source.ranges, self.target.ranges, self.attention)
        return list(map(WordAlignment(self.source.text, self.target.text, pieces).looks, self.words))

    @cached_property
    def notice(self) -> list[float]:
        """How much each source word is attended to. One long look counts for more than many glances."""
        return [math.hypot(*looks) + CHECKS.faint for looks in self.looks]

    def depths(self) -> list[float]:
        """How far attention falls when a word is left out: the first half of a translation lacks its late words."""
        half = len(self.attention) // 2
        return [
            math.log(whole / (math.hypot(*looks[:half]) + CHECKS.faint))
            for looks, whole in zip(self.looks, self.notice, strict=True)
            if half and max(looks[:half], default=0) < max(looks, default=0)
        ]

    def gains(self, unsupported: Sequence[float]) -> list[float]:
        """What the source adds to each token's log-probability. `unsupported` are those with an empty source."""
        pairs = zip(self.log_probs, unsupported, strict=True)
        return [max(own, CHECKS.lowest_log_prob) - max(other, CHECKS.lowest_log_prob) for own, other in pairs]

    def within(self, start: int, end: int) -> float:
        """The log-probability of the target's tokens that touch a range."""
        return sum(self.log_probs[at] for at in touched(self.target.ranges, (start, end)))

    def change(self, log_probs: Sequence[float]) -> float:
        """By how many nats another translation, or this one under another source, is likelier."""
        new, old = (sum(max(each, CHECKS.lowest_log_prob) for each in side) for side in (log_probs, self.log_probs))
        return new - old


def usual_gain(gains: Sequence[float]) -> float:
    """Their mean, drawn towards the usual gain as if by 20 more tokens."""
    return max(1.0, (sum(gains) + 20 * CHECKS.usual_gain) / (len(gains) + 20))


def settled_depth(depths: Sequence[float], words: int) -> float:
    """Their median, drawn towards the usual depth as if by so many more words."""
    total = median(depths or [0]) * len(depths) + CHECKS.usual_depth * words
    return max(1.0, total / (len(depths) + words))
