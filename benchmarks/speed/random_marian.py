"""A Marian model of opus-mt-en-de's size, with random weights. It never ends a sentence, so lengths can be forced."""

import json
from pathlib import Path

NAME = "random-marian"
FORCED_LENGTH = 20
_PAD = 58100


def build(folder: Path, sentences: list[str]) -> None:
    """`sentences` train the tokenizer, so that sources come out about as long as they do in the real one."""
    import sentencepiece
    import torch
    from transformers import MarianConfig, MarianMTModel

    partial = folder.with_name(folder.name + ".partial")
    partial.mkdir(parents=True, exist_ok=True)
    with (partial / "source.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sentences), model_writer=file, vocab_size=8000, hard_vocab_limit=False, minloglevel=2
        )
    (partial / "target.spm").write_bytes((partial / "source.spm").read_bytes())
    splitter = sentencepiece.SentencePieceProcessor(model_file=str(partial / "source.spm"))
    pieces = ["</s>", "<unk>", *splitter.id_to_piece(list(range(3, len(splitter))))]
    pieces += [f"▁unused{index}" for index in range(len(pieces), _PAD)] + ["<pad>"]
    (partial / "vocab.json").write_text(json.dumps({piece: index for index, piece in enumerate(pieces)}))
    (partial / "tokenizer_config.json").write_text(json.dumps({"source_lang": "en", "target_lang": "de"}))

    sizes = {"layers": 6, "attention_heads": 8, "ffn_dim": 2048}
    config = MarianConfig(
        vocab_size=len(pieces),
        pad_token_id=_PAD,
        decoder_start_token_id=_PAD,
        d_model=512,
        activation_function="swish",
        max_position_embeddings=512,
        scale_embedding=True,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    torch.manual_seed(0)
    model = MarianMTModel(config)
    model.final_logits_bias[0, [config.eos_token_id, _PAD]] = -1e4
    model.save_pretrained(partial)
    partial.rename(folder)
