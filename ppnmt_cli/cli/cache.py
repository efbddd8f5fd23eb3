"""`ppnmt cache`."""

import shutil

import typer

from ppnmt_cli.cli.listing import megabytes, print_text
from ppnmt_cli.cli.messages import notify

app = typer.Typer(help="Inspect and clear the cache, which holds client text.", no_args_is_help=True)


@app.command()
def info() -> None:
    """Show where the cache is and how much it holds."""
    from ppnmt_cli.runtime.result_cache import Cache

    cache = Cache()
    print_text(
        f"path: {cache.path}\nentries: {cache.count()}\nsize: {megabytes(cache.size())}\ncap: {megabytes(cache.cap)}\n"
    )


@app.command()
def clear() -> None:
    """Delete the cached translations, and all that is kept of glossaries and memories. Models stay."""
    from ppnmt_cli.files.index_cache import clear_indexes
    from ppnmt_cli.memory.stored_index import memory_index_dir
    from ppnmt_cli.runtime.result_cache import STATES, Cache

    Cache().remove()
    Cache(STATES).remove()
    clear_indexes()
    shutil.rmtree(memory_index_dir(), ignore_errors=True)
    notify("The cache is empty.")
