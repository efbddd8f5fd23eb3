"""The cells of a spreadsheet: their addresses, which are hidden, and the text that formulas depend on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.odf.names import OFFICE, PARAGRAPHS, TABLE
from ppnmt_cli.formats.odf.paragraphs import text_of
from ppnmt_cli.formats.odf.styles import Styles
from ppnmt_cli.formats.office.formula_text import FormulaText, needed_by

CELLS = f"{TABLE}table-cell", f"{TABLE}covered-table-cell"
_STRING = r'"((?:[^"]|"")*)"'
_REFERENCE_OR_SEPARATOR = re.compile(rf"{_STRING}|\[[^\[\]]*\]|[;|]")
_NAMED_IN = {
    "{*}filter-condition": f"{TABLE}value",
    "{*}filter-set-item": f"{TABLE}value",
    "{*}data-pilot-field": f"{TABLE}source-field-name",
}


class Cell(NamedTuple):
    element: Element
    sheet: str
    address: str
    is_hidden: bool

    @property
    def text(self) -> str:
        return cell_text(self.element)


def cells(content: Element, styles: Styles) -> Iterator[Cell]:
    """Those that have content. Of a run of equal cells, the first."""
    for table in content.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
        is_hidden = styles.properties("table", table.get(f"{TABLE}style-name"), "table").get("display") == "false"
        columns = _numbered(table.iter(f"{TABLE}table-column"), "columns")
        hidden_columns = [numbers for column, numbers in columns if _is_hidden(column)]
        for row, rows in _numbered(table.iter(f"{TABLE}table-row"), "rows"):
            for cell, numbers in _numbered(row.iterchildren(*CELLS), "columns"):
                if len(cell):
                    in_hidden_column = any(numbers[0] in each and numbers[-1] in each for each in hidden_columns)
                    address = f"{_letters(numbers[0])}{rows[0]}"
                    hides = is_hidden or in_hidden_column or _is_hidden(row)
                    yield Cell(cell, table.get(f"{TABLE}name", ""), address, hides)


def cell_text(cell: Element) -> str:
    return "\n".join(map(text_of, cell.iterchildren(*PARAGRAPHS)))


def is_computed(cell: Element) -> bool:
    return f"{TABLE}formula" in cell.attrib


def holds_text(cell: Element) -> bool:
    """Not a number or a date, whose paragraph only shows it."""
    return cell.get(f"{OFFICE}value-type", "string") == "string"


def formula_text(content: Element) -> FormulaText:
    formulas = {cell.get(f"{TABLE}formula", "") for cell in content.iter(*CELLS)}
    formulas |= {each.get(f"{TABLE}expression", "") for each in content.iter(f"{TABLE}named-expression")}
    texts = [text for each in sorted(formulas) if '"' in each for text in needed_by(_as_in_excel(each), False)]
    for rule in content.iter("{*}content-validation", "{*}condition", "{*}map"):
        conditions = (str(value) for name, value in rule.items() if str(name).endswith(("}condition", "}value")))
        texts += (text.replace('""', '"') for each in conditions for text in re.findall(_STRING, each))
    texts += (each.get(attribute, "") for tag, attribute in _NAMED_IN.items() for each in content.iter(tag))
    return FormulaText(texts)


def _as_in_excel(formula: str) -> str:
    """As far as its strings and functions go."""
    spelled = {'"': None, "[": "A1", ";": ",", "|": ","}
    return _REFERENCE_OR_SEPARATOR.sub(lambda found: spelled[found[0][0]] or found[0], formula.partition("=")[2])


def _numbered(elements: Iterator[Element], axis: str) -> Iterator[tuple[Element, range]]:
    number = 1
    for element in elements:
        repeated = element.get(f"{TABLE}number-{axis}-repeated", "1")
        count = max(int(repeated), 1) if repeated.isdecimal() and len(repeated) < 10 else 1
        yield element, range(number, number + count)
        number += count


def _is_hidden(line: Element) -> bool:
    """What a filter or a folded group hides is only a click away, and does not count."""
    groups = line.iterancestors(f"{TABLE}table-row-group", f"{TABLE}table-column-group")
    return line.get(f"{TABLE}visibility") == "collapse" and next(groups, None) is None


def _letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
