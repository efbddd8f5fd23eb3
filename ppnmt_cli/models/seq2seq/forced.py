"""The decoder over finished translations, all positions in one pass. Shapes are named as in `transformer`.

The N positions of a pass lie one after the other, with no padding. Wordings of one sentence share a tree, so that
scoring ten of them costs little more than their differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.models.seq2seq.transformer import Encoded, Transformer, attend
from ppnmt_cli.models.seq2seq.tree import Tree

_HEAD_ROWS = 128
_TREE_NODES = 384
"""A node's attention costs as much as its tree is large, so a larger one takes no further translation."""

Trees = dict[tuple[int, Shift | None], Tree]
"""By their source's `id`, and the shift that they were read under."""


@dataclass(frozen=True)
class Forced:
    """One translation, as the decoder saw it before each of its tokens."""

    tree: Tree
    nodes: list[int]

    @property
    def states(self) -> Tensor:
        """[P, D]: what the output layer is given."""
        return self.tree.states[self.nodes]

    @property
    def attention(self) -> Tensor:
        """[P, T]: where it looked among the source's ids. Each row sums to 1."""
        return self.tree.attention[self.nodes]


@torch.no_grad()
def force(
    transformer: Transformer,
    encoded: Sequence[Encoded],
    targets: Sequence[Sequence[int]],
    shift: Shift | None = None,
    trees: Trees | None = None,
) -> list[Forced]:
    """`encoded` holds each target's source. `trees` has what earlier calls read, and is given what this one reads."""
    trees, forced = {} if trees is None else trees, []
    for source, target in zip(encoded, targets, strict=True):
        tree = trees.get((id(source), shift))
        if tree is None or len(tree.tokens) > _TREE_NODES:
            tree = trees[id(source), shift] = Tree(source)
        forced.append(Forced(tree, tree.add(target)[transformer.decoder_tags :][: len(target)]))
    if grown := [tree for tree in dict.fromkeys(each.tree for each in forced) if tree.tokens[tree.unread]]:
        ForcedBatch(transformer, grown).read(shift)
    return forced


@torch.no_grad()
def token_log_probs(
    transformer: Transformer,
    forced: Sequence[Forced],
    targets: Sequence[Sequence[int]],
    known: Sequence[Sequence[float]] = (),
) -> list[Tensor]:
    """Each target's log-probabilities, [P]. `known` has those of each one's first tokens."""
    known = known or [()] * len(targets)
    rows: dict[tuple[Tree, int], int] = {}
    wanted = [
        (rows.setdefault((own.tree, own.nodes[place]), len(rows)), target[place])
        for own, target, given in zip(forced, targets, known, strict=True)
        for place in range(len(given), len(target))
    ]
    row, token = torch.tensor(wanted, dtype=torch.long, device=transformer.device).view(-1, 2).T
    states, scores = [tree.states[node] for tree, node in rows], torch.empty(len(wanted), device=transformer.device)
    for start in range(0, len(states), _HEAD_ROWS):
        logits = transformer.head(torch.stack(states[start : start + _HEAD_ROWS]))
        here = (start <= row) & (row < start + _HEAD_ROWS)
        scores[here] = torch.log_softmax(logits, -1, out=logits)[row[here] - start, token[here]]
    rests = scores.split([len(target) - len(given) for target, given in zip(targets, known, strict=True)])
    return [torch.cat([rest.new_tensor(given), rest]) for given, rest in zip(known, rests, strict=True)]


class ForcedBatch:
    """Some trees' unread nodes, to be run through the decoder layer by layer."""

    def __init__(self, transformer: Transformer, trees: Sequence[Tree]) -> None:
        self._transformer, self._trees = transformer, trees
        self._sizes = [len(tree.tokens[tree.unread]) for tree in trees]
        self._masks = [tree.mask(transformer) for tree in trees]
        fed = [each for tree in trees for each in zip(tree.tokens[tree.unread], tree.depths[tree.unread], strict=True)]
        tokens, depths = torch.tensor(fed, device=transformer.device).T
        self.embedded = transformer.embed_target(tokens, depths)
        self._pasts: list[Tensor] = []
        self._weights: list[Tensor] = []
        """Of the layer that ran last, for each tree: its own keys and values, and its attention to the source."""

    def read(self, shift: Shift | None) -> None:
        """Run all layers, and leave the results in the trees."""
        transformer, x = self._transformer, self.embedded
        pasts, crosses, looks = [], [], []
        for index in range(len(transformer.decoder_layers)):
            crosses.append(self.attended(index))
            x = self.layer(index, shift(index, x) if shift else x, crosses[-1])
            pasts.append(self._pasts)
            if index in transformer.alignment_layers:
                looks.append([transformer.alignment_in(own[None])[0] for own in self._weights])
        all_states = transformer.decoder_norm(x).split_with_sizes(self._sizes)
        for at, (tree, states) in enumerate(zip(self._trees, all_states, strict=True)):
            past, cross, look = ([layer[at] for layer in each] for each in (pasts, crosses, looks))
            attention = torch.stack(look).sum(0)
            tree.keep(states, attention / attention.sum(-1, keepdim=True), past, cross)

    def attended(self, index: int) -> list[Tensor]:
        """A layer's keys and values of each tree's source, [2, H, T, K]."""
        new = [tree.source.states for tree in self._trees if not tree.cross]
        project = self._transformer.decoder_layers[index].cross_keys_values
        made = iter(self._transformer.by_head(project(torch.cat(new)), 2, list(map(len, new))) if new else ())
        return [tree.cross[index] if tree.cross else next(made) for tree in self._trees]

    def layer(self, index: int, x: Tensor, sources: list[Tensor]) -> Tensor:
        """[N, D]"""
        transformer = self._transformer

        def attend_to_past(projected: Tensor) -> Tensor:
            parts = transformer.by_head(projected, 3, self._sizes)
            self._pasts = [
                torch.cat([tree.past[index], own[1:]], dim=2) if tree.past else own[1:]
                for tree, own in zip(self._trees, parts, strict=True)
            ]
            each = zip(parts, self._pasts, self._masks, strict=True)
            return transformer.joined([attend(own[:1], past[:1], past[1:], mask)[0] for own, past, mask in each])

        def attend_to_source(query: Tensor) -> Tensor:
            queries = transformer.by_head(query, 1, self._sizes)
            self._weights = [(own[0] @ source[0].mT).softmax(-1) for own, source in zip(queries, sources, strict=True)]
            return transformer.joined([own @ source[1] for own, source in zip(self._weights, sources, strict=True)])

        layer = transformer.decoder_layers[index]
        x = layer.cross_attention(layer.attention(x, attend_to_past), attend_to_source)
        return layer.feed_forward(x, transformer.activation)
