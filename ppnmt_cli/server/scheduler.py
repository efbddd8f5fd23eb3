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
from ppnmt_cli.server.chunks import LONGEST_WHOLE
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.limits import MAX_WAITING_CHARACTERS, MAX_WAITING_REQUESTS
from ppnmt_cli.server.selection import Selection

_SHORTEST = 30
"""A text costs at least as much as one of this many characters."""
_SHORT_TURN = 2400
"""Characters of short requests in one batch."""
_LONG_TURN_SECONDS = 2
"""How long a short request should wait for a long one at most. The most impatient tool gives up after 5 s."""
_LONG_TURN_RANGE = 200, 1600
"""In characters. The upper end holds after turns that the cache made look fast."""
_GATHER_SECONDS = 0.03


class Chunk(NamedTuple):
    """The part of a segment that is translated in one turn. A short segment is one chunk."""

    segment: Segment
    number: int
    """Which of its request's segments it is, or is a part of."""


@dataclass(eq=False)
class QueuedRequest:
    """One request's segments on their way through the model."""

    selection: Selection
    segments: Sequence[Segment]
    unadapted: bool = False
    alternatives: int = 0
    answer: Future[list[Translation]] = field(default_factory=Future)
    """Cancelling it withdraws the request."""

    def __post_init__(self) -> None:
        self.waiting = deque(Chunk(segment, number) for number, segment in enumerate(self.segments))
        self.results: list[list[Translation]] = [[] for _ in self.segments]
        self.left = sum(map(cost_of, self.segments))
        self.is_short = self.left <= LONGEST_WHOLE


def cost_of(segment: Segment) -> int:
    return max(len(segment.text), _SHORTEST)


class Turn(NamedTuple):
    """The work that the worker does next."""

    requests: list[QueuedRequest]
    budget: int
    """How many characters to take from the requests, in their order."""


class Scheduler:
    """Short requests and long ones take turns, so that neither kind holds up the other. Any thread may add."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._requests: list[QueuedRequest] = []
        self._prefetched: deque[QueuedRequest] = deque(maxlen=MAX_WAITING_REQUESTS)
        self._was_short, self._long_budget = False, LONGEST_WHOLE
        self._expected, self._expected_until = 0, 0.0

    def add(self, queued: QueuedRequest) -> None:
        with self._changed:
            self._requests = _open(self._requests)
            # A short request always finds room for its text, so that long ones cannot lock a translator out.
            is_full = not queued.is_short and _size([*self._requests, queued]) > MAX_WAITING_CHARACTERS
            if is_full or len(self._requests) >= MAX_WAITING_REQUESTS:
                raise RequestError("Too much text is waiting. Try again shortly.", HTTPStatus.TOO_MANY_REQUESTS)
            self._requests.append(queued)
            self._changed.notify()

    def prefetch(self, queued: QueuedRequest) -> None:
        """Text that will be asked for soon. It is done when nothing else waits, and the oldest is dropped for room."""
        with self._changed:
            self._prefetched.append(queued)
            while _size(self._prefetched) > MAX_WAITING_CHARACTERS:
                self._prefetched.popleft()
            self._changed.notify()

    def next(self, timeout: float) -> Turn | None:
        with self._changed:
            self._changed.wait_for(lambda: _open(self._requests) or _open(self._prefetched), timeout)
            # Clients that were just answered are about to ask again. Without them, batches would stay split for ever.
            self._changed.wait_for(
                lambda: len(self._short()) >= self._expected, self._expected_until - time.monotonic()
            )
            self._requests = _open(self._requests)
            self._prefetched = deque(_open(self._prefetched), self._prefetched.maxlen)
            short = self._short()
            long = sorted((queued for queued in self._requests if not queued.is_short), key=lambda queued: queued.left)
            self._was_short = bool(short) and not (long and self._was_short)
            if self._was_short:
                return Turn(short, _SHORT_TURN)
            if long:
                return Turn(long, self._long_budget)
            return Turn([self._prefetched[-1]], self._long_budget // 2) if self._prefetched else None

    def finish(self, turn: Turn, characters: int, seconds: float) -> None:
        with self._changed:
            if self._was_short:
                self._expected = len({*turn.requests, *self._short()})
                self._expected_until = time.monotonic() + _GATHER_SECONDS
            elif characters:
                least, most = _LONG_TURN_RANGE
                self._long_budget = min(max(int(characters * _LONG_TURN_SECONDS / max(seconds, 1e-3)), least), most)

    def close(self) -> None:
        with self._changed:
            for queued in self._requests:
                queued.answer.cancel()

    def _short(self) -> list[QueuedRequest]:
        return [queued for queued in _open(self._requests) if queued.is_short]


def _open(requests: Iterable[QueuedRequest]) -> list[QueuedRequest]:
    return [queued for queued in requests if not queued.answer.done()]


def _size(requests: Iterable[QueuedRequest]) -> int:
    return sum(queued.left for queued in requests)
