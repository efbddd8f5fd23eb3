"""Reading a checkpoint's tensors one at a time, with an adapter merged in."""

import pickle
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint, weight_files
from ppnmt_cli.models.linear import Linear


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
        self._stored: dict[str, Path | Tensor] = {}
        for file in weight_files(checkpoint.path):
            try:
                self._stored |= _index(file)
            except (OSError, EOFError, RuntimeError, SafetensorError, pickle.UnpicklingError) as error:
                raise UserError("the weights are damaged", mend="Download the model again.", file=file) from error

    def __contains__(self, name: str) -> bool:
        return name in self._stored

    def get(self, *names: str) -> Tensor:
        """The first of `names` that is stored: tied weights are saved under any one of theirs."""
        name = next((name for name in names if name in self._stored), None)
        if name is None:
            raise UserError(f"the weights lack {names[0]}", mend="Download the model again.", file=self._folder)
        tensor = self._stored[name]
        if isinstance(tensor, Path):
            # A mapping per tensor lets the system drop its pages as soon as it has been packed.
            with safe_open(tensor, framework="pt") as file:
                tensor = file.get_tensor(name)
        assert isinstance(tensor, Tensor)
        if tensor.dtype != torch.float32 or self.device.type != "cpu":
            # Kept, so that all who tie it share one copy.
            tensor = self._stored[name] = tensor.to(self.device, torch.float32)
        if f"{name}.lora_A" in self._adapter:
            return tensor + self._adapter[f"{name}.lora_B"].to(tensor) @ self._adapter[f"{name}.lora_A"].to(tensor)
        return tensor

    def take(self, name: str) -> Tensor:
        """For the last time, so that a pickled checkpoint's memory is freed as its weights are packed."""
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


def _index(file: Path) -> dict[str, Path | Tensor]:
    if file.suffix == ".bin":
        return torch.load(file, map_location="cpu", weights_only=True)
    with safe_open(file, framework="pt") as opened:
        return dict.fromkeys(opened.keys(), file)
