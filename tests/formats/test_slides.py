import io

import openpyxl
import pptx
import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.files import archive
from tests.formats.documents import docx, opened, sources, translated
from tests.formats.office_files import changed_parts, members, presentation, saved, zipped

DECK = presentation()
SHEET = next(name for name in members(DECK) if name.endswith(".xlsx"))


def read(data):
    return pptx.Presentation(io.BytesIO(data))


def test_slides_notes_tables_groups_and_charts_are_translated():
    first, second, _ = read(translated(DECK, "a.pptx", str.upper)).slides
    assert first.shapes.title.text == "OUR NEW PRINTER"
    assert first.notes_slide.notes_text_frame.text == "THANK THE GUESTS."
    table, group, frame = second.shapes
    assert [cell.text for cell in table.table.iter_cells()] == ["PRODUCT", "PRICE", "PAPER", "12"]
    assert group.shapes[0].shapes[0].text_frame.text == "OPEN THE DOOR\vCLOSE THE WINDOW"
    assert frame.chart.chart_title.text_frame.text == "RESULTS BY REGION"
    assert list(frame.chart.plots[0].categories) == ["NORTH", "SOUTH"]
    assert [(each.name, each.values) for each in frame.chart.series] == [("INCOME", (3, 4)), ("COSTS", (1, 2))]


def test_a_chart_keeps_its_translation_when_its_data_is_edited():
    sheet = openpyxl.load_workbook(io.BytesIO(members(translated(DECK, "a.pptx", str.upper))[SHEET])).active
    assert list(sheet.values) == [(None, "INCOME", "COSTS"), ("NORTH", 3, 1), ("SOUTH", 4, 2)]


def test_bold_and_links_follow_their_words_and_only_that_slide_changes():
    targets = sources(DECK, "a.pptx")
    targets[1] = "<link>Anleitung</link> lesen, <b>grüne</b> Taste drücken."
    result = translated(DECK, "a.pptx", targets)
    runs = read(result).slides[0].placeholders[1].text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold, run.hyperlink.address) for run in runs] == [
        ("Anleitung", None, "https://example.org/guide"),
        (" lesen, ", None, None),
        ("grüne", True, None),
        (" Taste drücken.", None, None),
    ]
    assert {run.font.language_id.name for run in runs} == {"GERMAN"}
    assert changed_parts(DECK, result) == {"ppt/slides/slide1.xml"}


def test_segments_come_in_the_order_of_the_show_without_the_templates_prompts():
    deck = read(DECK)
    order = deck.slides.element
    order.append(order[0])
    segments = opened(saved(deck), "a.pptx").segments
    assert [(each.location, each.text) for each in (segments[0], segments[-1])] == [
        ("slide 1", "Product"),
        ("slide 3, notes", "Thank the guests."),
    ]


def test_a_document_gives_the_same_bytes_each_time_it_is_written():
    document = opened(DECK, "a.pptx")
    assert translated(DECK, "a.pptx", str) == DECK
    assert translated(DECK, "a.pptx", str.upper) == translated(DECK, "a.pptx", str.upper)
    assert [each.text for each in document.segments] == [each.text for each in opened(DECK, "a.pptx").segments]


def test_a_workbook_inside_counts_towards_the_size_limit(monkeypatch):
    parts = members(DECK)
    parts[SHEET] = zipped(members(parts[SHEET]) | {"xl/media/a.bin": bytes(2**20)})
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**20 + 2**16)
    with pytest.raises(UserError, match=r"a\.pptx \(ppt/embeddings/.*unpacks to more than"):
        opened(zipped(parts), "a.pptx")


def test_an_unreadable_chart_sheet_is_copied_with_a_note():
    deck = zipped(members(DECK) | {SHEET: b"damaged"})
    assert "1 chart data sheet" in opened(deck, "a.pptx").hints[0]
    assert members(translated(deck, "a.pptx", str.upper))[SHEET] == b"damaged"


@pytest.mark.parametrize(("name", "data"), [("a.pptx", docx("")), ("a.xlsx", DECK), ("a.docx", DECK)], ids=range(3))
def test_another_programs_file_is_refused(name, data):
    with pytest.raises(UserError, match=f"not an? .*Save it as .{name[2:]}"):
        opened(data, name)
