"""T5, mT5 and MADLAD: pre-norm layers, unscaled attention and a relative position bias."""

import math
from functools import partial
from typing import Any

import torch
from torch import Tensor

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

_EMBEDDING = ("shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")


class T5(Transformer):
    def __init__(self, config: dict[str, Any], weights: Weights, vocabulary: Vocabulary) -> None:
        self.device, self.heads, self.max_positions = weights.device, config["num_heads"], 512
        self.start_token = config.get("decoder_start_token_id") or 0
        self._max_distance = config.get("relative_attention_max_distance", 128)
        self._embedding = weights.with_added_tokens(weights.get(*_EMBEDDING))
        self._relative = {
            side == "decoder": weights.get(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
            for side in ("encoder", "decoder")
        }
        kind = config.get("feed_forward_proj", "gated-gelu" if config["model_type"] == "mt5" else "relu")
        gated = kind.startswith("gated-")
        activate = activation_named("gelu_new" if kind == "gated-gelu" else kind.removeprefix("gated-"))
        self.activation = (lambda x: activate(x.chunk(2, -1)[0]) * x.chunk(2, -1)[1]) if gated else activate

        def norm(name: str, scale: float = 1.0) -> Function:
            root = config["d_model"] ** 0.5
            floor = torch.tensor(root * config.get("layer_norm_epsilon", 1e-6) ** 0.5, device=self.device)
            return partial(_rms_norm, weight=weights.get(f"{name}.weight") * (scale * root), floor=floor)

        def fused(block: str, names: list[str]) -> Linear:
            return weights.linear(torch.cat([weights.take(f"{block}.{name}.weight") for name in names]))

        def sublayer(layer: str, block: str, inputs: list[str], output: str) -> Sublayer:
            block = f"{layer}.{block}"
            return Sublayer(norm(f"{layer}.layer_norm"), True, fused(block, inputs), fused(block, [output]))

        attention = partial(sublayer, block="SelfAttention", inputs=["q", "k", "v"], output="o")
        feed_forward = partial(
            sublayer, block="DenseReluDense", inputs=["wi_0", "wi_1"] if gated else ["wi"], output="wo"
        )
        self.encoder_layers = [
            EncoderLayer(attention(f"encoder.block.{n}.layer.0"), feed_forward(f"encoder.block.{n}.layer.1"))
            for n in range(config["num_layers"])
        ]
        self.decoder_layers = [
            DecoderLayer(
                attention(f"decoder.block.{n}.layer.0"),
                sublayer(f"decoder.block.{n}.layer.1", "EncDecAttention", ["q"], "o"),
                fused(f"decoder.block.{n}.layer.1.EncDecAttention", ["k", "v"]),
                feed_forward(f"decoder.block.{n}.layer.2"),
            )
            for n in range(config.get("num_decoder_layers") or config["num_layers"])
        ]
        scaled = config["model_type"] == "t5" and config.get(
            "scale_decoder_outputs", config.get("tie_word_embeddings", True)
        )
        self.encoder_norm = norm("encoder.final_layer_norm")
        self.decoder_norm = norm("decoder.final_layer_norm", config["d_model"] ** -0.5 if scaled else 1.0)
        self.set_head(weights, ("lm_head.weight", *_EMBEDDING), None, vocabulary)
        self._decoder_bias = self._relative_bias(self.max_positions, decoder=True)

    def embed_source(self, ids: Tensor) -> Tensor:
        return self._embedding[ids]

    def embed_target(self, ids: Tensor, position: int | Tensor) -> Tensor:
        return self._embedding[ids]

    def position_bias(self, length: int, decoder: bool) -> Tensor:
        is_stored = decoder and length <= self._decoder_bias.shape[-1]
        return self._decoder_bias[..., -length:].contiguous() if is_stored else self._relative_bias(length, decoder)

    def _relative_bias(self, length: int, decoder: bool) -> Tensor:
        table = self._relative[decoder]
        positions = torch.arange(length, device=self.device)
        offset = positions[None] - (positions[-1:, None] if decoder else positions[:, None])
        per_side = len(table) if decoder else len(table) // 2
        exact, distance = per_side // 2, offset.abs()
        growth = torch.log(distance.clamp(min=1) / exact) / math.log(self._max_distance / exact)
        far = (exact + (growth * (per_side - exact)).long()).clamp(max=per_side - 1)
        bucket = torch.where(distance < exact, distance, far) + (offset > 0) * per_side
        return table[bucket].permute(2, 0, 1)[None].contiguous()


def _rms_norm(x: Tensor, weight: Tensor, floor: Tensor) -> Tensor:
    """torch's own takes two more passes on a CPU. The root of the width is folded into `weight` and `floor`."""
    return (x / torch.linalg.vector_norm(x, dim=-1, keepdim=True).hypot(floor)).mul_(weight)
