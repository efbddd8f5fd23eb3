"""One sentence's beam: which hypotheses live on, and when to stop. With no margin it decides as transformers does."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from operator import attrgetter
from typing import Any

from ppnmt_cli.decoding.guide import Hypothesis, Job, View

_BY_SCORE = attrgetter("score")


class Beam:
    def __init__(self, job: Job, eos: int, max_length: int, row: int) -> None:
        settings = job.settings
        self.job, self._eos, self._max_length = job, eos, max(max_length, len(job.prefix))
        if job.reach:
            self._max_length = min(self._max_length, len(job.prefix) + job.reach)
        self._length_penalty = settings.length_penalty if job.guide is None or job.guide.is_free else 0.0
        prunes = settings.beam_margin > 0 and job.wanted_results == 1
        self._margin = settings.beam_margin if prunes else float("inf")
        self.alive = [Hypothesis(state=job.guide.start if job.guide else None, row=row)]
        self.is_perturbed = bool(job.warmup or (job.guide and not settings.perturbation.closed_loop))
        self._finished: list[Hypothesis] = []

    def results(self) -> list[Hypothesis]:
        """Best first. One that does not end in eos ran into the length limit."""
        for hypothesis in self._finished if self.is_perturbed else ():
            hypothesis.token_log_probs = ()
        distinct = {hypothesis.tokens: hypothesis for hypothesis in sorted(self._finished, key=self._final_score)}
        return sorted(distinct.values(), key=self._final_score, reverse=True)

    def _final_score(self, hypothesis: Hypothesis) -> float:
        return hypothesis.score / len(hypothesis.tokens) ** self._length_penalty

    def extend_freely(self, tokens: Sequence[list[int]], scores: Sequence[list[float]], attention: Any) -> None:
        """The fast path, for a job with no guide or prefix. Each argument has an entry for every row."""
        floor = max(parent.score + scores[parent.row][0] for parent in self.alive) - self._margin
        self._select(
            [
                _child(parent, token, score, score, None, attention[parent.row])
                for parent in self.alive
                for token, score in zip(tokens[parent.row], scores[parent.row], strict=True)
                if parent.score + score >= floor
            ]
        )

    def extend(self, best_tokens: Sequence[list[int]], views: dict[int, View], unperturbed: dict[int, View]) -> None:
        candidates = []
        for parent in self.alive:
            view, own = views[parent.row], unperturbed[parent.row].log_probs
            for token in self._options(parent, best_tokens[parent.row], view):
                score, log_prob = float(view.log_probs[token]), float(own[token])
                candidates += [
                    _child(parent, token, score + bonus, log_prob, state, view.attention)
                    for bonus, state in self._moves(parent, token, view)
                ]
        self._select(candidates)

    def _options(self, parent: Hypothesis, best_tokens: list[int], view: View) -> Iterable[int]:
        guide = self.job.guide
        if len(parent.tokens) < len(self.job.prefix):
            return [self.job.prefix[len(parent.tokens)]]
        if guide is None:
            return best_tokens
        return dict.fromkeys(chain(best_tokens if guide.is_free else (), guide.propose(parent.state, view)))

    def _moves(self, parent: Hypothesis, token: int, view: View) -> Iterable[tuple[float, object]]:
        return self.job.guide.advance(parent.state, token, view) if self.job.guide else ((0.0, None),)

    def _select(self, candidates: list[Hypothesis]) -> None:
        size = self.job.beam
        candidates.sort(key=_BY_SCORE, reverse=True)
        if self.job.guide:
            candidates = self._share_out(self.job.guide.survivors(candidates))
        self.alive = []
        for rank, candidate in enumerate(candidates):
            if candidate.tokens[-1] == self._eos or len(candidate.tokens) >= self._max_length:
                if rank < size:
                    self._finished.append(candidate)
            elif len(self.alive) < size:
                self.alive.append(candidate)
        if self.alive and self._finished and self._is_decided():
            self.alive = []

    def _share_out(self, candidates: list[Hypothesis]) -> list[Hypothesis]:
        """Take the best of each level of progress in turn, the most advanced first."""
        guide = self.job.guide
        assert guide is not None
        if not guide.is_free:
            return candidates
        banks: dict[int, list[Hypothesis]] = {}
        for candidate in candidates:
            bank = banks.setdefault(guide.progress(candidate.state), [])
            if not bank or candidate.score >= bank[0].score - (1 + guide.pays_late) * self._margin:
                bank.append(candidate)
        if len(banks) > 1:  # The model's own best path stays, however many levels lie above it.
            banks = {max(banks) + 1: [banks[guide.progress(candidates[0].state)].pop(0)], **banks}
        in_turn = zip_longest(*(banks[progress] for progress in sorted(banks, reverse=True)))
        return [candidate for candidate in chain.from_iterable(in_turn) if candidate]

    def _is_decided(self) -> bool:
        scores = sorted(map(self._final_score, self._finished), reverse=True)
        best_alive = max(self.alive, key=_BY_SCORE)
        size = self.job.beam
        if len(scores) >= size and (size == 1 or self._final_score(best_alive) <= scores[size - 1]):
            return True
        length = len(best_alive.tokens) ** self._length_penalty
        return (best_alive.score + self._margin / 2) / length < scores[0]


def _child(parent: Hypothesis, token: int, score: float, log_prob: float, state: Any, attention: Any) -> Hypothesis:
    return Hypothesis(
        (*parent.tokens, token),
        parent.score + score,
        parent.log_prob + log_prob,
        state,
        parent.row,
        (*parent.attention, attention),
        (*parent.token_log_probs, log_prob),
    )
