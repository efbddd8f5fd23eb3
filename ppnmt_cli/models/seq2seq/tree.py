"""Translations of one source, with the tokens that they begin alike with held once. Shapes are as in `transformer`."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ppnmt_cli.models.seq2seq.transformer import Encoded, Transformer


class Tree:
    """A node is a token that the decoder is fed. What it computed for the first nodes serves those added later."""

    def __init__(self, source: Encoded) -> None:
        self.source = source
        self.tokens: list[int] = []
        self.depths: list[int] = []
        self._nodes: dict[tuple[int, int], int] = {}
        self._paths: list[list[int]] = []
        """Those that were added since the last pass."""
        self.states = source.states[:0]
        """[nodes, D]: what the output layer is given."""
        self.attention = source.states.new_empty(0, len(source.states) + len(source.opening) - 1)
        """[nodes, T]"""
        self.past: list[Tensor] = []
        """Each layer's keys and values of the nodes, [2, H, nodes, K]."""
        self.cross: list[Tensor] = []
        """Those of the source, [2, H, T, K]."""

    @property
    def unread(self) -> slice:
        return slice(len(self.states), len(self.tokens))

    def add(self, target: Sequence[int]) -> list[int]:
        """The nodes that it is fed as, from the decoder's opening on. The last gives its last token."""
        path: list[int] = []
        for token in (*self.source.opening, *target[:-1]):
            node = self._nodes.setdefault((path[-1] if path else -1, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.depths.append(len(path))
            path.append(node)
        self._paths.append(path)
        return path

    def mask(self, transformer: Transformer) -> Tensor:
        """[unread, nodes] or [1, H, unread, nodes], by which a node sees only the way to it.

        A position bias depends on distance alone, so the newest position's serves them all.
        """
        depths = torch.tensor(self.depths, device=transformer.device)
        mask = torch.full((len(depths), len(depths)), -torch.inf, device=transformer.device)
        for path in map(depths.new_tensor, self._paths):
            mask[path[:, None], path] = 0
        distance = depths[self.unread, None] - depths[None]
        mask = mask[self.unread].masked_fill(distance < 0, -torch.inf)
        bias = transformer.position_bias(length := max(self.depths) + 1, decoder=True)
        return mask if bias is None else mask + bias[:, :, 0, length - 1 - distance.clamp(min=0)]

    def keep(self, states: Tensor, attention: Tensor, past: list[Tensor], cross: list[Tensor]) -> None:
        """The unread nodes' states and attention, and all keys and values. A copy lets the pass's own tensors go."""
        self.states, self.attention = torch.cat([self.states, states]), torch.cat([self.attention, attention])
        self.past, self.cross = [each.contiguous() for each in past], [each.contiguous() for each in cross]
        self._paths = []
