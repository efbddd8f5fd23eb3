"""Tiny checkpoints laid out as the real ones are. `toy_grammar` lists what the trained one can translate."""

import io
import json
import random
from pathlib import Path

import sentencepiece
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from tests.toy_grammar import ALPHABET, corpus

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

LANGUAGE_TAGS = (">>deu<<", ">>ara<<", ">>cmn_Hans<<", ">>cmn_Hant<<")
MADLAD_TAGS = ("<2de>", "<2en>", "<2pt>", "<2zh>", "<2zh_Hant>")
_TRAINING_STEPS, _BATCH = 260, 32


def random_marian(folder: Path, *, big: bool = False, separate: bool = False, tags: tuple[str, ...] = ()) -> Path:
    """Shaped like opus-mt-en-de (swish, float32, pytorch_model.bin), or like tc-big (relu, float16, eos not 0)."""
    model = _marian(folder, big=big, separate=separate, tags=tags, width=32)
    _shake(model)
    with torch.no_grad():
        pad, eos = model.config.pad_token_id, model.config.eos_token_id
        model.model.decoder.embed_tokens.weight[pad] = 0
        model.final_logits_bias.normal_()
        model.final_logits_bias[0, [pad, eos]] = torch.tensor([20.0, 3.5])
    if big:
        model.half().save_pretrained(folder)
    else:
        save_as_opus_mt(model, folder)
    return folder


def save_as_opus_mt(model, folder: Path) -> None:
    """In torch's old format, which is no zip archive."""
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)


def trained_marian(folder: Path) -> Path:
    """Translates the toy grammar, formally three times in four."""
    model = _marian(folder, width=48)
    save_as_opus_mt(_trained(model, transformers.MarianTokenizer.from_pretrained(folder)), folder)
    return folder


def trained_m2m100(folder: Path) -> Path:
    """Translates the toy grammar from English to German."""
    model = _m2m100(folder, width=48)
    tokenizer = transformers.M2M100Tokenizer.from_pretrained(folder, src_lang="en", tgt_lang="de")
    _trained(model, tokenizer).save_pretrained(folder)
    return folder


def _trained(model, tokenizer):
    pad, start = model.config.pad_token_id, model.config.decoder_start_token_id
    optimizer = torch.optim.Adam(model.parameters(), betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 6e-3, total_steps=_TRAINING_STEPS, pct_start=0.15, anneal_strategy="linear", cycle_momentum=False
    )
    for step in range(_TRAINING_STEPS):
        sources, targets = zip(*corpus(_BATCH, seed=step), strict=True)
        batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
        labels = batch.pop("labels")
        inputs = torch.nn.functional.pad(labels[:, :-1], (1, 0), value=start)
        logits = model(**batch, decoder_input_ids=inputs).logits
        torch.nn.functional.cross_entropy(logits.mT, labels, ignore_index=pad, label_smoothing=0.05).backward()
        model.model.shared.weight.grad[pad] = 0
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return model


def random_m2m100(folder: Path, *, nllb: bool = False) -> Path:
    model = _m2m100(folder, width=32, nllb=nllb)
    _shake(model)
    model.save_pretrained(folder)
    return folder


def random_madlad(folder: Path) -> Path:
    """mT5's layers under T5's name, ids of its own, language pieces, and the table stored as the decoder's."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = [text for pair in corpus(500) for text in pair]
    special = {"unk_id": 0, "bos_id": 1, "eos_id": 2, "user_defined_symbols": list(MADLAD_TAGS)}
    pieces = write_sentencepiece(folder / "spiece.model", lines, **special)
    sizes = {"d_model": 32, "d_kv": 12, "d_ff": 48, "num_layers": 2, "num_heads": 4}
    ids = {"decoder_start_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    config = transformers.T5Config(
        vocab_size=len(pieces), feed_forward_proj="gated-gelu", tie_word_embeddings=False, **sizes, **ids
    )
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(model.shared.weight.clone())
    _shake(model)
    model.save_pretrained(folder)
    weights = load_file(folder / "model.safetensors")
    weights["decoder.embed_tokens.weight"] = weights.pop("shared.weight")
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    settings = json.loads((folder / "config.json").read_text()) | {"tie_word_embeddings": False}
    del settings["scale_decoder_outputs"]
    (folder / "config.json").write_text(json.dumps(settings))
    return folder


def random_t5(folder: Path, *, multilingual: bool = False) -> Path:
    """mT5 differs in its gated feed-forward layers and its separate, unscaled head."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = [text for pair in corpus(500) for text in pair]
    pieces = write_sentencepiece(folder / "spiece.model", lines, pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    family = transformers.MT5Config if multilingual else transformers.T5Config
    sizes = {"d_model": 32, "d_kv": 12, "d_ff": 48, "num_layers": 2, "num_decoder_layers": 3, "num_heads": 4}
    buckets = {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 20}
    # Under dropout, a few steps of training can make so wild a model worse.
    config = family(vocab_size=len(pieces) + 8, decoder_start_token_id=0, dropout_rate=0.0, **sizes, **buckets)
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if multilingual:
        model.lm_head.weight = torch.nn.Parameter(model.shared.weight.clone())
    _shake(model)
    model.save_pretrained(folder)
    return folder


def _marian(
    folder: Path, *, width: int, big: bool = False, separate: bool = False, tags: tuple[str, ...] = ()
) -> transformers.MarianMTModel:
    """Write the tokenizer's files, and return a fresh model that fits them."""
    folder.mkdir(parents=True, exist_ok=True)
    sources, targets = zip(*corpus(1000), strict=True)
    source = write_sentencepiece(folder / "source.spm", sources) + list(tags)
    target = write_sentencepiece(folder / "target.spm", targets)
    if separate:
        # transformers needs one pad id that is valid on both sides.
        source_ids = _write_ids(folder / "vocab.json", source, big, pad=2)
        target_ids = _write_ids(folder / "target_vocab.json", target, big, pad=2)
    else:
        source_ids = target_ids = _write_ids(folder / "vocab.json", source + target, big)
    settings = {"source_lang": "en", "target_lang": "de", "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 2 * width}
    config = transformers.MarianConfig(
        vocab_size=len(source_ids),
        decoder_vocab_size=len(target_ids),
        share_encoder_decoder_embeddings=not separate,
        d_model=width,
        activation_function="relu" if big else "swish",
        max_position_embeddings=1024 if big else 512,
        scale_embedding=True,
        dropout=0.0,
        init_std=0.08,
        pad_token_id=target_ids["<pad>"],
        decoder_start_token_id=target_ids["<pad>"],
        eos_token_id=target_ids["</s>"],
        forced_eos_token_id=target_ids["</s>"],
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    torch.manual_seed(0)
    return transformers.MarianMTModel(config)


def _m2m100(folder: Path, *, width: int, nllb: bool = False) -> transformers.M2M100ForConditionalGeneration:
    """The tokenizer's files are written by transformers' own classes."""
    folder.mkdir(parents=True, exist_ok=True)
    lines, controls = [text for pair in corpus(1000) for text in pair], ["<s>", "<pad>", "</s>", "<unk>"]
    if nllb:
        learner = Tokenizer(models.BPE(unk_token="<unk>"))
        learner.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.BpeTrainer(vocab_size=200, special_tokens=controls, show_progress=False)
        learner.train_from_iterator([*lines, *ALPHABET], trainer)
        learnt = json.loads(learner.to_str())["model"]
        tokenizer = transformers.NllbTokenizer(vocab=learnt["vocab"], merges=list(map(tuple, learnt["merges"])))
        size = len(tokenizer) + 2
    else:
        pieces = sorted(set(write_sentencepiece(folder / "sentencepiece.bpe.model", lines)) - set(controls))
        (folder / "vocab.json").write_text(json.dumps({piece: at for at, piece in enumerate(controls + pieces)}))
        tokenizer = transformers.M2M100Tokenizer(str(folder / "vocab.json"), str(folder / "sentencepiece.bpe.model"))
        size = len(controls + pieces) + 108
    tokenizer.save_pretrained(folder)
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 2 * width, "layerdrop": 0.0}
    config = transformers.M2M100Config(
        vocab_size=size,
        d_model=width,
        dropout=0.0,
        attention_dropout=0.0,
        init_std=0.08,
        **{f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sizes.items()},
    )
    torch.manual_seed(0)
    return transformers.M2M100ForConditionalGeneration(config)


def write_sentencepiece(path: Path, lines, alphabet=ALPHABET, **special_ids) -> list[str]:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*lines, *alphabet]),
        model_writer=model,
        vocab_size=200,
        hard_vocab_limit=False,
        character_coverage=1.0,
        split_digits=True,
        num_threads=1,
        minloglevel=2,
        **special_ids,
    )
    path.write_bytes(model.getvalue())
    processor = sentencepiece.SentencePieceProcessor(model_file=str(path))
    return processor.id_to_piece(list(range(len(processor))))


def _write_ids(path: Path, pieces: list[str], late_eos: bool, pad: int | None = None) -> dict[str, int]:
    """Shuffled, since Opus-MT's ids have nothing to do with SentencePiece's."""
    order = sorted(set(pieces) - {"<s>", "</s>"})
    random.Random(0).shuffle(order)
    order.insert(77 if late_eos else 0, "</s>")
    order.insert(pad or len(order), "<pad>")
    ids = {piece: index for index, piece in enumerate(order)}
    path.write_text(json.dumps(ids))
    return ids


@torch.no_grad()
def _shake(model: torch.nn.Module) -> None:
    """Fresh models have zero biases, unit norms and weights so small that a wrong formula would pass."""
    for name, weight in model.named_parameters():
        if "embed_positions" not in name:
            weight.normal_(1.0 if "norm.weight" in name else 0.0, 0.25)
