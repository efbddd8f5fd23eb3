"""Learning a style's perturbation from contrasting translations, with the model frozen.

The loss raises the tokens in which a wanted translation departs from the unwanted one, and holds the model to its own
distribution everywhere else. Shapes: N tokens of a batch, D width.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor

from ppnmt_cli.decoding.batching import batches
from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.decoding.network import Network, Rehearsal
from ppnmt_cli.models.styles.examples import Side
from ppnmt_cli.models.styles.perturbation import LearnedPerturbation, WeightedSum


@dataclass(frozen=True)
class Recipe:
    depth: float = 0.66
    """The share of the decoder's layers, from the top, that is perturbed. Those below are computed once."""
    rank: int = 4
    steps: int = 64
    epochs: int = 8
    """Few examples are learned by heart in so many passes, and further steps would only cost time."""
    batches: int = 32
    """Examples beyond them would cost more time to read than they teach."""
    batch_tokens: int = 112
    rate: float = 0.24
    """Of the vectors and of what the maps write, in typical values of a layer, shared out among the layers."""
    read_rate: float = 0.005
    restraint: float = 3.0
    """The weight of the divergence from the frozen model."""
    likely_tokens: int = 5
    """At each position, so many of the model's best tokens join the part of the vocabulary that is computed."""


RECIPE = Recipe()
_SETUP_SHARE = 0.2
"""Of the time, for the progress bar."""


class _Batch(NamedTuple):
    rehearsal: Rehearsal
    frozen: Tensor
    """[N, D]: the unperturbed states."""
    tokens: Tensor
    is_raised: Tensor
    likely: Tensor
    """The tokens that it has, and those that the model would write in their places."""


def learn_perturbation(
    network: Network, wanted: Sequence[Side], progress: Callable[[float], None]
) -> LearnedPerturbation:
    layers = range(network.layers - math.ceil(RECIPE.depth * network.layers), network.layers)
    sizes: dict[int, list[Tensor]] = {layer: [] for layer in layers}

    def measure(layer: int, x: Tensor) -> Tensor:
        if layer in sizes:
            sizes[layer].append(x.float().abs().median())
        return x

    groups = list(batches([len(side.job.prefix) for side in wanted], RECIPE.batch_tokens))
    groups = random.Random(0).sample(groups, min(len(groups), RECIPE.batches))
    prepared = []
    for group in groups:
        prepared.append(_batch(network, [wanted[at] for at in group], layers[0], measure))
        progress(_SETUP_SHARE * len(prepared) / len(groups))
    scales = torch.stack([torch.stack(sizes[layer]).mean() for layer in layers])
    learned = _untrained(layers, scales, prepared[0].frozen.shape[1])
    _train(network, learned, prepared, lambda share: progress(_SETUP_SHARE + (1 - _SETUP_SHARE) * share))
    return learned


def _train(
    network: Network, learned: LearnedPerturbation, prepared: Sequence[_Batch], progress: Callable[[float], None]
) -> None:
    columns = torch.cat([batch.likely for batch in prepared]).unique()
    head, shift = network.part_of_head(columns), WeightedSum([(learned, 1.0)])
    rate = RECIPE.rate / max(len(learned.layers), 4)
    optimisers = _Adam(learned.vectors, rate), _Adam(learned.writes, rate), _Adam(learned.reads, RECIPE.read_rate)
    steps = min(RECIPE.steps, RECIPE.epochs * len(prepared))
    raised = max(sum(int(batch.is_raised.sum()) for batch in prepared) / len(prepared), 1)
    for step, batch in enumerate(islice(_epochs(prepared), steps)):
        before, after = (head(states).log_softmax(-1) for states in (batch.frozen, batch.rehearsal(shift)))
        surprise = -after.gather(1, torch.searchsorted(columns, batch.tokens)[:, None])[batch.is_raised]
        divergence = (before.exp() * (before - after)).sum(-1)[~batch.is_raised]
        (surprise.sum() / raised + RECIPE.restraint * divergence.sum() / len(after)).backward()
        for optimiser in optimisers:
            optimiser.step(min(1.0, 2 * (1 - step / steps)))
        progress((step + 1) / steps)


class _Adam:
    """Kingma and Ba (2015), for one tensor. torch's own imports its compiler, which takes a fifth of the learning."""

    def __init__(self, values: Tensor, rate: float) -> None:
        self._values, self._rate, self._steps = values, rate, 0
        self._mean, self._square = torch.zeros_like(values), torch.zeros_like(values)

    @torch.no_grad()
    def step(self, share_of_rate: float) -> None:
        gradient, self._values.grad = self._values.grad, None
        assert gradient is not None, "a layer has lost the gradient"
        self._steps += 1
        mean = self._mean.lerp_(gradient, 0.2) / (1 - 0.8**self._steps)
        square = self._square.lerp_(gradient.square(), 0.01) / (1 - 0.99**self._steps)
        self._values -= share_of_rate * self._rate * mean / (square.sqrt() + 1e-8)


@torch.no_grad()
def _batch(network: Network, sides: Sequence[Side], first_layer: int, measure: Shift) -> _Batch:
    rehearsal = network.rehearse([side.job for side in sides], first_layer)
    frozen = rehearsal(measure)
    tokens = torch.tensor([token for side in sides for token in side.job.prefix], device=frozen.device)
    is_raised = [place in side.own_tokens for side in sides for place in range(len(side.job.prefix))]
    likely = torch.cat([tokens, network.logits(frozen).topk(RECIPE.likely_tokens).indices.flatten()])
    return _Batch(rehearsal, frozen, tokens, torch.tensor(is_raised, device=frozen.device), likely)


def _untrained(layers: range, scales: Tensor, width: int) -> LearnedPerturbation:
    """It changes nothing yet. The seed is fixed, so that the same examples give the same translations."""
    reads = torch.randn(len(layers), width, RECIPE.rank, generator=torch.Generator().manual_seed(0)) / width**0.5
    trained = torch.zeros(len(layers), width), reads, torch.zeros(len(layers), RECIPE.rank, width)
    return LearnedPerturbation(
        torch.tensor(layers), scales, *(each.to(scales.device).requires_grad_() for each in trained)
    )


def _epochs(prepared: Sequence[_Batch]) -> Iterator[_Batch]:
    chance = random.Random(0)
    while True:
        yield from chance.sample(prepared, len(prepared))
