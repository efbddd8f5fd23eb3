"""A guide that holds a search to an earlier draft, word by word, so that it changes only what it has reason to."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ppnmt_cli.decoding.guide import Guide, Move, Tokens, View

_MOST_SKIPPED = 2
"""Words."""
_MATCHES = 4


class Leeway(NamedTuple):
    """Where a draft may change for nothing, in places of its tokens."""

    free: frozenset[int]
    stems: Mapping[int, Sequence[int]]
    """The starts of the words that may only take another form, each with the tokens that such a form may begin with."""
    begins_alike: Callable[[int, int], bool]
    """Whether a token begins as the word in a place does."""


class _Match(NamedTuple):
    """One way in which the tokens so far answer to the draft's."""

    place: int = 0
    """Of the draft's next token, or of its next word while another word is being written."""
    is_following: bool = True


_State = tuple[tuple[_Match, float], ...]
"""The cheapest matches, each with its cost beyond the first's. A "d" may begin "du", or the draft's next word."""


class Revision(Guide):
    """Each word that is changed, added or dropped outside the leeway costs the same."""

    start = ((_Match(), 0.0),)
    pays_late = False

    def __init__(self, draft: Tokens, leeway: Leeway, cost: float, word_breaks: frozenset[int]) -> None:
        """`draft` has its end token, and `cost` is in nats."""
        self._draft, self._leeway, self._cost, self._breaks = draft, leeway, cost, word_breaks | {draft[-1]}
        self._starts = [place for place, token in enumerate(draft) if not place or token in self._breaks]

    def propose(self, state: _State, view: View) -> Iterable[int]:
        place = state[0][0].place
        return *self._draft[place : place + 1], *self._leeway.stems.get(place, ())

    def advance(self, state: _State, token: int, view: View) -> Iterable[Move]:
        costs: dict[_Match, float] = {}
        for match, earlier in state:
            for after, cost in self._steps(match, token):
                costs[after] = min(earlier + cost, costs.get(after, math.inf))
        best = sorted(costs.items(), key=lambda item: item[1])[:_MATCHES]
        return ((-best[0][1], tuple((match, cost - best[0][1]) for match, cost in best)),)

    def _steps(self, match: _Match, token: int) -> Iterator[tuple[_Match, float]]:
        place, opens_word = match.place, token in self._breaks or match == _Match()
        if token == self._draft[place]:
            yield _Match(place + 1), 0.0
            return
        is_at_start, cost = place in self._starts, 0.0
        if match.is_following and not (is_at_start and opens_word):  # The word under way gets another ending.
            cost = self._cost * (place - is_at_start not in self._leeway.free)
            place = self._starts_from(place)[0]
        for after, more in self._new_word(place, token) if opens_word else [(_Match(place, False), 0.0)]:
            yield after, cost + more

    def _new_word(self, place: int, token: int) -> Iterator[tuple[_Match, float]]:
        """It is a later word of the draft, a new wording of the next, or an addition."""
        leeway, starts = self._leeway, self._starts_from(place)
        skipped = 0.0
        for start in starts[: _MOST_SKIPPED + 1]:
            if token == self._draft[start]:
                yield _Match(start + 1), skipped
            skipped += self._cost * (start not in leeway.free or start in leeway.stems)
        if len(starts) > 1:
            is_free = place in leeway.free and (place not in leeway.stems or leeway.begins_alike(place, token))
            yield _Match(starts[1], False), self._cost * (not is_free)
        yield _Match(place, False), self._cost

    def _starts_from(self, place: int) -> list[int]:
        return [start for start in self._starts if start >= place]
