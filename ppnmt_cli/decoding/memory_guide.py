"""Steering by past translations. This half is plain data, so that a run answered from the cache needs no numpy."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from ppnmt_cli.decoding.guide import Guide, Move, Tokens, View

FOREIGN, NO_WORD = -1, -2
"""In place of a word's number: a word that the new sentence lacks; the task's prefix or the end mark."""


class Pair(NamedTuple):
    """A source and its translation, as ids. Each ends in eos."""

    source: Tokens
    target: Tokens


class Retrieved(NamedTuple):
    """A past translation, set against the new sentence."""

    pair: Pair
    words: tuple[int, ...]
    """For each id of its source, the number of that word among the new sentence's distinct words."""
    barred: tuple[int, ...]
    """The places in its target that must not be offered."""
    likeness: float
    precedence: int = 0


class Store(Protocol):
    def offers(self, view: View) -> dict[int, float]:
        """Tokens with their weights."""


class MemoryGuide(Guide):
    """Mixes the model's next-token distribution, at a weight of 1, with the tokens that followed like states in the
    examples, at weights that fall to nothing with distance (after Khandelwal et al. 2021, and Dai et al. 2023)."""

    pays_late = False

    def __init__(
        self, examples: Sequence[Retrieved], words: Sequence[int], strength: float, probes: tuple[Tokens, ...]
    ):
        """`words` numbers the new sentence's ids. `probes` are sources on which the model's states are calibrated."""
        self.examples, self.probes, self.words, self.strength = examples, probes, words, strength
        self.identity = "memory", hashlib.sha256(repr((examples, words, strength, probes)).encode()).hexdigest()
        self._make_store: Callable[[], Store] | None = None
        self._store: Store | None = None
        self._view: View | None = None
        self._offers: dict[int, float] = {}
        self._log_total = 0.0

    def learn(self, make_store: Callable[[], Store]) -> None:
        """Called before a search."""
        self._make_store = make_store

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
                assert self._make_store is not None
                self._store = self._make_store()
            self._view, self._offers = view, self._store.offers(view)
            self._log_total = math.log1p(sum(self._offers.values()))
        return self._offers
