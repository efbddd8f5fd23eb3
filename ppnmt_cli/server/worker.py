"""The one thread that uses the workbench: it translates each turn's text as a batch, and answers finished tickets."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import InvalidStateError
from contextlib import suppress
from typing import NamedTuple

from ppnmt_cli.server.failures import refusal_for
from ppnmt_cli.server.live_bench import LiveBench
from ppnmt_cli.server.portions import LONGEST_WHOLE, joined, portions
from ppnmt_cli.server.turns import Portion, Ticket, Turn, Turns, cost_of
from ppnmt_cli.server.variants import Selection

_IDLE_SECONDS = 0.5


class _Taken(NamedTuple):
    ticket: Ticket
    portion: Portion


class Worker:
    def __init__(self, bench: LiveBench, turns: Turns) -> None:
        self._bench, self._turns = bench, turns
        self._latest: Selection | None = None

    def run(self, goes_on: Callable[[], bool]) -> None:
        while goes_on():
            if turn := self._turns.next(_IDLE_SECONDS):
                self.take(turn)
            elif self._latest:
                # A saved memory is read while the translator is still typing.
                self._bench.pipeline_for(self._latest)

    def take(self, turn: Turn) -> None:
        started = time.monotonic()
        batches: defaultdict[tuple[Selection, bool, int], list[_Taken]] = defaultdict(list)
        spent = 0
        for ticket in turn.tickets:
            try:
                while ticket.waiting and (not spent or spent + self._next_cost(ticket) <= turn.budget):
                    spent += self._next_cost(ticket)
                    taken = _Taken(ticket, ticket.waiting.popleft())
                    batches[ticket.selection, ticket.unadapted, ticket.alternatives].append(taken)
            except Exception as error:
                self._fail(ticket, error)
        for batch in batches.values():
            self._translate(batch)
        self._turns.finish(turn, spent, time.monotonic() - started)

    def _next_cost(self, ticket: Ticket) -> int:
        """A long segment is first replaced by its portions, unless the memory has it whole."""
        segment, number = ticket.waiting[0]
        if len(segment.text) > LONGEST_WHOLE and segment is ticket.segments[number]:
            profile = self._bench.pipeline_for(ticket.selection).profile
            if not self._bench.memory(profile).exact(segment):
                parts = portions(segment, profile.source)
                ticket.waiting.popleft()
                ticket.waiting.extendleft(Portion(part, number) for part in reversed(parts))
                ticket.left += sum(map(cost_of, parts)) - cost_of(segment)
        return cost_of(ticket.waiting[0].segment)

    def _translate(self, batch: Sequence[_Taken]) -> None:
        """If a batch fails, each ticket's share is tried alone, so that only the one at fault is refused."""
        first = batch[0].ticket
        segments = [taken.portion.segment for taken in batch]
        try:
            pipeline = self._bench.pipeline_for(first.selection)
            self._latest = first.selection
            results = list(pipeline.translate(segments, unadapted=first.unadapted, alternatives=first.alternatives))
        except Exception as error:
            tickets = dict.fromkeys(taken.ticket for taken in batch)
            if len(tickets) == 1:
                return self._fail(first, error)
            for ticket in tickets:
                self._translate([taken for taken in batch if taken.ticket is ticket])
            return
        for (ticket, portion), translation in zip(batch, results, strict=True):
            ticket.results[portion.number].append(translation)
            ticket.left -= cost_of(portion.segment)
            if not ticket.left:
                with suppress(InvalidStateError):  # Its client has hung up.
                    ticket.answer.set_result(list(map(joined, ticket.segments, ticket.results)))

    def _fail(self, ticket: Ticket, error: Exception) -> None:
        with suppress(InvalidStateError):
            ticket.answer.set_exception(refusal_for(error, self._bench.notify))
