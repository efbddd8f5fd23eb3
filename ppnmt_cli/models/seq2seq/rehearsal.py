"""The decoder over given translations, as styles need it. Shapes are named as in `transformer`."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.models.seq2seq.forced import ForcedBatch
from ppnmt_cli.models.seq2seq.transformer import Encoded, Transformer
from ppnmt_cli.models.seq2seq.tree import Tree


@torch.no_grad()
def inner_states(
    transformer: Transformer, encoded: Sequence[Encoded], targets: Sequence[Sequence[int]], layers: Sequence[int]
) -> list[Tensor]:
    """[P, layers, D] for each target: those layers' inputs. The layers above them are not run."""
    batch, positions = _batch(transformer, encoded, targets)
    inputs = [batch.embedded]
    for index in range(max(layers)):
        inputs.append(batch.layer(index, inputs[-1], batch.attended(index)))
    states = torch.stack([inputs[layer] for layer in layers], dim=1)
    return [states[own] for own in positions]


class Rehearsal:
    """Given translations, with all computed that a shift from `first_layer` on cannot change."""

    def __init__(
        self, transformer: Transformer, encoded: Sequence[Encoded], targets: Sequence[Sequence[int]], first_layer: int
    ) -> None:
        self._transformer = transformer
        self._batch, positions = _batch(transformer, encoded, targets)
        self._x = self._batch.embedded
        for index in range(first_layer):
            self._x = self._batch.layer(index, self._x, self._batch.attended(index))
        upper = range(first_layer, len(transformer.decoder_layers))
        self._sources = {index: self._batch.attended(index) for index in upper}
        self._positions = [position for own in positions for position in own]

    def __call__(self, shift: Shift) -> Tensor:
        x = self._x
        for index, source in self._sources.items():
            x = self._batch.layer(index, shift(index, x), source)
        return self._transformer.decoder_norm(x)[self._positions]


def _batch(
    transformer: Transformer, encoded: Sequence[Encoded], targets: Sequence[Sequence[int]]
) -> tuple[ForcedBatch, list[list[int]]]:
    """With the positions in it that give each target's tokens."""
    trees, positions, start = list(map(Tree, encoded)), [], 0
    for tree, target in zip(trees, targets, strict=True):
        positions.append([start + node for node in tree.add(target)[transformer.decoder_tags :][: len(target)]])
        start += len(tree.tokens)
    return ForcedBatch(transformer, trees), positions
