"""One batch of sentences being decoded: the step function and its caches. Shapes are named as in `network`."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from ppnmt_cli.models.network import Attended, Network, attend
from ppnmt_cli.models.replay import Replay

_COMPACT_BELOW = 0.6


class Decoder:
    """Starts with one row for each sentence. A sentence's rows share its cross-attention keys and values."""

    def __init__(self, network: Network, encoded: Sequence[Tensor], max_rows: int, align: bool = False) -> None:
        self.network = network
        self.position = 0
        self.alignment: Tensor | None = None
        """[R, T]: where the last step looked in the source, if `align` was asked for."""
        self.states = torch.empty(0)
        """[R, D]: what the last step gave the output layer."""
        self._align = align
        lengths = [len(states) for states in encoded]
        states = torch.cat(list(encoded))
        self._cross = [
            Attended.of(layer.cross_keys_values(states), lengths, network.heads) for layer in network.decoder_layers
        ]
        # [R, P, 2, H, K] for each layer. Rows and positions that are never reached take no memory.
        shape = (max_rows, max(lengths) + 8, 2, network.heads, self._cross[0].values.shape[-1])
        self._past = [states.new_empty(shape) for _ in network.decoder_layers]
        self._layer_inputs: list[Tensor] = []
        self._assign(list(range(len(encoded))))

    @torch.no_grad()
    def step(self, tokens: Sequence[int]) -> Tensor:
        """Feed each row its newest token. Returns the next token's log-probabilities, [R, vocabulary]."""
        network = self.network
        if self.position == self._past[0].shape[1]:
            self._grow()
        x = network.embed_target(torch.tensor(tokens, device=network.device), self.position)
        self.position += 1
        bias = network.position_bias(self.position, decoder=True)
        self._layer_inputs, self.alignment = [], None
        for index, layer in enumerate(network.decoder_layers):
            self._layer_inputs.append(x)
            x = layer.attention(x, partial(self._attend_to_past, index, bias))
            x = layer.cross_attention(x, partial(self._attend_to_source, index))
            x = layer.feed_forward(x, network.activation)
        self.states = network.decoder_norm(x)
        logits = network.head(self.states)
        return torch.log_softmax(logits, -1, out=logits)

    def _attend_to_past(self, layer: int, bias: Tensor | None, projected: Tensor) -> Tensor:
        projected = projected.unflatten(-1, (3, self.network.heads, -1))  # [R, 3, H, K]
        past = self._past[layer][: len(projected), : self.position]
        past[:, -1] = projected[:, 1:]
        keys, values = past.permute(2, 0, 3, 1, 4)  # [R, H, P, K]
        return attend(projected[:, 0, :, None], keys, values, bias).flatten(1)

    def _attend_to_source(self, layer: int, query: Tensor) -> Tensor:
        source = self._cross[layer].select(slice(self._span))
        seats = query.new_zeros(self._span * self._width, query.shape[1]).index_copy_(0, self._seats, query)
        queries = seats.view(self._span, self._width, self.network.heads, -1).transpose(1, 2)  # [S, H, width, K]
        weights = source.weights(queries)
        if self._align and layer >= len(self._cross) // 2:
            shares = weights.sum(1).flatten(0, 1)[self._seats]
            self.alignment = shares if self.alignment is None else self.alignment + shares
        return (weights @ source.values).transpose(1, 2).reshape(seats.shape).index_select(0, self._seats)

    def reorder(self, parents: Sequence[int]) -> None:
        """Row i continues from row `parents[i]`. Only rows that change place are copied."""
        if moved := [row for row, parent in enumerate(parents) if row != parent]:
            to, source = torch.tensor([moved, [parents[row] for row in moved]], device=self.network.device)
            for past in self._past:
                used = past[:, : self.position]
                used.index_copy_(0, to, used.index_select(0, source))
        owners = [self._owners[parent] for parent in parents]
        alive = sorted(set(owners))
        if len(alive) < _COMPACT_BELOW * (alive[-1] + 1):
            for layer, source in enumerate(self._cross):
                self._cross[layer] = source.select(alive)
            renumbered = {old: new for new, old in enumerate(alive)}
            owners = [renumbered[owner] for owner in owners]
        self._assign(owners)

    def _assign(self, owners: list[int]) -> None:
        """Seat each row in a grid of sentences by rows, in which cross-attention is one batched product."""
        self._owners, self._span = owners, max(owners) + 1
        taken, places = [0] * self._span, []
        for owner in owners:
            places.append(taken[owner])
            taken[owner] += 1
        self._width = max(taken)
        seats = [owner * self._width + place for owner, place in zip(owners, places, strict=True)]
        self._seats = torch.tensor(seats, device=self.network.device)

    def _grow(self) -> None:
        rows = len(self._owners)
        for layer, past in enumerate(self._past):
            self._past[layer] = past.new_empty(len(past), 2 * self.position, *past.shape[2:])
            self._past[layer][:rows, : self.position] = past[:rows]

    def replay(self, rows: Sequence[int], layers: int) -> Replay:
        owners = [self._owners[row] for row in rows]
        return Replay(
            self.network,
            self._layer_inputs[-layers][list(rows)],
            [past[:, : self.position] for past in self._past[-layers:]],
            list(rows),
            [source.select(owners) for source in self._cross[-layers:]],
        )
