"""The new profile and its weights, which appear together or not at all."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from ppnmt_cli.errors import UserError
from ppnmt_cli.paths import DataKind
from ppnmt_cli.profiles.catalogue import SUFFIXES, catalogue
from ppnmt_cli.training.recipe import Method

HEADER = "# Written by `ppnmt adapt`, which may replace it. Keep your own changes in a profile that extends this one.\n"


@dataclass(frozen=True)
class Outputs:
    profile: Path
    method: Method

    @property
    def weights(self) -> Path:
        """The adapter file, or the folder of a fully trained model."""
        return self.profile.with_suffix(".safetensors" if self.method is Method.LORA else ".model")

    def check(self, inputs: Sequence[Path]) -> None:
        """Find what would stop the writing now, not after the training."""
        if self.profile.suffix not in SUFFIXES["profiles"]:
            raise UserError("a profile's name ends in .yaml", mend="Change the name after -o.", file=self.profile)
        ours = self.profile.is_file() and self.profile.read_bytes().startswith(HEADER.encode())
        named = ours and self.weights.name in self.profile.read_text("utf-8", "replace")
        for path, replaceable in ((self.profile, ours), (self.weights, named)):
            if path.exists() and any(path.samefile(needed) for needed in inputs if needed.exists()):
                raise UserError("the new profile is built on this", mend="Give -o another name.", file=path)
            if path.exists() and not replaceable:
                mend = "Give -o another name, or remove it."
                raise UserError("this exists, and is not an earlier result of this command", mend=mend, file=path)
        with self._staging():
            pass

    def write(self, settings: dict[str, Any], write_weights: Callable[[Path], object]) -> None:
        with self._staging() as folder:
            profile, weights = Path(folder, "profile"), Path(folder, "weights")
            write_weights(weights)
            text = HEADER + yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=1000)
            profile.write_bytes(text.encode())
            if self.weights.is_dir():
                self.weights.replace(Path(folder, "replaced"))
            try:
                weights.replace(self.weights)
                profile.replace(self.profile)
            except KeyboardInterrupt:
                # The old weights may be gone already, so the way to a whole result is forward.
                for staged, final in ((weights, self.weights), (profile, self.profile)):
                    if staged.exists():
                        staged.replace(final)
                raise

    def mention(self, path: Path, kind: DataKind | None = None) -> str:
        """How the new profile refers to a file: by its name if it has one, else by a relative path."""
        if kind and (listed := catalogue(kind).get(path.stem)) and listed.samefile(path):
            return path.stem
        try:
            relative = Path(os.path.relpath(path.resolve(), self.profile.parent.resolve())).as_posix()
        except ValueError:  # On another drive.
            return str(path.resolve())
        return relative if relative.startswith("../") else f"./{relative}"

    def _staging(self) -> TemporaryDirectory[str]:
        try:
            self.profile.parent.mkdir(parents=True, exist_ok=True)
            return TemporaryDirectory(prefix=".ppnmt-", dir=self.profile.parent)
        except OSError as error:
            raise UserError(f"cannot write it: {error.strerror}", mend="Check the path.", file=self.profile) from error
