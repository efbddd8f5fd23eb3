"""A guide that holds a search to an earlier draft, word by word, so that it changes only what it has reason to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ppnmt_cli.decoding.guide import Guide, Move, Tokens, View

_MOST_SKIPPED = 2
"""Words."""


class Leeway(NamedTuple):
    """Where a draft may change for nothing, in places of its tokens."""

    free: frozenset[int]
    stems: Mapping[int, Sequence[int]]
    """The starts of the words that may only take another form, each with the tokens that such a form may begin with."""
    begins_alike: Callable[[int, int], bool]
    """Whether a token begins as the word in a place does."""


class _State(NamedTuple):
    place: int = 0
    """Of the draft's next token, or of its next word while another word is being written."""
    is_following: bool = True


class Revision(Guide):
    """Each word that is changed, added or dropped outside the leeway costs the same."""

    start = _State()
    pays_late = False

    def __init__(self, draft: Tokens, leeway: Leeway, cost: float, word_breaks: frozenset[int]) -> None:
        """`draft` has its end token, and `cost` is in nats."""
        self._draft, self._leeway, self._cost, self._breaks = draft, leeway, cost, word_breaks | {draft[-1]}
        self._starts = [place for place, token in enumerate(draft) if not place or token in self._breaks]

    def propose(self, state: _State, view: View) -> Iterable[int]:
        return *self._draft[state.place : state.place + 1], *self._leeway.stems.get(state.place, ())

    def advance(self, state: _State, token: int, view: View) -> Iterable[Move]:
        place = state.place
        if token == self._draft[place]:
            return ((0.0, _State(place + 1)),)
        opens_word = token in self._breaks or not place
        if not state.is_following and not opens_word:
            return ((0.0, state),)
        is_at_start, cost = place in self._starts, 0.0
        if not (is_at_start and opens_word):  # The word under way gets another ending.
            cost = self._cost * (place - is_at_start not in self._leeway.free)
            place = self._starts_from(place)[0]
        more, after = self._new_word(place, token) if opens_word else (0.0, _State(place, False))
        return ((-cost - more, after),)

    def _new_word(self, place: int, token: int) -> tuple[float, _State]:
        """The cost of reading it as a later word of the draft, as a new wording of the next, or else as an addition."""
        leeway, starts = self._leeway, self._starts_from(place)
        skipped = 0.0
        for start in starts[: _MOST_SKIPPED + 1]:
            if token == self._draft[start]:
                return skipped, _State(start + 1)
            skipped += self._cost * (start not in leeway.free or start in leeway.stems)
        is_free = place in leeway.free
        if len(starts) > 1 and (leeway.begins_alike(place, token) or (is_free and place not in leeway.stems)):
            return self._cost * (not is_free), _State(starts[1], False)
        return self._cost, _State(place, False)

    def _starts_from(self, place: int) -> list[int]:
        return [start for start in self._starts if start >= place]
