"""A presentation and a workbook, made by other libraries."""

import io
import zipfile

import openpyxl
import pptx
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm


def saved(file):
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return stream.getvalue()


def changed_parts(before, after):
    old, new = members(before), members(after)
    assert list(old) == list(new)
    return {name for name in old if old[name] != new[name]}


def presentation():
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text = "Our new printer"
    line = first.placeholders[1].text_frame.paragraphs[0]
    runs = [line.add_run() for _ in range(5)]
    for run, text in zip(runs, ("Press the ", "green", " button and read ", "the guide", "."), strict=True):
        run.text = text
    runs[1].font.bold = True
    runs[3].hyperlink.address = "https://example.org/guide"
    first.notes_slide.notes_text_frame.text = "Thank the guests."
    second = deck.slides.add_slide(deck.slide_layouts[6])
    table = second.shapes.add_table(2, 2, Cm(1), Cm(1), Cm(10), Cm(3)).table
    for cell, text in zip(table.iter_cells(), ("Product", "Price", "Paper", "12"), strict=True):
        cell.text = text
    inner = second.shapes.add_group_shape().shapes.add_group_shape()
    inner.shapes.add_textbox(Cm(13), Cm(1), Cm(10), Cm(3)).text_frame.text = "Open the door\vClose the window"
    data = CategoryChartData()
    data.categories = "North", "South"
    data.add_series("Income", (3, 4))
    data.add_series("Costs", (1, 2))
    chart = second.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Cm(1), Cm(6), Cm(20), Cm(11), data).chart
    chart.has_legend = True
    chart.chart_title.text_frame.text = "Results by region"
    deck.slides.add_slide(deck.slide_layouts[6])
    return saved(deck)


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Orders"
    for row in ("Product", "Amount", "Status"), ("Chair", 2, "Open"), ("Table", 3.5, "Delivered"):
        sheet.append(row)
    sheet.add_table(Table(displayName="Sales", ref="A1:C3"))
    sheet["A5"], sheet["B5"], sheet["C5"] = "Total", "=SUM(Sales[Amount])", '=IF(COUNTIF(C2:C3,"Open"),"Total","")'
    sheet["A6"] = CellRichText("Pay ", TextBlock(InlineFont(b=True), "today"), ", please.")
    sheet["A7"] = "Open the door.\nClose the window."
    sheet["A2"].comment = Comment("Ask the customer.", "Author")
    sheet.oddFooter.right.text = "Page &P of &N"
    rule = DataValidation(type="whole", sqref="B2:B3", prompt="Enter a number.")
    sheet.add_data_validation(rule)
    chart = BarChart()
    chart.title = "Orders by product"
    chart.add_data(Reference(sheet, 2, 1, 2, 3), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 3))
    sheet.add_chart(chart, "A10")
    return saved(book)
