"""Training progress: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ppnmt_cli.cli.messages import notify

LOG_LINES = 10


@contextmanager
def training_progress(quiet: bool) -> Iterator[Callable[[int, int, float | None], None]]:
    console = Console(stderr=True)
    has_bar = console.is_terminal and not quiet
    started = time.monotonic()
    with Progress(
        BarColumn(), TextColumn("{task.description}"), console=console, transient=True, disable=not has_bar
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def show(step: int, planned: int, loss: float | None) -> None:
            nonlocal started
            if step == 0:
                started = time.monotonic()
                return
            left = timedelta(seconds=round((time.monotonic() - started) / step * (planned - step)))
            text = f"Step {step:,} of {planned:,}, {left} left" + (
                "" if loss is None else f", held-out loss {loss:.3f}"
            )
            bar.update(task, description=text, completed=step, total=planned)
            if not (has_bar or quiet) and step % max(planned // LOG_LINES, 1) == 0:
                notify(text)

        yield show
