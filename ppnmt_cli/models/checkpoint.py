"""A model folder: its family, files and source prefix. Imports no torch."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import base_language, language_name
from ppnmt_cli.models.language_tags import closest_tag
from ppnmt_cli.models.stock import is_known_as_aligned, m2m100_languages

FAMILIES = {"marian": "marian", "t5": "t5", "mt5": "t5", "m2m_100": "m2m100"}
CAUSAL = "decoder-only"
M2M100_PIECES = "sentencepiece.bpe.model"
BASE_MODEL_KEY = "ppnmt_base_model"
"""In a fully trained model's config.json: the stock model that it started from."""
_WEIGHT_NAMES = (("model", "safetensors"), ("pytorch_model", "bin"))
_TOKENIZERS = (
    ("source.spm", "target.spm", "vocab.json"),
    (M2M100_PIECES, "vocab.json"),
    ("spiece.model",),
    ("tokenizer.json",),
    ("tokenizer.model",),
    ("vocab.json", "merges.txt"),
)
_NLLB_TAG = re.compile(rb'"content": ?"(([a-z]{3}_[A-Z][a-z]{3}))"')
_MADLAD_TAG = re.compile(rb"(<2([a-z]{2,3}(?:_\w+)?)>)")
_WMT21_LANGUAGES = ("en", "ha", "is", "ja", "cs", "ru", "zh", "de")
_SAMPLES, _SAMPLE_BYTES = 64, 4096


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read it ({error})", mend="Download the model again.", file=path) from error
    if not isinstance(content, dict):
        raise UserError("this is not a JSON object", mend="Download the model again.", file=path)
    return content


def is_causal(config: dict[str, Any]) -> bool:
    """A model that also reads pictures, as TranslateGemma does, has its language model's settings in `text_config`."""
    classes = str(config.get("architectures"))
    reads_pictures = "ForConditionalGeneration" in classes and "text_config" in config
    is_seq2seq = config.get("is_encoder_decoder") or str(config.get("model_type")) in FAMILIES
    return not is_seq2seq and (reads_pictures or "ForCausalLM" in classes or "LMHeadModel" in classes)


def family_of(config: dict[str, Any], name: str) -> str:
    kind = str(config.get("model_type"))
    if is_causal(config):
        return CAUSAL
    if kind not in FAMILIES:
        cause = f"{name} has the architecture '{kind}', which ppnmt cannot run"
        raise UserError(cause, mend="Use a Marian (Opus-MT), M2M100, NLLB, MADLAD, T5 or decoder-only model.")
    return FAMILIES[kind]


def weight_files(folder: Path) -> list[Path]:
    """Empty while a shard is missing, as after a download that was cut off."""
    for stem, suffix in _WEIGHT_NAMES:
        if (folder / f"{stem}.{suffix}").is_file():
            return [folder / f"{stem}.{suffix}"]
        shards = sorted(folder.glob(f"{stem}*-*-of-*.{suffix}"))
        if shards and shards[0].stem.endswith(f"-of-{len(shards):05}"):
            return shards
    return []


def is_complete(folder: Path) -> bool:
    has_tokenizer = any(all((folder / file).is_file() for file in files) for files in _TOKENIZERS)
    return has_tokenizer and (folder / "config.json").is_file() and bool(weight_files(folder))


@dataclass(frozen=True)
class Checkpoint:
    name: str
    path: Path
    family: str
    config: dict[str, Any]

    @classmethod
    def open(cls, name: str, path: Path) -> "Checkpoint":
        if not (path / "config.json").is_file():
            raise UserError("this folder has no config.json", mend="Name a transformers model folder.", file=path)
        config = read_json(path / "config.json")
        family = family_of(config, name)
        if not is_complete(path):
            raise UserError("the model's weights or tokenizer files are missing", mend="Copy all its files.", file=path)
        return cls(name, path, family, config)

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in weight_files(self.path))

    @cached_property
    def fingerprint(self) -> str:
        """Tells weights apart wherever they are stored. Sampled, as hashing a gigabyte would slow every start."""
        digest = hashlib.sha256()
        for file in weight_files(self.path):
            size = file.stat().st_size
            digest.update(str(size).encode())
            with file.open("rb") as stream:
                for sample in range(_SAMPLES):
                    stream.seek(size * sample // _SAMPLES)
                    digest.update(stream.read(_SAMPLE_BYTES))
        return digest.hexdigest()[:32]

    @property
    def is_causal(self) -> bool:
        return self.family == CAUSAL

    @property
    def is_m2m100(self) -> bool:
        """NLLB has its architecture too, with another tokenizer."""
        return self.family == "m2m100" and all((self.path / name).is_file() for name in (M2M100_PIECES, "vocab.json"))

    @property
    def is_nllb(self) -> bool:
        return self.family == "m2m100" and not self.is_m2m100

    @cached_property
    def has_alignment_head(self) -> bool:
        """Whether one attention head was trained to align words. Only the model card says so."""
        card = self.path / "README.md"
        is_on_card = self.family == "marian" and card.is_file() and b"transformer-align" in card.read_bytes()
        return is_on_card or (self.family == "marian" and is_known_as_aligned(self.name))

    @cached_property
    def language_pieces(self) -> dict[str, str]:
        """Each language tag that the model knows, with its piece: {"deu": ">>deu<<"}."""
        if self.family == "marian":
            pieces = read_json(self.path / "vocab.json")
            return {piece[2:-2]: piece for piece in pieces if piece.startswith(">>") and piece.endswith("<<")}
        if self.is_m2m100:
            settings = self.path / "tokenizer_config.json"
            is_wmt21 = settings.is_file() and read_json(settings).get("language_codes") == "wmt21"
            return {tag: f"__{tag}__" for tag in (_WMT21_LANGUAGES if is_wmt21 else m2m100_languages())}
        # Searched as bytes, since parsing a quarter of a million pieces would slow every start.
        file = self.path / ("spiece.model" if (self.path / "spiece.model").is_file() else "tokenizer.json")
        found = (_NLLB_TAG if self.is_nllb else _MADLAD_TAG).findall(file.read_bytes())
        return {tag.decode(): piece.decode() for piece, tag in found}

    def prefix(self, source: str, target: str) -> str:
        """What goes before a sentence to tell this model its languages."""
        if self.family == "m2m100":
            # The network takes the first of the two to its decoder.
            return f">>{self._piece(target, 'write')}<< >>{self._piece(source, 'read')}<< "
        if self.family == "marian":
            return f"{self._piece(target, 'write')} " if self.language_pieces else ""
        tasks = self.config.get("task_specific_params") or {}
        pairs = {name.removeprefix("translation_"): task for name, task in tasks.items() if "translation_" in name}
        if task := pairs.get(f"{base_language(source)}_to_{base_language(target)}"):
            return str(task["prefix"])
        if self.language_pieces:
            return f"{self._piece(target, 'write')} "
        if pairs:
            known = ", ".join(pair.replace("_to_", "-") for pair in pairs)
            raise UserError(f"{self.name} translates only {known}", mend=f"Choose a model for {source}-{target}.")
        return f"translate {language_name(base_language(source))} to {language_name(base_language(target))}: "

    def _piece(self, language: str, verb: str) -> str:
        if tag := closest_tag(language, self.language_pieces, any_script=verb == "read"):
            return self.language_pieces[tag]
        known = ", ".join(sorted(self.language_pieces))
        mend = f"It {verb}s: {known}." if len(known) < 300 else "See: ppnmt model list -s SOURCE -t TARGET"
        raise UserError(f"{self.name} does not {verb} '{language}'", mend=mend)
