"""Combine profile files, through `extends` or side by side, into one Profile."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.identity import is_same_file
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.profiles.read import ProfileFile, read_profile_file
from ppnmt_cli.settings import PRESETS, Decoding, Profile

MAX_DEPTH = 32


@dataclass(frozen=True)
class Lineage:
    """The same files in two orders. A file that is reached twice counts once, and never outranks its heirs."""

    bases_first: list[ProfileFile]
    heirs_first: list[ProfileFile]


def load_profile(*names_or_paths: str | Path, source: str | None = None, target: str | None = None) -> Profile:
    """One profile from several. `source` and `target` apply where no file names the language."""
    paths = [find("profiles", reference) for reference in names_or_paths]
    lineage = trace(paths, (), {})
    files, overriding = lineage.bases_first, lineage.bases_first[::-1]
    named = [file for file in files if any(is_same_file(file.path, path) for path in paths)]
    scalars = ("adapter", "injection", "typography", "memory_strength", "register", "context", "strength")
    return Profile(
        source=agreed_language(files, "source", source),
        target=agreed_language(files, "target", target),
        name="+".join(file.path.stem for file in named),
        description=" ".join(file.settings["description"] for file in named if "description" in file.settings),
        brief=" ".join(dict.fromkeys(file.settings["brief"] for file in files if file.settings.get("brief"))),
        models=tuple(dict.fromkeys(gather(overriding, "models"))),
        styles=tuple({style.path.resolve(): style for style in gather(files, "styles")}.values()),
        bags=tuple({bag.path.resolve(): bag for bag in gather(files, "bags")}.values()),
        glossaries=first_mentions(gather(lineage.heirs_first, "glossaries")),
        memories=tuple(dict.fromkeys(gather(lineage.heirs_first, "memories"))),
        protect=tuple(dict.fromkeys(gather(files, "protect"))),
        decoding=decoding(files),
        people=tuple(dict(gather(files, "people")).items()),
        speakers=tuple(dict(gather(files, "speakers")).items()),
        # Not inherited, or a client's profile could be given another's memory by a style that it extends.
        borrow=any(file.settings.get("borrow") for file in named),
        files=tuple(file.path for file in files),
        **{key: file.settings[key] for file in files for key in scalars if key in file.settings},
    )


def profile_files(*names_or_paths: str | Path) -> list[Path]:
    """The YAML files that `load_profile` reads."""
    return list(load_profile(*names_or_paths, source="und", target="und").files)


def trace(paths: Sequence[Path], heirs: tuple[ProfileFile, ...], known: dict[Path, Lineage]) -> Lineage:
    for path in paths:
        if any(is_same_file(path, heir.path) for heir in heirs):
            circle = " → ".join([*(heir.path.stem for heir in heirs), path.stem])
            raise heirs[-1].places["extends"].error(f"profiles extend each other in a circle: {circle}")
        if len(heirs) == MAX_DEPTH:
            raise heirs[-1].places["extends"].error(f"profiles extend each other over {MAX_DEPTH} deep")
        if path.resolve() not in known:
            file = read_profile_file(path)
            bases = trace(file.settings.get("extends", ()), (*heirs, file), known)
            known[path.resolve()] = Lineage([*bases.bases_first, file], [file, *bases.heirs_first])
    lineages = [known[path.resolve()] for path in paths]
    bases_first = {file.path: file for lineage in lineages for file in lineage.bases_first}
    heirs_last = {file.path: file for lineage in lineages[::-1] for file in lineage.heirs_first[::-1]}
    return Lineage(list(bases_first.values()), list(heirs_last.values())[::-1])


def gather(files: Iterable[ProfileFile], key: str) -> list[Any]:
    return [item for file in files for item in file.settings.get(key, ())]


def first_mentions(references: list[Any]) -> tuple[Any, ...]:
    firsts: dict[tuple[Path, Any], Any] = {}
    for reference in references:
        firsts.setdefault((reference.path.resolve(), reference.columns), reference)
    return tuple(firsts.values())


def agreed_language(files: Sequence[ProfileFile], key: str, fallback: str | None) -> str:
    naming = [file for file in files if key in file.settings]
    if not naming:
        if fallback:
            return fallback
        mend = f"Add a line such as `{key}: {'en' if key == 'source' else 'de'}`, or extend a profile that has one."
        raise UserError(f"the profile has no '{key}' language", mend=mend, file=files[-1].path if files else None)
    first = naming[0]
    for file in naming:
        if not same_language(first.settings[key], file.settings[key]):
            cause = f"'{file.settings[key]}' clashes with '{first.settings[key]}' in {first.path}"
            raise file.places[key].error(cause, "Profiles that combine must share their language pair.")
    return str(naming[-1].settings[key])


def decoding(files: Iterable[ProfileFile]) -> Decoding:
    settings = Decoding()
    for file in files:
        changes = dict(file.settings.get("decoding", {}))
        settings = override(PRESETS.get(changes.pop("preset", None), settings), changes)
    return settings


def override(record: Any, changes: dict[str, Any]) -> Any:
    nested = {key: override(getattr(record, key), value) for key, value in changes.items() if isinstance(value, dict)}
    return replace(record, **changes | nested)
