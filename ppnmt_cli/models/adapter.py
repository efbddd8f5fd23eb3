"""An adapter file's description of itself. `training` writes it and `weights` merges it. Imports no torch."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.checkpoint import Checkpoint


@dataclass(frozen=True)
class Adapter:
    path: Path
    added_tokens: dict[str, int]
    digest: str

    @classmethod
    def open(cls, path: Path, base: Checkpoint) -> "Adapter":
        metadata = _metadata(path)
        if metadata.get("base_fingerprint") != base.fingerprint:
            cause = f"the adapter was trained on {metadata.get('base_model')}, and {base.name} has other weights"
            raise UserError(cause, mend="Use that model, or run ppnmt adapt on this one.", file=path)
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        return cls(path, json.loads(metadata.get("added_tokens", "{}")), digest)


def base_model_of(path: Path) -> str:
    return _metadata(path).get("base_model", "")


def _metadata(path: Path) -> dict[str, str]:
    try:
        with safe_open(path, framework="numpy") as file:
            metadata: dict[str, str] = file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise UserError(f"cannot read the adapter ({error})", mend="Run ppnmt adapt again.", file=path) from error
    if metadata.get("format") != "1":
        raise UserError("this release cannot read the adapter's format", mend="Upgrade ppnmt.", file=path)
    return metadata
