"""An encoder-decoder model as the search sees it."""

from collections.abc import Sequence

from torch import Tensor

from ppnmt_cli.decoding.guide import Job, Tokens
from ppnmt_cli.decoding.network import Reading
from ppnmt_cli.models.seq2seq.decoder import Decoder, step_together
from ppnmt_cli.models.seq2seq.forced import force, token_log_probs
from ppnmt_cli.models.seq2seq.transformer import Encoded, Transformer

_POSITIONS = 7000
"""Source and target positions whose keys and values are held at one time. It bounds the memory."""
_FRUGAL_SHARE = 0.7
"""Of those, where memory matters most. Beside weights in 8 bits, keys and values are the largest thing held."""


class Seq2SeqNetwork:
    """It keeps encoder states until `forget`, so that later passes over a sentence share them."""

    max_rows = 192

    def __init__(self, transformer: Transformer, is_frugal: bool = False) -> None:
        self.transformer = transformer
        self._room = _POSITIONS * (_FRUGAL_SHARE if is_frugal else 1)
        self._encoded: dict[Tokens, Encoded] = {}

    def start(self, jobs: Sequence[Job]) -> Decoder:
        return Decoder(self.transformer, self._encode(jobs), sum(job.beam for job in jobs), align=True)

    def step(self, decoders: Sequence[Decoder], tokens: Sequence[Sequence[int]]) -> list[Tensor]:
        return step_together(decoders, tokens)

    def read(self, jobs: Sequence[Job]) -> list[Reading]:
        transformer = self.transformer
        targets = [job.prefix[: transformer.max_positions - transformer.decoder_tags] for job in jobs]
        forced = force(transformer, self._encode(jobs), targets)
        scores = token_log_probs(transformer, forced, targets)
        return [Reading(own, seen.attention.cpu().numpy()) for own, seen in zip(scores, forced, strict=True)]

    def max_length(self, job: Job) -> int:
        return min(3 * len(job.source) + 10, self.transformer.max_positions - job.warmup - 2)

    def memory_share(self, jobs: Sequence[Job]) -> float:
        """Sources are padded to the longest, and each row's translation grows about as long."""
        return max(len(job.source) for job in jobs) * sum(1 + job.beam for job in jobs) / self._room

    def expect_few_rows(self) -> None:
        self.transformer.expect_few_rows()

    def forget(self) -> None:
        self._encoded.clear()

    def _encode(self, jobs: Sequence[Job]) -> list[Encoded]:
        new = [source for source in dict.fromkeys(job.source for job in jobs) if source not in self._encoded]
        self._encoded.update(zip(new, self.transformer.encode(new), strict=True))
        return [self._encoded[job.source] for job in jobs]
