"""The one search loop. Greedy search is a beam of one; steering and constraints come in as guides."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence

from ppnmt_cli.decoding.batching import batches
from ppnmt_cli.decoding.cohort import Cohort
from ppnmt_cli.decoding.guide import Hypothesis, Job, Shift, Tokens
from ppnmt_cli.decoding.network import Network
from ppnmt_cli.settings import Decoding

Finished = dict[int, list[Hypothesis]]
"""Jobs' hypotheses, best first, by the jobs' places in the list."""
Watcher = Callable[[Finished, float, float], None]
"""Is told after each step which jobs it finished, roughly how much work is done, and how much there is in all."""

_COHORTS = 3
"""How many fill the network's memory. With more, it is fuller on average, but each has its own calls for attention."""
_SCORED_TOKENS = 768


class Search:
    """Runs jobs side by side."""

    def __init__(self, network: Network, eos: int) -> None:
        self.network, self._eos = network, eos

    def run(self, jobs: Sequence[Job], watch: Watcher | None = None) -> list[list[Hypothesis]]:
        """Each job's finished hypotheses, best first."""
        scored = {number: job for number, job in enumerate(jobs) if job.only_scores(self._eos)}
        searched = {number: job for number, job in enumerate(jobs) if number not in scored}
        results: Finished = {}
        work = [len(job.source) / 2 if number in scored else _work(job) for number, job in enumerate(jobs)]
        total, done = sum(work), 0.0
        for steps in self._score(scored), self._search(searched):
            for finished, under_way in steps:
                results |= finished
                done += sum(work[number] for number in finished)
                if watch:
                    watch(finished, done + under_way, total)
        return [results[number] for number in range(len(jobs))]

    def max_length(self, job: Job) -> int:
        return self.network.max_length(job)

    def _search(self, jobs: Mapping[int, Job]) -> Iterator[tuple[Finished, float]]:
        """New cohorts join as sentences finish, so that no step runs nearly empty while work is waiting."""
        waiting, running = deque(_cohorts(jobs, self.network)), list[Cohort]()
        while waiting or running:
            if waiting and _has_room(running, waiting[0], self.network):
                running.append(Cohort(self.network, waiting.popleft(), self._eos, self.max_length))
            finished: Finished = {}
            tables = self.network.step([each.decoder for each in running], [each.tokens for each in running])
            for cohort in running:
                finished |= cohort.advance(tables.pop(0))
            running = [cohort for cohort in running if cohort.beams]
            yield finished, sum(map(_work_under_way, running))

    def _score(self, jobs: Mapping[int, Job]) -> Iterator[tuple[Finished, float]]:
        for shift in dict.fromkeys(job.shift for job in jobs.values()):
            # Wordings of one source go side by side, since a network may read what they share only once.
            numbers = [number for number, job in jobs.items() if job.shift is shift]
            numbers.sort(key=lambda number: (jobs[number].source, jobs[number].prefix))
            longest: dict[Tokens, int] = {}
            for job in map(jobs.__getitem__, numbers):
                longest[job.source] = max(len(job.source), len(job.prefix), longest.get(job.source, 0))
            sizes = [longest[jobs[number].source] for number in numbers]
            for places in batches(sizes, _SCORED_TOKENS):
                chunk = {numbers[place]: jobs[numbers[place]] for place in places}
                yield dict(zip(chunk, self._score_chunk(list(chunk.values())), strict=True)), 0.0

    def _score_chunk(self, jobs: list[Job]) -> Iterator[list[Hypothesis]]:
        for job, (scores, attention) in zip(jobs, self.network.read(jobs), strict=True):
            total, each = float(scores.sum()), tuple(scores.tolist())
            yield [Hypothesis(job.prefix, total, total, attention=tuple(attention), token_log_probs=each)]


def _cohorts(jobs: Mapping[int, Job], network: Network) -> list[dict[int, Job]]:
    """Jobs of like length and the same settings, the longest first, so that the last to join soon finish."""
    groups: dict[tuple[int, Decoding, Shift | None], list[dict[int, Job]]] = {}
    cohorts: list[dict[int, Job]] = []
    for number, job in sorted(jobs.items(), key=lambda item: -len(item[1].source)):
        alike = groups.setdefault((job.warmup, job.settings, job.shift), [])
        if not alike or network.memory_share([*alike[-1].values(), job]) > 1 / _COHORTS:
            alike.append({})
            cohorts.append(alike[-1])
        alike[-1][number] = job
    return cohorts


def _has_room(running: Sequence[Cohort], new: Mapping[int, Job], network: Network) -> bool:
    held = sum(network.memory_share([beam.job for beam in cohort.beams.values()]) for cohort in running)
    rows = sum(max(len(cohort.tokens), cohort.max_rows // 2) for cohort in running)
    return not running or (rows < network.max_rows and held + network.memory_share(list(new.values())) <= 1)


def _work(job: Job) -> float:
    """Counted in source tokens at beam 1. A wider beam costs less than in proportion."""
    return len(job.source) * (0.5 + job.beam / 2)


def _work_under_way(cohort: Cohort) -> float:
    """A translation's length is not known beforehand, so a job's share nears its whole without reaching it."""
    steps = cohort.decoder.position
    return sum(_work(beam.job) * (1 - 0.3 ** (steps / len(beam.job.source))) for beam in cohort.beams.values())
