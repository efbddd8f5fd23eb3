"""Weighing translations that have been given their terms against the model's own draft."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ppnmt_cli.glossary.verify import Found
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task

_ENDING = 2
"""Letters after a term that count as its own."""
# Harm is in nats, for each term that was brought in.
HARMLESS = 6.0
SUSPECT = 10.0
_BROKEN = 15.0


class Weighed(NamedTuple):
    draft: Draft
    harm: float
    """How much less likely than the first draft's its words are, leaving out the terms' own."""
    is_forced: bool


@dataclass
class Scales:
    writer: Writer
    first: Draft
    with_terms: str
    """The source with the terms in it. Given that, the model expects their articles."""
    term_count: int
    find: Callable[[str], Sequence[Found | None]]
    flaws: Callable[[Draft], int]
    sound: list[Weighed] = field(default_factory=list)
    """Those that were weighed, less the ones that break the sentence."""

    def weigh(self, draft: Draft, is_forced: bool = False) -> Task[float]:
        harm = 0.0
        if self.term_count and draft.text != self.first.text:
            before = yield from self._beside_terms(self.first.source, self.first.text)
            after = yield from self._beside_terms(self.with_terms, draft.text)
            harm = (before - after) / self.term_count
        mends_masks = self.writer.masks_missing(draft.text) < self.writer.masks_missing(self.first.text)
        if mends_masks or (harm < _BROKEN and self.flaws(draft) <= self.flaws(self.first)):
            self.sound.append(Weighed(draft, harm, is_forced))
        return harm

    def _beside_terms(self, source: str, text: str) -> Task[float]:
        scored = yield from self.writer.score(source, text)
        terms = [(each.core[0], min(each.end, each.core[1] + _ENDING)) for each in self.find(text) if each]
        price = sum(
            log_prob
            for (start, end), log_prob in zip(scored.pieces, scored.log_probs, strict=True)
            if any(first < end and start < last for first, last in terms)
        )
        return scored.total - price
