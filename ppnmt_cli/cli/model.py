"""`ppnmt model`."""

from typing import Annotated

import typer

from ppnmt_cli.cli.listing import megabytes, print_table, print_text
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import names_of
from ppnmt_cli.profiles.catalogue import SUFFIXES, catalogue

app = typer.Typer(help="List and download translation models.", no_args_is_help=True)


@app.command("list")
def list_models() -> None:
    """List the translation models on disk."""
    from ppnmt_cli.models.store import local_models

    if models := local_models():
        rows = [(model.name, model.family, megabytes(model.size), str(model.path)) for model in models]
        print_table(("Model", "Family", "Size", "Folder"), rows)
    else:
        notify("No model is on disk yet. Get one with: ppnmt model pull formal-de")


@app.command()
def pull(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="ID|PROFILE",
            autocompletion=names_of("profiles"),
            help="Hugging Face model ids, or profiles, for their first choice of model.",
        ),
    ],
) -> None:
    """Download models, and print their folders.

    Once a model is on disk, translating with it never touches the network.
    """
    from ppnmt_cli.models import store

    for name in map(model_id, names):
        if not (folder := store.find_local(name)):
            notify(f"Downloading {name}")
        print_text(f"{folder or store.pull(name)}\n")


def model_id(name: str) -> str:
    from ppnmt_cli.models.store import model_choices
    from ppnmt_cli.profiles import load_profile

    if name not in catalogue("profiles") and not name.endswith(SUFFIXES["profiles"]):
        return name
    return model_choices(load_profile(name))[0]
