"""A style's attribute model: a linear classifier that tells from the frozen decoder's states which words are unwanted.

Shapes: N words, F features.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from ppnmt_cli.decoding.batching import batches
from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.network import Network
from ppnmt_cli.models.styles.examples import Example

_TOKENS_AT_ONCE = 512
_MOST_WANTED = 100
"""Wanted translations. They repeat the unwanted ones but for a few words, which are soon learned."""
_STEPS, _MOMENTUM = 50, 0.8
_DECAY = 1e-5
"""Of the weights, for each feature."""
_UNWANTED_WEIGHT = 4.0
"""Unwanted words are a few in a hundred."""


@dataclass(frozen=True, eq=False)
class Classifier:
    weights: Tensor
    """[F]"""
    bias: Tensor

    def log_odds(self, features: Tensor) -> Tensor:
        return features @ self.weights + self.bias


def features(network: Network, jobs: Sequence[Job], places: Sequence[Sequence[int]]) -> Iterator[tuple[int, Tensor]]:
    """Each job's number with [N, F], for the words that end at its `places`, in any order of the jobs.

    A third of the way up the decoder, the states of a word's tokens still say which word it is. At two thirds, the last
    says in which sense. The next word counts too, since a verb may come before its subject: "Haben Sie", "Haben wir".
    """
    layers = sorted({max(network.layers // 3, min(1, network.layers - 1)), 2 * network.layers // 3})
    for group in batches([len(job.prefix) for job in jobs], _TOKENS_AT_ONCE):
        for number, states in zip(group, network.inner_states([jobs[at] for at in group], layers), strict=True):
            read = functional.rms_norm(states[1:].float(), states.shape[-1:])  # [P, layers, D]
            ends = torch.tensor(places[number], dtype=torch.long, device=read.device)
            sums = functional.pad(read[:, 0].cumsum(0)[ends], (0, 0, 1, 0)).diff(dim=0)
            own = functional.rms_norm(sums, sums.shape[-1:])
            yield number, torch.cat([own, read[ends, -1], functional.pad(own, (0, 0, 0, 1))[1:]], dim=1)


@torch.no_grad()
def learn_classifier(network: Network, examples: Sequence[Example]) -> Classifier:
    wanted = [each.wanted for each in examples if each.wanted.own_tokens]
    sides = [each.unwanted for each in examples] + wanted[:_MOST_WANTED]
    found = dict(features(network, [side.job for side in sides], [side.word_ends for side in sides]))
    x = torch.cat([found.pop(number) for number in range(len(sides))])
    labels = [at < len(examples) and end in side.own_words for at, side in enumerate(sides) for end in side.word_ends]
    y = torch.tensor(labels, device=x.device).float()
    return _regression(x, y)


def _regression(x: Tensor, y: Tensor) -> Classifier:
    """Logistic regression. Each step is Newton's under a fixed bound on the curvature (Böhning and Lindsay 1988)."""
    mean, spread = x.mean(0), x.std(0) + 1e-3
    x = functional.pad(x.sub_(mean).div_(spread), (0, 1), value=1.0)  # The last column is for the bias.
    shares = functional.normalize(1 + (_UNWANTED_WEIGHT - 1) * y, p=1, dim=0)
    decay = functional.pad(torch.full_like(mean, _DECAY * len(mean)), (0, 1))
    inverse = torch.linalg.inv((x.T * shares / 4) @ x + decay.diag())
    weights = ahead = torch.zeros_like(decay)
    for _ in range(_STEPS):
        stepped = ahead - inverse @ ((((x @ ahead).sigmoid() - y) * shares) @ x + decay * ahead)
        weights, ahead = stepped, stepped + _MOMENTUM * (stepped - weights)
    scaled = weights[:-1] / spread
    return Classifier(scaled, weights[-1] - scaled @ mean)
