"""A guide that makes terms and masks appear, each where its source is being translated."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ppnmt_cli.decoding.guide import Guide, Move, Tokens, View
from ppnmt_cli.decoding.trie import Trie

_MISPLACEMENT = 12.0
"""Nats charged for starting a phrase while the model looks elsewhere in the source."""
_FULL_ATTENTION = 0.4
_FINISHED = -0.7


@dataclass(frozen=True)
class Requirement:
    spellings: tuple[Tokens, ...]
    source_positions: tuple[int, ...]
    literal: bool = False
    """A mask or a code takes no ending and appears no more often than asked; a term may do both."""

    @cached_property
    def trie(self) -> Trie:
        return Trie.of((spelling, 1.0) for spelling in self.spellings)


class Fulfilment(NamedTuple):
    met: frozenset[int] = frozenset()
    current: int = -1
    node: Trie | None = None
    """How far the requirement `current` has been spelled."""
    after_literal: bool = False
    owed: float = 0.0
    """A phrase's later tokens are paid for at its end, or newer attempts would crowd out every long one."""


class Requirements(Guide):
    start = Fulfilment()

    def __init__(
        self,
        requirements: Sequence[Requirement],
        content: slice,
        breaks: Container[int],
        openers: Container[int],
        eos: int,
    ) -> None:
        """`content` is the source without its prefix and eos, on which idle attention rests. A phrase
        begins with one of `breaks`, or after one of `openers`."""
        self._openers = openers
        self._requirements, self._content, self._breaks, self._eos = requirements, content, breaks, eos
        self.identity = list(requirements), content
        self._literals = {spelling for each in requirements if each.literal for spelling in each.spellings}

    def progress(self, state: Fulfilment) -> int:
        return 2 * len(state.met) + (state.node is not None)

    def propose(self, state: Fulfilment, view: View) -> Iterable[int]:
        if state.node:
            return state.node.children
        starts = [token for index in self._unmet(state) for token in self._requirements[index].trie.children]
        return starts or [self._eos]

    def advance(self, state: Fulfilment, token: int, view: View) -> Iterable[Move]:
        if state.node:
            if token in state.node.children:
                cost = -float(view.log_probs[token])
                yield from self._spell(state, state.current, state.node.children[token], 0.0, cost)
            return
        if state.after_literal and token not in self._breaks:
            return
        unmet = self._unmet(state)
        may_begin = token in self._breaks or not view.tokens or view.tokens[-1] in self._openers
        for index in unmet if may_begin else ():
            if node := self._requirements[index].trie.children.get(token):
                yield from self._spell(state, index, node, -self._misplacement(index, view), 0.0)
        tokens = (*view.tokens, token)
        repeats_literal = any(tokens[-len(literal) :] == literal for literal in self._literals)
        # With the source used up, whatever else came before the missing phrase would be invented.
        is_too_late = unmet and (token == self._eos or view.log_probs[self._eos] > _FINISHED)
        if not repeats_literal and not is_too_late:
            yield 0.0, Fulfilment(state.met)

    def _unmet(self, state: Fulfilment) -> list[int]:
        return [index for index in range(len(self._requirements)) if index not in state.met]

    def _spell(self, state: Fulfilment, index: int, node: Trie, bonus: float, deferred: float) -> Iterable[Move]:
        if node.weight:
            yield bonus - state.owed, Fulfilment(state.met | {index}, after_literal=self._requirements[index].literal)
        if node.children:
            yield bonus + deferred, Fulfilment(state.met, index, node, owed=state.owed + deferred)

    def _misplacement(self, index: int, view: View) -> float:
        if not (positions := self._requirements[index].source_positions):
            return 0.0
        share = view.attention[list(positions)].sum() / view.attention[self._content].sum()
        return _MISPLACEMENT * max(0.0, 1 - float(share) / _FULL_ATTENTION)
