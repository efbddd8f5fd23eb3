"""The progress bar."""

from types import TracebackType

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ppnmt_cli.report.escaping import escape_controls

_SECONDS_BEFORE_ESTIMATE = 3


class Bar:
    """Without a console nothing is drawn. Without a total, as for a pipe, it counts segments."""

    def __init__(self, console: Console | None = None, name: str = "", total: int | None = None) -> None:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[status]}")
        self._progress = Progress(
            *columns,
            console=console or Console(quiet=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
            disable=console is None,
        )
        self._task = self._progress.add_task(escape_controls(name), total=total, status="starting")
        self._total, self._done = total, 0
        self._start: tuple[float, float] | None = None

    def __enter__(self) -> "Bar":
        self._progress.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if not self._progress.disable:
            self._progress.stop()

    def advance(self) -> None:
        """One more segment has come out."""
        self._done += 1
        self.working(0)

    def working(self, ahead: float) -> None:
        """`ahead` segments are as good as done, and have not come out yet."""
        if self._progress.disable:
            return
        [task] = self._progress.tasks
        done = max(task.completed, self._done + ahead)
        # The clock starts at the first sign of work, so that loading the model does not count as its pace.
        self._start = self._start or (task.get_time(), done)
        began, done_then = self._start
        status = status_text(done, self._total, done - done_then, task.get_time() - began)
        self._progress.update(self._task, completed=done, status=status)


def status_text(done: float, total: int | None, timed: float, seconds: float) -> str:
    """`timed` segments have taken `seconds`."""
    if not total:
        return f"{int(done):,} done"
    share = f"{min(done / total, 1):4.0%} {int(done)}/{total}"
    if timed <= 0 or seconds < _SECONDS_BEFORE_ESTIMATE:
        return share
    minutes, rest = divmod(round(max(total - done, 0) * seconds / timed), 60)
    return f"{share}, about {minutes}:{rest:02} left"
