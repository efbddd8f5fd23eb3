"""Sentence pairs in delimited text and workbooks. Their columns are found as a glossary's are."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_bytes, read_text
from ppnmt_cli.formats.document import Bitext, Unit
from ppnmt_cli.tables.cells import Row, delimited_rows, workbook_sheets
from ppnmt_cli.tables.columns import Layout, Wanted, find_layout, header_index

WORKBOOKS = (".xlsx", ".xlsm")
TABLES = (".tsv", ".tab", ".csv", *WORKBOOKS)
_HEADER_ROWS = 5
_CONTEXT_HEADINGS = ("context", "msgctxt", "key", "resname")
_QUOTED = r'"(?:[^"]|"")*+"'
_QUOTED_WITHOUT_TAB = r'"(?:[^"\t]|"")*+"'
_ALL_QUOTED = re.compile(r'(?:"(?:[^"]|"")*+"[\t\r\n]*+)++')
_CELL, _CELL_WITH_TABS = (
    re.compile(rf"({quoted}(?![^\t\r\n])|[^\t\r\n]*+)(\t|\r\n|\r|\n|\Z)") for quoted in (_QUOTED_WITHOUT_TAB, _QUOTED)
)


class Columns(NamedTuple):
    layout: Layout
    context: int | None = None
    """The column of keys."""


def read_table(path: Path, source_lang: str | None, target_lang: str | None, encoding: str | None = None) -> Bitext:
    wanted = Wanted(str(path), source_lang, target_lang)
    sheets = read_sheets(path, (source_lang, target_lang), lambda rows: has_header(rows, wanted), encoding)
    headed = [rows for rows in sheets if has_header(rows, wanted)]
    tables = [_bitext(rows, wanted) for rows in headed or sheets[:1]] or [Bitext([])]
    units = [unit for table in tables for unit in table.units]
    return Bitext(units, tables[0].source_lang, tables[0].target_lang)


def read_sheets(
    path: Path, languages: Sequence[str | None], has_header: Callable[[list[Row]], bool], encoding: str | None = None
) -> list[list[Row]]:
    """The rows of a table whose cells hold sentences. Delimited text is one sheet."""
    if path.suffix.lower() in WORKBOOKS:
        return list(workbook_sheets(read_bytes(path), str(path)).values())
    text = read_text(path, encoding, languages=languages, mend="Export it as TMX, XLIFF, PO, TSV or CSV.")
    return [text_rows(text, path.suffix.lower(), has_header)]


def text_rows(text: str, suffix: str, has_header: Callable[[list[Row]], bool]) -> list[Row]:
    if suffix == ".csv" or _ALL_QUOTED.fullmatch(text):
        return delimited_rows(text, has_header)
    return list(_tab_rows(text))


def has_header(rows: list[Row], wanted: Wanted) -> bool:
    return _header(rows, wanted) is not None


def columns_of(rows: list[Row], wanted: Wanted) -> Columns:
    if (header := _header(rows, wanted)) is None:
        return Columns(Layout([0], [1]))
    headings = [cell.strip().lower() for cell in rows[header].cells]
    context = next((headings.index(name) for name in _CONTEXT_HEADINGS if name in headings), None)
    return Columns(_layout(_top(rows), header, wanted), context)


def _bitext(rows: list[Row], wanted: Wanted) -> Bitext:
    layout, context = columns_of(rows, wanted)
    source, target = layout.sources[0], layout.targets[0]
    units = []
    for line, cells in rows[layout.first_row :]:
        if len(cells) > max(source, target):
            key = cells[context].strip() if context is not None and context < len(cells) else ""
            units.append(Unit([cells[source].strip()], [cells[target].strip()], f"line {line}", key))
        elif not cells[0].startswith("#") and len(cells) < 2:
            mend = "Write source, tab, target; or give two parallel files."
            raise UserError("the line has no translation", mend=mend, file=wanted.name, line=line)
    return Bitext(units, layout.source_lang, layout.target_lang)


def _layout(rows: list[Row], header: int, wanted: Wanted) -> Layout:
    try:
        return find_layout(rows, wanted)
    except UserError as error:
        mend = "Head two columns with the job's languages, such as en and de."
        cause = error.cause.replace("the glossary", "the table").replace(" terms,", " column,")
        raise UserError(cause, mend=mend, file=wanted.name, line=rows[header].line) from None


def _header(rows: list[Row], wanted: Wanted) -> int | None:
    return header_index(_top(rows), wanted)


def _top(rows: list[Row]) -> list[Row]:
    """The rows that may hold the header. Test sets call their target the reference."""
    top = []
    for line, cells in rows[:_HEADER_ROWS]:
        names = [cell.strip().lower() for cell in cells]
        renamed = ["target" if name == "reference" else name for name in names]
        top.append(Row(line, renamed if "source" in names else cells))
    return top


def _tab_rows(text: str) -> Iterator[Row]:
    """A tab inside quotation marks is text only if the row is otherwise too wide: a sentence may open a quotation."""
    line, start, width = 1, 0, 2
    while start < len(text):
        cells, end = _row_at(text, start, _CELL)
        if len(cells) != width:
            whole, whole_end = _row_at(text, start, _CELL_WITH_TABS)
            if len(whole) > 1:
                cells, end = whole, whole_end
        if "".join(cells).strip():
            yield Row(line, [_unquoted(cell, cells) for cell in cells])
            width = max(len(cells), 2)
        line, start = line + 1 + sum(cell.count("\n") for cell in cells), end


def _row_at(text: str, start: int, cell: re.Pattern[str]) -> tuple[list[str], int]:
    cells = []
    for found in cell.finditer(text, start):
        cells.append(found[1])
        if found[2] != "\t":
            break
    return cells, found.end()


def _unquoted(cell: str, row: list[str]) -> str:
    return cell[1:-1].replace('""', '"') if _is_excel_quoted(cell, row) else cell


def _is_excel_quoted(cell: str, row: list[str]) -> bool:
    """A sentence may well stand in quotation marks. They are Excel's only where it would have had to add them."""
    if not cell.startswith('"') or not re.fullmatch(_QUOTED, cell):
        return False
    bare = "".join(other for other in row if not other.startswith('"'))
    is_speech = bool(re.match("[„“«»‘‚]", bare))
    return (
        '""' in cell
        or "\n" in cell
        or "\t" in cell
        or (not is_speech and any(sign in cell and sign not in bare for sign in ",;"))
    )
