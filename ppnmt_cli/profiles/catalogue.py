"""Find profiles, styles, bags and lexicons by name or path."""

import difflib
import os
from collections.abc import Iterable
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.identity import is_same_file
from ppnmt_cli.paths import DataKind, bundled_dir, user_dir

SUFFIXES: dict[DataKind, tuple[str, ...]] = {
    "profiles": (".yaml", ".yml"),
    "bags": (".txt",),
    "lexicons": (".tsv", ".csv", ".xlsx", ".tbx", ".txt", ".ifo", ".index"),
    "styles": (".tsv", ".csv", ".xlsx"),
}
NOUNS: dict[DataKind, str] = {"profiles": "profile", "bags": "bag", "lexicons": "glossary", "styles": "style"}


def catalogue(kind: DataKind) -> dict[str, Path]:
    """Every name with its file. The user's own file hides a bundled one of the same name."""
    files = [path for folder in (bundled_dir(kind), user_dir(kind)) for path in sorted(folder.glob("*"))]
    return dict(sorted({path.stem: path for path in files if path.suffix in SUFFIXES[kind]}.items()))


def is_bundled(kind: DataKind, path: Path) -> bool:
    return path.parent == bundled_dir(kind)


def find(kind: DataKind, reference: str | Path, beside: Path | None = None) -> Path:
    """The file that a path or name means. `beside` is the profile that mentions it, and is never the answer."""
    folder = beside.parent if beside else Path()
    given = folder / os.path.expanduser(reference)
    if is_file(given):
        return given
    for place in (user_dir(kind), bundled_dir(kind), folder):
        for suffix in SUFFIXES[kind]:
            path = place / f"{reference}{suffix}"
            if is_file(path) and not (beside and is_same_file(path, beside)):
                return path
    if str(reference) and os.path.isdir(given):
        raise UserError(f"'{reference}' is a folder", mend=f"Name the {NOUNS[kind]}'s file.")
    neighbours = [os.path.join(os.path.dirname(reference), name) for name in files_in(given.parent)]
    cause = f"there is no {NOUNS[kind]} '{reference}'"
    raise UserError(cause, mend=advice(str(reference), list(catalogue(kind)), neighbours))


def advice(reference: str, names: list[str], neighbours: list[str]) -> str:
    # Of the names that "formal" begins, none is nearer than another.
    if len(completions := [name for name in names if name.startswith(reference)]) > 1:
        return f"Choose one of: {', '.join(completions)}."
    listing = f", or one of: {', '.join(names)}" if names else ""
    return did_you_mean(reference, [*names, *neighbours]) or f"Give a file's path{listing}."


def is_file(path: Path) -> bool:
    """True for pipes too, so that `--glossary <(command)` works."""
    return os.path.exists(path) and not os.path.isdir(path)


def files_in(folder: Path) -> list[str]:
    try:
        return [entry.name for entry in os.scandir(folder) if entry.is_file()]
    except (OSError, ValueError):
        return []


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=cutoff)
    return f"Did you mean '{by_folded[close[0]]}'?" if close else ""
