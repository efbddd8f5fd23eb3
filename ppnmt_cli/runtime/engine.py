"""Runs tasks on a model. It answers from the cache where it can, and hands the model the rest in one batch."""

import json
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress

from ppnmt_cli.files.cache import Cache
from ppnmt_cli.files.stamps import digest
from ppnmt_cli.models.model import Align, Alignment, Answer, Choose, Model, Request, Score, Scores, Written
from ppnmt_cli.runtime.progress import ProgressEstimate
from ppnmt_cli.runtime.tasks import T, Task

_REMEMBERED_ANSWERS = 30_000
_SAVE_EVERY_SECONDS = 1.0


class Engine:
    def __init__(self, model: Model, cache: Cache | None = None, progress: ProgressEstimate | None = None) -> None:
        self.model, self._cache, self.progress = model, cache, progress or ProgressEstimate()
        self._recent: dict[bytes, bytes] = {}
        self._unsaved: dict[bytes, bytes] = {}
        self._saved_at = time.monotonic()

    def complete(self, task: Task[T]) -> T:
        try:
            requests = next(task)
            while True:
                requests = task.send(self._answer(requests))
        except StopIteration as finished:
            result: T = finished.value
            return result
        finally:
            self._save()  # Also after Ctrl-C, so that the next run goes on from here.
            self.model.forget()
            for key in list(self._recent)[:-_REMEMBERED_ANSWERS]:
                del self._recent[key]

    def answered(self, request: Request, answer: Answer) -> None:
        if (key := self._key(request)) not in self._unsaved:
            self._recent[key] = self._unsaved[key] = _pack(answer)

    def worked(self, done: float, total: float) -> None:
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._save()
        if total:
            self.progress.report(done, total)
        else:
            self.progress.tick()

    def _answer(self, requests: Sequence[Request]) -> list[Answer | None]:
        """A new answer is packed and unpacked too, so that it is the same as when the cache gives it."""
        keyed = [(self._key(request), request) for request in requests]
        if self._cache and (unseen := [key for key, _ in keyed if key not in self._recent]):
            self._recent |= self._cache.get(unseen)
        answers = {key: _unpack(self._recent.get(key, b""), request) for key, request in keyed}
        if new := {key: request for key, request in keyed if answers[key] is None}:
            self.progress.begin_round()
            self.model.answer(list(new.values()), self)
            answers |= {key: _unpack(self._recent[key], request) for key, request in new.items()}
        return [answers[key] for key, _ in keyed]

    def _save(self) -> None:
        if self._cache and self._unsaved:
            self._cache.put(self._unsaved)
        self._unsaved, self._saved_at = {}, time.monotonic()

    def _key(self, request: Request) -> bytes:
        return digest((self.model.identity, self.model.heeded(request)))


def _pack(answer: Answer) -> bytes:
    """Scores and shares are kept in thousandths."""
    record: object = answer
    if isinstance(answer, Scores):
        record = answer.pieces, _thousandths([*answer.log_probs, answer.end])
    elif isinstance(answer, Alignment):
        record = answer.source_pieces, answer.target_pieces, list(map(_thousandths, answer.shares))
    elif isinstance(answer, list):
        record = [written._replace(log_prob=round(written.log_prob, 3)) for written in answer]
    return zlib.compress(json.dumps(record, separators=(",", ":")).encode(), 1)


def _unpack(value: bytes, request: Request) -> Answer | None:
    """None for a value that is missing, or that fails zlib's checksum."""
    with suppress(zlib.error, TypeError):
        record = json.loads(zlib.decompress(value))
        if isinstance(request, Score):
            *log_probs, end = _units(record[1])
            return Scores(_ranges(record[0]), log_probs, end)
        if isinstance(request, Align):
            return Alignment(_ranges(record[0]), _ranges(record[1]), list(map(_units, record[2])))
        return tuple(record) if isinstance(request, Choose) else [Written(*each) for each in record]
    return None


def _thousandths(numbers: Sequence[float]) -> list[int]:
    return [round(number * 1000) for number in numbers]


def _units(thousandths: list[int]) -> list[float]:
    return [number / 1000 for number in thousandths]


def _ranges(pairs: list[list[int]]) -> list[tuple[int, int]]:
    return [(start, end) for start, end in pairs]
