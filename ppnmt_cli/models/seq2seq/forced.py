"""The decoder over finished translations, all positions in one pass. Shapes are named as in `transformer`."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ppnmt_cli.decoding.batching import batches
from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.models.seq2seq.transformer import Attended, Encoded, Transformer, attend

_CHUNK_TOKENS = 768
_HEAD_ROWS = 128


@dataclass(frozen=True)
class Forced:
    """One translation, as the decoder saw it before each of its tokens."""

    states: Tensor
    """[P, D]: what the output layer is given."""
    attention: Tensor
    """[P, T]: where it looked among the source's ids. Each row sums to 1."""


@torch.no_grad()
def force(
    transformer: Transformer, encoded: Sequence[Encoded], targets: Sequence[Sequence[int]], shift: Shift | None = None
) -> list[Forced]:
    """`encoded` holds each target's source, from `Transformer.encode`."""
    results: dict[int, Forced] = {}
    sizes = [max(len(source.states), len(target)) for source, target in zip(encoded, targets, strict=True)]
    for chunk in batches(sizes, _CHUNK_TOKENS):
        forced = _force_chunk(
            transformer, [encoded[index] for index in chunk], [targets[index] for index in chunk], shift
        )
        results.update(zip(chunk, forced, strict=True))
    return [results[index] for index in range(len(targets))]


@torch.no_grad()
def token_log_probs(
    transformer: Transformer, forced: Sequence[Forced], targets: Sequence[Sequence[int]]
) -> list[Tensor]:
    """Each target's log-probabilities, [P]."""
    states = torch.cat([each.states for each in forced])
    tokens = torch.tensor([token for target in targets for token in target], device=transformer.device)
    scores = []
    for rows, wanted in zip(states.split(_HEAD_ROWS), tokens.split(_HEAD_ROWS), strict=True):
        logits = transformer.head(rows)
        scores.append(torch.log_softmax(logits, -1, out=logits).gather(1, wanted[:, None])[:, 0])
    return list(torch.cat(scores).split([len(target) for target in targets]))


class ForcedBatch:
    """Translations of like length, to be run through the decoder layer by layer."""

    def __init__(self, transformer: Transformer, encoded: Sequence[Encoded], targets: Sequence[Sequence[int]]) -> None:
        self._transformer, self._encoded = transformer, encoded
        inputs = [torch.tensor([*each.opening, *target[:-1]]) for each, target in zip(encoded, targets, strict=True)]
        ids = pad_sequence(inputs, batch_first=True).to(transformer.device)  # [S, P]
        self._mask = _causal_mask(transformer, ids.shape[1])
        self.embedded = torch.stack([transformer.embed_target(column, at) for at, column in enumerate(ids.T)], dim=1)

    def attended(self, index: int) -> Attended:
        states = [each.states for each in self._encoded]
        keys_values = self._transformer.decoder_layers[index].cross_keys_values(torch.cat(states))
        return Attended.of(keys_values, list(map(len, states)), self._transformer.heads)

    def layer(self, index: int, x: Tensor, source: Attended, looks: list[Tensor] | None = None) -> Tensor:
        """[S, P, D]. A layer that aligns words adds its attention to `looks`."""
        transformer, heads = self._transformer, self._transformer.heads

        def attend_to_past(projected: Tensor) -> Tensor:
            query, key, value = projected.unflatten(-1, (3, heads, -1)).permute(2, 0, 3, 1, 4)  # [S, H, P, K]
            return attend(query, key, value, self._mask).transpose(1, 2).flatten(2)

        def attend_to_source(query: Tensor) -> Tensor:
            weights = source.weights(query.unflatten(-1, (heads, -1)).transpose(1, 2))  # [S, H, P, T]
            if looks is not None and index in transformer.alignment_layers:
                looks.append(transformer.alignment_in(weights))
            return (weights @ source.values).transpose(1, 2).flatten(2)

        layer = transformer.decoder_layers[index]
        x = layer.cross_attention(layer.attention(x, attend_to_past), attend_to_source)
        return layer.feed_forward(x, transformer.activation)


def _force_chunk(
    transformer: Transformer, encoded: list[Encoded], targets: list[Sequence[int]], shift: Shift | None
) -> list[Forced]:
    batch, looks = ForcedBatch(transformer, encoded, targets), list[Tensor]()
    x, lengths = batch.embedded, [len(each.states) for each in encoded]
    for index in range(len(transformer.decoder_layers)):
        x = batch.layer(index, shift(index, x) if shift else x, batch.attended(index), looks)
    tags = transformer.decoder_tags
    states, attention = transformer.decoder_norm(x)[:, tags:], torch.stack(looks).sum(0)[:, tags:]
    attention /= attention.sum(-1, keepdim=True)
    return [
        Forced(states[row, : len(target)], attention[row, : len(target), : tags + lengths[row]])
        for row, target in enumerate(targets)
    ]


def _causal_mask(transformer: Transformer, length: int) -> Tensor:
    """[P, P] or [1, H, P, P]. A position bias depends on distance alone, so the newest position's serves them all."""
    positions = torch.arange(length, device=transformer.device)
    distance = positions[:, None] - positions[None]
    mask = torch.zeros(length, length, device=transformer.device).masked_fill(distance < 0, -torch.inf)
    bias = transformer.position_bias(length, decoder=True)
    return mask if bias is None else mask + bias[:, :, 0, length - 1 - distance.clamp(min=0)]
