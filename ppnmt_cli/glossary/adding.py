"""Adding one term to a glossary, at the end of its file."""

import csv
import io
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.glossary.entries import Entry, TermList
from ppnmt_cli.glossary.glossary_files import is_dictionary, read_terms
from ppnmt_cli.glossary.tsv import to_tsv
from ppnmt_cli.paths import bundled_dir
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.tables.cells import delimited_rows
from ppnmt_cli.tables.columns import Wanted, find_layout, header_index


def add_term(
    source: str, target: str, pair: tuple[str, str], glossaries: Sequence[LexiconRef], own_file: Path
) -> LexiconRef:
    """Returns the glossary that took it: the first binding one in plain text, or else `own_file`.

    A term that a glossary has already goes into `own_file`, which is to be read before the others. No entry of
    anybody else's file is changed.
    """
    source, target = " ".join(source.split()), " ".join(target.split())
    if not (source and target):
        raise UserError("a term needs both its sides")
    for glossary in (each for each in glossaries if each.binding and not is_dictionary(each.path)):
        entries = read_terms(glossary.path, *pair, glossary.columns).entries
        if any(entry.source.casefold() == source.casefold() for entry in entries):
            break
        with suppress(UnicodeDecodeError):
            if glossary.path != own_file and _append(glossary, Entry(source, (target,)), pair):
                return glossary
    old = read_terms(own_file, *pair).entries if own_file.exists() else []
    kept = [entry for entry in old if entry.source.casefold() != source.casefold()]
    write_atomically(own_file, to_tsv(TermList(*pair, [*kept, Entry(source, (target,))])).encode())
    return LexiconRef(own_file)


def _append(glossary: LexiconRef, entry: Entry, pair: tuple[str, str]) -> bool:
    path, wanted = glossary.path, Wanted(str(glossary.path), *pair, glossary.columns)
    is_plain = path.suffix.lower() in (".tsv", ".csv", ".txt", ".tab")
    if not is_plain or not os.access(path, os.W_OK) or path.resolve().is_relative_to(bundled_dir("lexicons").resolve()):
        return False
    text = (data := read_bytes(path)).decode("utf-8-sig")
    rows = delimited_rows(text, lambda rows: header_index(rows, wanted) is not None)
    if not rows or (layout := find_layout(rows, wanted)).row_languages:
        return False
    widest = max(rows, key=lambda row: len(row.cells))
    line = io.StringIO(text, newline="").readlines()[widest.line - 1]
    separator = next((each for each in "\t;,|" if line.count(each) >= len(widest.cells) - 1), "\t")
    # The glossary's own writer knows which signs in a term need escaping.
    _, (source, target, *_) = csv.reader(io.StringIO(to_tsv(TermList(*pair, [entry]))), delimiter="\t")
    cells = [""] * max(len(widest.cells), 2)
    cells[layout.sources[0]], cells[layout.targets[0]] = source, target
    line_end, row = "\r\n" if "\r\n" in text else "\n", io.StringIO()
    csv.writer(row, delimiter=separator, lineterminator=line_end).writerow(cells)
    write_atomically(path, data + (line_end * (not text.endswith("\n")) + row.getvalue()).encode(), replacing=data)
    return True
