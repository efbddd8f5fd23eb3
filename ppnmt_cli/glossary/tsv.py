"""Writing entries as TSV that reads back the same."""

import csv
import io
import re
from collections.abc import Iterator

from ppnmt_cli.glossary.entries import Entry, TermList
from ppnmt_cli.glossary.term_tables import is_loose_list
from ppnmt_cli.tables.status import flags_in


def to_tsv(terms: TermList) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    named = terms.source_lang and terms.target_lang and terms.source_lang != terms.target_lang
    headings = [*((terms.source_lang, terms.target_lang) if named else ("source", "target")), "status", "note"]
    has_grammar = any(entry.word_class or entry.gender for entry in terms.entries)
    writer.writerow(headings + ["part of speech", "gender"] * has_grammar)
    for entry in terms.entries:
        grammar = [entry.word_class or "", entry.gender] * has_grammar
        writer.writerows([*map(_as_text, row), *grammar] for row in _rows(entry))
    return text.getvalue()


def _rows(entry: Entry) -> Iterator[list[str]]:
    source = entry.source.replace("|", r"\|")
    case = ["case-sensitive"] * entry.case_sensitive
    note = "" if flags_in(entry.note) else entry.note  # such a note is a status, and is written as one
    if entry.is_protected:
        yield [source, _joined(entry.targets, entry.source), ", ".join(["do not translate", *case]), note]
    elif entry.targets:
        yield [source, _joined(entry.targets, entry.source), ", ".join(case), note]
    if entry.forbidden:
        yield [
            source,
            _joined(entry.forbidden, entry.source),
            ", ".join(["forbidden", *case]),
            "" if entry.targets else note,
        ]


def _joined(terms: tuple[str, ...], source: str) -> str:
    if len(terms) == 1 and is_loose_list(terms[0], source):
        return re.sub(r"([|;]|[,/](?= ))", r"\\\1", terms[0])
    return " | ".join(re.sub(r"([|;])", r"\\\1", term) for term in terms)


def _as_text(cell: str) -> str:
    """A leading space keeps a spreadsheet from seeing a formula, and the reader from seeing a comment."""
    return f" {cell}" if cell.startswith(("=", "+", "-", "@", "#")) else cell
