"""The perturbation that makes a model write in a style. Shapes: L perturbed layers, D width, R rank."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True, eq=False)
class LearnedPerturbation:
    """A vector and a low-rank map of the state, added to the input of each of the decoder's top layers."""

    layers: Tensor
    """[L]: their numbers, which follow each other."""
    scales: Tensor
    """[L]: the size of a typical value in each layer, so that one learning rate suits all layers and all models."""
    vectors: Tensor
    """[L, D]"""
    reads: Tensor
    """[L, D, R]"""
    writes: Tensor
    """[L, R, D]"""

    def change(self, layer: int, x: Tensor) -> Tensor | None:
        """None for a layer that it leaves alone."""
        if (own := layer - int(self.layers[0])) < 0:
            return None
        features = torch.tanh(functional.rms_norm(x.float(), x.shape[-1:]) @ self.reads[own])
        return (self.scales[own] * (self.vectors[own] + features @ self.writes[own])).to(x.dtype)


class WeightedSum:
    """Some perturbations, each with its weight, as a job's `shift`."""

    def __init__(self, parts: Sequence[tuple[LearnedPerturbation, float]]) -> None:
        self._parts = parts

    def __call__(self, layer: int, x: Tensor) -> Tensor:
        shifted = x
        for perturbation, weight in self._parts:
            if (change := perturbation.change(layer, x)) is not None:
                shifted = shifted.add(change, alpha=weight)
        return shifted
