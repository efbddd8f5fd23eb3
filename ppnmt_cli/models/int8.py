"""A linear layer in 8-bit integers, on oneDNN's or FBGEMM's kernels.

Each row of the weight and each row of the input has a scale of its own. torch's dynamic quantisation gives a whole
batch one scale, which T5's few huge activations ruin, and which makes a sentence depend on its neighbours.
"""

import math
import warnings
from functools import cache

import torch
from torch import Tensor

from ppnmt_cli.models.linear import TYPICAL_ROWS, Linear

_ZERO = 128
"""The kernel takes unsigned input, in which this stands for zero."""
_ROUNDED_ZERO = torch.tensor(_ZERO + 0.5)  # Converting to an integer rounds down.
_TINY = 1e-20
_ROWS_AT_ONCE, _SAMPLED_ROWS = 512, 4096
_ROTATED_TOGETHER = 64


class Int8Linear(Linear):
    @classmethod
    def before_softmax(cls, weight: Tensor, bias: Tensor) -> Linear:
        return _Int8Head(weight, bias)

    def _pack(self, weight: Tensor) -> Tensor:
        levels, scales, whole = _weight_levels(), [], torch.empty(weight.shape, dtype=torch.int8)
        for rows, rounded in zip(weight.split(_ROWS_AT_ONCE), whole.split(_ROWS_AT_ONCE), strict=True):
            rows = self._evened(rows)
            scales.append(_peaks(rows) / levels)
            rounded.copy_((rows / scales[-1]).round_())
        return self._pack_rounded(whole, torch.cat(scales).flatten())

    def _pack_rounded(self, weight: Tensor, scales: Tensor) -> Tensor:
        self._scales, self._zeros = scales / 127, torch.zeros(len(weight), dtype=torch.long)
        self._is_on_fbgemm = _is_fbgemm_faster()
        if not self._is_on_fbgemm:
            return _packed(weight)
        with warnings.catch_warnings(action="ignore"):
            quantised = torch._make_per_channel_quantized_tensor(weight, scales.double(), self._zeros, 0)
        return torch.ops.quantized.linear_prepack(quantised, None)

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        peaks = _peaks(x)
        product = self._multiply_rounded(x, peaks)
        return product.mul_(peaks) if bias is None else torch.addcmul(bias, product, peaks, out=product)

    def _multiply_rounded(self, x: Tensor, peaks: Tensor) -> Tensor:
        if self._is_on_fbgemm:
            multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
            return multiply(x / peaks, 1 / 127, _ZERO, self._weight)
        rounded = torch.addcdiv(_ROUNDED_ZERO, x, peaks, value=127).to(torch.uint8)
        return _product(rounded, self._weight, self._scales, self._zeros)

    def _evened(self, rows: Tensor) -> Tensor:
        return rows

    def _of_same_precision(self, weight: Tensor) -> Linear:
        return Int8Linear(weight)


class RotatedInt8Linear(Int8Linear):
    """A language model's inputs have a few huge values, which would leave the others no precision.

    Weight and input are turned by the same Hadamard matrix, which keeps their product and spreads each such value
    over many (QuaRot, Ashkboos et al. 2024).
    """

    def _evened(self, rows: Tensor) -> Tensor:
        size = math.gcd(rows.shape[1], _ROTATED_TOGETHER)
        return (rows.float().reshape(-1, size) @ _hadamard(size)).view(rows.shape)

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        return super()._multiply(self._evened(x), bias)


def keeps_all_bits() -> bool:
    """Whether the processor has VNNI. Without it, weights have 7 bits."""
    return _weight_levels() == 127


class _Int8Head(Int8Linear):
    """A few of a decoder's outputs are a hundred times the rest, and meet weights that hardly vary.

    So each column's mean is dropped, which no softmax notices, and its spread moves from the weight to the input.
    On T5 this removes most of the whole model's rounding error.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        sample = weight[:: max(1, len(weight) // _SAMPLED_ROWS)]
        self._mean, self._spread = sample.mean(0), sample.std(0).clamp(min=_TINY)
        super().__init__(weight, bias)

    def _evened(self, rows: Tensor) -> Tensor:
        return (rows - self._mean).div_(self._spread)

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        return super()._multiply(x * self._spread, bias)


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))


def _peaks(rows: Tensor) -> Tensor:
    return rows.abs().amax(-1, keepdim=True).clamp_(min=_TINY)


def _packed(weight: Tensor) -> Tensor:
    return torch.ops.onednn.qlinear_prepack(weight, [TYPICAL_ROWS, weight.shape[1]])


def _product(x: Tensor, weight: Tensor, scales: Tensor, zeros: Tensor) -> Tensor:
    multiply = torch.ops.onednn.qlinear_pointwise.default
    return multiply(x, 1.0, _ZERO, weight, scales, zeros, None, 1.0, 0, torch.float32, "none", [], "")


@cache
def _is_fbgemm_faster() -> bool:
    """Without VNNI, oneDNN takes four times as long for one row. A later torch may drop FBGEMM's kernels."""
    has_fbgemm = torch.backends.quantized.engine in ("x86", "fbgemm") and hasattr(torch.ops.quantized, "linear_prepack")
    return has_fbgemm and hasattr(torch, "_make_per_channel_quantized_tensor") and not keeps_all_bits()


@cache
def _weight_levels() -> int:
    """Processors without VNNI add pairs of products in 16 bits, which only weights of 7 bits cannot overflow."""
    size = 64
    x, weight = torch.full((size, size), 255, dtype=torch.uint8), torch.full((size, size), 127, dtype=torch.int8)
    product = _product(x, _packed(weight), torch.ones(size), torch.zeros(size, dtype=torch.long))
    return 127 if bool((product == size * 127 * 127).all()) else 63
