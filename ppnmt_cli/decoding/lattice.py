"""Going back over a draft: the search may take only the given variants of each slot, and the model picks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ppnmt_cli.decoding.guide import Guide, Hypothesis, Move, Tokens, View

_LOOK_AHEAD = 4
"""Tokens after a slot that still bear on its choice."""
_HOPELESS = 14.0


class Path(NamedTuple):
    tokens: Tokens
    cost: float = 0.0


class Place(NamedTuple):
    chosen: tuple[int, ...]
    """The variant taken in each slot so far."""
    open_paths: tuple[int, ...]
    offset: int


class Lattice(Guide):
    is_free = False

    def __init__(self, slots: Sequence[Sequence[Path]], eos: int) -> None:
        self.identity = "lattice", slots
        last_choice = max(index for index, paths in enumerate(slots) if len(paths) > 1)
        rest = tuple(token for paths in slots[last_choice + 1 :] for token in paths[0].tokens)
        self._slots = [*slots[: last_choice + 1], [Path((*rest[:_LOOK_AHEAD], eos))]]
        self._cut_short = len(rest) >= _LOOK_AHEAD
        self._eos = eos
        self.opening = slots[0][0].tokens if len(slots[0]) == 1 else ()
        """What every path begins with, so that a network can read it in one pass."""
        self._best_at: dict[tuple[int, int], float] = {}
        self.start = self._enter(())

    def _enter(self, chosen: tuple[int, ...]) -> Place:
        paths = self._slots[len(chosen)] if len(chosen) < len(self._slots) else ()
        return Place(chosen, tuple(range(len(paths))), 0)

    def propose(self, state: Place, view: View) -> list[int]:
        paths = self._slots[len(state.chosen)]
        return [paths[index].tokens[state.offset] for index in state.open_paths]

    def advance(self, state: Place, token: int, view: View) -> Iterable[Move]:
        paths = self._slots[len(state.chosen)]
        taken = [index for index in state.open_paths if paths[index].tokens[state.offset] == token]
        # A path's cost falls due as soon as no cheaper one is open.
        paid = min(paths[index].cost for index in state.open_paths) if state.offset else 0.0
        if token == self._eos and self._cut_short:
            paid -= float(view.log_probs[token])
        going_on = tuple(index for index in taken if len(paths[index].tokens) > state.offset + 1)
        if going_on:
            yield paid - min(paths[index].cost for index in going_on), Place(state.chosen, going_on, state.offset + 1)
        for index in taken:
            if index not in going_on:
                yield paid - paths[index].cost, self._enter((*state.chosen, index))

    def survivors(self, candidates: list[Hypothesis]) -> list[Hypothesis]:
        """Paths meet again a few tokens after a slot, and only the best goes on. As scores only fall, so does any
        path that is behind a score which another has already brought further."""
        for candidate in candidates:
            slot, offset = place = len(candidate.state.chosen), candidate.state.offset
            if slot == len(self._slots) or (len(self._slots[slot]) == 1 and offset >= _LOOK_AHEAD):
                self._best_at[place] = max(candidate.score, self._best_at.get(place, candidate.score))
        return [
            candidate
            for candidate in candidates
            if candidate.score > candidates[0].score - _HOPELESS and not self._is_overtaken(candidate)
        ]

    def _is_overtaken(self, candidate: Hypothesis) -> bool:
        here = len(candidate.state.chosen), candidate.state.offset
        return any(score > candidate.score for place, score in self._best_at.items() if place >= here)
