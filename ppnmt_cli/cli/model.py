"""`ppnmt model`."""

from typing import Annotated

import typer

from ppnmt_cli.cli.listing import megabytes, print_table, print_text
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import Source, Target, names_of
from ppnmt_cli.errors import UserError
from ppnmt_cli.profiles.catalogue import SUFFIXES, catalogue

app = typer.Typer(help="List and download translation models.", no_args_is_help=True)


@app.command("list")
def list_models(ctx: typer.Context, source: Source = None, target: Target = None) -> None:
    """List the translation models on disk, or with -s and -t those that translate a pair.

    Nothing is downloaded. A pair's models come with their licences: first the default, which is the fastest, and
    last the language models, which translate best.
    """
    if source and target:
        list_offers(source, target)
    elif source or target:
        ctx.fail("Give both languages, as in: ppnmt model list -s en -t pl")
    else:
        list_local()
        notify("Opus-MT is the fastest, and Hy-MT gives the best quality. For a pair: ppnmt model list -s en -t de")


def list_offers(source: str, target: str) -> None:
    from ppnmt_cli.models.stock import language_models, no_default, offers
    from ppnmt_cli.models.store import find_local

    if source == target:
        raise UserError(f"the source and the target language are both {source}", mend="Change -s or -t.")
    if not (found := offers(source, target)):
        raise no_default(source, target)
    rows = []
    better = language_models(source, target)
    ranks = {better[0]: "best quality"} | ({found[0]: "fastest"} if found[0].is_default else {})
    for offer in (*found, *better):
        place = "on disk" if find_local(offer.name) else ""
        remarks = [ranks.get(offer), place, "" if offer.is_default else "by --model", offer.note]
        rows.append((offer.name, offer.prefix, offer.licence, "; ".join(filter(None, remarks))))
    print_table(("Model", "Prefix", "Licence", "Notes"), rows)


def list_local() -> None:
    from ppnmt_cli.models.store import local_models

    if models := local_models():
        rows = [(model.name, model.family, megabytes(model.size), str(model.path)) for model in models]
        print_table(("Model", "Family", "Size", "Folder"), rows)
    else:
        notify("No model is on disk yet.")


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
    from ppnmt_cli.models.store import pull_working

    for name in map(model_id, names):
        print_text(f"{pull_working(name, notify).path}\n")


def model_id(name: str) -> str:
    from ppnmt_cli.models.store import model_choices
    from ppnmt_cli.profiles import load_profile

    if name not in catalogue("profiles") and not name.endswith(SUFFIXES["profiles"]):
        return name
    return model_choices(load_profile(name))[0]
