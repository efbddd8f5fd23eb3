"""Reading a style's table: the columns source, wanted and unwanted, under a header."""

import unicodedata
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_text
from ppnmt_cli.formats.pair_tables import WORKBOOKS, read_sheets
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.tables.cells import Row, delimited_rows
from ppnmt_cli.tables.columns import HEADER_ROWS
from ppnmt_cli.tables.headings import heading_language, heading_role
from ppnmt_cli.tables.status import letters_of

_NAME_THE_COLUMNS = "Head the columns source, wanted and unwanted."
_WITHOUT_CONTRAST = "Translations with no unwanted side belong in a memory."


def read_examples(path: Path, source_lang: str, target_lang: str) -> list[Contrast]:
    sheets = read_sheets(path, (source_lang, target_lang), _has_header)
    if not any(map(_has_header, sheets)) and path.suffix.lower() not in WORKBOOKS:
        # As a glossary may be, it is split by something else than its name says.
        sheets = [delimited_rows(read_text(path, languages=(source_lang, target_lang)), _has_header)]
    if not any(map(_has_header, sheets)):
        raise UserError("there is no column 'wanted'", mend=f"{_NAME_THE_COLUMNS} {_WITHOUT_CONTRAST}", file=path)
    return [example for rows in sheets if (at := _header(rows)) is not None for example in _examples(path, rows[at:])]


def _header(rows: list[Row]) -> int | None:
    for at, (_, cells) in enumerate(rows[:HEADER_ROWS]):
        if len(cells) > 1 and {"wanted", "unwanted"} & set(map(letters_of, cells)):
            return at
    return None


def _has_header(rows: list[Row]) -> bool:
    return _header(rows) is not None


def _examples(path: Path, rows: list[Row]) -> list[Contrast]:
    header, *body = rows
    columns, examples = _columns(path, header), []
    for line, cells in body:
        example = Contrast(*(_tidy(cells[column]) if column < len(cells) else "" for column in columns))
        if cells[0].lstrip().startswith("#") and not all(example):
            continue
        if "".join(cells[len(header.cells) :]).strip():
            mend = "Put quotation marks around a sentence that holds the separator."
            raise UserError("the row has more cells than the header", mend=mend, file=path, line=line)
        if not all(example):
            cause = f"the cell '{Contrast._fields[example.index('')]}' is empty"
            raise UserError(cause, mend="Fill it in, or delete the row.", file=path, line=line)
        examples.append(example)
    return examples


def _columns(path: Path, header: Row) -> list[int]:
    """In the order of a `Contrast`. The source may be headed by its language, and the wanted side as the target."""
    cells = [cell.strip() for cell in header.cells]
    names = [
        {"target": "wanted"}.get(role, role) if (role := heading_role(cell)) else letters_of(cell) for cell in cells
    ]
    if "source" not in names:
        names = [
            "source" if (named := heading_language(cell)) and named.sure else name
            for cell, name in zip(cells, names, strict=True)
        ]
    for name in Contrast._fields:
        if name not in names:
            mend = f"{_NAME_THE_COLUMNS} {_WITHOUT_CONTRAST}" if name == "unwanted" else _NAME_THE_COLUMNS
            raise UserError(f"there is no column '{name}'", mend=mend, file=path, line=header.line)
    exact = [letters_of(cell) for cell in cells]
    return [(exact if name in exact else names).index(name) for name in Contrast._fields]


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
