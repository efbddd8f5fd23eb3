"""The progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from ppnmt_cli.report.harmless import harmless


@contextmanager
def progress_bar(console: Console | None, name: str, total: int | None) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each segment. Without a console there is no bar."""
    if console is None:
        yield lambda: None
        return
    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
    # Segments arrive in bursts, so the speed is averaged over minutes.
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        speed_estimate_period=600,
    ) as progress:
        task = progress.add_task(harmless(name), total=total)
        progress.update(task, advance=0)
        yield lambda: progress.advance(task)
