"""The standard output. Tables are aligned on a terminal, and tab-separated without a header in a pipe."""

import sys
from collections.abc import Iterable, Sequence

from ppnmt_cli.report.escaping import escape_controls


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], wraps: bool = False) -> None:
    """Only the last column wraps, unless all may."""
    cells = [[escape_controls(" ".join(cell.split())) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        write_stdout("".join("\t".join(row) + "\n" for row in cells).encode())
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        *(Column(name, overflow="fold", no_wrap=not wraps and name != header[-1]) for name in header), box=None
    )
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)


def print_text(text: str) -> None:
    write_stdout((escape_controls(text) if sys.stdout.isatty() else text).encode(errors="backslashreplace"))


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"


def write_stdout(data: bytes) -> None:
    """Bytes, so that neither the locale nor the platform's line ends alter them."""
    view = memoryview(data)
    while view:  # With PYTHONUNBUFFERED set, one write may take only a part.
        view = view[sys.stdout.buffer.write(view) :]
    sys.stdout.buffer.flush()
