"""Opening a glossary or dictionary of any supported kind."""

import re
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import decode_text, read_bytes
from ppnmt_cli.glossary import dictionaries
from ppnmt_cli.glossary.entries import TermList
from ppnmt_cli.glossary.term_tables import read_table
from ppnmt_cli.tables.cells import delimited_rows, workbook_sheets
from ppnmt_cli.tables.columns import Wanted, header_index

_NOT_GLOSSARIES = {".xls", ".ods", ".numbers", ".sdltb", ".docx", ".pdf", ".json", ".jsonl", ".po", ".yaml", ".yml"}


def files_of(path: Path) -> list[Path]:
    """The files on which a lexicon's content depends."""
    return dictionaries.dictionary_files(path) if is_dictionary(path) else [path]


def read_terms(
    path: Path, source_lang: str | None = None, target_lang: str | None = None, columns: tuple[str, str] | None = None
) -> TermList:
    """The file's entries. A language that is not given is taken from the file, if the file says."""
    if is_dictionary(path):
        terms = dictionaries.read_dictionary(path, source_lang, target_lang)
    else:
        terms = _read_glossary(
            read_bytes(path), path.suffix.lower(), Wanted(str(path), source_lang, target_lang, columns)
        )
    if not terms.entries and (terms.skipped or is_dictionary(path)):
        line, _, reason = terms.skipped[0] if terms.skipped else (None, "", "no article holds a translation")
        mend = "Each row needs a source term and a translation, with a tab, semicolon or comma between them."
        raise UserError(f"no usable entry: {reason}", mend=mend, file=path, line=line)
    return terms


def is_dictionary(path: Path) -> bool:
    return path.name.lower().endswith(dictionaries.SUFFIXES)


def _read_glossary(data: bytes, suffix: str, wanted: Wanted) -> TermList:
    if suffix == ".tmx":
        mend = "Pass it with --memory, or draft a glossary from it with `ppnmt glossary extract`."
        raise UserError("this is a translation memory, not a glossary", mend=mend, file=wanted.name)
    if suffix in _NOT_GLOSSARIES:
        mend = "Export it as xlsx, CSV, TSV or TBX."
        raise UserError(f"{suffix} files cannot be read as glossaries", mend=mend, file=wanted.name)
    if suffix in (".xlsx", ".xlsm") or data.startswith(b"PK\3\4"):
        return _read_workbook(data, wanted)
    if suffix in (".tbx", ".xml") or re.match(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|martif|tbx)\b", data):
        from ppnmt_cli.glossary.tbx import read_tbx

        return read_tbx(data, wanted)
    languages = wanted.source_lang, wanted.target_lang
    text = decode_text(data, wanted.name, languages=languages, mend="Save it as xlsx or as UTF-8 text.")
    rows = delimited_rows(text, lambda rows: header_index(rows, wanted) is not None)
    return read_table(rows, wanted)


def _read_workbook(data: bytes, wanted: Wanted) -> TermList:
    """Every sheet with a header for the languages, or the first sheet if none has a header."""
    sheets = {title: rows for title, rows in workbook_sheets(data, wanted.name).items() if rows}
    headed = [title for title, rows in sheets.items() if header_index(rows, wanted) is not None] or list(sheets)[:1]
    terms = TermList(wanted.source_lang, wanted.target_lang)
    errors = []
    for title, rows in sheets.items():
        if title not in headed:
            terms.skip(rows[0].line, f"sheet {title!r} has no header that names the languages")
            continue
        try:
            found = read_table(rows, Wanted(wanted.name, terms.source_lang, terms.target_lang, wanted.columns))
        except UserError as error:
            errors.append(error)
            terms.skip(error.line or 1, f"sheet {title!r}: {error.cause}")
            continue
        terms.source_lang, terms.target_lang = found.source_lang, found.target_lang
        terms.entries += found.entries
        for line, _, reason in found.skipped:
            terms.skip(line, f"sheet {title!r}: {reason}" if len(sheets) > 1 else reason)
    if errors and not terms.entries:
        raise errors[0]
    return terms
