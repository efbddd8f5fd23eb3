"""Asking a model what it makes of a finished translation."""

from dataclasses import dataclass

from ppnmt_cli.checks.model_view import Pieces, Reading
from ppnmt_cli.decoding.guide import Tokens
from ppnmt_cli.models.vocabulary import Vocabulary
from ppnmt_cli.pipeline.writer import force, piece_ranges
from ppnmt_cli.runtime.tasks import Task

MAX_TOKENS = 500
"""Of either side. Models have 512 positions."""


@dataclass(frozen=True)
class Witness:
    vocabulary: Vocabulary
    prefix: str

    def can_read(self, source: str, target: str) -> bool:
        sizes = len(self.vocabulary.encode_source(source)), len(self.vocabulary.encode_target(target))
        return min(sizes) > 0 and max(sizes) <= MAX_TOKENS

    def read(self, source: str, target: str) -> Task[Reading]:
        result = yield from force(self.vocabulary, self.source_ids(source), target, align=True)
        sources, targets = self.vocabulary.source_pieces(source), self.vocabulary.target_pieces(target)
        # Attention that rests on the prefix or the end mark says nothing.
        attention = [step[-1 - len(sources) : -1] for step in result.attention[: len(targets)]]
        return Reading(
            Pieces(source, piece_ranges(sources, source)),
            Pieces(target, piece_ranges(targets, target)),
            attention,
            result.token_log_probs[: len(targets)],
        )

    def log_probs(self, source: str, target: str) -> Task[tuple[float, ...]]:
        """Of each of the target's tokens, without the end mark."""
        result = yield from force(self.vocabulary, self.source_ids(source), target)
        return result.token_log_probs[:-1]

    def source_ids(self, source: str) -> Tokens:
        return self.vocabulary.encode_input(self.prefix + source)
