"""A frozen linear layer. On x86 the weight is packed once for oneDNN, instead of in every product.

MKL, which torch uses by default, is as fast on Intel processors but under half as fast on AMD's.
"""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

_TYPICAL_ROWS = 128


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._bias, self._is_packed = bias, weight.device.type == "cpu" and _can_pack()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS) if self._is_packed else weight

    def __call__(self, x: Tensor) -> Tensor:
        if not self._is_packed:
            return torch.nn.functional.linear(x, self._weight, self._bias)
        return _ThroughPacked.apply(x, self) if x.requires_grad else self._multiply(x, self._bias)

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        flat = x.flatten(0, -2)
        rows = len(flat)
        if spare := _rounded_up(rows) - rows:
            flat = torch.nn.functional.pad(flat, (0, 0, 0, spare))
        product = torch.ops.mkldnn._linear_pointwise(flat, self._weight, bias, "none", [], "")
        return product[:rows].unflatten(0, x.shape[:-1])

    @cached_property
    def transposed(self) -> "Linear":
        """Unpacked by multiplying the identity, so that only layers that carry gradients are held twice."""
        return Linear(self._multiply(torch.eye(self._weight.shape[1]), None))


class _ThroughPacked(torch.autograd.Function):
    """The packed kernel has no derivative of its own, and would lose the gradient without a word."""

    @staticmethod
    def forward(context: Any, x: Tensor, layer: Linear) -> Tensor:
        context.layer = layer
        return layer(x.detach()).clone()  # Autograd forbids adding to a view in place.

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed(gradient.contiguous()), None


def _rounded_up(rows: int) -> int:
    """oneDNN compiles and keeps a kernel for each number of rows, so only four are used in each doubling."""
    step = 1 << max(0, rows.bit_length() - 3)
    return -(-rows // step) * step


def _can_pack() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
