"""`ppnmt cache`."""

import typer

from ppnmt_cli.cli.listing import megabytes, print_text
from ppnmt_cli.cli.messages import notify

app = typer.Typer(help="Inspect and clear the cache, which holds client text.", no_args_is_help=True)


@app.command()
def info() -> None:
    """Show where the cache is and how much it holds."""
    from ppnmt_cli.files.cache import STATES, Cache, entry_sizes

    cache, sizes = Cache(), entry_sizes()
    facts = {
        "path": cache.path,
        "entries": cache.count(),
        "size": megabytes(cache.size()),
        "cap": megabytes(cache.cap),
        "memory states": megabytes(Cache(STATES).size()),
        "indexes": megabytes(sum(sizes.values())),
        **{f"  {kind}": megabytes(size) for kind, size in sizes.items()},
    }
    print_text("".join(f"{name}: {value}\n" for name, value in facts.items()))


@app.command()
def clear() -> None:
    """Delete the cached translations, and all that is kept of glossaries, memories and styles. Models stay."""
    from ppnmt_cli.files.cache import clear_cache

    clear_cache()
    notify("The cache is empty.")
