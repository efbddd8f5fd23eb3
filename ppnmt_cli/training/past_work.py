"""Past work as a user names it: bilingual files, or a document or a folder and its translation."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.formats.bitext import holds_pairs, read_pairs
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.pairing import read_finished_work, sentence_units
from ppnmt_cli.formats.registry import format_of
from ppnmt_cli.languages.codes import base_language

NAME_THEM = "Give them, as in -s en -t de."


def parallel_documents(
    paths: Sequence[Path], translation: Path | None, source: str | None, target: str | None, notify: Notify
) -> list[tuple[Path, Path]]:
    """Each document with its translation. Empty for bilingual files. Two that are not bilingual are such a pair."""
    if translation and len(paths) != 1:
        raise UserError("--translation goes with one --from", mend="Put several documents into a folder.")
    both = [*paths, translation] if translation else paths
    if len(both) != 2 or (not translation and any(not path.is_dir() and holds_pairs(path) for path in both)):
        if folder := next(filter(Path.is_dir, paths), None):
            raise UserError("this is a folder", mend="Name the translated folder with --translation.", file=folder)
        return []
    if not (source and target):
        raise UserError("the documents do not name their languages", mend=NAME_THEM, file=both[0])
    if not any(map(Path.is_dir, both)):
        return [(both[0], both[1])]
    if other := next((path for path in both if not path.is_dir()), None):
        raise UserError("this is not a folder", mend="Give two folders, or two documents.", file=other)
    ours, theirs = dict(_by_name(both[0], source, both[1])), dict(_by_name(both[1], target, both[0]))
    for name in sorted(ours.keys() ^ theirs.keys()):
        notify(f"{ours.get(name) or theirs[name]}: left out, since the other folder has no file of that name.")
    if not ours.keys() & theirs.keys():
        raise UserError("no document has a translation", mend="Give each the name of its source.", file=both[1])
    return [(ours[name], theirs[name]) for name in ours if name in theirs]


def read_past_work(
    paths: Sequence[Path], documents: Sequence[tuple[Path, Path]], source: str | None, target: str | None
) -> tuple[list[tuple[str, str]], str, str]:
    """The sentence pairs of `documents`, or else of the bilingual files at `paths`, and their two languages."""
    if documents and source and target:
        wholes = (unit for both in documents for unit in read_finished_work(*both, source, target).units)
        units = (unit for whole in wholes for unit in sentence_units(whole, source, target))
        texts = ((plain_text(unit.source), plain_text(unit.target)) for unit in units)
        return [pair for pair in texts if all(pair)], source, target
    pairs: list[tuple[str, str]] = []
    for path in paths:
        if not holds_pairs(path):
            raise UserError("this is not a bilingual file", mend="Name its translation with --translation.", file=path)
        past = read_pairs(path, source, target)
        # A catalogue seldom says so, but gettext's ids are English.
        source = source or past.source_lang or ("en" if format_of(path) == "po" else None)
        target = target or past.target_lang
        pairs += past.pairs
    if not (source and target):
        raise UserError("the file does not name its languages", mend=NAME_THEM, file=paths[0])
    return pairs, source, target


def _by_name(folder: Path, lang: str, other: Path) -> Iterator[tuple[str, Path]]:
    """A folder's documents, by their paths without a language's code: "manual.de.docx" is "manual.docx"."""
    code = re.compile(rf"(?i)(?:^|[._ -]){base_language(lang)}(?:[_-][a-z]{{2}})?$")
    nested = other.resolve() if other.resolve().is_relative_to(folder.resolve()) else None
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        is_hidden = any(part.startswith((".", "~$")) for part in name.parts)
        is_other_side = nested and path.resolve().is_relative_to(nested)
        if path.is_file() and format_of(path) and not is_hidden and not is_other_side:
            yield (name.parent / (code.sub("", name.stem) + name.suffix)).as_posix().casefold(), path
