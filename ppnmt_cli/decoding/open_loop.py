"""Plug-and-play steering as Kadikis (2023) ran it: fixed gradient steps at each of a sentence's first positions."""

import math
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from ppnmt_cli.decoding.network import Decoder
from ppnmt_cli.decoding.word_guides import OpenLoop
from ppnmt_cli.settings import Perturbation

_TINY = 1e-15


class OpenLoopSteering:
    """Perturbs `decoder`'s cache. `clean` is fed the same tokens, and gives the model's own distribution."""

    def __init__(self, decoder: Decoder, clean: Decoder, rows: int, settings: Perturbation) -> None:
        self._decoder, self._clean, self._settings = decoder, clean, settings
        self._layers = math.ceil(settings.depth * decoder.depth)
        self._largest_norm = torch.zeros(self._layers, rows, 1, 1, 1, 1, device=decoder.states.device)
        """Of any gradient so far in the sentence, for each layer and row."""

    def steer(self, tokens: Sequence[int], log_probs: Tensor, guides: Mapping[int, OpenLoop]) -> Tensor:
        """`log_probs` are what the decoder made of `tokens`. The guided rows are overwritten."""
        settings, rows = self._settings, list(guides)
        own = self._clean.step(tokens)[rows]
        past = self._decoder.position - 1
        acts = rows and 0 < past < (settings.stop_after or math.inf)
        perturbed = self._perturbed(own, guides) if acts else log_probs[rows]
        log_probs[rows] = (settings.fusion * perturbed + (1 - settings.fusion) * own).log_softmax(-1)
        return log_probs

    def reorder(self, parents: Sequence[int]) -> None:
        self._clean.reorder(parents)
        self._largest_norm = self._largest_norm[:, list(parents)]

    def _perturbed(self, own: Tensor, guides: Mapping[int, OpenLoop]) -> Tensor:
        settings, rows = self._settings, list(guides)
        wanted = _table([guide.wanted for guide in guides.values()], own)
        unwanted = _table([guide.unwanted for guide in guides.values()], own)
        pace = settings.step_size * own.new_tensor([guide.force for guide in guides.values()])
        replay = self._decoder.replay(rows, self._layers)
        change = replay.no_change()
        shares = window(self._decoder.position - 1, settings).to(change)[:, None, None, None]
        for _ in range(settings.iterations):
            with torch.enable_grad():
                log_probs = replay.logits(change.requires_grad_(), None).log_softmax(-1)
                divergence = (log_probs.exp() * (log_probs - own)).sum(-1)
                score = _log_mass(log_probs, wanted) - _log_mass(log_probs, unwanted) - settings.kl_scale * divergence
                gradient = torch.autograd.grad(score.sum(), change)[0] * shares
            norm = torch.linalg.vector_norm(gradient, dim=(2, 3, 4, 5), keepdim=True)
            self._largest_norm[:, rows] = largest = torch.maximum(self._largest_norm[:, rows], norm)
            change = change.detach() + pace[:, None, None, None, None] * gradient / (largest**settings.gamma + _TINY)
        with torch.no_grad():
            log_probs = replay.logits(change, None).log_softmax(-1)
        replay.commit()
        return log_probs


def window(past: int, settings: Perturbation) -> Tensor:
    """Each cache position's share of a step, with 0 for the newest token's.

    The author's code lays the window over the oldest positions, and only once the past is longer than it.
    """
    shares = torch.zeros(past + 1)
    if not 0 < settings.window < past:
        shares[:past] = 1.0
    elif settings.decay:
        shares[: settings.window] = torch.arange(1, settings.window + 1) / settings.window
    else:
        shares[: settings.window] = 1.0
    return shares


def _table(bags: Sequence[Mapping[int, float]], like: Tensor) -> Tensor:
    table = torch.zeros_like(like)
    for row, shares in enumerate(bags):
        table[row, list(shares)] = like.new_tensor(list(shares.values()))
    return table


def _log_mass(log_probs: Tensor, shares: Tensor) -> Tensor:
    """An empty bag adds nothing."""
    return (log_probs + shares.log().clamp(min=-1e9)).logsumexp(-1) * shares.any(-1)
