"""The requests that wait for the model, and whose text goes into its next batch."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import NamedTuple

from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.server.limits import MAX_WAITING_CHARACTERS, MAX_WAITING_REQUESTS, Refusal
from ppnmt_cli.server.portions import LONGEST_WHOLE
from ppnmt_cli.server.variants import Selection

_SHORTEST = 30
"""A text costs at least as much as one of this many characters."""
_SHORT_TURN = 2400
"""Characters of short requests in one batch."""
_LONG_TURN_SECONDS = 2
"""How long a short request should wait for a long one at most. The most impatient tool gives up after 5 s."""
_LONG_TURN_RANGE = 200, 1600
"""In characters. The upper end holds after turns that the cache made look fast."""
_GATHER_SECONDS = 0.03


class Portion(NamedTuple):
    segment: Segment
    number: int
    """Which of its ticket's segments it is, or is a part of."""


@dataclass(eq=False)
class Ticket:
    """One request's segments on their way through the model."""

    selection: Selection
    segments: Sequence[Segment]
    unadapted: bool = False
    alternatives: int = 0
    answer: Future[list[Translation]] = field(default_factory=Future)
    """Cancelling it withdraws the ticket."""

    def __post_init__(self) -> None:
        self.waiting = deque(Portion(segment, number) for number, segment in enumerate(self.segments))
        self.results: list[list[Translation]] = [[] for _ in self.segments]
        self.left = sum(map(cost_of, self.segments))
        self.is_short = self.left <= LONGEST_WHOLE


def cost_of(segment: Segment) -> int:
    return max(len(segment.text), _SHORTEST)


class Turn(NamedTuple):
    tickets: list[Ticket]
    budget: int
    """How many characters to take from the tickets, in their order."""


class Turns:
    """Short requests and long ones take turns, so that neither kind holds up the other. Any thread may add."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets: list[Ticket] = []
        self._ahead: deque[Ticket] = deque(maxlen=MAX_WAITING_REQUESTS)
        self._was_short, self._long_budget = False, LONGEST_WHOLE
        self._expected, self._expected_until = 0, 0.0

    def add(self, ticket: Ticket) -> None:
        with self._changed:
            self._tickets = _open(self._tickets)
            # A short request always finds room for its text, so that long ones cannot lock a translator out.
            is_full = not ticket.is_short and _size([*self._tickets, ticket]) > MAX_WAITING_CHARACTERS
            if is_full or len(self._tickets) >= MAX_WAITING_REQUESTS:
                raise Refusal("Too much text is waiting. Try again shortly.", HTTPStatus.TOO_MANY_REQUESTS)
            self._tickets.append(ticket)
            self._changed.notify()

    def add_ahead(self, ticket: Ticket) -> None:
        """Text that will be asked for soon. It is done when nothing else waits, and the oldest is dropped for room."""
        with self._changed:
            self._ahead.append(ticket)
            while _size(self._ahead) > MAX_WAITING_CHARACTERS:
                self._ahead.popleft()
            self._changed.notify()

    def next(self, timeout: float) -> Turn | None:
        with self._changed:
            self._changed.wait_for(lambda: _open(self._tickets) or _open(self._ahead), timeout)
            # Clients that were just answered are about to ask again. Without them, batches would stay split for ever.
            self._changed.wait_for(
                lambda: len(self._short()) >= self._expected, self._expected_until - time.monotonic()
            )
            self._tickets = _open(self._tickets)
            self._ahead = deque(_open(self._ahead), self._ahead.maxlen)
            short = self._short()
            long = sorted((ticket for ticket in self._tickets if not ticket.is_short), key=lambda ticket: ticket.left)
            self._was_short = bool(short) and not (long and self._was_short)
            if self._was_short:
                return Turn(short, _SHORT_TURN)
            if long:
                return Turn(long, self._long_budget)
            return Turn([self._ahead[-1]], self._long_budget // 2) if self._ahead else None

    def finish(self, turn: Turn, characters: int, seconds: float) -> None:
        with self._changed:
            if self._was_short:
                self._expected = len({*turn.tickets, *self._short()})
                self._expected_until = time.monotonic() + _GATHER_SECONDS
            elif characters:
                least, most = _LONG_TURN_RANGE
                self._long_budget = min(max(int(characters * _LONG_TURN_SECONDS / max(seconds, 1e-3)), least), most)

    def close(self) -> None:
        with self._changed:
            for ticket in self._tickets:
                ticket.answer.cancel()

    def _short(self) -> list[Ticket]:
        return [ticket for ticket in _open(self._tickets) if ticket.is_short]


def _open(tickets: Iterable[Ticket]) -> list[Ticket]:
    return [ticket for ticket in tickets if not ticket.answer.done()]


def _size(tickets: Iterable[Ticket]) -> int:
    return sum(ticket.left for ticket in tickets)
