"""Where a model runs."""

import warnings

import torch

from ppnmt_cli.errors import UserError


def choose_device(name: str, may_be_apple: bool = False) -> torch.device:
    """`may_be_apple` lets auto take Apple's GPU, which only a large model gains by."""
    if name == "auto" and may_be_apple and torch.backends.mps.is_available() and not _fault_of("mps"):
        return torch.device("mps")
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
        return first_sentence(error)
    return ""


def first_sentence(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__
