import io
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.datavalidation import DataValidation

from tests.formats.documents import opened, sources, translated
from tests.formats.office_files import changed_parts, members, saved, workbook, zipped

BOOK = workbook()


def read(data):
    return openpyxl.load_workbook(io.BytesIO(data), rich_text=True).active


def book_of(*cells):
    book = openpyxl.Workbook()
    book.active.append(cells)
    return book


def test_text_is_translated_and_formulas_numbers_and_names_stay():
    result = translated(BOOK, "a.xlsx", str.upper)
    sheet = read(result)
    assert sheet.title == "Orders"
    assert list(sheet.values)[:5] == [
        ("PRODUCT", "Amount", "STATUS"),
        ("CHAIR", 2, "Open"),
        ("TABLE", 3.5, "DELIVERED"),
        (None, None, None),
        ("TOTAL", "=SUM(Sales[Amount])", '=IF(COUNTIF(C2:C3,"Open"),"Total","")'),
    ]
    assert "“Amount” in Orders!B1, “Open” in Orders!C2" in opened(BOOK, "a.xlsx").hints[0]
    assert [column.name for column in sheet.tables["Sales"].tableColumns] == ["PRODUCT", "Amount", "STATUS"]
    assert sheet["A7"].value == "OPEN THE DOOR.\nCLOSE THE WINDOW."
    assert sheet["A2"].comment.text == "ASK THE CUSTOMER."
    assert sheet.oddFooter.right.text == "PAGE &P OF &N"
    assert sheet.data_validations.dataValidation[0].prompt == "ENTER A NUMBER."
    assert b"ORDERS BY PRODUCT" in members(result)["xl/charts/chart1.xml"]
    assert not changed_parts(BOOK, result) & {"xl/workbook.xml", "xl/styles.xml", "[Content_Types].xml"}


def test_rich_text_follows_its_words():
    targets = [text.replace("Pay <b>today</b>, please.", "<b>Heute</b> zahlen.") for text in sources(BOOK, "a.xlsx")]
    bold, rest = read(translated(BOOK, "a.xlsx", targets))["A6"].value
    assert (bold.text, bold.font.b, rest) == ("Heute", True, " zahlen.")


def test_a_run_that_repeats_the_cells_font_is_plain_text():
    parts = members(saved(book_of("x")))
    font = '<sz val="11"/><color theme="1"/><rFont val="Calibri"/><family val="2"/>'
    runs = f"<r><t>one </t></r><r><rPr><b/>{font}</rPr><t>two</t></r><r><rPr>{font}</rPr><t> six</t></r>"
    source = zipped({name: data.replace(b"<t>x</t>", runs.encode()) for name, data in parts.items()})
    assert sources(source, "a.xlsx") == ["one <b>two</b> six"]


def test_two_columns_with_one_translation_get_two_names():
    sheet = read(translated(BOOK, "a.xlsx", lambda text: "Ware" if text in ("Product", "Status") else text))
    assert next(iter(sheet.values)) == ("Ware", "Amount", "Ware 2")
    assert [column.name for column in sheet.tables["Sales"].tableColumns] == ["Ware", "Amount", "Ware 2"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('=IF(A1="paid in full",1,0)', []),
        ('=VLOOKUP("Paid in full",A1:A9,1)', []),
        ('=SUMIF(A1:A9,"<>Paid*")', []),
        ('=IF(C1>0,"Paid in full","")', ["Paid in full"]),
        ('="Paid in full"&C1', ["Paid in full"]),
    ],
)
def test_text_that_a_formula_looks_for_stays(formula, expected):
    assert sources(saved(book_of("Paid in full", formula)), "a.xlsx") == expected


def test_a_choice_from_a_typed_list_stays():
    book = book_of("Yes", "Answer")
    book.active.add_data_validation(DataValidation(type="list", formula1='"Yes,No"', sqref="A1"))
    assert sources(saved(book), "a.xlsx") == ["Answer"]


@settings(max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(["=", "+", "@", "SUM(A1)", "12", "<", "&", "\n", "\r", " ", "_x0041_"]), min_size=1))
def test_any_translation_stays_text(pieces):
    text = "".join(pieces)
    result = translated(saved(book_of("word")), "a.xlsx", lambda _: text)
    assert read(result)["A1"].data_type == "s"
    assert sources(translated(saved(book_of("word")), "a.xlsx", lambda _: f"{text}word"), "a.xlsx") == [f"{text}word"]
    if "_x" not in text:
        assert unescape(str(read(result)["A1"].value)) == text


def test_excel_recalculates_the_formulas_that_show_text():
    book = book_of("Chair", "=A1")
    book.calculation.fullCalcOnLoad = False
    parts = members(saved(book))
    stored = b'<c r="B1" t="str"><f>A1</f><v>Chair</v></c>'
    parts["xl/worksheets/sheet1.xml"] = re.sub(b'<c r="B1".*?</c>', stored, parts["xl/worksheets/sheet1.xml"])
    assert b'fullCalcOnLoad="1"' in members(translated(zipped(parts), "a.xlsx", str.upper))["xl/workbook.xml"]
