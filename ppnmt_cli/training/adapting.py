"""The steps of `ppnmt adapt`: read, check, train and write."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.formats.bitext import read_pairs
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.models.store import choose_model, default_models, served_choice
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.training.examples import FEWEST_TO_HOLD_OUT, Pair
from ppnmt_cli.training.outputs import Outputs
from ppnmt_cli.training.recipe import Method, Progress
from ppnmt_cli.training.register import register_profile
from ppnmt_cli.workbench.overrides import NAME_THE_LANGUAGES, UNDETERMINED, files_behind


class AdaptRun:
    def __init__(
        self, files: Sequence[Path], profiles: Sequence[str], source: str | None, target: str | None, notify: Notify
    ) -> None:
        """Reads the pairs, and the base profile with its languages filled in from the arguments or the files."""
        self._files, self._profiles, self._notify = files, list(profiles), notify
        base = load_profile(*profiles, source=UNDETERMINED, target=UNDETERMINED)
        asked = []
        for option, own in ((source, base.source), (target, base.target)):
            if option and own != UNDETERMINED and not same_language(option, own):
                cause = f"{base.name} is for {base.source} → {base.target}"
                raise UserError(cause, mend="Drop -s and -t, or --profile.")
            asked.append(option or (None if own == UNDETERMINED else own))
        found = read_pairs(files, *asked)
        source, target = asked[0] or found.source_lang, asked[1] or found.target_lang
        if not (source and target):
            raise UserError("the file does not name its languages", mend=NAME_THE_LANGUAGES, file=files[0])
        if source == target:
            raise UserError(f"the source and the target language are both {source}", mend=NAME_THE_LANGUAGES)
        self._pairs, self.base = found.pairs, replace(base, source=source, target=target)

    def add_register(self) -> None:
        base = self.base
        if not base.bags and (name := register_profile(self._pairs, base.source, base.target)):
            self._notify(
                f"The pairs keep to the register of {name}, so its bags apply too. --no-register leaves them out."
            )
            self._profiles.insert(0, name)
            self.base = replace(load_profile(*self._profiles), source=base.source, target=base.target)

    def train(
        self, outputs: Outputs, lexicons: Sequence[LexiconRef], model: str | None, device: str, progress: Progress
    ) -> list[Pair]:
        """Writes the outputs, and returns the pairs that were held out. `base` becomes what was trained on."""
        base, notify = replace(self.base, glossaries=(*lexicons, *self.base.glossaries)), self._notify
        if outputs.recipe.lexicon_mode and not base.glossaries:
            raise UserError("--lexicon-mode needs a lexicon", mend="Give --glossary or --dictionary.")
        if outputs.recipe.method is Method.FULL and base.adapter:
            cause = f"{base.name} has an adapter, which does not fit a fully trained model"
            raise UserError(cause, mend="Use --method lora.")
        outputs.check([*self._files, *files_behind(base, model)])
        names = (model,) if model else base.models or default_models(base.source, base.target)
        mend = "Give it the past work as a memory instead: ppnmt profile init NAME --from FILE"
        if url := served_choice(names):
            raise UserError(f"adapt cannot train {url}, which is a model on a server", mend=mend)
        checkpoint = choose_model(names, notify)
        if checkpoint.is_causal:
            raise UserError(f"adapt cannot train {checkpoint.name}, which is a decoder-only model", mend=mend)
        self.base = replace(base, models=(checkpoint.name,))

        # The input is checked before the seconds that this import takes.
        from ppnmt_cli.training.train import Training

        training = Training(self._pairs, base, checkpoint, outputs.recipe, device, notify)
        held_out = training.held_out
        notify(f"Training {checkpoint.name} on {len(training.trained_on):,} pairs, with {len(held_out):,} held out.")
        fits = training.run(progress)
        extends = [find("profiles", name) for name in self._profiles]
        outputs.write(outputs.settings(base, checkpoint, extends, lexicons), training.write_weights, notify)
        notify(f"Wrote {outputs.profile} and {outputs.weights}.")
        if not held_out:
            reason = f"there are under {FEWEST_TO_HOLD_OUT} pairs"
            notify(f"Nothing was held out, as {reason}. Check the result on your own text.")
        elif not any(fit.best_step for fit in fits):
            notify("Warning: training never helped on the held-out pairs, so none of it was kept. Give more pairs.")
        return held_out
