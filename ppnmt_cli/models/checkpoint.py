"""A model folder: its family, files and source prefix. Imports no torch."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import base_language

FAMILIES = {"marian": "marian", "t5": "t5", "mt5": "t5"}
BASE_MODEL_KEY = "ppnmt_base_model"
"""In a fully trained model's config.json: the stock model that it started from."""
_WEIGHT_NAMES = (("model", "safetensors"), ("pytorch_model", "bin"))
_SAMPLES, _SAMPLE_BYTES = 64, 4096


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read it ({error})", mend="Download the model again.", file=path) from error
    if not isinstance(content, dict):
        raise UserError("this is not a JSON object", mend="Download the model again.", file=path)
    return content


def family_of(config: dict[str, Any], name: str) -> str:
    kind = str(config.get("model_type"))
    if kind not in FAMILIES:
        cause = f"{name} has the architecture '{kind}', which ppnmt cannot run"
        raise UserError(cause, mend="Use a Marian (Opus-MT), T5 or mT5 model.")
    return FAMILIES[kind]


def weight_files(folder: Path) -> list[Path]:
    """Empty while a shard is missing, as after a download that was cut off."""
    for stem, suffix in _WEIGHT_NAMES:
        if (folder / f"{stem}.{suffix}").is_file():
            return [folder / f"{stem}.{suffix}"]
        shards = sorted(folder.glob(f"{stem}-*-of-*.{suffix}"))
        if shards and shards[0].stem.endswith(f"-of-{len(shards):05}"):
            return shards
    return []


def is_complete(folder: Path) -> bool:
    tokenizers = [("source.spm", "target.spm", "vocab.json"), ("spiece.model",), ("tokenizer.json",)]
    has_tokenizer = any(all((folder / file).is_file() for file in files) for files in tokenizers)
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

    def prefix(self, source: str, target: str) -> str:
        """What tells this model which language to write."""
        return self._marian_prefix(target) if self.family == "marian" else self._t5_prefix(source, target)

    def _t5_prefix(self, source: str, target: str) -> str:
        tasks = self.config.get("task_specific_params") or {}
        pairs = {name.removeprefix("translation_"): task for name, task in tasks.items() if "translation_" in name}
        if task := pairs.get(f"{base_language(source)}_to_{base_language(target)}"):
            return str(task["prefix"])
        if pairs:
            known = ", ".join(pair.replace("_to_", "-") for pair in pairs)
            raise UserError(f"{self.name} translates only {known}", mend=f"Choose a model for {source}-{target}.")
        from ppnmt_cli.languages.codes import language_name

        return f"translate {language_name(base_language(source))} to {language_name(base_language(target))}: "

    def _marian_prefix(self, target: str) -> str:
        tags = [piece[2:-2] for piece in read_json(self.path / "vocab.json") if piece[:2] + piece[-2:] == ">><<"]
        if not tags:
            return ""
        import langcodes

        # Of equal matches the first wins, and "cmn_Hans" says more than "cmn".
        valid = sorted(filter(langcodes.tag_is_valid, tags), key=lambda tag: (-len(tag), tag))
        tag, _ = langcodes.closest_match(target, valid, max_distance=10)
        if tag == "und":
            raise UserError(f"{self.name} does not write '{target}'", mend=f"It writes: {', '.join(sorted(tags))}.")
        return f">>{tag}<< "
