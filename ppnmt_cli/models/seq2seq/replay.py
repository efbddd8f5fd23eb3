"""The differentiable path that perturbation takes. Shapes are named as in `transformer`."""

from functools import partial

import torch
from torch import Tensor

from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.models.seq2seq.transformer import Attended, Transformer, attend


class Replay:
    """The last step's top layers run again for some rows, as a function of a change to their self-attention cache."""

    def __init__(
        self,
        transformer: Transformer,
        x: Tensor,
        caches: list[Tensor],
        rows: list[int],
        cross: list[Attended],
        shift: Shift,
    ) -> None:
        self._transformer, self._x, self._caches, self._rows, self._cross = transformer, x, caches, rows, cross
        self._shift = shift
        self._before = [cache[rows, :-1] for cache in caches]
        self._after: list[Tensor] = []
        self._bias = transformer.position_bias(caches[0].shape[1], decoder=True)

    def no_change(self) -> Tensor:
        """[layers, R, P, 2, H, K]"""
        return self._x.new_zeros(len(self._caches), len(self._rows), *self._caches[0].shape[1:])

    def logits(self, change: Tensor, columns: Tensor | None) -> Tensor:
        """For each row's own `columns` of the vocabulary, [R, C], or for all of it."""
        transformer, x = self._transformer, self._x
        self._after = []
        layers = list(enumerate(transformer.decoder_layers))[-len(change) :]
        for (index, layer), before, cross, delta in zip(
            layers, self._before, self._cross, change.unbind(), strict=True
        ):
            x = layer.attention(self._shift(index, x), partial(self._attend_to_past, before, delta))
            x = layer.cross_attention(x, partial(self._attend_to_source, cross))
            x = layer.feed_forward(x, transformer.activation)
        x = transformer.decoder_norm(x)
        if columns is None:
            return transformer.head(x)
        return (transformer.head_weight[columns] @ x[:, :, None])[:, :, 0] + transformer.head_bias[columns]

    def commit(self) -> None:
        """Let later steps see the cache as the latest `logits` call had it."""
        for cache, after in zip(self._caches, self._after, strict=True):
            cache[self._rows] = after.detach()

    def _attend_to_past(self, before: Tensor, delta: Tensor, projected: Tensor) -> Tensor:
        projected = projected.unflatten(-1, (3, self._transformer.heads, -1))
        self._after.append(torch.cat([before, projected[:, None, 1:]], dim=1) + delta)
        keys, values = self._after[-1].permute(2, 0, 3, 1, 4)
        return attend(projected[:, 0, :, None], keys, values, self._bias).flatten(1)

    def _attend_to_source(self, source: Attended, query: Tensor) -> Tensor:
        return (source.weights(query.view(len(query), self._transformer.heads, 1, -1)) @ source.values).flatten(1)
