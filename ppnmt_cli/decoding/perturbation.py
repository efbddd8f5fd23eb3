"""Plug-and-play steering (Kadikis 2023) in a closed loop: gradient steps on the cache until a choice flips."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor

from ppnmt_cli.decoding.guide import Stake
from ppnmt_cli.decoding.network import Decoder
from ppnmt_cli.settings import Perturbation

_RIVALS = 32
_NOTHING = -1e9


def perturb(decoder: Decoder, log_probs: Tensor, stakes: Mapping[int, Stake], settings: Perturbation) -> Tensor:
    """Overwrite the rows at stake with their fusion with the perturbed distribution, and return `log_probs`."""
    if settings.stop_after and decoder.position > settings.stop_after:
        return log_probs
    rows = list(stakes)
    objective = _Objective(log_probs[rows], list(stakes.values()))
    replay = decoder.replay(rows, math.ceil(settings.depth * decoder.depth))
    change = replay.no_change()
    window = _window(decoder.position, settings).to(change)[:, None, None, None]
    force = log_probs.new_tensor([stake.force for stake in stakes.values()])
    pace = force.clone()
    largest_norm = torch.zeros_like(change[:, :, :1, :, :1, :1])
    for iteration in range(settings.iterations + 1):
        with torch.enable_grad():
            change.requires_grad_(iteration < settings.iterations)
            perturbed = objective.normalise(replay.logits(change, objective.columns))
            lead, divergence = objective.lead(perturbed), objective.divergence(perturbed)
            pace *= ~objective.has_flipped(perturbed) & (divergence < settings.kl_budget * force)
            if iteration == settings.iterations or not pace.any():
                break
            (gradient,) = torch.autograd.grad((lead - settings.kl_scale * divergence).sum(), change)
        gradient = gradient * window
        norm = torch.linalg.vector_norm(gradient, dim=(2, 4, 5), keepdim=True)  # Per layer, row, keys and values.
        largest_norm = torch.maximum(largest_norm, norm)
        step = settings.step_size * gradient / (largest_norm**settings.gamma + 1e-15)
        step = step * _step_to_flip(gradient, step, lead.detach(), settings.kl_budget)
        change = change.detach() + step * pace.sign()[:, None, None, None, None]
    replay.commit()
    log_probs[rows] = objective.fuse(perturbed.detach(), settings.fusion)
    return log_probs


def _step_to_flip(gradient: Tensor, step: Tensor, lead: Tensor, most: float) -> Tensor:
    """The multiple of `step` that should just flip the choice, so that no model needs a step size of its own."""
    gain = (gradient * step).sum(dim=(0, 2, 3, 4, 5)).clamp(min=1e-9)
    return ((0.5 - lead).clamp(0.5, 2 * most) / gain)[:, None, None, None, None]


def _window(length: int, settings: Perturbation) -> Tensor:
    """Each cache position's share of the step. Without a warm-up the newest is the only one the first word has."""
    age = torch.arange(length).flip(0) - (1 if settings.warmup else 0)
    size = settings.window or length
    share = (size - age) / size if settings.decay else torch.ones(length)
    return share * ((age >= 0) & (age < size))


class _Objective:
    """The bags' score and the KL term. It keeps to the bags' tokens and their nearest rivals, for speed."""

    def __init__(self, log_probs: Tensor, stakes: list[Stake]) -> None:
        self._full = log_probs
        self._wanted, self._unwanted = (torch.zeros_like(log_probs, dtype=torch.bool) for _ in range(2))
        for row, stake in enumerate(stakes):
            self._wanted[row, list(stake.wanted)] = True
            self._unwanted[row, list(stake.unwanted)] = True
        first = log_probs + 1e4 * (self._wanted | self._unwanted)
        sizes = _RIVALS + (self._wanted | self._unwanted).sum(-1, keepdim=True)
        columns = first.topk(min(int(sizes.max()), log_probs.shape[1])).indices
        # Filling up with a banned token keeps each row's result independent of the rest of its batch.
        own = torch.arange(columns.shape[1], device=columns.device) < sizes
        self.columns = torch.where(own, columns, log_probs.argmin(-1, keepdim=True))
        self._wanted, self._unwanted, self._original = (
            table.gather(1, self.columns) for table in (self._wanted, self._unwanted, log_probs)
        )
        self._mass = self._original.logsumexp(-1, keepdim=True)

    def normalise(self, logits: Tensor) -> Tensor:
        return logits.log_softmax(-1) + self._mass

    def lead(self, log_probs: Tensor) -> Tensor:
        """log p(wanted) - log p(unwanted); a side with no tokens adds nothing."""
        wanted, unwanted = (
            log_probs.masked_fill(~side, _NOTHING).logsumexp(-1) * side.any(-1)
            for side in (self._wanted, self._unwanted)
        )
        return wanted - unwanted

    def divergence(self, log_probs: Tensor) -> Tensor:
        return (log_probs.exp() * (log_probs - self._original)).sum(-1)

    def has_flipped(self, log_probs: Tensor) -> Tensor:
        best = log_probs.argmax(-1, keepdim=True)
        wanted_leads, unwanted_leads = self._wanted.gather(1, best)[:, 0], self._unwanted.gather(1, best)[:, 0]
        contested = self._wanted.any(-1) & self._unwanted.any(-1)
        return torch.where(
            contested, self.lead(log_probs) > 0, torch.where(self._wanted.any(-1), wanted_leads, ~unwanted_leads)
        )

    def fuse(self, log_probs: Tensor, share: float) -> Tensor:
        fused = self.normalise(share * log_probs + (1 - share) * self._original)
        return self._full.scatter(1, self.columns, fused)
