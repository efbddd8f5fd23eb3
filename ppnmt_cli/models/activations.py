"""Activation functions under the names that checkpoints give them."""

from functools import partial

import torch
from torch.nn import functional

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.network import Function

_ACTIVATIONS: dict[str, Function] = {
    "relu": torch.relu_,
    "swish": functional.silu,
    "silu": functional.silu,
    "gelu": functional.gelu,
    "gelu_new": partial(functional.gelu, approximate="tanh"),
}


def activation_named(name: str) -> Function:
    if name not in _ACTIVATIONS:
        raise UserError(f"ppnmt cannot run a model with the activation '{name}'", mend="Choose another model.")
    return _ACTIVATIONS[name]
