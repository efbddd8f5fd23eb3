"""A transformers model, made ready to train and to be written out for the inference engine."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save
from torch import Tensor, nn
from transformers import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING, AutoConfig
from transformers.utils import logging

from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import BASE_MODEL_KEY, Checkpoint
from ppnmt_cli.models.seq2seq.vocabulary import load_vocabulary
from ppnmt_cli.models.weights import state_dict
from ppnmt_cli.training.loop import IGNORED
from ppnmt_cli.training.recipe import Method, Recipe

ADDED_TOKENS_KEY = "ppnmt_added_tokens"
TOKENIZER_FILES = ("*.spm", "*.model", "*vocab.json", "tokenizer*.json", "special_tokens_map.json")


class ExtendedEmbedding(nn.Module):
    """The stock table, with rows for added tokens after its end. They stay out of the head, so none is generated."""

    def __init__(self, stock: nn.Embedding, rows: Tensor) -> None:
        super().__init__()
        self.stock = stock
        # Adam moves every weight at one pace, and T5's embeddings are a hundred times the size of its other weights.
        self.scale = float(stock.weight.detach().std())
        self.unit_rows = nn.Parameter(rows / self.scale)

    @property
    def rows(self) -> Tensor:
        return self.unit_rows * self.scale

    def forward(self, ids: Tensor) -> Tensor:
        size = self.stock.num_embeddings
        stock, added = self.stock(ids.clamp(max=size - 1)), self.rows[(ids - size).clamp(min=0)]
        added = added * getattr(self.stock, "embed_scale", 1.0)  # M2M100 scales inside its embedding module.
        return torch.where((ids < size)[..., None], stock, added)


class Network(nn.Module):
    """Maps a padded batch to its summed loss."""

    def __init__(
        self, checkpoint: Checkpoint, recipe: Recipe, tokens: tuple[str, ...] = (), adapter: Adapter | None = None
    ) -> None:
        """Add those of `tokens` that the model lacks. Training goes on from `adapter`, if there is one."""
        super().__init__()
        torch.manual_seed(recipe.seed)
        self.checkpoint, self.method = checkpoint, recipe.method
        self.model = _load(checkpoint)
        self.earlier = load_file(adapter.path) if adapter else {}
        _merge(self.model, self.earlier)
        if recipe.method is Method.LORA:
            linear = [name for name, module in self.model.named_modules() if isinstance(module, nn.Linear)]
            targets = [name for name in linear if name != "lm_head"]
            inject_adapter_in_model(
                LoraConfig(r=recipe.rank, lora_alpha=recipe.rank, target_modules=targets), self.model
            )
        self.added_tokens: dict[str, int] = dict(checkpoint.config.get(ADDED_TOKENS_KEY, {}))
        self.added_tokens |= adapter.added_tokens if adapter else {}
        self._add_tokens([token for token in tokens if token not in self.added_tokens])
        self.vocabulary = load_vocabulary(checkpoint, self.added_tokens)
        self._never_written = self.vocabulary.never_written(self.model.lm_head.out_features)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """Both are [examples, positions], padded with IGNORED."""
        config, device = self.model.config, self.model.device
        source, target = source.to(device), target.to(device)
        start = torch.full_like(target[:, :1], config.decoder_start_token_id)
        tags = int(self.checkpoint.family == "m2m100")  # Its sources begin with the target language, for the decoder.
        logits = self.model(
            input_ids=source[:, tags:].clamp(min=0),
            attention_mask=source[:, tags:] != IGNORED,
            decoder_input_ids=torch.cat([start, source[:, :tags], target[:, :-1].clamp(min=0)], dim=1),
            use_cache=False,
        ).logits[:, tags:]
        # As in decoding. It also keeps gradients from Marian's pad row, which is the all-zero start embedding.
        logits[..., self._never_written] = -torch.inf
        # A character that the model cannot write is no lesson: it would learn to write the unknown token.
        labels = target.masked_fill(target == self.vocabulary.unknown, IGNORED)
        return nn.functional.cross_entropy(
            logits.flatten(0, 1), labels.flatten(), ignore_index=IGNORED, reduction="sum"
        )

    def train(self, mode: bool = True) -> "Network":
        """Dropout is for full training only: a low-rank update does without it, and it is slow on a CPU."""
        return super().train(mode and self.method is Method.FULL)

    def adapter_bytes(self) -> bytes:
        """The adapter file. An earlier adapter's ranks are stacked onto the new ones, which adds their updates."""
        tensors = {name: tensor for name, tensor in self.earlier.items() if ".lora_" in name}
        for name, module in self.model.named_modules():
            if isinstance(module, LoraLayer):
                down = module.lora_A.get_parameter("default.weight")
                up = module.lora_B.get_parameter("default.weight") * module.scaling["default"]
                for key, new, axis in ((f"{name}.weight.lora_A", down, 0), (f"{name}.weight.lora_B", up, 1)):
                    tensors[key] = torch.cat([tensors[key], new.cpu()], axis) if key in tensors else new
        added: dict[str, int] = {}
        if isinstance(embedding := self.model.get_encoder().embed_tokens, ExtendedEmbedding):
            added = {token: i for token, i in self.added_tokens.items() if i >= embedding.stock.num_embeddings}
            tensors["added_embeddings"] = embedding.rows
        metadata = {
            "format": "1",
            "base_model": self.checkpoint.name,
            "base_fingerprint": self.checkpoint.fingerprint,
            "added_tokens": json.dumps(added),
        }
        return save({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, metadata)

    def save_model(self, folder: Path) -> None:
        """Write the whole model. The network cannot be trained further afterwards."""
        self._fold_added_tokens()
        self.model.save_pretrained(folder)
        # transformers rewrites how a config says that the head is untied or scaled. The original wording is kept.
        config = self.checkpoint.config | {
            key: getattr(self.model.config, key)
            for key in ("vocab_size", "decoder_vocab_size")
            if key in self.checkpoint.config
        }
        config |= {"dtype": "float32", "torch_dtype": "float32", ADDED_TOKENS_KEY: self.added_tokens}
        config.setdefault(BASE_MODEL_KEY, self.checkpoint.name)
        (folder / "config.json").write_text(json.dumps(config, indent=2), encoding="utf-8")
        for pattern in (*TOKENIZER_FILES, "generation_config.json"):
            for path in self.checkpoint.path.glob(pattern):
                shutil.copyfile(path, folder / path.name)

    def _add_tokens(self, tokens: list[str]) -> None:
        encoder = self.model.get_encoder()
        stock = encoder.embed_tokens
        table = stock.weight.detach()
        earlier = self.earlier.get("added_embeddings", table[:0])
        # Near the average token, which says little, so that a tag disturbs its sentence least before it is learned.
        fresh = table.mean(0) + 0.1 * table.std() * torch.randn(len(tokens), table.shape[1])
        self.added_tokens |= {token: len(table) + len(earlier) + n for n, token in enumerate(tokens)}
        if len(rows := torch.cat([earlier, fresh])):
            encoder.embed_tokens = ExtendedEmbedding(stock, rows)

    @torch.no_grad()
    def _fold_added_tokens(self) -> None:
        encoder, head = self.model.get_encoder(), self.model.lm_head
        if not isinstance(extended := encoder.embed_tokens, ExtendedEmbedding):
            return
        encoder.embed_tokens, table, rows = extended.stock, extended.stock.weight, extended.rows
        # Growing the parameter in place keeps every tie as it is, which resize_token_embeddings does not for mT5.
        table.data = torch.cat([table, rows])
        self.model.config.vocab_size = len(table)
        if self.model.get_decoder().embed_tokens.weight is not table:
            return
        if head.weight is not table:
            head.weight.data = torch.cat([head.weight, torch.zeros_like(rows)])
        if self.checkpoint.family == "marian":
            self.model.config.decoder_vocab_size = len(table)
            self.model.final_logits_bias = nn.functional.pad(self.model.final_logits_bias, (0, len(rows)))


def _load(checkpoint: Checkpoint) -> Any:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    config = AutoConfig.from_pretrained(checkpoint.path, local_files_only=True, trust_remote_code=False)
    architecture: Any = MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING[type(config)]
    # Given the folder, transformers would hand a pickled checkpoint to torch.load.
    model = architecture.from_pretrained(None, config=config, state_dict=state_dict(checkpoint), dtype=torch.float32)
    encoder, decoder = model.get_encoder(), model.get_decoder()
    if checkpoint.family == "t5":
        # MADLAD stores its one table as the decoder's, and transformers 5.6 then gives the encoder the head.
        model.shared.weight = encoder.embed_tokens.weight = decoder.embed_tokens.weight
    else:
        if checkpoint.config.get("tie_word_embeddings", True):
            # Some checkpoints store a stale head, which transformers then leaves untied.
            model.lm_head.weight = decoder.embed_tokens.weight
        for stack in (encoder, decoder):
            stack.embed_positions.requires_grad_(False)
    return model


@torch.no_grad()
def _merge(model: nn.Module, adapter: Mapping[str, Tensor]) -> None:
    for name, weight in model.named_parameters():
        if f"{name}.lora_A" in adapter:
            weight.addmm_(adapter[f"{name}.lora_B"], adapter[f"{name}.lora_A"])
