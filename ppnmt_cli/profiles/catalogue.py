"""Find profiles, bags and lexicons by name or path."""

import difflib
import os
from collections.abc import Iterable
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.paths import DataKind, bundled_dir, user_dir

SUFFIXES: dict[DataKind, tuple[str, ...]] = {
    "profiles": (".yaml", ".yml"),
    "bags": (".txt",),
    "lexicons": (".tsv", ".csv", ".xlsx", ".tbx", ".txt", ".ifo", ".index"),
}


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
            if is_file(path) and not (beside and path.samefile(beside)):
                return path
    names = catalogue(kind)
    neighbours = [os.path.join(os.path.dirname(reference), name) for name in files_in(given.parent)]
    listing = f"Give a file's path, or one of: {', '.join(names)}." if names else "Give a file's path."
    raise UserError(
        f"there is no {kind.removesuffix('s')} '{reference}'",
        mend=did_you_mean(str(reference), [*names, *neighbours]) or listing,
    )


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
