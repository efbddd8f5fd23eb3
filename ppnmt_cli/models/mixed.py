"""Linear layers that give float32's results, or nearly, from fewer bytes. A decoder mostly waits for its weights."""

import torch
from torch import Tensor

from ppnmt_cli.decoding.top_k import top_k
from ppnmt_cli.models.int8 import Int8Linear
from ppnmt_cli.models.linear import Linear

_NEGLIGIBLE, _ROUNDING = 1e-6, 2**-11
"""Of the largest weight: what one of 16 bits or fewer loses in float16, and what any loses that is within its range."""
_LARGE = 1 << 18
"""A layer with fewer weights stays in the processor's cache, and gains nothing."""
_EXACT_TOKENS = 16


class HalvedLinear(Linear):
    """Holds its weights in 16 bits where that loses nothing, and multiplies in float32.

    Many models' weights have no more bits to them, as they were trained or published so.
    """

    tolerance = _NEGLIGIBLE

    def _pack(self, weight: Tensor) -> Tensor:
        self._is_on_fbgemm = weight.numel() >= _LARGE and _can_halve() and _loss(weight) <= self.tolerance
        if self._is_on_fbgemm:
            return torch.ops.quantized.linear_prepack_fp16(weight.contiguous(), None)
        return super()._pack(weight)

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        if not self._is_on_fbgemm:
            return super()._multiply(x, bias)
        product = torch.ops.quantized.linear_dynamic_fp16.default(x, self._weight)
        return product if bias is None else product.add_(bias)


class MixedLinear(HalvedLinear):
    """Rounds any weights that 16 bits have the range for, and screens the output layer."""

    tolerance = _ROUNDING

    @classmethod
    def before_softmax(cls, weight: Tensor, bias: Tensor) -> Linear:
        return _ScreenedHead(weight, bias) if weight.numel() >= _LARGE else Linear(weight, bias)


class _ScreenedHead(Linear):
    """The output layer is about half of a step. Here 8 bits find the likely tokens, and float32 scores those.

    The others keep their rough scores, which are good to about a tenth of a nat and hold little of the probability.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._exact, self._offsets, self._rough = weight, bias, Int8Linear.before_softmax(weight, bias)

    def __call__(self, x: Tensor) -> Tensor:
        if x.requires_grad:
            return torch.nn.functional.linear(x, self._exact, self._offsets)
        if x.ndim > 2:
            return self(x.flatten(0, -2)).unflatten(0, x.shape[:-1])
        logits = self._rough(x)
        rough, tokens = top_k(logits, _EXACT_TOKENS)
        weights = self._exact.index_select(0, tokens.flatten()).unflatten(0, tokens.shape)  # [R, k, D]
        exact = weights.mul_(x[:, None]).sum(-1) + self._offsets[tokens]
        # The rough scores are off by a constant in each row, which the exact ones take over.
        return logits.scatter_(1, tokens, exact + (rough - exact).mean(-1, keepdim=True))


def _loss(weight: Tensor) -> float:
    """In float16, as a share of the largest weight."""
    return float((weight.half() - weight).abs_().max() / weight.abs().max())


def _can_halve() -> bool:
    """FBGEMM's kernels are in a part of torch that a later version may drop."""
    has_kernels = hasattr(torch.ops.quantized, "linear_prepack_fp16")
    return has_kernels and "fbgemm" in torch.backends.quantized.supported_engines
