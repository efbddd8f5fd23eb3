"""The bar that shows while a style is learned."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

from ppnmt_cli.report.progress import Bar


@contextmanager
def learning_bar(name: str, quiet: bool = False) -> Iterator[Callable[[float], None]]:
    console = Console(stderr=True) if sys.stderr.isatty() and not quiet else None
    with Bar(console, f"Learning the style {name}", 100) as bar:
        yield lambda share: bar.working(100 * share)
