"""What `ppnmt adapt` shows: its progress, and the held-out pairs before and after."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ppnmt_cli.cli.evaluate_table import print_table, track
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.evaluation.comparison import Comparison
from ppnmt_cli.evaluation.testsets import PLAIN, Row
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.settings import Profile
from ppnmt_cli.training.examples import Pair
from ppnmt_cli.workbench import Workbench

LOG_LINES = 10
FEWEST_TO_TRUST = 20


@contextmanager
def training_progress(quiet: bool) -> Iterator[Callable[[int, int, float | None], None]]:
    console = Console(stderr=True)
    has_bar = console.is_terminal and not quiet
    started = time.monotonic()
    columns = BarColumn(), TextColumn("{task.description}")
    with Progress(*columns, console=console, transient=True, disable=not has_bar) as bar:
        task = bar.add_task("Starting", total=None)

        def show(step: int, planned: int, loss: float | None) -> None:
            nonlocal started
            if step == 0:
                started = time.monotonic()
                return
            left = timedelta(seconds=round((time.monotonic() - started) / step * (planned - step)))
            text = f"Step {step:,} of {planned:,}, {left} left"
            text += "" if loss is None else f", held-out loss {loss:.3f}"
            bar.update(task, description=text, completed=step, total=planned)
            if not (has_bar or quiet) and step % max(planned // LOG_LINES, 1) == 0:
                notify(text)

        yield show


def show_comparison(held_out: list[Pair], base: Profile, new: Path, workbench: Workbench, quiet: bool) -> None:
    """Memories are left out, since they may well hold the held-out pairs."""
    before = replace(base, name="before", memories=())
    after = replace(load_profile(new), name="after", memories=())
    comparison = Comparison([Row(source, {PLAIN: target}) for source, target in held_out], workbench)
    if not quiet:
        comparison.track = track
    results = comparison.before_and_after(before, after, base.models[0])
    print_table(f"{len(held_out):,} held-out pairs", results, baseline=before.name)
    scores = results[-1].scores
    if worse := " and ".join(
        name for name, metric in (("BLEU", scores.bleu), ("chrF", scores.chrf)) if metric.gain < 0
    ):
        advice = "Check that the pairs are aligned and of one style, or give more."
        notify(f"Warning: the new profile is worse than before, by {worse}. {advice}")
    if len(held_out) < FEWEST_TO_TRUST:
        notify("So few held-out pairs give only a rough measure.")
