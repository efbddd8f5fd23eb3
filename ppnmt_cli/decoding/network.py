"""What the search needs of a model. Each kind of model in `models/` provides it.

Shapes: R rows (hypotheses), T source positions, P target positions, H heads, K head size, D width, V vocabulary.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from numpy import ndarray
from torch import Tensor, device

from ppnmt_cli.decoding.guide import Job, Shift


class Replay(Protocol):
    """A decoder's last step, run again for some rows as a function of a change to its top layers' keys and values."""

    def no_change(self) -> Tensor:
        """[layers, R, P, 2, H, K]"""

    def logits(self, change: Tensor, columns: Tensor | None) -> Tensor:
        """For each row's own `columns` of the vocabulary, [R, C], or for all of it."""

    def commit(self) -> None:
        """Let later steps see the keys and values as the latest `logits` call had them."""


class Decoder(Protocol):
    """Sentences that began together, so that all their rows are at one position. Each starts with one row."""

    opening: Sequence[list[int]]
    """What the rows must be fed, step by step, before they give the first word."""
    position: int
    """How many steps it has taken."""
    depth: int
    """How many layers a replay can change. With none, it is not perturbed."""

    @property
    def states(self) -> Tensor:
        """[R, D]: what the last step gave the output layer."""

    def step(self, tokens: Sequence[int]) -> Tensor:
        """Feed each row its newest token. Returns the next token's log-probabilities, [R, V]."""

    def attention(self) -> ndarray:
        """[R, T]: where the last step looked in the source. Each row sums to 1."""

    def reorder(self, parents: Sequence[int]) -> None:
        """Row i continues from row `parents[i]`."""

    def limit_rows(self, max_rows: int) -> None:
        """No later step will have more rows."""

    def replay(self, rows: Sequence[int], layers: int) -> Replay: ...


class Reading(NamedTuple):
    """A given translation as the model read it, token by token."""

    log_probs: Tensor
    """[P]"""
    attention: ndarray
    """[P, T]. Each row sums to 1."""


Rehearsal = Callable[[Shift], Tensor]
"""Some given translations' states before each of their tokens, [tokens, D], as a differentiable function of a shift."""

OwnDecoder = TypeVar("OwnDecoder", bound=Decoder)


class Network(Protocol[OwnDecoder]):
    max_rows: int
    """A step gets no cheaper for each row beyond this many."""
    device: device

    @property
    def layers(self) -> int:
        """How many the decoder has."""

    def start(self, jobs: Sequence[Job]) -> OwnDecoder: ...

    def step(self, decoders: Sequence[OwnDecoder], tokens: Sequence[Sequence[int]]) -> list[Tensor]:
        """`Decoder.step` for several, in shared matrix products."""

    def read(self, jobs: Sequence[Job]) -> list[Reading]:
        """Each job's prefix, all positions in one pass."""

    def inner_states(self, jobs: Sequence[Job], layers: Sequence[int]) -> list[Tensor]:
        """[P, layers, D] for each job: the inputs of these layers before each token of its prefix, with no shift."""

    def rehearse(self, jobs: Sequence[Job], first_layer: int) -> Rehearsal:
        """Each job's prefix, for shifts that leave the layers below `first_layer` alone."""

    def logits(self, states: Tensor) -> Tensor:
        """[R, D] -> [R, V]"""

    def part_of_head(self, columns: Tensor) -> Callable[[Tensor], Tensor]:
        """`logits` for only some `columns` of the vocabulary, and differentiable."""

    def max_length(self, job: Job) -> int:
        """Of its translation, in tokens."""

    def memory_share(self, jobs: Sequence[Job]) -> float:
        """What one decoder for these jobs takes of the memory that all decoders may have."""

    def forget(self) -> None:
        """Drop what was kept for later passes over the same sentences."""
