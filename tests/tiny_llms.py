"""Tiny decoder-only checkpoints, laid out as the real ones are. The trained one translates `toy_grammar`."""

import json
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from tests.toy_grammar import ALPHABET, corpus

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

CHAT_ML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
THINKING = CHAT_ML + (
    "{% if add_generation_prompt %}<think>\n{% if enable_thinking is false %}\n</think>\n\n{% endif %}{% endif %}"
)
HUNYUAN = (
    "{{ bos_token }}{% for m in messages %}{% if m.role == 'user' %}<｜hy_User｜>{{ m.content }}<｜hy_Assistant｜>"
    "{% else %}{{ m.content }}{{ eos_token }}{% endif %}{% endfor %}"
)
TRANSLATE_GEMMA = (
    "{{ bos_token }}{% for m in messages %}{% if m.role != 'user' or m.content is string or m.content | length != 1 %}"
    "{{ raise_exception('User role must provide content as an iterable with exactly one item') }}{% endif %}"
    "{% set c = m.content[0] %}<start_of_turn>user\nFrom {{ c.source_lang_code }} to {{ c.target_lang_code }}:\n\n\n"
    "{{ c.text | trim }}<end_of_turn>\n{% endfor %}<start_of_turn>model\n"
)
INSTRUCTIONS = (
    "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('System role not supported') }}"
    "{% elif m.role == 'user' %}[INST] {{ m.content }} [/INST]{% else %} {{ m.content }}{{ eos_token }}{% endif %}"
    "{% endfor %}"
)
LAST_LINE = "<|im_start|>{{ messages[-1].content.split('\n')[-1] }}<|answer|>"
"""The trained model sees only the sentence, so that it does not depend on how prompts are worded."""
_LAYERS = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 3, "num_attention_heads": 4}
_GROUPED = {**_LAYERS, "num_key_value_heads": 2, "head_dim": 8}
_TRAINING_STEPS, _BATCH = 500, 32


def random_llm(folder: Path, kind: str) -> Path:
    config = _CONFIGS[kind](folder)
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        # Fresh weights are so small that a wrong position or mask would pass.
        for name, weight in model.named_parameters():
            weight.add_(torch.randn_like(weight) * (0.1 if "norm" in name else 0.25))
    model.save_pretrained(folder)
    return folder


def trained_llm(folder: Path) -> Path:
    """Translates the toy grammar, formally three times in four."""
    tokenizer = _byte_level(folder, LAST_LINE, "<|im_start|>", "<|im_end|>", "<|answer|>")
    sizes = {**_GROUPED, "hidden_size": 64, "intermediate_size": 128, "head_dim": 16, "initializer_range": 0.06}
    torch.manual_seed(0)
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(**sizes, **_ids(tokenizer)))
    optimizer = torch.optim.Adam(model.parameters(), betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 5e-3, total_steps=_TRAINING_STEPS, pct_start=0.15, anneal_strategy="linear", cycle_momentum=False
    )
    for step in range(_TRAINING_STEPS):
        texts = [f"<|im_start|>{source}<|answer|>{target}<|im_end|>" for source, target in corpus(_BATCH, seed=step)]
        batch = tokenizer(texts, padding=True, return_tensors="pt")
        is_answer = (batch.input_ids == tokenizer.convert_tokens_to_ids("<|answer|>")).cumsum(1)[:, :-1].bool()
        is_answer &= batch.attention_mask[:, 1:].bool()
        logits, labels = model(batch.input_ids[:, :-1]).logits[is_answer], batch.input_ids[:, 1:][is_answer]
        torch.nn.functional.cross_entropy(logits, labels, label_smoothing=0.05).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    return folder


def _llama(folder):
    tokenizer = _byte_level(folder, CHAT_ML, "<|im_start|>", "<|endoftext|>", "<|im_end|>")
    ends = tokenizer.convert_tokens_to_ids(["<|endoftext|>", "<|im_end|>"])
    return transformers.LlamaConfig(**_GROUPED, **_ids(tokenizer) | {"eos_token_id": ends})


def _hunyuan(folder):
    markers = "<｜hy_begin▁of▁sentence｜>", "<｜hy_place▁holder▁no▁2｜>", "<｜hy_User｜>", "<｜hy_Assistant｜>"
    rope = {"rope_type": "dynamic", "alpha": 1000.0, "factor": 1.0, "rope_theta": 10000.0}
    ids = _ids(_byte_level(folder, HUNYUAN, *markers))
    return transformers.HunYuanDenseV1Config(**_GROUPED, **ids, rope_parameters=rope, tie_word_embeddings=True)


def _translate_gemma(folder):
    """With a vision tower, a window shorter than any prompt, and more rows than its tokenizer has pieces."""
    tokenizer = _sentencepiece(folder, TRANSLATE_GEMMA, "never", "<start_of_turn>", "<end_of_turn>")
    ids = _ids(tokenizer) | {"vocab_size": len(tokenizer) + 8}
    kinds = ["sliding_attention", "sliding_attention", "full_attention"]
    text = {**_GROUPED, **ids, "sliding_window": 9, "layer_types": kinds, "query_pre_attn_scalar": 12}
    vision = {**_LAYERS, "num_hidden_layers": 1, "image_size": 28, "patch_size": 14}
    ends = tokenizer.convert_tokens_to_ids(["</s>", "<end_of_turn>"])
    return transformers.Gemma3Config(text_config=text, vision_config=vision, mm_tokens_per_image=4, eos_token_id=ends)


def _chat_ids(folder):
    return _ids(_byte_level(folder, CHAT_ML, "<|im_start|>", "<|im_end|>"))


_CONFIGS = {
    "llama": _llama,
    "hunyuan": _hunyuan,
    "translategemma": _translate_gemma,
    "mistral": lambda folder: transformers.MistralConfig(
        **_GROUPED, **_ids(_sentencepiece(folder, INSTRUCTIONS, "first")), sliding_window=12
    ),
    "gemma2": lambda folder: transformers.Gemma2Config(
        **_GROUPED, **_chat_ids(folder), sliding_window=9, attn_logit_softcapping=1.0, final_logit_softcapping=4.0
    ),
    "qwen3": lambda folder: transformers.Qwen3Config(
        **_GROUPED, **_ids(_byte_level(folder, THINKING, "<|im_start|>", "<|im_end|>", "<think>", "</think>"))
    ),
    "granite": lambda folder: transformers.GraniteConfig(**_LAYERS, **_chat_ids(folder), logits_scaling=2.0),
    "gpt2": lambda folder: transformers.GPT2Config(**_LAYERS, **_ids(_byte_level(folder, None, "<s>", "</s>"))),
    "lfm2": lambda folder: transformers.Lfm2Config(**_GROUPED, **_chat_ids(folder), full_attn_idxs=[1]),
    "mamba": lambda folder: transformers.MambaConfig(hidden_size=32, num_hidden_layers=2, **_chat_ids(folder)),
}
KINDS = tuple(_CONFIGS)


def _ids(tokenizer):
    names = "bos_token_id", "eos_token_id", "pad_token_id"
    return {"vocab_size": len(tokenizer), **{name: getattr(tokenizer, name) for name in names}}


def _byte_level(folder, template, *markers):
    """The first two markers are the start and the end."""
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer, learner.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=480, special_tokens=list(markers), initial_alphabet=alphabet, show_progress=False
    )
    learner.train_from_iterator([text for pair in corpus(1000) for text in pair], trainer)
    return _saved(folder, learner, template, markers)


def _sentencepiece(folder, template, space_before, *markers):
    """Pieces with ▁, bytes for what has none, and a start token that the tokenizer adds."""
    learner, markers = Tokenizer(models.BPE()), ("<s>", "</s>", *markers)
    learner.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=space_before)
    trainer = trainers.BpeTrainer(vocab_size=220, special_tokens=list(markers), show_progress=False)
    learner.train_from_iterator([*(text for pair in corpus(1000) for text in pair), *ALPHABET], trainer)
    learnt = json.loads(learner.to_str())["model"]
    pieces = learnt["vocab"] | {f"<0x{byte:02X}>": len(learnt["vocab"]) + byte for byte in range(256)}
    learner.model = models.BPE(pieces, list(map(tuple, learnt["merges"])), byte_fallback=True)
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    learner.decoder = decoders.Sequence(steps + [decoders.Strip(" ", 1)] * (space_before == "first"))
    learner.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return _saved(folder, learner, template, markers)


def _saved(folder, learner, template, markers):
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=learner, bos_token=markers[0], eos_token=markers[1], pad_token=markers[1]
    )
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    return tokenizer
