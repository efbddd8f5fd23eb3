"""The one thread that uses the workbench: it translates each turn's text as a batch, and answers finished requests."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import InvalidStateError
from contextlib import suppress
from typing import NamedTuple

from ppnmt_cli.server.chunks import LONGEST_WHOLE, join_chunks, split_into_chunks
from ppnmt_cli.server.errors import as_request_error
from ppnmt_cli.server.reloading import ReloadingWorkbench
from ppnmt_cli.server.scheduler import Chunk, QueuedRequest, Scheduler, Turn, cost_of
from ppnmt_cli.server.selection import Selection

_IDLE_SECONDS = 0.5


class _Taken(NamedTuple):
    queued: QueuedRequest
    chunk: Chunk


class Worker:
    """The loop that takes turns from the scheduler and translates them."""

    def __init__(self, bench: ReloadingWorkbench, scheduler: Scheduler) -> None:
        self._bench, self._scheduler = bench, scheduler
        self._latest: Selection | None = None

    def run(self, goes_on: Callable[[], bool]) -> None:
        while goes_on():
            if turn := self._scheduler.next(_IDLE_SECONDS):
                self.take(turn)
            elif self._latest:
                # A saved memory is read while the translator is still typing.
                self._bench.pipeline_for(self._latest)

    def take(self, turn: Turn) -> None:
        started = time.monotonic()
        batches: defaultdict[tuple[Selection, bool, int], list[_Taken]] = defaultdict(list)
        spent = 0
        for queued in turn.requests:
            try:
                while queued.waiting and (not spent or spent + self._next_cost(queued) <= turn.budget):
                    spent += self._next_cost(queued)
                    taken = _Taken(queued, queued.waiting.popleft())
                    batches[queued.selection, queued.unadapted, queued.alternatives].append(taken)
            except Exception as error:
                self._fail(queued, error)
        for batch in batches.values():
            self._translate(batch)
        self._scheduler.finish(turn, spent, time.monotonic() - started)

    def _next_cost(self, queued: QueuedRequest) -> int:
        """A long segment is first replaced by its chunks, unless the memory has it whole."""
        segment, number = queued.waiting[0]
        if len(segment.text) > LONGEST_WHOLE and segment is queued.segments[number]:
            profile = self._bench.pipeline_for(queued.selection).profile
            if not self._bench.memory(profile).exact(segment):
                parts = split_into_chunks(segment, profile.source)
                queued.waiting.popleft()
                queued.waiting.extendleft(Chunk(part, number) for part in reversed(parts))
                queued.left += sum(map(cost_of, parts)) - cost_of(segment)
        return cost_of(queued.waiting[0].segment)

    def _translate(self, batch: Sequence[_Taken]) -> None:
        """If a batch fails, each request's share is tried alone, so that only the one at fault is refused."""
        first = batch[0].queued
        segments = [taken.chunk.segment for taken in batch]
        try:
            pipeline = self._bench.pipeline_for(first.selection)
            self._latest = first.selection
            results = list(pipeline.translate(segments, unadapted=first.unadapted, alternatives=first.alternatives))
        except Exception as error:
            requests = dict.fromkeys(taken.queued for taken in batch)
            if len(requests) == 1:
                return self._fail(first, error)
            for queued in requests:
                self._translate([taken for taken in batch if taken.queued is queued])
            return
        for (queued, chunk), translation in zip(batch, results, strict=True):
            queued.results[chunk.number].append(translation)
            queued.left -= cost_of(chunk.segment)
            if not queued.left:
                with suppress(InvalidStateError):  # Its client has hung up.
                    queued.answer.set_result(list(map(join_chunks, queued.segments, queued.results)))

    def _fail(self, queued: QueuedRequest, error: Exception) -> None:
        with suppress(InvalidStateError):
            queued.answer.set_exception(as_request_error(error, self._bench.notify))
