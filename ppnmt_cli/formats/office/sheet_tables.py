"""An Excel table repeats the names in its header cells. If the two differ, Excel calls the file damaged."""

from collections.abc import Callable, Iterator
from itertools import count

from lxml import etree

from ppnmt_cli.files.xml import Element, sibling_tag
from ppnmt_cli.formats.office.atoms import for_cell

_LONGEST_NAME = 255


def update_table(table: Element, sheet: Element, new_text: Callable[[Element], str | None]) -> None:
    """`new_text` gives a cell's translation, or None if it has not changed."""
    from openpyxl.utils import get_column_letter, range_boundaries

    try:
        left, top, _, bottom = range_boundaries(table.get("ref", ""))
    except ValueError:
        return
    rows = (row for row in sheet.iter("{*}row") if row.get("r") in (str(top), str(bottom)))
    cells = {cell.get("r"): cell for row in rows for cell in row}
    columns = {get_column_letter(number): each for number, each in enumerate(table.iter("{*}tableColumn"), left or 1)}

    def changed(row: int | None) -> Iterator[tuple[Element, Element, str]]:
        for letter, column in columns.items():
            cell = cells.get(f"{letter}{row}")
            if cell is not None and (text := new_text(cell)) is not None:
                yield column, cell, text

    for column, _, text in changed(bottom):
        if column.get("totalsRowLabel"):
            column.set("totalsRowLabel", _as_attribute(text))
    renamed = list(changed(top)) if table.get("headerRowCount") != "0" else []
    others = set(columns.values()) - {column for column, _, _ in renamed}
    taken = {column.get("name", "").casefold() for column in others}
    for column, cell, text in renamed:
        # Two words may have one translation, and no two columns one name.
        stem = text[: _LONGEST_NAME - 6]
        choices = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        name = next(name for name in choices if _as_attribute(name).casefold() not in taken)
        taken.add(_as_attribute(name).casefold())
        column.set("name", _as_attribute(name))
        if name != text:
            _set_text(cell, name)


def _as_attribute(text: str) -> str:
    return for_cell(text).replace("\n", "_x000a_")


def _set_text(cell: Element, text: str) -> None:
    cell[:] = []
    cell.set("t", "inlineStr")
    string = etree.SubElement(cell, sibling_tag(cell, "is"))
    etree.SubElement(string, sibling_tag(cell, "t")).text = for_cell(text)
