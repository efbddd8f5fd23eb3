"""The steps of `ppnmt adapt`: read, check, train, write, compare."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.cli.adapt_progress import training_progress
from ppnmt_cli.cli.evaluate_table import print_table, track
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.errors import UserError
from ppnmt_cli.evaluation.comparison import Comparison
from ppnmt_cli.evaluation.rows import PLAIN, Row
from ppnmt_cli.formats.past_work import read_pairs
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.models.store import choose_model, default_models
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.training.examples import FEWEST_TO_HOLD_OUT, Pair
from ppnmt_cli.training.products import Outputs
from ppnmt_cli.training.recipe import Method, Recipe
from ppnmt_cli.training.register import register_profile
from ppnmt_cli.workbench.bench import Workbench
from ppnmt_cli.workbench.overrides import NAME_THE_LANGUAGES, UNDETERMINED, files_behind

FEWEST_TO_TRUST = 20


@dataclass(frozen=True)
class Request:
    files: tuple[Path, ...]
    output: Path
    recipe: Recipe
    profiles: tuple[str, ...]
    source: str | None
    target: str | None
    model: str | None
    register: bool
    glossaries: tuple[str, ...]
    dictionaries: tuple[str, ...]
    quiet: bool
    device: str
    threads: int | None


def run(request: Request) -> None:
    pairs, base = _read(request)
    if request.register and not base.bags and (name := register_profile(pairs, base.source, base.target)):
        notify(f"The pairs keep to the register of {name}, so its bags apply too. --no-register leaves them out.")
        request = replace(request, profiles=(name, *request.profiles))
        base = replace(load_profile(*request.profiles), source=base.source, target=base.target)
    added = (
        *(LexiconRef(find("lexicons", name)) for name in request.glossaries),
        *(LexiconRef(find("lexicons", name), binding=False) for name in request.dictionaries),
    )
    base = replace(base, glossaries=(*added, *base.glossaries))
    if request.recipe.lexicon_mode and not base.glossaries:
        raise UserError("--lexicon-mode needs a lexicon", mend="Give --glossary or --dictionary.")
    if request.recipe.method is Method.FULL and base.adapter:
        raise UserError(
            f"{base.name} has an adapter, which does not fit a fully trained model", mend="Use --method lora."
        )
    names = (request.model,) if request.model else base.models or default_models(base.source, base.target)
    outputs = Outputs(request.output, request.recipe)
    outputs.check([*request.files, *files_behind(base, request.model)])
    checkpoint = choose_model(names, notify)

    # The input is checked before the seconds that these imports take.
    import torch

    from ppnmt_cli.training.train import Training

    if request.threads:
        torch.set_num_threads(request.threads)
    training = Training(pairs, base, checkpoint, request.recipe, request.device, notify)
    held_out = training.held_out
    notify(f"Training {checkpoint.name} on {len(training.trained_on):,} pairs, with {len(held_out):,} held out.")
    with training_progress(request.quiet) as progress:
        fits = training.run(progress)
    extends = [find("profiles", name) for name in request.profiles]
    outputs.write(outputs.settings(base, checkpoint, extends, added), training.write_weights)
    del training  # Frees the memory for the models that translate.
    notify(f"Wrote {outputs.profile} and {outputs.weights}.")

    if not held_out:
        notify(
            f"Nothing was held out, as there are under {FEWEST_TO_HOLD_OUT} pairs. Check the result on your own text."
        )
    elif not any(fit.best_step for fit in fits):
        notify("Warning: training never helped on the held-out pairs, so none of it was kept. Give more pairs.")
    if held_out:
        _compare(held_out, base, checkpoint.name, request)
    notify(f"Use it with: ppnmt translate --profile {shlex.quote(str(outputs.profile))}")


def _read(request: Request) -> tuple[list[Pair], Profile]:
    """The pairs, and the base profile with its languages filled in from the options or the files."""
    base = load_profile(*request.profiles, source=UNDETERMINED, target=UNDETERMINED)
    asked = []
    for option, own in ((request.source, base.source), (request.target, base.target)):
        if option and own != UNDETERMINED and not same_language(option, own):
            raise UserError(f"{base.name} is for {base.source} → {base.target}", mend="Drop -s and -t, or --profile.")
        asked.append(option or (None if own == UNDETERMINED else own))
    found = read_pairs(request.files, *asked)
    source, target = asked[0] or found.source_lang, asked[1] or found.target_lang
    if not (source and target):
        raise UserError("the file does not name its languages", mend=NAME_THE_LANGUAGES, file=request.files[0])
    if source == target:
        raise UserError(f"the source and the target language are both {source}", mend=NAME_THE_LANGUAGES)
    return found.pairs, replace(base, source=source, target=target)


def _compare(held_out: list[Pair], base: Profile, model: str, request: Request) -> None:
    """Memories are left out, since they may well hold the held-out pairs."""
    before = replace(base, name="before", memories=())
    after = replace(load_profile(request.output), name="after", memories=())
    rows = [Row(source, {PLAIN: target}) for source, target in held_out]
    comparison = Comparison(rows, Workbench(device=request.device, threads=request.threads, cache=False, notify=notify))
    if not request.quiet:
        comparison.track = track
    results = comparison.before_and_after(before, after, model)
    print_table(f"{len(rows):,} held-out pairs", results, baseline=before.name)
    scores = results[-1].scores
    if worse := [name for name, metric in (("BLEU", scores.bleu), ("chrF", scores.chrf)) if metric.gain < 0]:
        notify(
            f"Warning: the new profile is worse than before, by {' and '.join(worse)}. "
            "Check that the pairs are aligned and of one style, or give more."
        )
    if len(rows) < FEWEST_TO_TRUST:
        notify("So few held-out pairs give only a rough measure.")
