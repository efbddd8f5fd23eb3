"""A client's profile from their past work, with no training: the pair, the register, the memory and a glossary."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.formats.bitext import read_pairs
from ppnmt_cli.formats.registry import format_of
from ppnmt_cli.glossary.entries import TermList
from ppnmt_cli.glossary.extract import propose_terms
from ppnmt_cli.glossary.tsv import to_tsv
from ppnmt_cli.profiles.write import client_yaml
from ppnmt_cli.training.register import register_profile

_MOST_READ = 20_000
_MOST_TERMS = 200


@dataclass(frozen=True)
class ClientProfile:
    """What `set_up_client` found in the past work, and wrote."""

    source: str
    target: str
    pairs: int
    register: str | None
    glossary: Path | None
    terms: int


def set_up_client(
    path: Path, past_work: Sequence[Path], source: str | None, target: str | None, extends: Sequence[str]
) -> ClientProfile:
    """Write the profile at `path`, and beside it a glossary, which binds only once the user has reviewed it."""
    glossary = path.with_name(f"{path.stem}.terms.tsv")
    if os.path.lexists(glossary):
        raise UserError("the file is already there", mend="Choose another name for the profile.", file=glossary)
    pairs: list[tuple[str, str]] = []
    for file in past_work:
        past = read_pairs(file, source, target)
        source, target = source or past.source_lang, target or past.target_lang
        source = source or ("en" if format_of(file) == "po" else None)
        pairs += past.pairs
    if not (source and target):
        raise UserError("the file does not name its languages", mend="Give them, as in -s en -t de.", file=past_work[0])
    is_chosen = any("formal-" in name for name in extends)
    register = None if is_chosen else register_profile(pairs, source, target)
    proposals = propose_terms(pairs[:: len(pairs) // _MOST_READ + 1], source, target)[:_MOST_TERMS]
    if proposals:
        write_atomically(glossary, to_tsv(TermList(source, target, [each.entry for each in proposals])).encode())
    memories = [_mention(file, path) for file in past_work]
    bases = [*filter(None, [register]), *extends]
    write_atomically(path, client_yaml(source, target, bases, memories, glossary.name if proposals else None).encode())
    return ClientProfile(source, target, len(pairs), register, glossary if proposals else None, len(proposals))


def _mention(file: Path, profile: Path) -> str:
    """Relative where the two can move together."""
    folder, file = profile.resolve().parent, file.resolve()
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
