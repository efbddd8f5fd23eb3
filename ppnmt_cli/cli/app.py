"""The `ppnmt` command. Command modules keep heavy imports inside functions, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ppnmt_cli import __version__
from ppnmt_cli.cli import (
    adapt,
    bag,
    cache,
    check,
    count,
    edit,
    evaluate,
    glossary,
    memory,
    merge,
    model,
    profile,
    serve,
    translate,
)
from ppnmt_cli.cli.messages import ExitCode, complain
from ppnmt_cli.errors import UserError


class Commands(TyperGroup):
    """Turns what can go wrong in any command into one message and an exit code."""

    def invoke(self, ctx: Any) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            discard_stdout()
            raise typer.Exit(ExitCode.CLOSED_PIPE) from None
        except (UserError, OSError) as error:
            complain(error)
            raise typer.Exit(ExitCode.FAILED) from None


def discard_stdout() -> None:
    """Python flushes stdout once more as it exits, which would fail aloud."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


app = typer.Typer(
    name="ppnmt",
    cls=Commands,
    help="Offline translation in the right register, with the client's terms, in translators' own file formats.",
    no_args_is_help=True,
    # Tracebacks that show local variables would put client text into bug reports.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"ppnmt {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


app.command("translate")(translate.translate)
app.command("edit")(edit.edit)
app.command("check")(check.check)
app.command("serve")(serve.serve)
app.command("merge")(merge.merge)
app.command("count")(count.count)
app.command("eval")(evaluate.evaluate)
app.command("adapt")(adapt.adapt)
app.add_typer(profile.app, name="profile")
app.add_typer(memory.app, name="memory")
app.add_typer(bag.app, name="bag")
app.add_typer(glossary.app, name="glossary")
app.add_typer(model.app, name="model")
app.add_typer(cache.app, name="cache")


def main() -> None:
    # A daemon or a scheduler may start the command with a standard stream closed.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    # Most objects are code and dictionaries, which last to the end. Searching them for cycles is a tenth of a start.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    app(prog_name="ppnmt")
