"""`ppnmt adapt`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import Device, Glossaries, ModelName, Profiles, Source, Target, Threads, finite
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.training.recipe import LexiconMode, Method, Recipe


def adapt(
    sources: Annotated[
        list[Path],
        Option(
            "--from", metavar="PAIRS", help="Past work: TSV, TMX, XLIFF or PO, or two parallel files. May be repeated."
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="NEW.yaml", help="The profile to write.")],
    more_sources: Annotated[list[Path] | None, Argument(metavar="PAIRS", help="More files for --from.")] = None,
    profiles: Profiles = None,
    source: Source = None,
    target: Target = None,
    model: ModelName = None,
    register: Annotated[
        bool, Option(help="If the pairs keep to one register and --profile has no bags, build on its profile too.")
    ] = True,
    method: Annotated[
        Method, Option(help="lora trains a small adapter, full a copy of the whole model.")
    ] = Method.LORA,
    glossaries: Glossaries = None,
    dictionaries: Annotated[
        list[str] | None,
        Option("--dictionary", metavar="FILE", help="An advisory lexicon for the new profile. May be repeated."),
    ] = None,
    lexicon_mode: Annotated[
        LexiconMode | None,
        Option(help="Train with the lexicons: as <def> annotations of rare words, as more pairs, or both."),
    ] = None,
    rare_below: Annotated[
        int, Option(metavar="K", min=1, help="Annotate the words that occur fewer than K times in the pairs.")
    ] = Recipe.rare_below,
    epochs: Annotated[
        int | None, Option(metavar="N", min=1, help="Passes over the pairs. By default 3, or up to 6 over a few.")
    ] = None,
    max_steps: Annotated[
        int, Option(metavar="N", min=1, help="Updates at most, of about a dozen sentences each.")
    ] = Recipe.max_steps,
    rank: Annotated[int, Option(metavar="N", min=1, max=512, help="The adapter's rank.")] = Recipe.rank,
    learning_rate: Annotated[
        float | None, Option(metavar="X", min=1e-8, max=1, callback=finite, help="The peak rate. Set by the method.")
    ] = None,
    seed: Annotated[
        int, Option(metavar="N", min=0, max=2**32, help="Decides the held-out pairs, the start and the order.")
    ] = Recipe.seed,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress.")] = False,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Train a model on past work, and write a profile that uses it.

    Some pairs are held out. They decide when training stops, and are translated before and after. The weights are
    stored beside the new profile.
    """
    from ppnmt_cli.cli.adapt_progress import show_comparison, training_progress
    from ppnmt_cli.training.adapting import AdaptRun
    from ppnmt_cli.training.outputs import Outputs
    from ppnmt_cli.workbench import Workbench

    recipe = Recipe(method, lexicon_mode, rare_below, epochs, max_steps, rank, learning_rate, seed, threads)
    adapting = AdaptRun([*sources, *(more_sources or ())], profiles or (), source, target, notify)
    if register:
        adapting.add_register()
    lexicons = [LexiconRef(find("lexicons", name)) for name in glossaries or ()]
    lexicons += [LexiconRef(find("lexicons", name), binding=False) for name in dictionaries or ()]
    with training_progress(quiet) as progress:
        held_out = adapting.train(Outputs(output, recipe), lexicons, model, device, progress)
    if held_out:
        workbench = Workbench(device=device, threads=threads, cache=False, notify=notify)
        show_comparison(held_out, adapting.base, output, workbench, quiet)
    notify(f"Use it with: ppnmt translate --profile {shlex.quote(str(output))}")
