"""What `ppnmt eval` shows: progress, and the table of results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ppnmt_cli.evaluation.comparison import UNADAPTED, Result
from ppnmt_cli.evaluation.scores import Metric
from ppnmt_cli.report.escaping import escape_controls
from ppnmt_cli.report.progress import Bar
from ppnmt_cli.segments import Translation

Column = Callable[[Result], str]


def track(translations: Iterable[Translation], name: str, total: int) -> Iterator[Translation]:
    console = Console(stderr=True)
    with Bar(console if console.is_terminal else None, name, total) as bar:
        for translation in translations:
            yield translation
            bar.advance()


def print_results(results: Sequence[Result]) -> None:
    """One table for each reference and beam. `results` has each unadapted row before those measured against it."""
    for (reference, beam), grouped in groupby(results, lambda result: (result.reference, result.beam)):
        group = list(grouped)
        models = ", ".join(dict.fromkeys(result.model for result in group))
        print_table(f"{len(group[0].outputs):,} rows, reference '{reference}', beam {beam}, {models}", group)
    print("Gains and p are against unadapted, by paired bootstrap resampling.")
    print(f"BLEU: {results[0].scores.bleu.signature}\nchrF: {results[0].scores.chrf.signature}")


def print_table(title: str, results: Sequence[Result], baseline: str = UNADAPTED) -> None:
    """The row named `baseline` is what the gains refer to."""
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    table = _table(results, baseline)
    # Squeezing the table into a narrow terminal would cut figures short.
    console.width = max(console.width, console.measure(table, options=console.options.update_width(10**4)).maximum)
    console.print(escape_controls(title))
    console.print(table)
    console.print()


def _table(results: Sequence[Result], baseline: str) -> Table:
    columns: list[tuple[str, Column]] = [
        *_metric_columns("BLEU", lambda result: result.scores.bleu, baseline),
        *_metric_columns("chrF", lambda result: result.scores.chrf, baseline),
    ]
    scores = results[0].scores
    if scores.register or scores.gender:
        columns += [(name, _contrast_column(name)) for name in ("accuracy", "coverage")]
    if scores.term_rate is not None:
        columns.append(("terms", lambda result: share(result.scores.term_rate)))
    if scores.bertscore is not None:
        columns.append(("BERTScore", lambda result: share(result.scores.bertscore)))
    columns.append(("flagged", lambda result: str(result.flagged)))

    table = Table("profile", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for name, _ in columns:
        table.add_column(name, justify="right")
    for result in results:
        table.add_row(Text(escape_controls(result.name)), *(column(result) for _, column in columns))
    return table


def _metric_columns(name: str, metric: Callable[[Result], Metric], baseline: str) -> list[tuple[str, Column]]:
    return [
        (name, lambda result: f"{metric(result).score:.1f}"),
        ("gain", lambda result: "" if result.name == baseline else f"{metric(result).gain:+.1f}"),
        ("p", lambda result: "" if result.name == baseline else f"{metric(result).p_value:.3f}"),
    ]


def _contrast_column(name: str) -> Column:
    return lambda result: share(getattr(result.scores.register or result.scores.gender, name))


def share(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"
