"""A frozen linear layer. Where torch has MKL, the weight is packed once instead of in every product.

oneDNN's packed kernel is as fast, but compiles and keeps megabytes of code for each new number of rows.
"""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

_TYPICAL_ROWS = 128


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._bias, self._weight, self._packed = bias, weight, None
        if weight.device.type == "cpu" and _can_pack():
            self._packed = torch.ops.mkl._mkl_reorder_linear_weight(weight, _TYPICAL_ROWS)
            self._weight = weight.new_full((), torch.nan).expand(weight.shape)  # The kernel reads only its shape.

    def __call__(self, x: Tensor) -> Tensor:
        if self._packed is None:
            return torch.nn.functional.linear(x, self._weight, self._bias)
        return _ThroughPacked.apply(x, self) if x.requires_grad else self._multiply(x, self._bias)

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        return torch.ops.mkl._mkl_linear(x, self._packed, self._weight, bias, x.numel() // x.shape[-1])

    @cached_property
    def transposed(self) -> "Linear":
        """Unpacked by multiplying the identity, so that only layers that carry gradients are held twice."""
        return Linear(self._multiply(torch.eye(self._weight.shape[1]), None))


class _ThroughPacked(torch.autograd.Function):
    """The packed kernel has no derivative of its own, and would lose the gradient without a word."""

    @staticmethod
    def forward(context: Any, x: Tensor, layer: Linear) -> Tensor:
        context.layer = layer
        return layer(x.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed(gradient.contiguous()), None


def _can_pack() -> bool:
    return torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkl, "_mkl_linear")
