"""The decoder over finished translations, all positions in one pass. Shapes are named as in `transformer`.

The translations' N positions lie one after the other, with no padding. Wordings of one sentence share the positions
with which they begin alike, so that scoring ten of them costs little more than their differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor

from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.models.seq2seq.transformer import Encoded, Transformer

_HEAD_ROWS = 128
_TREE_POSITIONS = 256
"""Attention within a tree costs the square of its size, so a larger one takes no further translation."""


@dataclass(frozen=True)
class Forced:
    """One translation, as the decoder saw it before each of its tokens."""

    states: Tensor
    """[P, D]: what the output layer is given."""
    attention: Tensor
    """[P, T]: where it looked among the source's ids. Each row sums to 1."""
    positions: list[int]
    """Where those states lie in the pass."""


@torch.no_grad()
def force(
    transformer: Transformer, encoded: Sequence[Encoded], targets: Sequence[Sequence[int]], shift: Shift | None = None
) -> list[Forced]:
    """`encoded` holds each target's source, from `Transformer.encode`."""
    batch, looks = ForcedBatch(transformer, encoded, targets), list[list[Tensor]]()
    x = batch.embedded
    for index in range(len(transformer.decoder_layers)):
        x = batch.layer(index, shift(index, x) if shift else x, batch.attended(index), looks)
    states = transformer.decoder_norm(x)
    attention = [torch.stack(own).sum(0) for own in zip(*looks, strict=True)]
    attention = [own / own.sum(-1, keepdim=True) for own in attention]
    return [
        Forced(states[positions], attention[tree][path], positions)
        for (tree, path), positions in zip(batch.paths, batch.positions, strict=True)
    ]


@torch.no_grad()
def token_log_probs(
    transformer: Transformer,
    forced: Sequence[Forced],
    targets: Sequence[Sequence[int]],
    known: Sequence[Sequence[float]] = (),
) -> list[Tensor]:
    """Each target's log-probabilities, [P], from one call of `force`. `known` has those of each one's first tokens."""
    known = known or [()] * len(targets)
    rows: dict[int, int] = {}
    states, wanted = [], []
    for own, target, given in zip(forced, targets, known, strict=True):
        new = [place for place in range(len(given), len(target)) if own.positions[place] not in rows]
        states.append(own.states[new])
        rows |= {own.positions[place]: len(rows) + number for number, place in enumerate(new)}
        wanted += [(rows[own.positions[place]], target[place]) for place in range(len(given), len(target))]
    row, token = torch.tensor(wanted, dtype=torch.long, device=transformer.device).view(-1, 2).T
    distinct = torch.cat(states)
    scores = distinct.new_empty(len(wanted))
    for start in range(0, len(distinct), _HEAD_ROWS):
        logits = transformer.head(distinct[start : start + _HEAD_ROWS])
        here = (start <= row) & (row < start + _HEAD_ROWS)
        scores[here] = torch.log_softmax(logits, -1, out=logits)[row[here] - start, token[here]]
    rests = scores.split([len(target) - len(given) for target, given in zip(targets, known, strict=True)])
    return [torch.cat([rest.new_tensor(given), rest]) for given, rest in zip(known, rests, strict=True)]


class _Tree:
    """What the decoder is fed for some translations of one source."""

    def __init__(self, source: Encoded) -> None:
        self.source = source
        self.tokens: list[int] = []
        self.depths: list[int] = []
        self._nodes: dict[tuple[int, int], int] = {}
        self._paths: list[list[int]] = []

    def add(self, target: Sequence[int]) -> list[int]:
        """The nodes that give each of its tokens."""
        path: list[int] = []
        for token in (*self.source.opening, *target[:-1]):
            node = self._nodes.setdefault((path[-1] if path else -1, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.depths.append(len(path))
            path.append(node)
        self._paths.append(path)
        return path[len(self.source.opening) - 1 :][: len(target)]

    def mask(self, transformer: Transformer) -> Tensor:
        """[nodes, nodes] or [1, H, nodes, nodes], by which a node sees only the way to it.

        A position bias depends on distance alone, so the newest position's serves them all.
        """
        depths = torch.tensor(self.depths, device=transformer.device)
        distance = depths[:, None] - depths[None]
        mask = torch.full(distance.shape, -torch.inf, device=transformer.device)
        for path in map(depths.new_tensor, self._paths):
            mask[path[:, None], path] = 0
        mask.masked_fill_(distance < 0, -torch.inf)
        bias = transformer.position_bias(length := max(self.depths) + 1, decoder=True)
        return mask if bias is None else mask + bias[:, :, 0, length - 1 - distance.clamp(min=0)]


class ForcedBatch:
    """Translations, to be run through the decoder layer by layer."""

    def __init__(self, transformer: Transformer, encoded: Sequence[Encoded], targets: Sequence[Sequence[int]]) -> None:
        self._transformer, self._trees = transformer, list[_Tree]()
        self.paths: list[tuple[int, list[int]]] = []
        """For each target, its tree's number and its nodes there."""
        growing: dict[int, int] = {}
        for source, target in zip(encoded, targets, strict=True):
            if id(source) not in growing or len(self._trees[growing[id(source)]].tokens) > _TREE_POSITIONS:
                growing[id(source)] = len(self._trees)
                self._trees.append(_Tree(source))
            number = growing[id(source)]
            self.paths.append((number, self._trees[number].add(target)))
        self._sizes = [len(tree.tokens) for tree in self._trees]
        starts = [0, *accumulate(self._sizes)]
        self.positions = [[starts[number] + node for node in path] for number, path in self.paths]
        """For each target, the positions that give its tokens."""
        self._masks = [tree.mask(transformer) for tree in self._trees]
        fed = [each for tree in self._trees for each in zip(tree.tokens, tree.depths, strict=True)]
        tokens, depths = torch.tensor(fed, device=transformer.device).T
        self.embedded = transformer.embed_target(tokens, depths)

    def attended(self, index: int) -> list[Tensor]:
        """A layer's keys and values of each tree's source, [2, H, T, K]."""
        states = [tree.source.states for tree in self._trees]
        keys_values = self._transformer.decoder_layers[index].cross_keys_values(torch.cat(states))
        by_head = keys_values.unflatten(-1, (2, self._transformer.heads, -1)).permute(1, 2, 0, 3)
        return list(by_head.split_with_sizes(list(map(len, states)), dim=2))

    def layer(self, index: int, x: Tensor, sources: list[Tensor], looks: list[list[Tensor]] | None = None) -> Tensor:
        """[N, D]. A layer that aligns words adds each tree's attention to `looks`."""
        transformer, heads = self._transformer, self._transformer.heads

        def attend_to_past(projected: Tensor) -> Tensor:
            return transformer.attend_within(projected, self._sizes, self._masks)

        def attend_to_source(query: Tensor) -> Tensor:
            queries = query.unflatten(-1, (heads, -1)).transpose(0, 1).split_with_sizes(self._sizes, dim=1)
            weights = [(own @ source[0].mT).softmax(-1) for own, source in zip(queries, sources, strict=True)]
            if looks is not None and index in transformer.alignment_layers:
                looks.append([transformer.alignment_in(own[None])[0] for own in weights])
            mixed = [(own @ source[1]).transpose(0, 1) for own, source in zip(weights, sources, strict=True)]
            return torch.cat(mixed).flatten(1)

        layer = transformer.decoder_layers[index]
        x = layer.cross_attention(layer.attention(x, attend_to_past), attend_to_source)
        return layer.feed_forward(x, transformer.activation)
