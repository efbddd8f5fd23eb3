"""From pairs and a base profile to a new profile with its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from ppnmt_cli.errors import Notify, UserError, ignore
from ppnmt_cli.glossary.inject import CLOSE_TAG, OPEN_TAG
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.devices import choose_device
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary
from ppnmt_cli.settings import Profile
from ppnmt_cli.training.annotation import ENTRY_MARK, Annotator, entry_pairs
from ppnmt_cli.training.examples import Example, Pair, encode, hold_out, sentence_pairs
from ppnmt_cli.training.loop import FitResult, fit
from ppnmt_cli.training.recipe import Method, Progress, Recipe
from ppnmt_cli.training.trainee import Network


@dataclass(frozen=True)
class Stage:
    """The examples of one training loop."""

    examples: list[Example]
    held_out: list[Example]


class Training:
    """Checks and prepares everything when it is made, so that `run` does not fail on the input."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        base: Profile,
        checkpoint: Checkpoint,
        recipe: Recipe,
        device: str = "auto",
        notify: Notify = ignore,
    ) -> None:
        if recipe.threads:
            torch.set_num_threads(recipe.threads)
        self._base, self._recipe, self._notify = base, recipe, notify
        self._prefix = checkpoint.prefix(base.source, base.target)
        self.trained_on, self.held_out = hold_out(pairs, recipe.seed)
        mode = recipe.lexicon_mode
        self._glossary = Glossary.load(base.glossaries if mode else (), base.source, base.target, notify)
        tags = (OPEN_TAG, CLOSE_TAG) if mode and mode.annotates else ()
        adapter = Adapter.open(base.adapter, checkpoint) if base.adapter else None
        self.network = Network(checkpoint, recipe, tags, adapter).to(choose_device(device))
        self._stages = self._plan(self.network.vocabulary)

    def run(self, progress: Progress = lambda step, planned, loss: None) -> list[FitResult]:
        steered = bool(self._base.bags)
        return [
            fit(self.network, stage.examples, stage.held_out, self._recipe, progress, steered) for stage in self._stages
        ]

    def write_weights(self, path: Path) -> None:
        if self._recipe.method is Method.LORA:
            path.write_bytes(self.network.adapter_bytes())
        else:
            self.network.save_model(path)

    def _plan(self, vocabulary: Vocabulary) -> list[Stage]:
        """The article's combined modes train on the concatenation first, and on annotations after it."""
        base, recipe, mode = self._base, self._recipe, self._recipe.lexicon_mode
        sentences, misaligned = sentence_pairs(self.trained_on, base.source, base.target)
        held_out, _ = sentence_pairs(self.held_out, base.source, base.target)
        plain = Stage(encode(sentences, vocabulary, self._prefix), encode(held_out, vocabulary, self._prefix))
        if not plain.examples:
            raise UserError("every pair is too long to train on", mend="Give pairs of sentences or short paragraphs.")
        if misaligned:
            self._notify(f"Left out as misaligned, by the lengths of their two sides: {misaligned:,} pairs.")
        if too_long := len(sentences) - len(plain.examples):
            self._notify(f"Left out as too long: {too_long:,} pairs.")
        stages = []
        if mode and mode.concatenates:
            entries = entry_pairs(self._glossary.lexicons, recipe.lexicon_pairs, recipe.seed)
            if not entries:
                raise UserError("the glossaries hold no translations", mend="Give another, or drop --lexicon-mode.")
            self._notify(f"Added {len(entries):,} glossary entries as pairs.")
            prefix = self._prefix + (ENTRY_MARK if mode.marks_entries else "")
            stages.append(Stage(plain.examples + encode(entries, vocabulary, prefix), plain.held_out))
        if mode and mode.annotates:
            stages.append(self._annotated(sentences, held_out, vocabulary))
        return stages or [plain]

    def _annotated(self, sentences: list[Pair], held_out: list[Pair], vocabulary: Vocabulary) -> Stage:
        annotate = Annotator(self._glossary, (source for source, _ in sentences), self._recipe.rare_below)
        stage = Stage(*(encode(pairs, vocabulary, self._prefix, annotate) for pairs in (sentences, held_out)))
        tag = vocabulary.added_tokens[OPEN_TAG]
        annotated = sum(tag in example.source for example in stage.examples)
        if not annotated:
            cause = f"no glossary term is in the pairs and rare there (under {self._recipe.rare_below} occurrences)"
            raise UserError(cause, mend="Raise --rare-below, or give a larger glossary.")
        self._notify(f"Annotated {annotated:,} of {len(stage.examples):,} sentences.")
        return stage
