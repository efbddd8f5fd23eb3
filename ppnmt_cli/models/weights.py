"""Reading a checkpoint's tensors one at a time, with an adapter merged in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint, weight_files
from ppnmt_cli.models.linear import Linear
from ppnmt_cli.models.pickled import PickledTensor, Unreadable, index_pickled

_Unread = Path | PickledTensor
"""A tensor in a safetensors file, or in a pickled one."""


class Weights:
    def __init__(
        self, checkpoint: Checkpoint, adapter: Adapter | None, device: torch.device, linear: type[Linear]
    ) -> None:
        self.device = device
        self.linear = linear
        """Makes a layer in the precision that was asked for."""
        self._folder = checkpoint.path
        self._adapter = load_file(adapter.path) if adapter else {}
        self._added_ids = sorted(adapter.added_tokens.values()) if adapter else []
        self._stored: dict[str, _Unread | Tensor] = {**_index(checkpoint)}

    def __contains__(self, name: str) -> bool:
        return name in self._stored

    def get(self, *names: str) -> Tensor:
        """The first of `names` that is stored: tied weights are saved under any one of theirs."""
        name = next((name for name in names if name in self._stored), None)
        if name is None:
            raise UserError(f"the weights lack {names[0]}", mend="Download the model again.", file=self._folder)
        stored = self._stored[name]
        as_stored = stored if isinstance(stored, Tensor) else _read(name, stored)
        tensor = as_stored.to(self.device, torch.float32)
        if tensor is not as_stored or isinstance(stored, PickledTensor):
            # A copy is kept, so that all who tie it share one.
            self._stored[name] = tensor
        if f"{name}.lora_A" in self._adapter:
            return tensor + self._adapter[f"{name}.lora_B"].to(tensor) @ self._adapter[f"{name}.lora_A"].to(tensor)
        return tensor

    def take(self, name: str) -> Tensor:
        """For the last time, so that a copy's memory is freed once it is packed."""
        tensor = self.get(name)
        del self._stored[name]
        return tensor

    def with_added_tokens(self, table: Tensor) -> Tensor:
        """The embedding with the adapter's added tokens. Those are never generated, so the head needs no rows."""
        if "added_embeddings" not in self._adapter:
            return table
        missing = max(0, self._added_ids[-1] + 1 - len(table))
        table = torch.cat([table, table.new_zeros(missing, table.shape[1])])
        table[self._added_ids] = self._adapter["added_embeddings"].to(table)
        return table


def state_dict(checkpoint: Checkpoint) -> dict[str, Tensor]:
    """Every tensor as it is stored. Those that were saved tied are tied again."""
    tensors: dict[str, Tensor] = {}
    first_names: dict[PickledTensor, str] = {}
    for name, stored in _index(checkpoint).items():
        if isinstance(stored, PickledTensor):
            first = first_names.setdefault(stored, name)
            tensors[name] = tensors[first] if first in tensors else _read(name, stored)
        elif name not in tensors:
            # One mapping for the file: one for each tensor would reserve its whole size hundreds of times.
            with _reading(stored):
                tensors |= load_file(stored)
    return tensors


def _index(checkpoint: Checkpoint) -> dict[str, _Unread]:
    index: dict[str, _Unread] = {}
    for file in weight_files(checkpoint.path):
        with _reading(file):
            if file.suffix == ".bin":
                index |= index_pickled(file)
                continue
            with safe_open(file, framework="pt") as opened:
                index |= dict.fromkeys(opened.keys(), file)
    return index


def _read(name: str, stored: _Unread) -> Tensor:
    if isinstance(stored, PickledTensor):
        with _reading(stored.file):
            return stored.read()
    # A mapping per tensor lets the system drop its pages as soon as it has been packed.
    with _reading(stored), safe_open(stored, framework="pt") as file:
        return file.get_tensor(name)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot read the weights ({error.strerror or error})", file=file) from error
    except (SafetensorError, Unreadable) as error:
        mend = "Download the model again with ppnmt model pull, or choose another."
        raise UserError(f"the weights cannot be used: {error}", mend=mend, file=file) from error
