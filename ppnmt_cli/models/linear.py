"""A frozen linear layer. On x86 the weight is packed once for oneDNN, instead of in every product.

MKL, which torch uses by default, is as fast on Intel processors but under half as fast on AMD's.
"""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

TYPICAL_ROWS = 128


class Linear:
    _is_on_fbgemm = False
    """Those kernels take any number of rows."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._bias, self._inputs = bias, weight.shape[1]
        self._is_packed = weight.device.type == "cpu" and can_pack()
        self._weight = self._pack(weight) if self._is_packed else weight

    @classmethod
    def before_softmax(cls, weight: Tensor, bias: Tensor) -> "Linear":
        """A layer that may be off by a constant in each row of its output."""
        return cls(weight, bias)

    def __call__(self, x: Tensor) -> Tensor:
        if not self._is_packed:
            return torch.nn.functional.linear(x, self._weight, self._bias)
        if x.requires_grad:
            return _ThroughPacked.apply(x, self)
        if x.ndim > 2:
            return self(x.flatten(0, -2)).unflatten(0, x.shape[:-1])
        rows = x.shape[0]
        if not self._is_on_fbgemm and (spare := rounded_up(rows) - rows):
            return self._multiply(torch.nn.functional.pad(x, (0, 0, 0, spare)), self._bias)[:rows]
        return self._multiply(x, self._bias)

    def _pack(self, weight: Tensor) -> Tensor:
        return torch.ops.mkldnn._reorder_linear_weight(weight.float().contiguous(), TYPICAL_ROWS)

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise.default(x, self._weight, bias, "none", [], "")

    @cached_property
    def transposed(self) -> "Linear":
        """Made on demand, so that only layers that carry gradients are held twice."""
        return self._of_same_precision(self._unpacked())

    def _unpacked(self) -> Tensor:
        """[inputs, outputs]"""
        return self._multiply(torch.eye(self._inputs), None)

    def _of_same_precision(self, weight: Tensor) -> "Linear":
        return Linear(weight)


class _ThroughPacked(torch.autograd.Function):
    """The packed kernels have no derivative of their own, and would lose the gradient without a word."""

    @staticmethod
    def forward(context: Any, x: Tensor, layer: Linear) -> Tensor:
        context.layer = layer
        return layer(x.detach()).clone()  # Autograd forbids adding to a view in place.

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed(gradient.contiguous()), None


def rounded_up(rows: int) -> int:
    """oneDNN compiles and keeps a kernel for each number of rows, so only some numbers are used."""
    if rows <= 8:
        return rows
    # Steps of 4 up to 32 rows, of 8 up to 256, and then of about an eighth.
    step = 4 if rows <= 32 else 8
    if rows > 256:
        step = 1 << (rows.bit_length() - 4)
    return -(-rows // step) * step


def can_pack() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
