"""The rows of a table with a column of sources and one of targets. A table has no place for a state."""

import codecs
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import byte_order_mark, decode_text
from ppnmt_cli.files.xml import XML_SPACE, Element
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.editable.rows import EditableFile, Row, State
from ppnmt_cli.formats.jobs.elements import add
from ppnmt_cli.formats.office.atoms import for_cell
from ppnmt_cli.formats.office.package import Package, reference_id
from ppnmt_cli.formats.pair_tables import Columns, columns_of, has_header, text_rows
from ppnmt_cli.segments import Segment
from ppnmt_cli.tables import cells
from ppnmt_cli.tables.columns import Wanted

_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class _Table(EditableFile):
    has_states = False

    def _read(self, table: list[cells.Row], wanted: Wanted) -> Iterator[tuple[cells.Row, Columns]]:
        columns = columns_of(table, wanted)
        self.source_lang, self.target_lang = columns.layout.source_lang, columns.layout.target_lang
        for each in table[columns.layout.first_row :]:
            source, target, key = (
                "" if column is None else "".join(each.cells[column : column + 1]).strip()
                for column in (columns.layout.sources[0], columns.layout.targets[0], columns.context)
            )
            if source and not (source.startswith("#") and len(each.cells) < 2):
                segment = replace(Segment.build([source], f"line {each.line}"), context=key)
                self.rows.append(Row.of(segment, [target], State.PREFILLED if target else State.EMPTY))
                yield each, columns


class EditableTable(_Table):
    """Delimited text. Only the changed cells are written anew."""

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._data, self._name, self.rows = data, name, []
        wanted = Wanted(name, options.source_lang, options.target_lang)
        self._text = decode_text(data, name, options.encoding, languages=(options.source_lang, options.target_lang))
        table = text_rows(self._text, Path(name).suffix.lower(), lambda rows: has_header(rows, wanted))
        self._places = list(self._read(table, wanted))
        self._lines = _LINE.findall(self._text)
        widest = max(table, key=lambda row: len(row.cells), default=cells.Row(1, []))
        fitting = (each for each in "\t;,|" if len(self._cut(self._raw(widest), each)) == len(widest.cells))
        self._separator = next(fitting, "\t")

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        lines = list(self._lines)
        for index in changed:
            (place, columns), text = self._places[index], self.rows[index].segment.display(self.rows[index].target)
            raw, column = self._raw(place), columns.layout.targets[0]
            pieces = self._cut(raw, self._separator)
            if len(pieces) != len(place.cells):
                cause = "its quotation marks leave it unclear where the target's cell is"
                raise UserError(cause, mend="Mend the line.", file=self._name, line=place.line)
            pieces += [""] * (column + 1 - len(pieces))
            pieces[column] = self._quoted(text, was_quoted=pieces[0].startswith('"') and self._separator != "\t")
            count = len(_LINE.findall(raw))
            new = self._separator.join(pieces) + raw[len(raw.rstrip("\r\n")) :]
            lines[place.line - 1 : place.line - 1 + count] = [new, *[""] * (count - 1)]
        if encoding := _UTF16.get(self._data[:2]):
            return self._data[:2] + "".join(lines).encode(encoding)
        # Without the mark, Excel would go on reading the file in its old encoding.
        was_utf8 = self._data.endswith(self._text.encode())
        return (byte_order_mark(self._data) if was_utf8 else codecs.BOM_UTF8) + "".join(lines).encode()

    def _raw(self, row: cells.Row) -> str:
        height = 1 + sum(len(re.findall(r"\r\n|\r|\n", cell)) for cell in row.cells)
        return "".join(self._lines[row.line - 1 : row.line - 1 + height])

    @staticmethod
    def _cut(raw: str, separator: str) -> list[str]:
        """The cells as they are spelled."""
        edge = re.escape(separator)
        return re.findall(rf'{edge}("(?:[^"]|"")*+"(?={edge}|\Z)|[^{edge}]*)', separator + raw.rstrip("\r\n"))

    def _quoted(self, text: str, was_quoted: bool) -> str:
        """A leading space keeps a spreadsheet from seeing a formula."""
        text = f" {text}" if text.startswith(("=", "+", "-", "@")) else text
        if was_quoted or any(sign in text for sign in (self._separator, '"', "\n", "\r")):
            return '"' + text.replace('"', '""') + '"'
        return text


class EditableWorkbook(_Table):
    """Only the changed cells are written anew, so charts, pictures and macros stay."""

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self.rows, self._places = [], list[tuple[Element, int]]()
        sheets, wanted = cells.workbook_sheets(data, name), Wanted(name, options.source_lang, options.target_lang)
        self._package = Package(data, name)
        for title, sheet in self._sheets():
            if not has_header(table := sheets.get(title, []), wanted):
                continue
            lines = dict(_numbered(sheet.iterfind("{*}sheetData/{*}row"), int))
            for place, columns in self._read(table, wanted):
                line, column = lines[place.line], columns.layout.targets[0] + 1
                self._places.append((line, column))
                cell = _cells(line).get(column)
                # Other cells, and the workbook's order of calculation, may depend on a formula.
                if cell is not None and cell.find("{*}f") is not None:
                    self.rows[-1].state = State.LOCKED

    def _sheets(self) -> Iterator[tuple[str, Element]]:
        package = self._package
        for main in package.parts("main"):
            parts = package.related(main)
            for sheet in package.root(main).iter("{*}sheet"):
                if part := parts.get(reference_id(sheet)):
                    yield sheet.get("name", ""), package.root(part)

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        for index in changed:
            cell, row = _cell_at(*self._places[index]), self.rows[index]
            cell[:] = []
            cell.set("t", "inlineStr")  # Also what begins with "=".
            add(add(cell, "is"), "t", {XML_SPACE: "preserve"}, for_cell(row.segment.display(row.target)))
        return self._package.pack()


def _numbered(elements: Iterable[Element], number_of: Callable[[str], int]) -> Iterator[tuple[int, Element]]:
    """A row or a cell that states no place follows the one before."""
    number = 0
    for element in elements:
        number = number_of(place) if (place := element.get("r")) else number + 1
        yield number, element


def _cells(line: Element) -> dict[int, Element]:
    from openpyxl.utils import coordinate_to_tuple

    return dict(_numbered(line.iterfind("{*}c"), lambda place: coordinate_to_tuple(place)[1]))


def _cell_at(line: Element, column: int) -> Element:
    """It is made if need be."""
    from openpyxl.utils import get_column_letter

    if column not in (own := _cells(line)):
        lines = _numbered(next(line.iterancestors()).iterfind("{*}row"), int)
        number = line.get("r") or next(number for number, each in lines if each is line)
        own[column] = add(line, "c", {"r": f"{get_column_letter(column)}{number}"})
        line.insert(sum(each < column for each in own), own[column])
        line.attrib.pop("spans", "")
    return own[column]
