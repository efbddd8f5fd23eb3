"""The transformer that every encoder-decoder family is, for inference.

Shapes: S sentences, T source positions, R rows (hypotheses), P target positions, H heads, K head size, D width.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ppnmt_cli.decoding.batching import batches
from ppnmt_cli.errors import UserError
from ppnmt_cli.models.linear import Linear
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary
from ppnmt_cli.models.weights import Weights

Function = Callable[[Tensor], Tensor]
attend = partial(functional.scaled_dot_product_attention, scale=1.0)  # A family folds its scale into the query weights.
_ENCODER_CHUNK_TOKENS = 512
_ACTIVATIONS: dict[str, Function] = {
    "relu": torch.relu_,
    "swish": functional.silu,
    "silu": functional.silu,
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
}


@dataclass(frozen=True)
class Sublayer:
    """Project in, mix, project out, and add to the residual stream."""

    norm: Function
    pre_norm: bool
    project_in: Linear
    project_out: Linear

    def __call__(self, x: Tensor, mix: Function) -> Tensor:
        if self.pre_norm:
            return self.project_out(mix(self.project_in(self.norm(x)))).add_(x)
        return self.norm(self.project_out(mix(self.project_in(x))).add_(x))


@dataclass(frozen=True)
class EncoderLayer:
    attention: Sublayer
    feed_forward: Sublayer


@dataclass(frozen=True)
class DecoderLayer:
    attention: Sublayer
    cross_attention: Sublayer
    cross_keys_values: Linear
    feed_forward: Sublayer


@dataclass(frozen=True)
class Encoded:
    """A source sentence, ready for the decoder."""

    states: Tensor
    """[T, D]"""
    opening: tuple[int, ...]
    """What the decoder is fed before the first word: the start token, and for M2M100 the target language."""


class Attended(NamedTuple):
    """A batch of source sentences as one decoder layer attends to them."""

    keys: Tensor
    """[S, H, K, T]. Stored transposed, they meet a beam's few queries several times faster than in fused attention."""
    values: Tensor
    """[S, H, T, K]"""
    mask: Tensor

    @classmethod
    def of(cls, keys_values: Tensor, lengths: list[int], heads: int) -> "Attended":
        """From all sentences' positions, one after the other."""
        padded = pad_sequence(list(keys_values.split(lengths)), batch_first=True)
        keys, values = padded.unflatten(-1, (2, heads, -1)).permute(2, 0, 3, 1, 4)
        return cls(keys.mT.contiguous(), values.contiguous(), padding_mask(lengths, padded.device))

    def select(self, sentences: slice | list[int]) -> "Attended":
        return Attended(self.keys[sentences], self.values[sentences], self.mask[sentences])

    def weights(self, queries: Tensor) -> Tensor:
        """[S, H, queries, K] -> [S, H, queries, T]"""
        return (queries @ self.keys).add_(self.mask).softmax(-1)


class Transformer(ABC):
    """A family fills in the fields and the three methods that differ."""

    device: torch.device
    heads: int
    start_token: int
    max_positions: int
    activation: Function
    encoder_layers: list[EncoderLayer]
    decoder_layers: list[DecoderLayer]
    encoder_norm: Function
    decoder_norm: Function
    head_weight: Tensor
    head_bias: Tensor
    head: Linear
    decoder_tags = 0
    """How many ids at the start of a source are meant for the decoder, and not for the encoder."""
    has_alignment_head = False
    """Whether the last layer's first head was trained to align words."""

    @abstractmethod
    def embed_source(self, ids: Tensor) -> Tensor:
        """[T] -> [T, D]"""

    @abstractmethod
    def embed_target(self, ids: Tensor, position: int | Tensor) -> Tensor:
        """[R] -> [R, D]"""

    @abstractmethod
    def position_bias(self, length: int, decoder: bool) -> Tensor | None:
        """[1, H, T, T] for the encoder, and [1, H, 1, P] for the decoder's newest position."""

    def set_head(
        self,
        weights: Weights,
        names: Sequence[str],
        bias: Tensor | None,
        vocabulary: Vocabulary,
        also_banned: Sequence[int] = (),
    ) -> None:
        # Read twice: packing touches every page of one mapping, which is then dropped. Steering reads a few rows.
        self.head_weight = weights.get(*names)
        # The ban sits in the bias, before any softmax, so that no score can forget it.
        self.head_bias = self.head_weight.new_zeros(len(self.head_weight)) if bias is None else bias.clone()
        self.head_bias[[*also_banned, *vocabulary.never_written(len(self.head_weight))]] = -1e9
        self.head = weights.linear.before_softmax(weights.get(*names), self.head_bias)

    @cached_property
    def alignment_layers(self) -> range:
        depth = len(self.decoder_layers)
        return range(depth - 1 if self.has_alignment_head else depth // 2, depth)

    def alignment_in(self, weights: Tensor) -> Tensor:
        """One of those layers' attention, [S, H, queries, T] -> [S, queries, T], with a column for every source id."""
        shares = weights[:, 0] if self.has_alignment_head else weights.sum(1)
        return functional.pad(shares, (self.decoder_tags, 0)) if self.decoder_tags else shares

    @torch.no_grad()
    def encode(self, sources: Sequence[Sequence[int]]) -> list[Encoded]:
        tags, states = self.decoder_tags, dict[int, Tensor]()
        for chunk in batches([len(source) for source in sources], _ENCODER_CHUNK_TOKENS):
            states.update(zip(chunk, self._encode_chunk([sources[index][tags:] for index in chunk]), strict=True))
        return [Encoded(states[index], (self.start_token, *source[:tags])) for index, source in enumerate(sources)]

    def _encode_chunk(self, sources: list[Sequence[int]]) -> list[Tensor]:
        lengths = [len(source) for source in sources]
        bias = self.position_bias(max(lengths), decoder=False)
        masks = [None if bias is None else bias[..., :length, :length].contiguous() for length in lengths]

        def mix(projected: Tensor) -> Tensor:
            parts = zip(self.by_head(projected, 3, lengths), masks, strict=True)
            return self.joined([attend(own[:1], own[1:2], own[2:], mask)[0] for own, mask in parts])

        x = torch.cat([self.embed_source(torch.tensor(source, device=self.device)) for source in sources])
        for layer in self.encoder_layers:
            x = layer.feed_forward(layer.attention(x, mix), self.activation)
        return list(self.encoder_norm(x).split_with_sizes(lengths))

    def by_head(self, projected: Tensor, kinds: int, lengths: list[int]) -> Sequence[Tensor]:
        """[kinds, H, length, K] for each of some sequences that lie one after the other, and so need no padding."""
        return projected.unflatten(-1, (kinds, self.heads, -1)).permute(1, 2, 0, 3).split_with_sizes(lengths, dim=2)

    @staticmethod
    def joined(parts: Sequence[Tensor]) -> Tensor:
        """[H, length, K] for each sequence -> [positions, D]"""
        return torch.cat([part.transpose(0, 1) for part in parts]).flatten(1)


def padding_mask(lengths: Sequence[int], device: torch.device) -> Tensor:
    """[S, 1, 1, T], to add to attention scores."""
    beyond = torch.arange(max(lengths))[None] >= torch.tensor(lengths)[:, None]
    return torch.zeros(beyond.shape).masked_fill(beyond, -torch.inf)[:, None, None].to(device)


def activation_named(name: str) -> Function:
    if name not in _ACTIVATIONS:
        raise UserError(f"ppnmt cannot run a model with the activation '{name}'", mend="Choose another model.")
    return _ACTIVATIONS[name]
