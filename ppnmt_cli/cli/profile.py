"""`ppnmt profile`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ppnmt_cli.cli.listing import print_table, print_text
from ppnmt_cli.cli.messages import ExitCode, complain, notify
from ppnmt_cli.cli.options import PAST_WORK_HELP, ModelName, PastTranslation, Source, Target, names_of
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.paths import path_from, user_dir
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import SUFFIXES, catalogue, find, is_bundled, is_file
from ppnmt_cli.profiles.write import model_yaml, profile_yaml, starter_yaml

app = typer.Typer(help="List, show, start and check profiles.", no_args_is_help=True)

ProfileNames = Annotated[
    list[str],
    Argument(metavar="NAME|PATH", autocompletion=names_of("profiles"), help="A profile, or several to combine."),
]


@app.command("list")
def list_profiles() -> None:
    """List the bundled profiles and your own."""
    print_table(
        ("Profile", "Pair", "From", "About"), [listed(name, path) for name, path in catalogue("profiles").items()]
    )


def listed(name: str, path: Path) -> tuple[str, ...]:
    origin = "bundled" if is_bundled("profiles", path) else "user"
    try:
        profile = load_profile(path, source="any", target="any")
    except UserError as error:
        return name, "", origin, f"Broken: {error}"
    return name, f"{profile.source} → {profile.target}", origin, profile.description


@app.command()
def show(profiles: ProfileNames) -> None:
    """Print a profile in full, with what it extends and every default."""
    print_text(profile_yaml(load_profile(*profiles)))


@app.command()
def init(
    ctx: typer.Context,
    name: Annotated[
        str, Argument(metavar="NAME|PATH", help="A name, for a profile in your user folder, or a path ending in .yaml.")
    ],
    extends: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|PATH", autocompletion=names_of("profiles"), help="A profile to build on. May be repeated."
        ),
    ] = None,
    past_work: Annotated[
        list[Path] | None,
        Option("--from", metavar="FILE", help=PAST_WORK_HELP),
    ] = None,
    translation: PastTranslation = None,
    source: Source = None,
    target: Target = None,
    model: ModelName = None,
) -> None:
    """Write a commented profile to start from, and print its path.

    With --from, it has the pair and the register of that work, the work as its memory, and a glossary proposed from it.
    Without --from, --extends, -s or -t, it is for English to German.
    """
    if not name.strip():
        ctx.fail("The profile needs a name.")
    if translation and not past_work:
        ctx.fail("--translation needs --from, which names what was translated.")
    path = new_profile_path(name)
    base = load_profile(*extends or (), source=source or "en", target=target or "de")
    for side, asked in (("source", source), ("target", target)):
        if asked and not same_language(asked, getattr(base, side)):
            ctx.fail(f"The {side} language of {base.name} is {getattr(base, side)}, not {asked}.")
    references = [reference_from(path, reference) for reference in extends or ()]
    if past_work:
        source, target = (source or base.source, target or base.target) if extends else (source, target)
        init_client(path, past_work, translation, source, target, references)
    else:
        write_atomically(path, starter_yaml(source or base.source, target or base.target, references).encode())
    if model:
        write_atomically(path, path.read_bytes() + model_yaml(model).encode())
    print_text(f"{path}\n")
    notify(f"Edit it, then run: ppnmt profile check {path if path.parent != user_dir('profiles') else path.stem}")


def init_client(
    path: Path,
    past_work: list[Path],
    translation: Path | None,
    source: str | None,
    target: str | None,
    bases: list[str],
) -> None:
    from ppnmt_cli.training.client_profile import set_up_client

    client = set_up_client(path, past_work, translation, source, target, bases, notify)
    register = f"It keeps to {client.register}." if client.register else "No register is taken from it."
    notify(f"The memory has {client.pairs:,} units, {client.source} → {client.target}. {register}")
    if client.glossary:
        notify(
            f"Review the {client.terms:,} proposed terms in {client.glossary}. Until you bind them, they are advice."
        )


def new_profile_path(name: str) -> Path:
    has_suffix = name.endswith(SUFFIXES["profiles"])
    file = Path(name if has_suffix else f"{name}.yaml").expanduser()
    path = file if has_suffix or os.path.dirname(name) else user_dir("profiles") / file
    if os.path.lexists(path):
        raise UserError("the file is already there", mend="Choose another name.", file=path)
    check_outputs([path], [])
    return path


def reference_from(profile: Path, reference: str) -> str:
    """A name stays a name. A path is made relative to the new profile."""
    found = find("profiles", reference)
    is_name = not is_file(Path(reference)) and catalogue("profiles").get(reference) == found
    return reference if is_name else path_from(profile.resolve().parent, found)


@app.command()
def check(profiles: ProfileNames) -> None:
    """Check a profile and read every file that it names."""
    from ppnmt_cli.workbench.inspection import bag_warnings, model_outlook, problems

    profile = load_profile(*profiles)
    errors = list(problems(profile, notify))
    for error in errors:
        complain(error)
    if errors:
        raise typer.Exit(ExitCode.FAILED)
    warnings = bag_warnings(profile)
    for warning in warnings:
        notify(warning)
    verdict = "can be used, but see the warnings above" if warnings else "is valid"
    print_text(f"{profile.name} {verdict}. {model_outlook(profile)}\n")
