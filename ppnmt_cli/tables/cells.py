"""The cells of delimited text and of Excel workbooks."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ppnmt_cli.errors import UserError

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*\s*', re.IGNORECASE)
_MAX_COLUMNS = 500


class Row(NamedTuple):
    line: int
    cells: list[str]


def delimited_rows(text: str, has_header: Callable[[list[Row]], bool]) -> list[Row]:
    """The rows that hold something, split by the separator that finds a header, or else splits the most rows."""
    lines = io.StringIO(text, newline="").readlines()
    if lines and (declared := _DECLARED.fullmatch(lines[0])) and declared[1] != '"':
        return list(_parse(["", *lines[1:]], declared[1]))

    def merit(separator: str) -> tuple[bool, int]:
        rows = list(islice(_parse(lines, separator), 200))
        split = [row for row in rows if len(row.cells) > 1 and not row.cells[0].startswith("#")]
        # Terms hold commas and semicolons, but no tabs; and a wrong separator cuts quoted cells in two.
        whole = sum(all(cell.count('"') % 2 == 0 for cell in row.cells) for row in split)
        return has_header(rows), (len(split) + whole) * (4 if separator == "\t" else 1)

    return list(_parse(lines, max(_SEPARATORS, key=merit)))


def _parse(lines: list[str], separator: str) -> Iterator[Row]:
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=False)
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield Row(done + 1, [_unquoted(cell) for cell in cells])
                done = start + reader.line_num
        except csv.Error:
            # OmegaT does not quote, so a quotation mark there is text. It must not swallow the rows after it.
            yield Row(done + 1, lines[done].rstrip("\r\n").split(separator))
            done += 1


def _unquoted(cell: str) -> str:
    """The csv module sees no quotes after a space, as in `a, "b"`."""
    quoted = cell.startswith(' "') and cell.endswith('"') and len(cell) > 2
    return cell[2:-1].replace('""', '"') if quoted else cell


def workbook_sheets(data: bytes, name: str) -> dict[str, list[Row]]:
    """The rows that hold something, of each visible sheet. A formula gives its last saved value."""
    import openpyxl

    from ppnmt_cli.files.archive import open_zip

    open_zip(data, name).close()
    sheets = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # exporters often state them wrongly
                    rows = sheet.iter_rows(values_only=True)
                    sheets[sheet.title] = list(_filled_rows(rows))
    except Exception as error:  # openpyxl has no error type of its own for a damaged workbook
        raise UserError(f"not a readable workbook: {error}", mend="Save it again as .xlsx.", file=name) from None
    return sheets


def _filled_rows(rows: Iterable[Sequence[object]]) -> Iterator[Row]:
    for line, cells in enumerate(rows, 1):
        if any(cell is not None for cell in cells):
            yield Row(line, ["" if cell is None else str(cell) for cell in cells[:_MAX_COLUMNS]])
