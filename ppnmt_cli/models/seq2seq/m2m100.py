"""M2M100 and NLLB: Marian's tensors in pre-norm layers, with the target language fed to the decoder."""

from typing import Any

import torch
from torch import Tensor

from ppnmt_cli.models.seq2seq.marian import Marian, layer_norm
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary
from ppnmt_cli.models.weights import Weights

_FIRST_POSITION = 2


class M2M100(Marian):
    pre_norm = True
    decoder_tags = 1

    def __init__(self, config: dict[str, Any], weights: Weights, vocabulary: Vocabulary) -> None:
        super().__init__(config, weights, vocabulary)
        self.encoder_norm = layer_norm(weights, "model.encoder.layer_norm")
        self.decoder_norm = layer_norm(weights, "model.decoder.layer_norm")

    def _angles(self, width: int) -> Tensor:
        half = width // 2
        rates = 10000 ** (-torch.arange(half, dtype=torch.float64) / (half - 1))
        return (_FIRST_POSITION + torch.arange(self.max_positions))[:, None] * rates
