"""The training loop: batches by length, checks on held-out examples, and a return to the best weights."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch.nn.utils.rnn import pad_sequence

from ppnmt_cli.training.examples import Example
from ppnmt_cli.training.recipe import Progress, Recipe

IGNORED = -100
BATCH_TOKENS = 512
"""Source and target together, with padding. Small batches give a short run many updates."""
WARMUP_SHARE = 0.1
CHECKS = 8
MAX_STEPS_BETWEEN_CHECKS = 100
PATIENCE = 3


@dataclass(frozen=True)
class FitResult:
    """How one stage of training went."""

    steps: int
    best_step: int
    """The step whose weights were kept. 0 means that training never helped, and nothing changed."""
    loss_before: float | None = None
    """Cross-entropy per held-out target token, in nats."""
    loss_after: float | None = None


def fit(
    network: torch.nn.Module,
    examples: Sequence[Example],
    held_out: Sequence[Example],
    recipe: Recipe,
    progress: Progress,
    steered: bool = False,
) -> FitResult:
    """Train the parameters that require gradients. `network` maps a padded batch to its summed loss."""
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    planned = recipe.steps(len(make_batches(examples)))
    optimizer = torch.optim.AdamW(parameters, lr=recipe.peak_rate(planned, steered), weight_decay=0.0, fused=True)
    warmup = max(1.0, WARMUP_SHARE * planned)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda done: min((done + 1) / warmup, 1 - done / planned))
    interval = min(max(planned // CHECKS, 2), MAX_STEPS_BETWEEN_CHECKS)
    best = _Best(network, parameters, held_out) if held_out else None

    progress(0, planned, best.loss if best else None)
    for step, batch in enumerate(islice(_epochs(examples, recipe.seed), planned), 1):
        network.train()
        (network(*_pad(batch)) / _target_tokens(batch)).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if best and (step % interval == 0 or step == planned):
            best.check(step)
        progress(step, planned, best.loss if best else None)
        if best and step - best.step >= PATIENCE * interval:
            break

    if best is None:
        return FitResult(step, step)
    best.restore()
    return FitResult(step, best.step, best.first_loss, best.loss)


def make_batches(examples: Sequence[Example]) -> list[list[Example]]:
    """Examples of like length together, so that little is padding."""
    batches: list[list[Example]] = []
    for example in sorted(examples, key=_length):
        if not batches or (len(batches[-1]) + 1) * _length(example) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    return batches


@torch.no_grad()
def mean_loss(network: torch.nn.Module, examples: Sequence[Example]) -> float:
    network.eval()
    return sum(float(network(*_pad(batch))) for batch in make_batches(examples)) / _target_tokens(examples)


class _Best:
    """The weights with the lowest held-out loss so far, starting with the untrained ones."""

    def __init__(self, network: torch.nn.Module, parameters: list[torch.nn.Parameter], held_out: Sequence[Example]):
        self.network, self.parameters, self.held_out = network, parameters, held_out
        self.step = 0
        self.loss = self.first_loss = mean_loss(network, held_out)
        self.weights = [parameter.detach().clone() for parameter in parameters]

    def check(self, step: int) -> None:
        loss = mean_loss(self.network, self.held_out)
        if loss < self.loss:
            self.step, self.loss = step, loss
            for kept, parameter in zip(self.weights, self.parameters, strict=True):
                kept.copy_(parameter.detach())

    def restore(self) -> None:
        for kept, parameter in zip(self.weights, self.parameters, strict=True):
            parameter.detach().copy_(kept)


def _epochs(examples: Sequence[Example], seed: int) -> Iterator[list[Example]]:
    shuffler = random.Random(seed)
    while True:
        batches = make_batches(shuffler.sample(examples, len(examples)))
        yield from shuffler.sample(batches, len(batches))


def _pad(batch: Sequence[Example]) -> tuple[torch.Tensor, torch.Tensor]:
    """Sources and targets, each [examples, longest]."""
    sources = [torch.tensor(example.source) for example in batch]
    targets = [torch.tensor(example.target) for example in batch]
    return pad_sequence(sources, True, IGNORED), pad_sequence(targets, True, IGNORED)


def _length(example: Example) -> int:
    return len(example.source) + len(example.target)


def _target_tokens(examples: Sequence[Example]) -> int:
    return sum(len(example.target) for example in examples)
