"""`ppnmt cache`."""

import shutil

import typer

from ppnmt_cli.cli.listing import megabytes, print_text
from ppnmt_cli.cli.messages import notify

app = typer.Typer(help="Inspect and clear the cache, which holds client text.", no_args_is_help=True)


@app.command()
def info() -> None:
    """Show where the cache is and how much it holds."""
    from ppnmt_cli.files.index_cache import index_dir
    from ppnmt_cli.memory.stored_index import memory_index_dir
    from ppnmt_cli.runtime.result_cache import STATES, Cache

    cache = Cache()
    indexes = [file for folder in (index_dir(), memory_index_dir()) for file in folder.rglob("*") if file.is_file()]
    facts = {
        "path": cache.path,
        "entries": cache.count(),
        "size": megabytes(cache.size()),
        "cap": megabytes(cache.cap),
        "memory states": megabytes(Cache(STATES).size()),
        "indexes": megabytes(sum(file.stat().st_size for file in indexes)),
    }
    print_text("".join(f"{name}: {value}\n" for name, value in facts.items()))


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
