"""The one search loop. Greedy search is a beam of one; steering and constraints come in as guides."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ppnmt_cli.decoding.beam import Beam
from ppnmt_cli.decoding.guide import Hypothesis, Job, Tokens, View
from ppnmt_cli.decoding.perturbation import perturb
from ppnmt_cli.models.decoder import Decoder
from ppnmt_cli.models.forced import force, token_log_probs
from ppnmt_cli.models.network import Network, batches
from ppnmt_cli.settings import Decoding

_BATCH_TOKENS = 3000
_TOP_K_BLOCK = 64


class Search:
    """Runs jobs in batches. It keeps encoder states until `forget`, so later passes over a sentence share them."""

    def __init__(self, network: Network, eos: int) -> None:
        self._network, self._eos = network, eos
        self._encoded: dict[Tokens, Tensor] = {}

    def forget(self) -> None:
        self._encoded.clear()

    def run(self, jobs: Sequence[Job]) -> list[list[Hypothesis]]:
        """Each job's finished hypotheses, best first."""
        new = [source for source in dict.fromkeys(job.source for job in jobs) if source not in self._encoded]
        self._encoded.update(zip(new, self._network.encode(new), strict=True))
        scored = {index: job for index, job in enumerate(jobs) if job.only_scores(self._eos)}
        results = dict(zip(scored, self._score(list(scored.values())), strict=True))
        # A batch's rows are all at the same position, and are perturbed together.
        groups: dict[tuple[int, Decoding], list[int]] = {}
        for index, job in enumerate(jobs):
            if index not in scored:
                groups.setdefault((job.warmup, job.settings), []).append(index)
        for (_, settings), alike in groups.items():
            budget = _BATCH_TOKENS * 2 // (1 + min(settings.beam, 3))
            for places in batches([len(jobs[index].source) for index in alike], budget):
                batch = [alike[place] for place in places]
                results.update(zip(batch, self._run_batch([jobs[index] for index in batch]), strict=True))
        return [results[index] for index in range(len(jobs))]

    def max_length(self, job: Job) -> int:
        return min(3 * len(job.source) + 10, self._network.max_positions - job.warmup - 1)

    def _score(self, jobs: list[Job]) -> list[list[Hypothesis]]:
        if not jobs:
            return []
        targets = [job.prefix[: self._network.max_positions] for job in jobs]
        forced = force(self._network, [self._encoded[job.source] for job in jobs], targets)
        results = []
        for job, seen, scores in zip(jobs, forced, token_log_probs(self._network, forced, targets), strict=True):
            total, attention = float(scores.sum()), tuple(seen.attention.cpu().numpy()) if job.align else ()
            hypothesis = Hypothesis(job.prefix, total, total, attention=attention)
            hypothesis.token_log_probs = tuple(scores.tolist())
            results.append([hypothesis])
        return results

    def _run_batch(self, jobs: list[Job]) -> list[list[Hypothesis]]:
        encoded = [self._encoded[job.source] for job in jobs]
        decoder = Decoder(self._network, encoded, sum(job.beam for job in jobs), any(job.align for job in jobs))
        beams = [Beam(job, self._eos, self.max_length(job), row) for row, job in enumerate(jobs)]
        tokens = [self._network.start_token] * len(jobs)
        for _ in range(jobs[0].warmup):
            decoder.step(tokens)
        active = beams
        while active:
            self._extend(active, decoder, decoder.step(tokens))
            if active := [beam for beam in active if beam.alive]:
                rows = _keep_in_place([hypothesis for beam in active for hypothesis in beam.alive])
                decoder.reorder([hypothesis.row for hypothesis in rows])
                for row, hypothesis in enumerate(rows):
                    hypothesis.row = row
                tokens = [hypothesis.tokens[-1] for hypothesis in rows]
        return [beam.results() for beam in beams]

    def _extend(self, beams: list[Beam], decoder: Decoder, log_probs: Tensor) -> None:
        perturbation = beams[0].job.settings.perturbation
        guided = [beam for beam in beams if not beam.job.is_plain]
        unperturbed = views = _views(guided, log_probs, decoder)
        stakes = {
            hypothesis.row: stake
            for beam in guided
            if beam.job.guide and perturbation.iterations
            for hypothesis in beam.alive
            if len(hypothesis.tokens) >= len(beam.job.prefix)
            and (stake := beam.job.guide.stake(hypothesis.state, views[hypothesis.row]))
        }
        if stakes:
            kept = {row: views[row]._replace(log_probs=views[row].log_probs.copy()) for row in stakes}
            unperturbed = views | kept
            log_probs = perturb(decoder, log_probs, stakes, perturbation)
            views = _views(guided, log_probs, decoder)
        scores, tokens = _top_k(log_probs, max(beam.job.breadth for beam in beams))
        for beam in beams:
            if beam.job.is_plain:
                beam.extend_freely(tokens, scores)
            else:
                beam.extend(tokens, views, unperturbed)


def _views(beams: list[Beam], log_probs: Tensor, decoder: Decoder) -> dict[int, View]:
    if not beams:
        return {}
    table, states, alignment = log_probs.cpu().numpy(), decoder.states.cpu().numpy(), decoder.alignment
    attention = None if alignment is None else (alignment / alignment.sum(-1, keepdim=True)).cpu().numpy()
    rows = {hypothesis.row: hypothesis.tokens for beam in beams for hypothesis in beam.alive}
    return {
        row: View(tokens, table[row], None if attention is None else attention[row], states[row])
        for row, tokens in rows.items()
    }


def _keep_in_place(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Order the rows so that as many as can stay where their parent was, since each move copies a cache."""
    staying: dict[int, Hypothesis] = {}
    moving = []
    for hypothesis in hypotheses:
        if hypothesis.row >= len(hypotheses) or staying.setdefault(hypothesis.row, hypothesis) is not hypothesis:
            moving.append(hypothesis)
    return [staying.get(row) or moving.pop() for row in range(len(hypotheses))]


def _top_k(log_probs: Tensor, k: int) -> tuple[list[list[float]], list[list[int]]]:
    """torch.topk, several times faster on a large vocabulary: the k best lie in the k blocks with the best maxima."""
    rows, size = log_probs.shape
    whole = size // _TOP_K_BLOCK * _TOP_K_BLOCK
    columns = torch.arange(size, device=log_probs.device)
    if whole > k * _TOP_K_BLOCK:
        blocks = log_probs[:, :whole].unflatten(1, (-1, _TOP_K_BLOCK)).amax(-1).topk(k).indices
        in_blocks = columns[:whole].view(-1, _TOP_K_BLOCK)[blocks].flatten(1)
        columns = torch.cat([in_blocks, columns[whole:].expand(rows, -1)], dim=1)
    columns = columns.expand(rows, -1)
    scores, places = log_probs.gather(1, columns).topk(min(k, size))
    return scores.tolist(), columns.gather(1, places).tolist()
