"""A client's profile from their past work, with no training: the pair, the register, the memory and a glossary."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ppnmt_cli.errors import Notify, UserError, counted
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.glossary.entries import TermList
from ppnmt_cli.glossary.tsv import to_tsv
from ppnmt_cli.memory.adding import add_to_memory
from ppnmt_cli.profiles.write import client_yaml
from ppnmt_cli.training.past_work import parallel_documents, read_past_work
from ppnmt_cli.training.register import register_profile
from ppnmt_cli.training.term_proposals import propose_terms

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
    path: Path,
    past_work: Sequence[Path],
    translation: Path | None,
    source: str | None,
    target: str | None,
    extends: Sequence[str],
    notify: Notify,
) -> ClientProfile:
    """Write the profile at `path`, and beside it a glossary, which binds only once the user has reviewed it.

    Documents and their translations become a memory, which is written there too.
    """
    glossary, memory = path.with_name(f"{path.stem}.terms.tsv"), path.with_name(f"{path.stem}.tmx")
    documents = parallel_documents(past_work, translation, source, target, notify)
    if taken := next(filter(os.path.lexists, [glossary, memory] if documents else [glossary]), None):
        raise UserError("the file is already there", mend="Choose another name for the profile.", file=taken)
    if documents:
        _fill(memory, documents, source, target, notify)
        past_work = [memory]
    pairs, source, target = read_past_work(past_work, (), source, target)
    is_chosen = any("formal-" in name for name in extends)
    register = None if is_chosen else register_profile(pairs, source, target)
    proposals = list(islice(propose_terms(pairs, source, target), _MOST_TERMS))
    if proposals:
        write_atomically(glossary, to_tsv(TermList(source, target, [each.entry for each in proposals])).encode())
    memories = [_mention(file, path) for file in past_work]
    bases = [*filter(None, [register]), *extends]
    write_atomically(path, client_yaml(source, target, bases, memories, glossary.name if proposals else None).encode())
    return ClientProfile(source, target, len(pairs), register, glossary if proposals else None, len(proposals))


def _fill(
    memory: Path, documents: Sequence[tuple[Path, Path]], source: str | None, target: str | None, notify: Notify
) -> None:
    """Half a memory is not left behind, since it would stand in the way of the next try."""
    try:
        for document, translation in documents:
            if unaligned := add_to_memory(memory, document, translation, source, target).unaligned:
                notify(f"{document}: left out {counted(len(unaligned), 'sentence')} that could not be aligned.")
    except BaseException:
        memory.unlink(missing_ok=True)
        raise
    if not memory.exists():
        mend = "Give a document and its own translation."
        raise UserError("no sentence could be aligned", mend=mend, file=documents[0][1])


def _mention(file: Path, profile: Path) -> str:
    """Relative where the two can move together."""
    folder, file = profile.resolve().parent, file.resolve()
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
