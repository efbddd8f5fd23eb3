"""Linear layers that give float32's results from fewer bytes. A step of a decoder mostly waits for its weights."""

from typing import Any

import torch
from torch import Tensor

from ppnmt_cli.decoding.top_k import top_k
from ppnmt_cli.models.int8 import Int8Linear
from ppnmt_cli.models.linear import Linear

_FEW_ROWS = 64
"""With more, arithmetic takes longer than reading, and oneDNN is as fast."""
_PATIENCE = 30
"""So many products with few rows lose the time that making the copy takes."""
_NEGLIGIBLE, _ROUNDING = 1e-6, 2**-11
"""Of the largest weight: what one of 16 bits or fewer loses in float16, and what any loses that is within its range."""
_LARGE = 1 << 18
"""A layer with fewer weights stays in the processor's cache, and gains nothing."""
_EXACT_TOKENS = 16


class HalvingLinear(Linear):
    """Many models' weights have no more than 16 bits to them, as they were trained or published so.

    A copy in 16 bits then gives the same float32 product. It is made once a run has shown that it needs one.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__(weight, bias)
        self._halved: Any = None
        self._patience = _PATIENCE if weight.numel() >= _LARGE and _can_halve() else 0

    def _multiply(self, x: Tensor, bias: Tensor | None) -> Tensor:
        if len(x) <= _FEW_ROWS and self._patience:
            self._patience -= 1
            if not self._patience and _loss(weight := self._weight.to_dense()) <= _NEGLIGIBLE:
                self._halved = torch.ops.quantized.linear_prepack_fp16(weight, self._bias)
        if len(x) <= _FEW_ROWS and self._halved is not None:
            return torch.ops.quantized.linear_dynamic_fp16.default(x, self._halved)
        return super()._multiply(x, bias)

    def _unpacked(self) -> Tensor:
        return self._weight.to_dense().T


class MixedLinear(HalvingLinear):
    """Its weights are rounded to 16 bits from the start, so that a result does not depend on when the copy is made."""

    @classmethod
    def before_softmax(cls, weight: Tensor, bias: Tensor) -> Linear:
        return _ScreenedHead(weight, bias) if weight.numel() >= _LARGE else Linear(weight, bias)

    def _pack(self, weight: Tensor) -> Tensor:
        is_rounded = weight.numel() >= _LARGE and _NEGLIGIBLE < _loss(weight) <= _ROUNDING
        return super()._pack(weight.half() if is_rounded else weight)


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
