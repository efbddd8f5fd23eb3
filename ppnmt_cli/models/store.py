"""Finding models on disk and fetching them from the Hugging Face hub. Only `pull` uses the network."""

import re
from collections.abc import Sequence
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError, ignore
from ppnmt_cli.models.adapter import base_model_of
from ppnmt_cli.models.checkpoint import (
    BASE_MODEL_KEY,
    FAMILIES,
    M2M100_PIECES,
    Checkpoint,
    family_of,
    is_complete,
    read_json,
    weight_files,
)
from ppnmt_cli.models.stock import default_names, no_default, usual_opus_name
from ppnmt_cli.settings import Profile

_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_FILES = ["*.json", "*.spm", "spiece.model", M2M100_PIECES, "README.md", "model*.safetensors"]


class Unavailable(UserError):
    """The model is not on disk and could not be fetched; another one may do."""


def default_models(source: str, target: str) -> tuple[str, ...]:
    """The catalogue's choices for a pair. Raises, before any download, if it has none."""
    if names := default_names(source, target):
        return names
    if find_local(usual := usual_opus_name(source, target)):
        return (usual,)
    raise no_default(source, target)


def find_local(name: str) -> Path | None:
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if not _HUB_ID.fullmatch(name):
        return None
    snapshots = _hub_cache().glob(f"models--{name.replace('/', '--')}/snapshots/*")
    return max(filter(is_complete, snapshots), key=lambda snapshot: snapshot.stat().st_mtime, default=None)


def local_models() -> list[Checkpoint]:
    names = [
        folder.name.removeprefix("models--").replace("--", "/") for folder in sorted(_hub_cache().glob("models--*"))
    ]
    return [
        Checkpoint.open(name, path)
        for name in names
        if (path := find_local(name)) and read_json(path / "config.json").get("model_type") in FAMILIES
    ]


def pull(name: str) -> Path:
    if not _HUB_ID.fullmatch(name):
        raise Unavailable(f"there is no model folder '{name}'", mend="Give a folder or a Hugging Face model id.")
    import huggingface_hub as hub

    hub.logging.set_verbosity_error()
    try:
        family_of(read_json(Path(hub.hf_hub_download(name, "config.json"))), name)
        folder = Path(hub.snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
        if not weight_files(folder):
            folder = Path(hub.snapshot_download(name, allow_patterns=["pytorch_model*.bin"]))
    except UserError:
        raise
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        mend = "Check the name and the connection, or give a model folder with --model."
        raise Unavailable(f"cannot download {name} ({type(error).__name__})", mend=mend) from error
    if not is_complete(folder):
        raise Unavailable(f"{name} has no PyTorch weights or no tokenizer", mend="Choose another model.")
    return folder


def choose_model(names: Sequence[str], notify: Notify = ignore) -> Checkpoint:
    """The first model that is on disk, else the first that downloads."""
    on_disk = ((name, path) for name in names if (path := find_local(name)))
    name, path = next(on_disk, None) or _download(names, notify)
    if name != names[0]:
        mend = f"; get it with: ppnmt model pull {names[0]}" if _HUB_ID.fullmatch(names[0]) else "."
        notify(f"Using {name}. The first choice, {names[0]}, is not on disk{mend}")
    checkpoint = Checkpoint.open(name, path)
    warn_of_licence(checkpoint, notify)
    return checkpoint


def untrained(checkpoint: Checkpoint, notify: Notify) -> Checkpoint:
    """The stock model that a fully trained one started from, and any other model itself."""
    if not (name := checkpoint.config.get(BASE_MODEL_KEY)):
        return checkpoint
    if path := find_local(str(name)):
        return Checkpoint.open(name, path)
    notify(f"{name} is not on disk, so the unadapted translation comes from the trained model.")
    return checkpoint


def warn_of_licence(checkpoint: Checkpoint, notify: Notify) -> None:
    """NLLB is known by its files, since its licence holds for fine-tuned copies too."""
    if checkpoint.is_nllb:
        notify(f"{checkpoint.name} is an NLLB model. Its licence, CC-BY-NC-4.0, forbids paid work.")


def _download(names: Sequence[str], notify: Notify) -> tuple[str, Path]:
    failures = []
    for name in names:
        try:
            if _HUB_ID.fullmatch(name):
                notify(f"Downloading {name}")
            return name, pull(name)
        except Unavailable as error:
            failures.append(error)
    raise UserError("; ".join(failure.cause for failure in failures), mend=failures[-1].mend)


def _hub_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def model_choices(profile: Profile, model: str | None = None) -> tuple[str, ...]:
    """In order of preference. An adapter fits one model, however the profiles were combined."""
    if model:
        return (model,)
    if profile.adapter and (base := base_model_of(profile.adapter)) in profile.models:
        return (base,)
    return profile.models or default_models(profile.source, profile.target)
