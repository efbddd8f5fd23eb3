"""Answers search jobs from the cache where it can. The model, and torch, load only for the first job that is new."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ppnmt_cli.decoding.guide import Hypothesis, Job
from ppnmt_cli.decoding.lattice import Lattice
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.vocabulary import load_vocabulary
from ppnmt_cli.runtime.result_cache import Cache
from ppnmt_cli.runtime.tasks import Decoded, T, Task

if TYPE_CHECKING:
    from ppnmt_cli.decoding.search import Search

_REMEMBERED_JOBS = 20_000


class Engine:
    def __init__(
        self, checkpoint: Checkpoint, adapter: Adapter | None, device: str, threads: int | None, cache: Cache | None
    ) -> None:
        self.vocabulary = load_vocabulary(checkpoint, adapter.added_tokens if adapter else None)
        self.checkpoint, self._adapter = checkpoint, adapter
        self._device, self._threads, self._cache = device, threads, cache
        self._model = repr((_search_version(), checkpoint.fingerprint, checkpoint.config, adapter and adapter.digest))
        self._recent: dict[bytes, bytes] = {}

    @cached_property
    def search(self) -> "Search":
        from ppnmt_cli.decoding.search import Search
        from ppnmt_cli.models.loading import load_network

        network = load_network(self.checkpoint, self.vocabulary, self._adapter, self._device, self._threads)
        return Search(network, self.vocabulary.eos)

    def complete(self, task: Task[T]) -> T:
        try:
            jobs = next(task)
            while True:
                jobs = task.send(self._answer(jobs))
        except StopIteration as finished:
            result: T = finished.value
            return result
        finally:
            if "search" in vars(self):
                self.search.forget()
            for key in list(self._recent)[:-_REMEMBERED_JOBS]:
                del self._recent[key]

    def _answer(self, jobs: Sequence[Job]) -> list[list[Decoded]]:
        keys = [self._key(job) for job in jobs]
        if self._cache and (unseen := [key for key in keys if key not in self._recent]):
            self._recent |= self._cache.get(unseen)
        answers = {key: _unpack(self._recent.get(key, b"")) for key in keys}
        if new := {key: job for key, job in zip(keys, jobs, strict=True) if answers[key] is None}:
            results = self.search.run(list(new.values()))
            packed = {key: _pack(new[key], hypotheses) for key, hypotheses in zip(new, results, strict=True)}
            if self._cache:
                self._cache.put(packed)
            self._recent |= packed
            answers |= {key: _unpack(value) for key, value in packed.items()}
        return [answers[key] or [] for key in keys]

    def _key(self, job: Job) -> bytes:
        """Profiles share their unguided results, since only a guide brings perturbation into play."""
        guided = job.guide and (job.guide.identity, job.settings.perturbation)
        search = job.beam, job.settings.beam_margin, job.settings.length_penalty, job.wanted_results, job.warmup
        described = repr((self._model, job.source, job.prefix, job.align, search, guided))
        return hashlib.sha256(described.encode()).digest()[:20]


@cache
def _search_version() -> str:
    """A digest of the code that turns a job into a result, so that an upgrade never serves an older search's."""
    package = Path(__file__).parents[1]
    files = [Path(__file__), *sorted(package.glob("models/*.py")), *sorted(package.glob("decoding/*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _pack(job: Job, hypotheses: list[Hypothesis]) -> bytes:
    records = [
        (
            hypothesis.tokens,
            round(hypothesis.log_prob, 3),
            hypothesis.state.chosen if isinstance(job.guide, Lattice) else (),
            [] if job.guide else [[round(share, 3) for share in step.tolist()] for step in hypothesis.attention],
            [round(log_prob, 3) for log_prob in hypothesis.token_log_probs],
        )
        for hypothesis in hypotheses
    ]
    return zlib.compress(json.dumps(records).encode(), 1)


def _unpack(value: bytes) -> list[Decoded] | None:
    """None for a value that is missing, or that fails zlib's checksum."""
    with suppress(zlib.error, TypeError):
        return [
            Decoded(tuple(tokens), log_prob, tuple(chosen), tuple(map(tuple, attention)), tuple(each_token))
            for tokens, log_prob, chosen, attention, each_token in json.loads(zlib.decompress(value))
        ]
    return None
