"""Sentences being decoded: the step function and its caches. Shapes are named as in `transformer`."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import torch
from numpy import ndarray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.models.linear import rounded_up
from ppnmt_cli.models.seq2seq.forced import ForcedBatch
from ppnmt_cli.models.seq2seq.replay import Replay
from ppnmt_cli.models.seq2seq.transformer import Attended, Encoded, Transformer, attend
from ppnmt_cli.models.seq2seq.tree import Tree

_COMPACT_BELOW = 0.7


class _ReadStep(NamedTuple):
    """A step that was read ahead, by sentence."""

    keys_values: Tensor
    """[layers, S, 2, H, K]"""
    states: Tensor
    alignment: Tensor
    log_probs: Tensor


class Decoder:
    """Sentences that began together, so that all their rows are at one position.

    It starts with one row for each sentence. A sentence's rows share its cross-attention keys and values.
    """

    def __init__(
        self,
        transformer: Transformer,
        encoded: Sequence[Encoded],
        max_rows: int,
        align: bool = False,
        shift: Shift | None = None,
    ) -> None:
        self.transformer = transformer
        self.opening = list(map(list, zip(*(each.opening for each in encoded), strict=True)))
        self.position, self.depth = 0, len(transformer.decoder_layers)
        self.alignment: Tensor | None = None
        """[R, T]: where the last step looked in the source, if `align` was asked for."""
        self.states = torch.empty(0, device=transformer.device)
        """[R, D]: what the last step gave the output layer."""
        self._align, self._shift = align, shift
        lengths = [len(each.states) for each in encoded]
        states = torch.cat([each.states for each in encoded])
        self._cross = [
            Attended.of(layer.cross_keys_values(states), lengths, transformer.heads)
            for layer in transformer.decoder_layers
        ]
        # [R, P, 2, H, K] for each layer. Rows and positions that are never reached take no memory.
        shape = (max_rows, max(lengths) + 8, 2, transformer.heads, self._cross[0].values.shape[-1])
        self._past = [states.new_empty(shape) for _ in transformer.decoder_layers]
        self._layer_inputs: list[Tensor] = []
        self._bias: Tensor | None = None
        self._encoded, self._ahead = encoded, deque[_ReadStep]()
        self._assign(list(range(len(encoded))))

    @torch.no_grad()
    def read_ahead(self, prefixes: Sequence[Sequence[int]]) -> None:
        """Compute in one pass the steps that give these tokens, equally many for each sentence. A step with few
        rows waits for the weights, and this reads them once. Those steps cannot be replayed."""
        trees = list(map(Tree, self._encoded))
        for tree, prefix in zip(trees, prefixes, strict=True):
            tree.add(prefix)
        ForcedBatch(self.transformer, trees).read(self._shift)
        states = torch.stack([tree.states for tree in trees], dim=1)  # [P, S, D]
        alignment = pad_sequence([tree.attention.T for tree in trees]).permute(2, 1, 0)  # [P, S, T]
        keys_values = torch.stack([torch.stack(tree.past) for tree in trees]).permute(4, 1, 0, 2, 3, 5)
        log_probs = self.transformer.head(states).log_softmax(-1)
        self._ahead.extend(map(_ReadStep, keys_values, states, alignment, log_probs))

    def _take_read_step(self) -> Tensor:
        if self.position == self._past[0].shape[1]:
            self._grow()
        step, sentences = self._ahead.popleft(), self._owners
        for past, keys_values in zip(self._past, step.keys_values, strict=True):
            past[: len(sentences), self.position] = keys_values[sentences]
        self.position += 1
        self.states, self.alignment = step.states[sentences], step.alignment[sentences]
        return step.log_probs[sentences]

    def step(self, tokens: Sequence[int]) -> Tensor:
        """Feed each row its newest token. Returns the next token's log-probabilities, [R, vocabulary]."""
        return step_together([self], [tokens])[0]

    def attention(self) -> ndarray:
        """`alignment`, with each row summing to 1."""
        assert self.alignment is not None
        shares = self.alignment.cpu().numpy()
        return shares / shares.sum(-1, keepdims=True)

    def _begin_step(self, tokens: Sequence[int]) -> Tensor:
        if self.position == self._past[0].shape[1]:
            self._grow()
        x = self.transformer.embed_target(torch.tensor(tokens, device=self.transformer.device), self.position)
        self.position += 1
        self._bias = self.transformer.position_bias(self.position, decoder=True)
        self._layer_inputs, self.alignment = [], None
        return x

    def _shifted(self, layer: int, x: Tensor) -> Tensor:
        return self._shift(layer, x) if self._shift else x

    def _attend_to_past(self, layer: int, projected: Tensor) -> Tensor:
        rows = projected.shape[0]
        projected = projected.view(rows, 3, self.transformer.heads, -1)  # [R, 3, H, K]
        past = self._past[layer][:rows, : self.position]
        past[:, -1] = projected[:, 1:]
        keys, values = past.permute(2, 0, 3, 1, 4).unbind()  # [R, H, P, K]
        return attend(projected[:, 0, :, None], keys, values, self._bias).flatten(1)

    def _attend_to_source(self, layer: int, query: Tensor) -> Tensor:
        source, seats = self._cross[layer], self._seats
        if self._span < source.keys.shape[0]:
            source = source.select(slice(self._span))
        if seats is not None:
            query = query.new_zeros(self._span * self._width, query.shape[1]).index_copy_(0, seats, query)
        queries = query.view(self._span, self._width, self.transformer.heads, -1).transpose(1, 2)  # [S, H, width, K]
        weights = source.weights(queries)
        if self._align and layer in self.transformer.alignment_layers:
            shares = self.transformer.alignment_in(weights).flatten(0, 1)
            shares = shares if seats is None else shares[seats]
            self.alignment = shares if self.alignment is None else self.alignment + shares
        mixed = (weights @ source.values).transpose(1, 2).reshape(query.shape)
        return mixed if seats is None else mixed.index_select(0, seats)

    def reorder(self, parents: Sequence[int]) -> None:
        """Row i continues from row `parents[i]`. Only rows that change place are copied."""
        if moved := [row for row, parent in enumerate(parents) if row != parent]:
            to, source = torch.tensor([moved, [parents[row] for row in moved]], device=self.transformer.device)
            for past in self._past:
                used = past[:, : self.position]
                used.index_copy_(0, to, used.index_select(0, source))
        owners = [self._owners[parent] for parent in parents]
        alive = list(dict.fromkeys(owners))
        if len(alive) < _COMPACT_BELOW * (max(alive) + 1) and not self._ahead:
            for layer, source in enumerate(self._cross):
                self._cross[layer] = source.select(alive)
            renumbered = {old: new for new, old in enumerate(alive)}
            owners = [renumbered[owner] for owner in owners]
        self._assign(owners)

    def limit_rows(self, max_rows: int) -> None:
        """Give back the memory of rows that will not be needed again, once they are many."""
        if max_rows <= len(self._past[0]) // 2:
            self._resize(max_rows, self._past[0].shape[1])

    def _assign(self, owners: list[int]) -> None:
        """Seat each row in a grid of sentences by rows, in which cross-attention is one batched product."""
        self._owners, self._span = owners, max(owners) + 1
        taken, places = [0] * self._span, []
        for owner in owners:
            places.append(taken[owner])
            taken[owner] += 1
        self._width = max(taken)
        seats = [owner * self._width + place for owner, place in zip(owners, places, strict=True)]
        is_seated = seats == list(range(self._span * self._width))
        self._seats = None if is_seated else torch.tensor(seats, device=self.transformer.device)

    def _grow(self) -> None:
        self._resize(len(self._past[0]), 2 * self.position)

    def _resize(self, max_rows: int, positions: int) -> None:
        rows = len(self._owners)
        for layer, past in enumerate(self._past):
            self._past[layer] = past.new_empty(max_rows, positions, *past.shape[2:])
            self._past[layer][:rows, : self.position] = past[:rows, : self.position]

    def replay(self, rows: Sequence[int], layers: int) -> Replay:
        owners = [self._owners[row] for row in rows]
        return Replay(
            self.transformer,
            self._layer_inputs[-layers][list(rows)],
            [past[:, : self.position] for past in self._past[-layers:]],
            list(rows),
            [source.select(owners) for source in self._cross[-layers:]],
            self._shifted,
        )


def step_together(decoders: Sequence[Decoder], tokens: Sequence[Sequence[int]]) -> list[Tensor]:
    """`Decoder.step` for several."""
    due = {decoder: own for decoder, own in zip(decoders, tokens, strict=True) if not decoder._ahead}
    tables = dict(zip(due, _compute_step(list(due), list(due.values())), strict=True)) if due else {}
    return [tables[decoder] if decoder in tables else decoder._take_read_step() for decoder in decoders]


@torch.no_grad()
def _compute_step(decoders: Sequence[Decoder], tokens: Sequence[Sequence[int]]) -> list[Tensor]:
    """Each decoder attends alone, and they share the matrix products, which like many rows."""
    transformer, rows = decoders[0].transformer, [len(own) for own in tokens]
    spare = rounded_up(sum(rows)) - sum(rows)

    def join(parts: list[Tensor]) -> Tensor:
        if spare:  # Filled up here once, and not by every layer.
            parts.append(parts[0].new_zeros(spare, parts[0].shape[1]))
        return torch.cat(parts) if len(parts) > 1 else parts[0]

    def shares(x: Tensor) -> Sequence[Tensor]:
        return x.split_with_sizes([*rows, spare])[:-1]

    def each(method: Callable[[Decoder, int, Tensor], Tensor], layer: int, x: Tensor) -> Tensor:
        return join([method(decoder, layer, own) for decoder, own in zip(decoders, shares(x), strict=True)])

    x = join([decoder._begin_step(own) for decoder, own in zip(decoders, tokens, strict=True)])
    for index, layer in enumerate(transformer.decoder_layers):
        for decoder, own in zip(decoders, shares(x), strict=True):
            decoder._layer_inputs.append(own)
        if any(decoder._shift for decoder in decoders):
            x = each(Decoder._shifted, index, x)
        x = layer.attention(x, partial(each, Decoder._attend_to_past, index))
        x = layer.cross_attention(x, partial(each, Decoder._attend_to_source, index))
        x = layer.feed_forward(x, transformer.activation)
    states = transformer.decoder_norm(x)
    for decoder, own in zip(decoders, shares(states), strict=True):
        decoder.states = own
    logits = transformer.head(states)
    return list(shares(torch.log_softmax(logits, -1, out=logits)))
