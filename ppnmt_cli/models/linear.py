"""A frozen linear layer, its weight packed for the CPU's matrix kernels."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

_TYPICAL_ROWS = 128


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._bias = bias
        self._packed = weight.device.type == "cpu" and _can_pack()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS) if self._packed else weight

    def __call__(self, x: Tensor) -> Tensor:
        if not self._packed:
            return torch.nn.functional.linear(x, self._weight, self._bias)
        if x.requires_grad:
            return _ThroughPacked.apply(x, self)
        return torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, "none", [], "")

    @cached_property
    def transposed(self) -> "Linear":
        return Linear(self._weight.to_dense().t().contiguous())


class _ThroughPacked(torch.autograd.Function):
    """The packed kernel has no derivative of its own, and would lose the gradient without a word."""

    @staticmethod
    def forward(context: Any, x: Tensor, layer: Linear) -> Tensor:
        context.layer = layer
        return layer(x.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return context.layer.transposed(gradient.contiguous()), None


def _can_pack() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
