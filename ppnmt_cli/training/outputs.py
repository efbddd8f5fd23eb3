"""The new profile and its weights, which appear together or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppnmt_cli.errors import Notify, UserError, ignore
from ppnmt_cli.files.backups import Saver
from ppnmt_cli.files.identity import is_same_file
from ppnmt_cli.files.scratch import remove_abandoned, scratch_name
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.paths import DataKind, path_from
from ppnmt_cli.profiles.catalogue import SUFFIXES, catalogue
from ppnmt_cli.profiles.read import FORMAT
from ppnmt_cli.profiles.write import dump
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.training.recipe import Method, Recipe

HEADER = "# Written by `ppnmt adapt`, which may replace it. Keep your own changes in a profile that extends this one.\n"


@dataclass(frozen=True)
class Outputs:
    profile: Path
    recipe: Recipe

    @property
    def weights(self) -> Path:
        """The adapter file, or the folder of a fully trained model."""
        return self.profile.with_suffix(".safetensors" if self.recipe.method is Method.LORA else ".model")

    def check(self, inputs: Sequence[Path]) -> None:
        """Find what would stop the writing now, not after the training."""
        if self.profile.suffix not in SUFFIXES["profiles"]:
            raise UserError("a profile's name ends in .yaml", mend="Change the name after -o.", file=self.profile)
        ours = self.profile.is_file() and self.profile.read_bytes().startswith(HEADER.encode())
        named = ours and self.weights.name in self.profile.read_text("utf-8", "replace")
        for path, replaceable in ((self.profile, ours), (self.weights, named)):
            if path.exists() and any(is_same_file(path, needed) for needed in inputs):
                raise UserError("the new profile is built on this", mend="Give -o another name.", file=path)
            if path.exists() and not replaceable:
                mend = "Give -o another name, or remove it."
                raise UserError("this exists, and is not an earlier result of this command", mend=mend, file=path)
        with self._staging():
            pass

    def settings(
        self, base: Profile, checkpoint: Checkpoint, extends: Sequence[Path] = (), lexicons: Sequence[LexiconRef] = ()
    ) -> dict[str, Any]:
        """The new profile's keys. It extends the files of `base`, and adds `lexicons` to theirs."""
        mode, weights = self.recipe.lexicon_mode, self._mention(self.weights)
        is_adapter = self.recipe.method is Method.LORA
        stock = self._mention(checkpoint.path) if Path(checkpoint.name).expanduser().is_dir() else checkpoint.name
        settings = {
            "format": FORMAT,
            "description": f"Trained on past work, from {os.path.basename(os.path.abspath(stock))}",
            "extends": [self._mention(path, "profiles") for path in extends],
            "source": base.source,
            "target": base.target,
            "models": [stock if is_adapter else weights],
            "adapter": weights if is_adapter else None,
            "glossaries": [{"path": self._mention(ref.path, "lexicons"), "binding": ref.binding} for ref in lexicons],
            "injection": "append" if mode and mode.annotates else None,
        }
        return {key: value for key, value in settings.items() if value}

    def write(self, settings: dict[str, Any], write_weights: Callable[[Path], object], notify: Notify = ignore) -> None:
        data = (HEADER + dump(settings)).encode()
        with self._staging() as folder, Saver(notify).replacing(self.profile, data):
            profile, weights = Path(folder, "profile"), Path(folder, "weights")
            write_weights(weights)
            profile.write_bytes(data)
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

    def _mention(self, path: Path, kind: DataKind | None = None) -> str:
        """How the new profile refers to a file: by its name if it has one, else by a relative path."""
        if kind and (listed := catalogue(kind).get(path.stem)) and is_same_file(listed, path):
            return path.stem
        return path_from(self.profile.parent, path)

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        remove_abandoned(self.profile.parent)
        folder = scratch_name(self.profile.parent)
        try:
            self.profile.parent.mkdir(parents=True, exist_ok=True)
            folder.mkdir(mode=0o700)
        except OSError as error:
            raise UserError(f"cannot write it: {error.strerror}", mend="Check the path.", file=self.profile) from error
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
