"""What a Word file holds besides plain prose."""

import io
import re

import docx as python_docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from tests.formats.documents import docx, field, opened, paragraph, run, sources, translated
from tests.formats.office_files import changed_parts, members, presentation, saved, zipped
from tests.formats.test_docx import find, text

RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
FRENCH, COURIER = '<w:lang w:val="fr-FR"/>', '<w:rFonts w:ascii="Courier New"/>'


def upper(*runs):
    return translated(docx(paragraph(*runs)), "a.docx", str.upper)


def test_comments_are_translated_and_keep_their_author():
    document = python_docx.Document()
    document.add_comment(document.add_paragraph("The price.").runs, "Is it right?", author="Client")
    source = saved(document)
    result = translated(source, "a.docx", str.upper)
    assert [(each.text, each.author) for each in python_docx.Document(io.BytesIO(result)).comments] == [
        ("IS IT RIGHT?", "Client")
    ]
    assert changed_parts(source, result) == {"word/document.xml", "word/comments.xml", "word/styles.xml"}


def test_a_chart_is_translated_with_its_names():
    chart = next(data for name, data in members(presentation()).items() if name.startswith("ppt/charts/chart"))
    parts = members(docx("")) | {"word/chart1.xml": chart}
    kind = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
    override = f'<Override PartName="/word/chart1.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</Types>", override.encode())
    assert sources(zipped(parts), "a.docx") == ["Results by region", "Income", "North", "South", "Costs"]
    assert members(translated(zipped(parts), "a.docx", str.upper))["word/chart1.xml"].count(b">NORTH<") == 2


def test_a_note_number_is_a_mark_and_a_power_belongs_to_its_unit():
    runs = (
        run("rooms"),
        run("12", RAISED),
        run(" of 9 m"),
        run("2", RAISED),
        run(" with H"),
        run("2", LOWERED),
        run("O"),
    )
    (segment,) = opened(docx(paragraph(*runs)), "a.docx").segments
    assert [(code.display, code.kind, code.is_word) for code in segment.codes] == [
        ("<sup>12</sup>", "standalone", False),
        ("m<sup>2</sup>", "standalone", True),
        ("H<sub>2</sub>O", "standalone", True),
    ]
    result = upper(*runs)
    assert text(result) == "ROOMS12 OF 9 m2 WITH H2O"
    assert find(result, "//w:r[w:rPr/w:vertAlign]/w:t/text()") == ["12", "2", "2"]


def test_an_ordinals_ending_is_text():
    source = docx(paragraph(run("the 21"), run("st", RAISED), run(" floor")))
    assert sources(source, "a.docx") == ["the 21st floor"]


@pytest.mark.parametrize("properties", ['<w:rFonts w:ascii="Symbol"/>', COURIER, '<w:rStyle w:val="HTMLCode"/>'])
def test_symbols_and_code_stay_with_their_formatting(properties):
    result = upper(run("then use "), run("ma", properties), run("ke ", properties), run("once"))
    assert text(result) == "THEN USE make ONCE"
    assert find(result, "//w:r[w:rPr/*]/w:t/text()") == ["make"]


def test_a_code_style_is_known_by_its_name_or_its_parents():
    document = python_docx.Document()
    code = document.styles.add_style("Source Code", WD_STYLE_TYPE.PARAGRAPH)
    document.styles.add_style("Shaded", WD_STYLE_TYPE.PARAGRAPH).base_style = code
    document.styles.add_style("Code of Conduct", WD_STYLE_TYPE.PARAGRAPH)
    for style in ("Source Code", "Shaded", "Code of Conduct"):
        document.add_paragraph(f"select {style}", style)
    assert sources(saved(document), "a.docx") == ["select Code of Conduct"]
    assert "2 passages" in opened(saved(document), "a.docx").hints[0]


def test_prose_in_a_typewriter_font_is_no_code():
    assert text(upper(run("she enters", COURIER))) == "SHE ENTERS"
    assert text(upper(run("He wrote this to us: "), run("Pay the rent today.", COURIER))).endswith("RENT TODAY.")


def test_a_passage_in_a_third_language_stays_but_a_wrong_mark_does_not_count():
    quoted = run("She said "), run("je ne regrette rien", FRENCH), run(" and left.")
    unmarked = run("Das Rauchen ist im Hof und auf den Terrassen nicht erlaubt.")
    source = docx(paragraph(*quoted) + paragraph(run("The garden is closed.", FRENCH)) + paragraph(unmarked))
    result = translated(source, "a.docx", str.upper, source_lang="en")
    assert text(result).startswith("SHE SAID je ne regrette rien AND LEFT.THE GARDEN IS CLOSED.Das Rauchen")
    assert find(result, "//w:lang/@w:val") == ["fr-FR", "de-DE"]
    assert opened(source, "a.docx", source_lang="en").hints == [
        "Left 1 passage alone: in French (paragraph 1).",
        "Left 1 passage alone: in German (paragraph 3).",
    ]


def test_index_and_contents_entries_are_translated_level_by_level():
    split = field('XE "pump:clea</w:instrText></w:r><w:r><w:instrText>ning" \\t "See tank" \\f "a"')
    source = docx(paragraph(split, field('XE "pump"'), field('TC "Care: daily" \\l 2')))
    assert sources(source, "a.docx") == ["pump", "cleaning", "See tank", "Care: daily"]
    result = translated(source, "a.docx", ["Pumpe", "1:2 „Mix“", "Siehe Tank", "Pflege: täglich"])
    assert find(result, "//w:instrText/text()") == [
        'XE "Pumpe:1\\:2 \\"Mix\\"" \\t "Siehe Tank" \\f "a"',
        'XE "Pumpe"',
        'TC "Pflege: täglich" \\l 2',
    ]


def test_a_drop_cap_is_translated_with_its_word():
    source = docx(paragraph('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', run("O")) + paragraph(run("nce more.")))
    assert sources(source, "a.docx") == ["Once more."]
    body = members(translated(source, "a.docx", ["„Noch einmal.“"]))["word/document.xml"].decode()
    assert re.findall(r">([^<>]+)</w:t>", body) == ["„N", "och einmal.“"]
