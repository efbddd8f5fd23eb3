import io
import zipfile

import pytest
from hypothesis import given
from lxml import etree

from ppnmt_cli.errors import UserError
from tests.formats.documents import W, awkward_words, docx, field, opened, paragraph, run, sources, translated

BOLD, ITALIC = "<w:b/>", "<w:i/>"
FOOTNOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'


def find(data, path, part="document"):
    root = etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(f"word/{part}.xml"))
    return root.xpath(path, namespaces={"w": W})


def text(data, part="document"):
    return "".join(find(data, "//w:t/text()", part))


def test_a_sentence_split_over_runs_is_whole_and_its_bold_follows_the_word():
    noise = '<w:proofErr w:type="spellStart"/>'
    runs = run("Turn the "), run("blue", BOLD), run(" kn"), noise, run("ob.", '<w:lang w:val="en-GB"/>'), FOOTNOTE
    source = docx(paragraph(*runs), footnotes=f"<w:footnote>{paragraph(run('Gently.'))}</w:footnote>")
    assert sources(source, "a.docx") == ["Turn the <b>blue</b> knob.", "Gently."]
    result = translated(source, "a.docx", ["Den <b>blauen</b> Knopf drehen.", "Sanft."])
    assert text(result) == "Den blauen Knopf drehen."
    assert find(result, "//w:r[w:rPr/w:b]/w:t/text()") == ["blauen"]
    assert find(result, "//w:p/w:r[last()]/w:footnoteReference/@w:id") == ["2"]
    assert text(result, "footnotes") == "Sanft."


def test_identity_gives_the_same_bytes():
    source = docx(paragraph(run("One "), run("word", BOLD)))
    assert translated(source, "a.docx", str) == source


def test_tables_headers_and_footers_are_translated_and_images_copied():
    table = f"<w:tbl><w:tr><w:tc>{paragraph(run('cell'))}</w:tc></w:tr></w:tbl>"
    result = translated(docx(table, header=paragraph(run("top")), footer=paragraph(run("end"))), "a.docx", str.upper)
    assert [text(result, part) for part in ("document", "header", "footer")] == ["CELL", "TOP", "END"]
    assert zipfile.ZipFile(io.BytesIO(result)).read("word/media/image1.png") == bytes(range(256))


def test_a_text_box_is_translated_once_for_both_of_its_copies():
    box = f"<w:txbxContent>{paragraph(run('inside'))}</w:txbxContent>"
    drawing = f'<w:drawing><wp:anchor><wp:docPr descr="a frame"/>{box}</wp:anchor></w:drawing>'
    choices = f"<mc:Choice>{drawing}</mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    source = docx(
        paragraph(run("left "), f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>", run("right"))
    )
    assert sources(source, "a.docx") == ["left <image>right", "a frame", "inside"]
    result = translated(source, "a.docx", str.upper)
    assert find(result, "//w:t/text()") == ["LEFT ", "INSIDE", "INSIDE", "RIGHT"]
    assert find(result, "//@descr") == ["A FRAME"]


def test_a_field_moves_whole():
    source = docx(paragraph(run("See "), field("REF _Ref1 \\h", run("Table 7")), run(" again.")))
    result = translated(source, "a.docx", ["Table 7 erneut ansehen."])
    assert find(result, "//w:fldChar/@w:fldCharType | //w:instrText/text() | //w:t/text()") == [
        *("begin", "REF _Ref1 \\h", "separate", "Table 7", "end", " erneut ansehen.")
    ]


@pytest.mark.parametrize(
    "link",
    [
        '<w:hyperlink r:id="rId4">{}</w:hyperlink>',
        '<w:fldSimple w:instr="HYPERLINK x">{}</w:fldSimple>',
        field("HYPERLINK x", "{}"),
    ],
)
def test_a_link_keeps_its_words_and_style(link):
    source = docx(paragraph(run("Read "), link.format(run("the rules", "<w:u/>")), run(" first.")))
    result = translated(source, "a.docx", ["Zuerst <link>die Regeln</link> lesen."])
    assert sources(result, "a.docx") == ["Zuerst <link>die Regeln</link> lesen."]
    assert find(result, "//w:r[w:rPr/w:u]/w:t/text()") == ["die Regeln"]


def test_a_table_of_contents_keeps_its_field_over_several_paragraphs():
    start, end = field("TOC \\o", "|").split("|")
    entry = "<w:hyperlink>{}<w:r><w:tab/></w:r>" + field("PAGEREF _Toc1", run("3")) + "</w:hyperlink>"
    source = docx(paragraph(start, entry.format(run("Scope"))) + paragraph(entry.format(run("Terms")), end))
    assert sources(source, "a.docx") == ["Scope", "Terms"]
    result = translated(source, "a.docx", str.upper)
    assert find(result, "//w:fldChar/@w:fldCharType") == find(source, "//w:fldChar/@w:fldCharType")
    assert text(result) == "SCOPE3TERMS3"


def test_tabs_and_breaks_end_a_segment_unless_the_sentence_goes_on():
    tab, line = "<w:r><w:tab/></w:r>", "<w:r><w:br/></w:r>"
    source = docx(paragraph(run("Name"), tab, run("value"), line, run("It rains"), line, run("all day.")))
    assert sources(source, "a.docx") == ["Name", "value", "It rains ⤶all day."]
    assert len(find(translated(source, "a.docx", str.upper), "//w:br | //w:tab")) == 3


def test_a_bookmark_never_ends_before_it_starts():
    marks = '<w:bookmarkStart w:id="1"/>', run("two"), '<w:bookmarkEnd w:id="1"/>'
    source = docx(paragraph(run("one "), *marks, run(" three")))
    result = translated(source, "a.docx", ["eins <bookmarkEnd>zwei<bookmarkStart> drei"])
    assert find(result, "//w:bookmarkStart/following-sibling::w:bookmarkEnd")


def test_deleted_hidden_and_chosen_text_is_left_alone():
    deleted = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    date = f"<w:sdt><w:sdtPr><w:date/></w:sdtPr><w:sdtContent>{run('5 May')}</w:sdtContent></w:sdt>"
    runs = run("due "), deleted, f"<w:ins>{run('on ')}</w:ins>", date, run("note", "<w:vanish/>")
    source = docx(paragraph(*runs))
    assert "tracked changes" in opened(source, "a.docx").hints[0]
    result = translated(source, "a.docx", str.upper)
    assert find(result, "//w:t/text() | //w:delText/text()") == ["DUE ", "old", "ON ", "5 May", "note"]
    assert find(result, "//w:ins//w:t/text()") == ["ON "]


def test_a_bound_control_is_not_refilled_with_the_source():
    control = f"<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{run('title')}</w:sdtContent></w:sdt>"
    result = translated(docx(paragraph(control)), "a.docx", str.upper)
    assert find(result, "//w:sdtContent//w:t/text() | //w:dataBinding") == ["TITLE"]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [("pt", "pt-PT"), ("pt-BR", "pt-BR"), ("sr-Latn", "sr-Latn-RS"), ("sr", "sr-Cyrl-RS"), ("zh-Hant", "zh-TW")],
)
def test_the_proofing_language_is_the_variety_that_was_written(lang, marked):
    source = docx(paragraph(run("Hello", '<w:lang w:val="en"/>')))
    assert find(translated(source, "a.docx", ["Olá"], lang), "//w:lang/@*")[-1] == marked


def test_the_proofing_language_and_direction_follow_the_target():
    styles = '<w:rPr><w:lang w:val="en-US"/></w:rPr>'
    body = paragraph('<w:pPr><w:keepNext/><w:jc w:val="both"/></w:pPr>', run("Hello", BOLD + '<w:lang w:val="en"/>'))
    source = docx(body, styles=styles)
    assert find(translated(source, "a.docx", ["Hallo"]), "//w:lang/@w:val", "styles") == ["de-DE"]
    hebrew = translated(source, "a.docx", ["שלום"], "he")
    names = [etree.QName(element).localname for element in find(hebrew, "//w:pPr/* | //w:rPr/*")]
    assert names == ["keepNext", "bidi", "jc", "b", "bCs", "rtl", "lang"]
    assert not find(translated(hebrew, "a.docx", ["Hello"], "en"), "//w:bidi | //w:rtl")


@given(awkward_words, awkward_words)
def test_any_translation_reads_back(one, other):
    source = docx(paragraph(run("plain "), run("slanted", ITALIC)))
    result = translated(source, "a.docx", lambda text: text.replace("plain", one).replace("slanted", other))
    assert text(result) == f"{one} {other}"
    assert find(result, "//w:r[w:rPr/w:i]/w:t/text()") == [other]


def test_a_broken_part_is_named_with_its_line():
    with pytest.raises(UserError, match=r"a\.docx \(word/document\.xml\):2: not well-formed"):
        opened(docx("\n<w:p>"), "a.docx")
