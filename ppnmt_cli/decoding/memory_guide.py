"""Steering by past translations. This half is plain data, so that a run answered from the cache needs no numpy."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ppnmt_cli.decoding.guide import Guide, Move, Tokens, View
from ppnmt_cli.decoding.lessons import Lesson

if TYPE_CHECKING:
    from ppnmt_cli.decoding.datastore import Datastore, Metric, Seen


class MemoryGuide(Guide):
    """Mixes the model's next-token distribution, at a weight of 1, with the tokens that followed like states in the
    lessons, at weights that fall to nothing with distance (after Khandelwal et al. 2021, and Dai et al. 2023)."""

    pays_late = False

    def __init__(self, lessons: Sequence[Lesson], words: Sequence[int], strength: float, probes: tuple[Tokens, ...]):
        """`words` numbers the new sentence's ids. `probes` are sources on which the model's states are calibrated."""
        self.lessons, self.probes, self._words, self._strength = lessons, probes, words, strength
        self.identity = "memory", hashlib.sha256(repr((lessons, words, strength, probes)).encode()).hexdigest()
        self._learned: tuple[Metric, Sequence[Seen]] | None = None
        self._store: Datastore | None = None
        self._view: View | None = None
        self._offers: dict[int, float] = {}
        self._log_total = 0.0

    def learn(self, metric: "Metric", seen: Sequence["Seen"]) -> None:
        """The engine calls this before a search, with each lesson as the model read it."""
        self._learned = metric, seen

    def forget(self) -> None:
        """After a search. A window's datastores together would take hundreds of megabytes."""
        self._store = self._view = None

    def propose(self, state: Any, view: View) -> Iterable[int]:
        return self._offers_at(view)

    def advance(self, state: Any, token: int, view: View) -> Iterable[Move]:
        if not (weight := self._offers_at(view).get(token)):
            return ((-self._log_total, state),)
        own = float(view.log_probs[token])
        return ((math.log(math.exp(own) + weight) - own - self._log_total, state),)

    def _offers_at(self, view: View) -> dict[int, float]:
        if view is not self._view:
            if self._store is None:
                from ppnmt_cli.decoding.datastore import Datastore

                assert self._learned is not None
                self._store = Datastore(self.lessons, *self._learned, self._words, self._strength)
            self._view, self._offers = view, self._store.offers(view)
            self._log_total = math.log1p(sum(self._offers.values()))
        return self._offers
