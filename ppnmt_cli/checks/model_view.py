"""A model's view of a finished translation, and how that model behaves on translations of its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple

from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.models.model import Alignment
from ppnmt_cli.segments import Range

FAINT = 0.01
"""Attention below this is noise."""
_USUAL_DEPTH, _USUAL_GAIN = 2.2, 3.3
"""Where a calibration starts from, until it has seen enough words."""
_LOWEST_LOG_PROB = -25.0
"""For a letter that the model cannot write."""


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
        return [math.hypot(*looks) + FAINT for looks in self.looks]

    def depths(self) -> list[float]:
        """How far attention falls when a word is left out: the first half of a translation lacks its late words."""
        half = len(self.attention) // 2
        return [
            math.log(whole / (math.hypot(*looks[:half]) + FAINT))
            for looks, whole in zip(self.looks, self.notice, strict=True)
            if half and max(looks[:half], default=0) < max(looks, default=0)
        ]

    def gains(self, unsupported: Sequence[float]) -> list[float]:
        """What the source adds to each token's log-probability. `unsupported` are those with an empty source."""
        pairs = zip(self.log_probs, unsupported, strict=True)
        return [max(own, _LOWEST_LOG_PROB) - max(other, _LOWEST_LOG_PROB) for own, other in pairs]

    def change(self, log_probs: Sequence[float]) -> float:
        """By how many nats another translation, or this one under another source, is likelier."""
        new, old = (sum(max(each, _LOWEST_LOG_PROB) for each in side) for side in (log_probs, self.log_probs))
        return new - old


class Calibration(NamedTuple):
    """Measured on the model's own translations of a job's sources, so that the work under review cannot bend it."""

    ratio: float
    """A translation's length, in parts of its source's."""
    depth: float
    gain: float

    @classmethod
    def of(cls, own: Sequence[Reading], gains: Sequence[float]) -> "Calibration":
        ratios = [weighted_length(each.target.text) / max(weighted_length(each.source.text), 1) for each in own]
        ratio = median([ratio for ratio in ratios if 0.6 < ratio < 1.7] or [1.0])
        depth = settled_depth([depth for each in own for depth in each.depths()], words=8)
        gain = (sum(gains) + 50 * _USUAL_GAIN) / (len(gains) + 50)
        return cls(ratio, depth, max(gain, 1.0))


def settled_depth(depths: Sequence[float], words: int) -> float:
    """Their median, drawn towards the usual depth as if by so many more words."""
    return max(1.0, (median(depths or [0]) * len(depths) + _USUAL_DEPTH * words) / (len(depths) + words))
