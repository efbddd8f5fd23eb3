"""From a checkpoint to a network on a device."""

import warnings

import torch

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.int8 import Int8Linear
from ppnmt_cli.models.linear import Linear, can_pack
from ppnmt_cli.models.m2m100 import M2M100
from ppnmt_cli.models.marian import Marian
from ppnmt_cli.models.network import Network
from ppnmt_cli.models.t5 import T5
from ppnmt_cli.models.vocabulary import Vocabulary
from ppnmt_cli.models.weights import Weights

_FAMILIES: dict[str, type[Marian] | type[T5]] = {"marian": Marian, "m2m100": M2M100, "t5": T5}


def choose_device(name: str) -> torch.device:
    if name == "auto":
        # A card that is too old for this build's kernels counts as available too.
        return torch.device("cuda" if torch.cuda.is_available() and not _fault_of("cuda") else "cpu")
    if fault := _fault_of(name):
        raise UserError(f"the device '{name}' is not available ({fault})", mend="Use --device auto or cpu.")
    return torch.device(name)


def _fault_of(device: str) -> str:
    """Why it cannot compute, or nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            one = torch.ones(1, 1, device=device)
            (one @ one).item()
    except (RuntimeError, AssertionError, ImportError, torch.cuda.DeferredCudaCallError) as error:
        return _first_sentence(error)
    return ""


def _first_sentence(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__


def load_network(
    checkpoint: Checkpoint,
    vocabulary: Vocabulary,
    adapter: Adapter | None = None,
    device: str = "auto",
    threads: int | None = None,
    precision: str = "float32",
) -> Network:
    if threads:
        torch.set_num_threads(threads)
    is_int8 = precision == "int8"
    place = choose_device("cpu" if is_int8 and device == "auto" else device)
    if is_int8 and not (place.type == "cpu" and can_pack()):
        raise UserError("int8 runs only on an Intel or AMD processor with AVX2", mend="Leave out --precision.")
    try:
        weights = Weights(checkpoint, adapter, place, Int8Linear if is_int8 else Linear)
        network = _FAMILIES[checkpoint.family](checkpoint.config, weights, vocabulary)
    except (KeyError, TypeError) as error:
        file = checkpoint.path / "config.json"
        cause = f"a setting is missing or of the wrong type ({error})"
        raise UserError(cause, mend="Download the model again.", file=file) from error
    except (RuntimeError, ValueError, IndexError, MemoryError) as error:
        cause = f"the model cannot be loaded ({_first_sentence(error)})"
        raise UserError(cause, mend="Choose another model.", file=checkpoint.path) from error
    network.has_alignment_head = checkpoint.has_alignment_head
    return network
