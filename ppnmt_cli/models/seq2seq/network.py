"""An encoder-decoder model as the search sees it."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from operator import eq

from torch import Tensor

from ppnmt_cli.decoding.guide import Job, Shift, Tokens
from ppnmt_cli.decoding.network import Reading
from ppnmt_cli.decoding.word_guides import OpenLoop
from ppnmt_cli.models.linear import Linear
from ppnmt_cli.models.seq2seq.decoder import Decoder, step_together
from ppnmt_cli.models.seq2seq.forced import Trees, force, token_log_probs
from ppnmt_cli.models.seq2seq.rehearsal import Rehearsal, inner_states
from ppnmt_cli.models.seq2seq.transformer import Encoded, Transformer

_POSITIONS = 7000
"""Source and target positions whose keys and values are held at one time. It bounds the memory."""
_FRUGAL_SHARE = 0.7
"""Of those, where memory matters most. Beside weights in 8 bits, keys and values are the largest thing held."""
_READ_AHEAD = 192
"""Positions of given openings that a decoder reads at its start. Each holds a score for the whole vocabulary."""


class Seq2SeqNetwork:
    """It keeps what it has computed until `forget`, so that later passes over a sentence share them."""

    max_rows = 192

    def __init__(self, transformer: Transformer, is_frugal: bool = False) -> None:
        self.transformer, self.layers, self.device = transformer, len(transformer.decoder_layers), transformer.device
        self._room = _POSITIONS * (_FRUGAL_SHARE if is_frugal else 1)
        self._encoded: dict[Tokens, Encoded] = {}
        self._scored: dict[tuple[Tokens, Shift | None], dict[Tokens, Sequence[float]]] = {}
        self._trees: Trees = {}

    def start(self, jobs: Sequence[Job]) -> Decoder:
        self._trees.clear()  # The search needs their room.
        rows = sum(job.beam for job in jobs)
        decoder = Decoder(self.transformer, self._encode(jobs), rows, align=True, shift=jobs[0].shift)
        given = min(_READ_AHEAD // len(jobs), *(len(job.prefix) for job in jobs))
        # A warm-up and the open loop perturb the decoder even while its tokens are given.
        parts = (part for job in jobs if job.guide for part in job.guide.parts())
        if given > 1 and not jobs[0].warmup and not any(isinstance(part, OpenLoop) for part in parts):
            decoder.read_ahead([job.prefix[:given] for job in jobs])
        return decoder

    def step(self, decoders: Sequence[Decoder], tokens: Sequence[Sequence[int]]) -> list[Tensor]:
        return step_together(decoders, tokens)

    def read(self, jobs: Sequence[Job]) -> list[Reading]:
        transformer = self.transformer
        targets = [job.prefix[: transformer.max_positions - transformer.decoder_tags] for job in jobs]
        forced = force(transformer, self._encode(jobs), targets, jobs[0].shift, self._trees)
        # The newest go, since the next round reads the sentences in the same order.
        while sum(len(tree.tokens) + len(tree.source.states) for tree in self._trees.values()) > self._room:
            self._trees.popitem()
        scores = token_log_probs(transformer, forced, targets, list(map(self._known_scores, jobs, targets)))
        return [Reading(own, seen.attention.cpu().numpy()) for own, seen in zip(scores, forced, strict=True)]

    def note_scores(self, job: Job, target: Tokens, log_probs: Sequence[float]) -> None:
        """A later wording that begins like `target` is then spared the output layer, the dearest of all, that far."""
        self._scored.setdefault((job.source, job.shift), {})[target] = log_probs

    def _known_scores(self, job: Job, target: Tokens) -> Sequence[float]:
        earlier = self._scored.get((job.source, job.shift), {})
        shared = (scores[: sum(takewhile(bool, map(eq, other, target)))] for other, scores in earlier.items())
        return max(shared, key=len, default=())

    def inner_states(self, jobs: Sequence[Job], layers: Sequence[int]) -> list[Tensor]:
        return inner_states(self.transformer, self._encode(jobs), [job.prefix for job in jobs], layers)

    def rehearse(self, jobs: Sequence[Job], first_layer: int) -> Rehearsal:
        return Rehearsal(self.transformer, self._encode(jobs), [job.prefix for job in jobs], first_layer)

    def logits(self, states: Tensor) -> Tensor:
        return self.transformer.head(states)

    def part_of_head(self, columns: Tensor) -> Callable[[Tensor], Tensor]:
        return Linear(self.transformer.head_weight[columns], self.transformer.head_bias[columns])

    def max_length(self, job: Job) -> int:
        return min(3 * len(job.source) + 10, self.transformer.max_positions - job.warmup - 2)

    def memory_share(self, jobs: Sequence[Job]) -> float:
        """Sources are padded to the longest, and each row's translation grows about as long."""
        return max(len(job.source) for job in jobs) * sum(1 + job.beam for job in jobs) / self._room

    def forget(self) -> None:
        self._encoded.clear()
        self._scored.clear()
        self._trees.clear()

    def _encode(self, jobs: Sequence[Job]) -> list[Encoded]:
        new = [source for source in dict.fromkeys(job.source for job in jobs) if source not in self._encoded]
        self._encoded.update(zip(new, self.transformer.encode(new), strict=True))
        return [self._encoded[job.source] for job in jobs]
