"""Jobs that begin together: their beams, and the decoder that holds their rows."""

from collections.abc import Callable, Mapping, Sequence

from numpy import ndarray
from torch import Tensor

from ppnmt_cli.decoding.beam import Beam
from ppnmt_cli.decoding.guide import Hypothesis, Job, Stake, View
from ppnmt_cli.decoding.network import Decoder, Network
from ppnmt_cli.decoding.open_loop import OpenLoopSteering
from ppnmt_cli.decoding.perturbation import perturb
from ppnmt_cli.decoding.top_k import top_k
from ppnmt_cli.decoding.word_guides import OpenLoop


class Cohort:
    """Its jobs have the same settings and warm-up, as their rows are perturbed together."""

    def __init__(self, network: Network, jobs: Mapping[int, Job], eos: int, max_length: Callable[[Job], int]) -> None:
        """`jobs` are given, and their results returned, by number."""
        self.beams = {number: Beam(job, eos, max_length(job), row) for row, (number, job) in enumerate(jobs.items())}
        """Those that have not finished."""
        self.decoder = network.start(list(jobs.values()))
        *earlier, self.tokens = self.decoder.opening
        # A language token gives the first word a past already, and padding before it would hide it.
        first = next(iter(jobs.values()))
        warmup = [self.tokens] * first.warmup
        self._open_loop = None
        if first.settings.perturbation.iterations and self.decoder.depth and self._open_loop_guides():
            clean = network.start(list(jobs.values()))
            self._open_loop = OpenLoopSteering(self.decoder, clean, len(jobs), first.settings.perturbation)
        for tokens in earlier or warmup:
            self._steer(tokens, self.decoder.step(tokens))

    def _open_loop_guides(self) -> dict[int, OpenLoop]:
        """By row."""
        guided = [(beam, part) for beam in self.beams.values() if beam.job.guide for part in beam.job.guide.parts()]
        return {each.row: part for beam, part in guided if isinstance(part, OpenLoop) for each in beam.alive}

    def _steer(self, tokens: list[int], log_probs: Tensor) -> Tensor:
        return self._open_loop.steer(tokens, log_probs, self._open_loop_guides()) if self._open_loop else log_probs

    @property
    def max_rows(self) -> int:
        return sum(beam.job.beam for beam in self.beams.values())

    def advance(self, log_probs: Tensor) -> dict[int, list[Hypothesis]]:
        """Take one step, and leave each row's newest token in `tokens`. Returns the jobs that it finished."""
        self._extend(list(self.beams.values()), self._steer(self.tokens, log_probs))
        finished = {number: beam.results() for number, beam in self.beams.items() if not beam.alive}
        self.beams = {number: beam for number, beam in self.beams.items() if beam.alive}
        if self.beams:
            rows = _keep_in_place([hypothesis for beam in self.beams.values() for hypothesis in beam.alive])
            self.decoder.reorder([hypothesis.row for hypothesis in rows])
            self.decoder.limit_rows(self.max_rows)
            if self._open_loop:
                self._open_loop.reorder([hypothesis.row for hypothesis in rows])
            for row, hypothesis in enumerate(rows):
                hypothesis.row = row
            self.tokens = [hypothesis.tokens[-1] for hypothesis in rows]
        return finished

    def _extend(self, beams: list[Beam], log_probs: Tensor) -> None:
        decoder = self.decoder
        perturbation = beams[0].job.settings.perturbation
        guided = [beam for beam in beams if not beam.job.is_plain]
        attention = decoder.attention()
        unperturbed = views = _views(guided, log_probs, decoder, attention)
        stakes = _stakes(guided, views) if perturbation.iterations and decoder.depth else {}
        if stakes:
            kept = {row: views[row]._replace(log_probs=views[row].log_probs.copy()) for row in stakes}
            unperturbed = views | kept
            log_probs = perturb(decoder, log_probs, stakes, perturbation)
            views = _views(guided, log_probs, decoder, attention)
            for beam in guided:
                beam.is_perturbed |= any(hypothesis.row in stakes for hypothesis in beam.alive)
        scores, tokens = (each.tolist() for each in top_k(log_probs, max(beam.job.breadth for beam in beams)))
        for beam in beams:
            if beam.job.is_plain:
                beam.extend_freely(tokens, scores, attention)
            else:
                beam.extend(tokens, views, unperturbed)


def _views(beams: list[Beam], log_probs: Tensor, decoder: Decoder, attention: ndarray) -> dict[int, View]:
    if not beams:
        return {}
    table, states = log_probs.cpu().numpy(), decoder.states.cpu().numpy()
    rows = {hypothesis.row: hypothesis.tokens for beam in beams for hypothesis in beam.alive}
    return {row: View(tokens, table[row], attention[row], states[row]) for row, tokens in rows.items()}


def _stakes(beams: Sequence[Beam], views: Mapping[int, View]) -> dict[int, Stake]:
    """What the guides want of each row that is past its prefix."""
    stakes = {}
    for beam in beams:
        for hypothesis in beam.alive:
            is_free = len(hypothesis.tokens) >= len(beam.job.prefix)
            if is_free and beam.job.guide and (stake := beam.job.guide.stake(hypothesis.state, views[hypothesis.row])):
                stakes[hypothesis.row] = stake
    return stakes


def _keep_in_place(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Order the rows so that as many as can stay where their parent was, since each move copies a cache."""
    staying: dict[int, Hypothesis] = {}
    moving = []
    for hypothesis in hypotheses:
        if hypothesis.row >= len(hypotheses) or staying.setdefault(hypothesis.row, hypothesis) is not hypothesis:
            moving.append(hypothesis)
    return [staying.get(row) or moving.pop() for row in range(len(hypotheses))]
