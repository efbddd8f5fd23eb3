"""A guide that holds a search to an earlier draft, so that it changes only what it has reason to."""

from collections.abc import Callable, Iterable

from ppnmt_cli.decoding.guide import Guide, Move, Tokens, View

_REJOIN = 8
"""How many of the draft's tokens a departure may replace."""

_State = tuple[int, bool]
"""The place of the draft's next token, and whether the last token was the draft's too."""


class Revision(Guide):
    """Leaving the draft has a cost, however long the departure. Finding back to it is free."""

    start = 0, True
    pays_late = False

    def __init__(self, draft: Tokens, cost: Callable[[int, int], float]) -> None:
        """`draft` has its end token. `cost` gives in nats what another token costs in one of its places."""
        self._draft, self._cost = draft, cost

    def propose(self, state: _State, view: View) -> Iterable[int]:
        return self._draft[state[0] : state[0] + 1]

    def advance(self, state: _State, token: int, view: View) -> Iterable[Move]:
        place, is_following = state
        ahead = self._draft[place : place + _REJOIN]
        skipped = ahead.index(token) if token in ahead else None
        cost = self._cost(place, token) if is_following and ahead and skipped != 0 else 0.0
        return ((-cost, (place, False) if skipped is None else (place + skipped + 1, True)),)
