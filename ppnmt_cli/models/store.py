"""Finding models on disk and fetching them from the Hugging Face hub. Only `pull` uses the network."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ppnmt_cli.errors import Notify, UserError, ignore
from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.models.adapter import base_model_of
from ppnmt_cli.models.checkpoint import (
    BASE_MODEL_KEY,
    CAUSAL,
    FAMILIES,
    M2M100_PIECES,
    Checkpoint,
    family_of,
    is_causal,
    is_complete,
    read_json,
    weight_files,
)
from ppnmt_cli.models.stock import default_names, licence_trap, no_default, usual_opus_name
from ppnmt_cli.settings import Hardware, Profile

_ANY_HARDWARE = Hardware()
_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_FILES = ["*.json", "*.spm", "spiece.model", M2M100_PIECES, "README.md", "model*.safetensors"]
_CHAT_FILES = ["chat_template.jinja", "tokenizer.model", "merges.txt"]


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
        if (path := find_local(name)) and _can_run(read_json(path / "config.json"))
    ]


def _can_run(config: dict[str, Any]) -> bool:
    return is_causal(config) or str(config.get("model_type")) in FAMILIES


def pull(name: str, again: bool = False, hardware: Hardware = _ANY_HARDWARE) -> Path:
    """`again` replaces the files that are on disk."""
    if is_url(name):
        mend = "It is neither downloaded nor trained. Give a folder or a Hugging Face model id."
        raise UserError(f"{name} is a model on a server", mend=mend)
    if name.lower().endswith("gguf"):
        mend = "Start llama-server or Ollama with it, and give that address (docs/language-models.md)."
        raise UserError(f"{name} is in the GGUF format, which needs a server", mend=mend)
    if not _HUB_ID.fullmatch(name):
        mend = "Give a folder, a Hugging Face model id, or a server's address such as http://localhost:8080."
        raise UserError(f"there is no model folder '{name}'", mend=mend)
    import huggingface_hub as hub

    hub.logging.set_verbosity_error()
    try:
        config, files = Path(hub.hf_hub_download(name, "config.json", force_download=again)), _FILES
        if family_of(read_json(config), name) == CAUSAL:
            _check_fit(name, config.parent, hardware)
            files = _FILES + _CHAT_FILES
        folder = Path(hub.snapshot_download(name, allow_patterns=files, ignore_patterns=["*/*"], force_download=again))
        if not any(file.suffix == ".safetensors" for file in weight_files(folder)):
            folder = Path(hub.snapshot_download(name, allow_patterns=["pytorch_model*.bin"], force_download=again))
    except UserError:
        raise
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        mend = "Check the name and the connection, or give a model folder with --model."
        if isinstance(error, hub.errors.GatedRepoError):
            mend = "Accept its licence on its Hugging Face page, and set HF_TOKEN to your access token."
        raise UserError(f"cannot download {name} ({type(error).__name__})", mend=mend) from error
    if not is_complete(folder):
        raise UserError(f"{name} has no PyTorch weights or no tokenizer", mend="Choose another model.")
    return folder


def choose_model(
    names: Sequence[str], notify: Notify = ignore, download: bool = True, hardware: Hardware = _ANY_HARDWARE
) -> Checkpoint:
    """The first model on disk that loads, else the first that downloads and loads."""
    on_disk = {name: path for name in names if (path := find_local(name))}
    absent = [name for name in names if name not in on_disk and download]
    failures: dict[str, UserError] = {}
    for name in [*on_disk, *absent]:
        try:
            checkpoint = Checkpoint.open(name, on_disk.get(name) or _download(name, notify, hardware))
            if len(names) > 1:
                # A model is loaded on first use, when it is too late to take another.
                _try_loading(checkpoint, hardware)
        except UserError as error:
            failures[name] = error
            continue
        for failed, failure in failures.items():
            notify(f"Passing over {failed}: {failure}")
        if name != names[0]:
            notify(f"Using {name}." if find_local(names[0]) else _use_second_choice(name, names[0]))
        warn_of_licence(checkpoint, notify)
        return checkpoint
    raise _none_works(list(failures.values()), names[0])


def pull_working(name: str, notify: Notify) -> Checkpoint:
    """The model, known to load. It is downloaded if it is not on disk, or if the hub cache's copy does not load."""
    on_disk = find_local(name)
    try:
        checkpoint = Checkpoint.open(name, on_disk or _download(name, notify))
        _try_loading(checkpoint)
    except UserError as error:
        if not (on_disk and on_disk.is_relative_to(_hub_cache()) and _HUB_ID.fullmatch(name)):
            raise
        notify(f"Downloading {name} again, because {error.cause}.")
        checkpoint = Checkpoint.open(name, pull(name, again=True))
        _try_loading(checkpoint)
    warn_of_licence(checkpoint, notify)
    return checkpoint


def _try_loading(checkpoint: Checkpoint, hardware: Hardware = _ANY_HARDWARE) -> None:
    """Raises what loading raises. Success is remembered until the files change, so later runs import no torch here."""

    def load() -> bytes:
        if checkpoint.is_causal:
            # Its weights take too long to be read twice, so only their files' tables are.
            from ppnmt_cli.models.weights import state_dict

            _check_fit(checkpoint.name, checkpoint.path, hardware)
            state_dict(checkpoint)
            return b""
        from ppnmt_cli.models.seq2seq.loading import load_network
        from ppnmt_cli.models.seq2seq.vocabulary import load_vocabulary

        load_network(checkpoint, load_vocabulary(checkpoint), None, "cpu")
        return b""

    CacheEntry("model checks", checkpoint.path.resolve(), enabled=True, files=[checkpoint.path]).blob(load)


def _check_fit(name: str, folder: Path, hardware: Hardware) -> None:
    from ppnmt_cli.models.causal.planning import plan

    plan(name, folder, hardware)


def _download(name: str, notify: Notify, hardware: Hardware = _ANY_HARDWARE) -> Path:
    if _HUB_ID.fullmatch(name):
        notify(f"Downloading {name}")
    return pull(name, hardware=hardware)


def _use_second_choice(name: str, first: str) -> str:
    mend = f"; get it with: ppnmt model pull {first}" if _HUB_ID.fullmatch(first) else "."
    return f"Using {name}. The first choice, {first}, is not on disk{mend}"


def _none_works(failures: Sequence[UserError], first: str) -> UserError:
    if not failures:
        return UserError(f"{first} is not on disk", mend=f"Get it with: ppnmt model pull {first}")
    if len(failures) == 1:
        return failures[0]
    causes = (f"{failure.file}: {failure.cause}" if failure.file else failure.cause for failure in failures)
    return UserError("; ".join(causes), mend=failures[0].mend)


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
    elif trap := licence_trap(checkpoint.name):
        notify(f"{checkpoint.name} {trap}")


def _hub_cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def served_choice(names: Sequence[str]) -> str | None:
    """A server's address, unless a model on disk comes before it. A server that is down is not passed over."""
    first = next((name for name in names if is_url(name) or find_local(name)), "")
    return first if is_url(first) else None


def model_choices(profile: Profile, model: str | None = None) -> tuple[str, ...]:
    """In order of preference. An adapter fits one model, however the profiles were combined."""
    if model:
        return (model,)
    if profile.adapter and (base := base_model_of(profile.adapter)) in profile.models:
        return (base,)
    return profile.models or default_models(profile.source, profile.target)
