"""From a checkpoint to a network on a device."""

import torch

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.marian import Marian
from ppnmt_cli.models.network import Network
from ppnmt_cli.models.t5 import T5
from ppnmt_cli.models.vocabulary import Vocabulary
from ppnmt_cli.models.weights import Weights


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.ones(1, device=name).item()
        return torch.device(name)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UserError(f"the device '{name}' is not available", mend="Use --device auto or cpu.") from error


def load_network(
    checkpoint: Checkpoint,
    vocabulary: Vocabulary,
    adapter: Adapter | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Network:
    if threads:
        torch.set_num_threads(threads)
    family = Marian if checkpoint.family == "marian" else T5
    try:
        return family(checkpoint.config, Weights(checkpoint, adapter, choose_device(device)), vocabulary)
    except (KeyError, TypeError) as error:
        file = checkpoint.path / "config.json"
        cause = f"a setting is missing or of the wrong type ({error})"
        raise UserError(cause, mend="Download the model again.", file=file) from error
