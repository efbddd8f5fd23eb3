"""What a reader of an Office file does not see is left alone, and what Word adds for them is not."""

import io

import openpyxl
import pptx

from tests.formats.documents import docx, opened, paragraph, run, sources, translated
from tests.formats.office_files import members, presentation, saved

STYLES = """<w:style w:styleId="Staff"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Derived"><w:basedOn w:val="Staff"/></w:style>"""
STAFF = '<w:pPr><w:pStyle w:val="Derived"/></w:pPr>'


def hidden_by_style():
    body = (
        paragraph(STAFF, run("By paragraph")),
        paragraph(run("By run", '<w:rStyle w:val="Staff"/>')),
        paragraph(STAFF, run("Shown again", '<w:vanish w:val="0"/>')),
    )
    return docx("".join(body), styles=STYLES)


def test_a_style_hides_text():
    document = opened(hidden_by_style(), "a.docx")
    assert [each.text for each in document.segments] == ["Shown again"]
    assert document.hints[0].startswith("Left 2 passages alone: hidden (first in paragraph 1)")


def test_a_job_of_the_first_edition_finds_the_segments_that_it_had():
    assert len(opened(hidden_by_style(), "a.docx", edition=1).segments) == 3


def test_hidden_cells_stay_unless_a_visible_one_has_their_text():
    book = openpyxl.Workbook()
    sheet, lists = book.active, book.create_sheet("Lists")
    for row in ("Chair", "Column"), ("Row",), ("Folded",):
        sheet.append(row)
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[2].hidden = True
    sheet.row_dimensions.group(3, 3, hidden=True)
    lists.append(("Chair", "Lamp"))
    lists.sheet_state = "hidden"
    assert "Left 3 passages alone: hidden" in opened(saved(book), "a.xlsx").hints[0]
    after = openpyxl.load_workbook(io.BytesIO(translated(saved(book), "a.xlsx", ["Stuhl", "Gefaltet"])))
    assert list(after["Lists"].values) == [("Stuhl", "Lamp")]
    assert list(after.active.values) == [("Stuhl", "Column"), ("Row", None), ("Gefaltet", None)]


def test_a_hidden_slide_stays_with_its_notes():
    deck = pptx.Presentation(io.BytesIO(presentation()))
    deck.slides[0].element.set("show", "0")
    document = opened(saved(deck), "a.pptx")
    assert {each.location.partition(",")[0] for each in document.segments} == {"slide 2"}
    assert "hidden (first in slide 1)" in " ".join(document.hints)


def test_the_words_of_a_numbering_in_use_are_translated():
    def numbering(key, *texts):
        levels = "".join(f'<w:lvl><w:lvlText w:val="{text}"/></w:lvl>' for text in texts)
        own = f'<w:num w:numId="{key}"><w:abstractNumId w:val="{key}"/></w:num>'
        return f'<w:abstractNum w:abstractNumId="{key}">{levels}</w:abstractNum>{own}'

    body = paragraph('<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', run("Start"))
    before = docx(body, numbering=numbering(1, "Chapter %1", "%1.%2", "o") + numbering(2, "Article %1"))
    assert sources(before, "a.docx") == ["Start", "Chapter %1"]
    assert (
        b'w:val="Kapitel %1"' in members(translated(before, "a.docx", ["Anfang", "Kapitel %1"]))["word/numbering.xml"]
    )
