"""Answers search jobs from the cache where it can. The model, and torch, load only for the first job that is new."""

import hashlib
import json
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ppnmt_cli.decoding.guide import Hypothesis, Job
from ppnmt_cli.decoding.lattice import Lattice
from ppnmt_cli.decoding.memory_guide import MemoryGuide
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.cache import STATES, Cache
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.vocabulary import load_vocabulary
from ppnmt_cli.runtime.headway import Headway
from ppnmt_cli.runtime.tasks import Decoded, T, Task
from ppnmt_cli.settings import PRECISIONS

if TYPE_CHECKING:
    from ppnmt_cli.decoding.search import Finished, Search
    from ppnmt_cli.runtime.example_states import ExampleStates

_REMEMBERED_JOBS = 20_000
_SAVE_EVERY_SECONDS = 1.0


class Engine:
    def __init__(
        self,
        checkpoint: Checkpoint,
        adapter: Adapter | None,
        device: str,
        threads: int | None,
        cache: Cache | None,
        precision: str = "float32",
        headway: Headway | None = None,
    ) -> None:
        if precision not in PRECISIONS:
            raise UserError(f"there is no precision '{precision}'", mend=f"Use {' or '.join(PRECISIONS)}.")
        self.vocabulary = load_vocabulary(checkpoint, adapter.added_tokens if adapter else None)
        self.checkpoint, self._adapter = checkpoint, adapter
        self._hardware, self._cache, self.headway = (device, threads, precision), cache, headway or Headway()
        weights = checkpoint.fingerprint, checkpoint.config, checkpoint.has_alignment_head, adapter and adapter.digest
        self.identity = repr((_search_version(), weights, precision))
        """Tells this model's results from every other's."""
        self._recent: dict[bytes, bytes] = {}
        self._running: list[tuple[bytes, Job]] = []
        self._unsaved: dict[bytes, bytes] = {}
        self._saved_at = time.monotonic()

    @cached_property
    def search(self) -> "Search":
        from ppnmt_cli.decoding.search import Search
        from ppnmt_cli.models.loading import load_network

        device, threads, precision = self._hardware
        network = load_network(self.checkpoint, self.vocabulary, self._adapter, device, threads, precision)
        return Search(network, self.vocabulary.eos, self._after_step, is_frugal=precision == "int8")

    @cached_property
    def _example_states(self) -> "ExampleStates":
        from ppnmt_cli.runtime.example_states import ExampleStates

        cache = self._cache and Cache(STATES)
        return ExampleStates(self.search.network, self.vocabulary.eos, self.identity, cache, self.headway.tick)

    def complete(self, task: Task[T]) -> T:
        try:
            jobs = next(task)
            while True:
                jobs = task.send(self._answer(jobs))
        except StopIteration as finished:
            result: T = finished.value
            return result
        finally:
            self._save()  # Also after Ctrl-C, so that the next run goes on from here.
            if "search" in vars(self):
                self.search.forget()
            for key in list(self._recent)[:-_REMEMBERED_JOBS]:
                del self._recent[key]

    def _answer(self, jobs: Sequence[Job]) -> list[list[Decoded]]:
        keys = [self._key(job) for job in jobs]
        if self._cache and (unseen := [key for key in keys if key not in self._recent]):
            self._recent |= self._cache.get(unseen)
        answers = [_unpack(self._recent.get(key, b""), job) for key, job in zip(keys, jobs, strict=True)]
        if new := {key: job for key, job, answer in zip(keys, jobs, answers, strict=True) if answer is None}:
            self._running = list(new.items())
            self.headway.begin_round()
            if guides := [guide for job in new.values() for guide in _memory_guides(job)]:
                self._example_states.teach(guides)
            self.search.run(list(new.values()))
        return [
            answer or _unpack(self._recent[key], job) or []
            for key, job, answer in zip(keys, jobs, answers, strict=True)
        ]

    def _after_step(self, finished: "Finished", done: float, total: float) -> None:
        for number, hypotheses in finished.items():
            key, job = self._running[number]
            self._keep(key, job, hypotheses)
            for hypothesis in hypotheses[: job.wanted_results]:
                # The checks will ask what the model makes of it, and the search has just seen that.
                scoring = Job(job.source, prefix=hypothesis.tokens)
                if hypothesis.token_log_probs and scoring.only_scores(self.vocabulary.eos):
                    self._keep(self._key(scoring), scoring, [hypothesis])
            for guide in _memory_guides(job):
                guide.forget()
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._save()
        self.headway.report(done, total)

    def _keep(self, key: bytes, job: Job, hypotheses: list[Hypothesis]) -> None:
        if key not in self._unsaved:
            self._recent[key] = self._unsaved[key] = _pack(job, hypotheses, job.only_scores(self.vocabulary.eos))

    def _save(self) -> None:
        if self._cache and self._unsaved:
            self._cache.put(self._unsaved)
        self._unsaved, self._saved_at = {}, time.monotonic()

    def _key(self, job: Job) -> bytes:
        """Profiles share their unguided results, since only a guide brings perturbation into play."""
        guided = job.guide and (job.guide.identity, job.settings.perturbation)
        search = job.beam, job.settings.beam_margin, job.settings.length_penalty, job.wanted_results, job.warmup
        how = None if job.only_scores(self.vocabulary.eos) else (search, guided)
        described = repr((self.identity, job.source, job.prefix, how))
        return hashlib.sha256(described.encode()).digest()[:20]


def _memory_guides(job: Job) -> list[MemoryGuide]:
    return [part for part in job.guide.parts() if isinstance(part, MemoryGuide)] if job.guide else []


@cache
def _search_version() -> str:
    """A digest of the code that turns a job into a result, so that an upgrade never serves an older search's."""
    package = Path(__file__).parents[1]
    files = [Path(__file__), *sorted(package.glob("models/*.py")), *sorted(package.glob("decoding/*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _pack(job: Job, hypotheses: list[Hypothesis], in_detail: bool) -> bytes:
    """Each token's attention and log-probability are kept in thousandths."""
    records = []
    for hypothesis in hypotheses:
        chosen = hypothesis.state.chosen if isinstance(job.guide, Lattice) else ()
        attention, log_probs = [], []
        if in_detail:
            attention = [(step[: len(job.source)] * 1000 + 0.5).astype(int).tolist() for step in hypothesis.attention]
            log_probs = [round(log_prob * 1000) for log_prob in hypothesis.token_log_probs]
        records.append((hypothesis.tokens, round(hypothesis.log_prob, 3), chosen, attention, log_probs))
    return zlib.compress(json.dumps(records, separators=(",", ":")).encode(), 1)


def _unpack(value: bytes, job: Job) -> list[Decoded] | None:
    """None for a value that is missing, or that fails zlib's checksum."""
    with suppress(zlib.error, TypeError):
        return [
            Decoded(
                tuple(tokens), log_prob, tuple(chosen), tuple(map(_units, attention if job.align else ())), _units(each)
            )
            for tokens, log_prob, chosen, attention, each in json.loads(zlib.decompress(value))
        ]
    return None


def _units(thousandths: list[int]) -> tuple[float, ...]:
    return tuple([number / 1000 for number in thousandths])
