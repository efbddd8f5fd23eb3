"""The rows of a table with a column of sources and one of targets. A table has no place for a state."""

import codecs
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import byte_order_mark, decode_text
from ppnmt_cli.files.xml import legal_xml
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.editable.rows import EditableFile, Row, State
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
    is_rewritten = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._data, self.rows = data, []
        wanted = Wanted(name, options.source_lang, options.target_lang)
        self._places = [
            (title, place.line, columns.layout.targets[0] + 1)
            for title, table in cells.workbook_sheets(data, name).items()
            if has_header(table, wanted)
            for place, columns in self._read(table, wanted)
        ]

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        import openpyxl

        workbook, result = openpyxl.load_workbook(io.BytesIO(self._data), rich_text=True), io.BytesIO()
        for index in changed:
            (title, line, column), row = self._places[index], self.rows[index]
            cell = workbook[title].cell(line, column, legal_xml(row.segment.display(row.target)))
            cell.data_type = "s"  # Also what begins with "=".
        workbook.save(result)
        return result.getvalue()
