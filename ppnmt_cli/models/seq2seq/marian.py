"""Marian (Opus-MT): post-norm layers, sinusoidal positions and an output bias."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.linear import Linear
from ppnmt_cli.models.seq2seq.transformer import (
    DecoderLayer,
    EncoderLayer,
    Function,
    Sublayer,
    Transformer,
    activation_named,
)
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary
from ppnmt_cli.models.weights import Weights

_SHARED, _HEAD = "model.shared.weight", "lm_head.weight"
_SOURCE, _TARGET = "model.encoder.embed_tokens.weight", "model.decoder.embed_tokens.weight"


class Marian(Transformer):
    pre_norm = False

    def __init__(self, config: dict[str, Any], weights: Weights, vocabulary: Vocabulary) -> None:
        width = config["d_model"]
        self.device, self.heads = weights.device, config["decoder_attention_heads"]
        if config["encoder_attention_heads"] != self.heads:
            raise UserError("ppnmt needs as many encoder as decoder attention heads", mend="Choose another model.")
        self.start_token, self.max_positions = config["decoder_start_token_id"], config["max_position_embeddings"]
        self.activation = activation_named(config.get("activation_function", "gelu"))
        self.encoder_norm = self.decoder_norm = lambda x: x
        self._scale = width**0.5 if config.get("scale_embedding") else 1.0
        angles = self._angles(width)
        self._positions = torch.cat([angles.sin(), angles.cos()], dim=1).float().to(self.device)

        def fused(*names: str) -> Linear:
            scales = [(width // self.heads) ** -0.5 if name.endswith("q_proj") else 1.0 for name in names]
            weight, bias = (
                torch.cat([weights.take(f"{name}.{part}") * scale for name, scale in zip(names, scales, strict=True)])
                for part in ("weight", "bias")
            )
            return weights.linear(weight, bias)

        def sublayer(norm_name: str, project_in: Linear, project_out: Linear) -> Sublayer:
            return Sublayer(layer_norm(weights, norm_name), self.pre_norm, project_in, project_out)

        def attention(block: str, inputs: str) -> Sublayer:
            project_in = fused(*(f"{block}.{letter}_proj" for letter in inputs))
            return sublayer(f"{block}_layer_norm", project_in, fused(f"{block}.out_proj"))

        def feed_forward(layer: str) -> Sublayer:
            return sublayer(f"{layer}.final_layer_norm", fused(f"{layer}.fc1"), fused(f"{layer}.fc2"))

        self.encoder_layers = [
            EncoderLayer(attention(f"{layer}.self_attn", "qkv"), feed_forward(layer))
            for layer in (f"model.encoder.layers.{n}" for n in range(config["encoder_layers"]))
        ]
        self.decoder_layers = [
            DecoderLayer(
                attention(f"{layer}.self_attn", "qkv"),
                attention(f"{layer}.encoder_attn", "q"),
                fused(f"{layer}.encoder_attn.k_proj", f"{layer}.encoder_attn.v_proj"),
                feed_forward(layer),
            )
            for layer in (f"model.decoder.layers.{n}" for n in range(config["decoder_layers"]))
        ]
        self._load_embeddings(config, weights, vocabulary)

    def _load_embeddings(self, config: dict[str, Any], weights: Weights, vocabulary: Vocabulary) -> None:
        is_shared = config.get("share_encoder_decoder_embeddings", True)
        target = (_SHARED, _TARGET, _SOURCE, _HEAD) if is_shared else (_TARGET, _HEAD)
        self._target_embedding = weights.get(*target)
        self._source_embedding = weights.with_added_tokens(weights.get(*target if is_shared else (_SOURCE,)))
        # A tied head's stored copy can be stale; the decoder's embedding is the head that Marian trained.
        head = target if config.get("tie_word_embeddings", True) else (_HEAD, *target)
        bias = weights.get("final_logits_bias")[0] if "final_logits_bias" in weights else None
        self.set_head(weights, head, bias, vocabulary, also_banned=[config["pad_token_id"]])

    def _angles(self, width: int) -> Tensor:
        rates = 10000 ** (-torch.arange(0, width, 2, dtype=torch.float64) / width)
        return torch.arange(self.max_positions)[:, None] * rates

    def embed_source(self, ids: Tensor) -> Tensor:
        return self._source_embedding[ids] * self._scale + self._positions[: len(ids)]

    def embed_target(self, ids: Tensor, position: int | Tensor) -> Tensor:
        return self._target_embedding[ids] * self._scale + self._positions[position]

    def position_bias(self, length: int, decoder: bool) -> None:
        return None


def layer_norm(weights: Weights, name: str) -> Function:
    weight, bias = (weights.get(f"{name}.{part}").clone() for part in ("weight", "bias"))
    return partial(functional.layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias)
