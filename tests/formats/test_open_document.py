import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.pairing import read_finished_work
from tests.formats.documents import awkward_words, opened, sources, translated
from tests.formats.office_files import changed_parts, members, zipped

_PREFIXES = {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{_PREFIXES.get(prefix, prefix)}:1.0"'
    for prefix in ("office", "text", "table", "style", "presentation", *_PREFIXES)
)
LINK = 'xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href'


def style(name, properties, family="text", kind="text"):
    inner = f"<style:{kind}-properties {properties}/>"
    return f'<style:style style:name="{name}" style:family="{family}">{inner}</style:style>'


STYLES = "".join(
    (
        style("B", 'fo:font-weight="bold"'),
        style("I", 'fo:font-style="italic"'),
        style("Up", 'style:text-position="super 58%"'),
        style("Edited", 'fo:language="en" fo:country="GB" fo:font-weight="normal"'),
        style("French", 'fo:language="fr" fo:country="FR"'),
        style("Hidden", 'text:display="none"'),
        style("Source_20_Text", ""),
        style("Off", 'table:display="false"', "table", "table"),
        style("Skipped", 'presentation:visibility="hidden"', "drawing-page", "drawing-page"),
    )
)


def part(body, kind="text", styles=STYLES):
    automatic = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    body = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return f"<office:document-content {NAMESPACES}>{automatic}{body}</office:document-content>"


def odf(body, kind="text", styles="", **others):
    named = f"<office:document-styles {NAMESPACES}>{styles}</office:document-styles>"
    return zipped({"content.xml": part(body, kind), "styles.xml": named, "Pictures/a.png": b"png", **others})


def p(text):
    return f"<text:p>{text}</text:p>"


def span(name, text):
    return f'<text:span text:style-name="{name}">{text}</text:span>'


def cell(text, attributes=""):
    return f'<table:table-cell office:value-type="string" {attributes}>{p(text)}</table:table-cell>'


def row(*cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def sheet(name, *rows, attributes=""):
    return f'<table:table table:name="{name}" {attributes}>{"".join(rows)}</table:table>'


def content(data):
    return members(data)["content.xml"].decode()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Press {span('B', 'the gr')}{span('B', 'een')} key.", ["Press <b>the green</b> key."]),
        (f"One sen{span('Edited', 'ten')}ce.", ["One sentence."]),
        (f'Read <text:a {LINK}="u">the guide</text:a> now.', ["Read <link>the guide</link> now."]),
        ('Two<text:s text:c="2"/>spaces<text:tab/>And more', ["Two  spaces", "And more"]),
        ("Page <text:page-number>3</text:page-number> of the book", ["Page 3 of the book"]),
        (f"It has 3 m{span('Up', '2')} free.", ["It has 3 m<sup>2</sup> free."]),
        (f"Shown {span('Hidden', 'secret ')}text", ["Shown <hidden>text"]),
        (span("Source_20_Text", "make install"), []),
    ],
)
def test_spans_are_read_as_runs(text, expected):
    assert sources(odf(p(text)), "a.odt") == expected


def test_formatting_links_and_notes_follow_their_words():
    note = f"<text:note><text:note-citation>1</text:note-citation><text:note-body>{p('A note.')}</text:note-body>"
    link = span("I", f'<text:a {LINK}="u">the {span("B", "guide")}</text:a>')
    before = odf(p(f"Read {link}{note}</text:note> now."))
    after = translated(before, "a.odt", ["Jetzt <link>die <b>Anleitung</b></link><footnote> lesen.", "Eine Notiz."])
    assert sources(after, "a.odt") == ["Jetzt <link>die <b>Anleitung</b></link><footnote> lesen.", "Eine Notiz."]
    assert f"{span('I', span('B', 'Anleitung'))}</text:a>" in content(after)
    assert changed_parts(before, after) == {"content.xml"}


def test_hidden_text_and_deletions_stay_with_a_note():
    deletion = (
        f"<text:tracked-changes><text:changed-region>{p('Old words')}</text:changed-region></text:tracked-changes>"
    )
    section = f'<text:section text:display="none">{p("For staff")}</text:section>'
    before = odf(deletion + section + p(f"Open {span('Hidden', 'secret')} door"))
    assert "Left 2 passages alone: hidden" in " ".join(opened(before, "a.odt").hints)
    after = content(translated(before, "a.odt", ["Offene <hidden> Tür"]))
    assert all(words in after for words in ("Old words", "For staff", "secret", "Tür"))


def test_the_language_is_set_but_not_a_quotations():
    quotation = span("French", "je ne sais pas quoi dire")
    after = translated(odf(p(f"He said {quotation} and left.")), "a.odt", lambda text: f"{text}!", source_lang="en")
    assert 'fo:language="de" fo:country="DE"' in content(after)
    assert 'fo:language="fr"' in content(after)


def test_headers_numbering_alt_text_and_charts_are_translated():
    numbering = '<text:outline-level-style style:num-prefix="Chapter " style:num-suffix=":"/>'
    master = f"<style:master-page><style:header>{p('Draft')}</style:header></style:master-page>"
    frame = f'<draw:frame><draw:object {LINK}="./Object 1"/><svg:title>A chart</svg:title></draw:frame>'
    before = odf(p(frame), styles=numbering + master, **{"Object 1/content.xml": part(p("Income"), "chart")})
    targets = ["Ein Diagramm", "Entwurf", "Einnahmen", "%1. Kapitel:"]
    assert sources(before, "a.odt") == ["A chart", "Draft", "Income", "Chapter %1:"]
    assert sources(translated(before, "a.odt", targets), "a.odt") == targets


def test_a_sheet_keeps_what_formulas_need_and_what_is_hidden():
    count = 'table:formula="of:=IF(COUNTIF([.B1:.B9];&quot;Open&quot;);&quot;Total&quot;;&quot;&quot;)"'
    date = f'<table:table-cell office:value-type="date">{p("4 May")}</table:table-cell>'
    first = sheet(
        "Orders",
        row(cell("Chair", 'office:string-value="Chair"'), cell("Open"), date),
        row(cell("Total"), cell("Total", count)),
        row(cell("Secret"), attributes='table:visibility="collapse"'),
    )
    before = odf(
        first + sheet("Lists", row(cell("Chair"), cell("Lamp")), attributes='table:style-name="Off"'), "spreadsheet"
    )
    assert sources(before, "a.ods") == ["Chair", "Total"]
    assert "“Open” in Orders!B1" in " ".join(opened(before, "a.ods").hints)
    after = content(translated(before, "a.ods", ["Stuhl", "Summe"]))
    assert "Chair" not in after
    assert after.count("Summe") == 1


def test_cells_are_paired_by_their_address(tmp_path):
    gap = '<table:table-cell table:number-columns-repeated="26"/>'
    (tmp_path / "en.ods").write_bytes(odf(sheet("A", row(cell("Yes"), gap, cell("No"))), "spreadsheet"))
    (tmp_path / "de.ods").write_bytes(odf(sheet("B", row("<table:table-cell/>", gap, cell("Nein"))), "spreadsheet"))
    units = read_finished_work(tmp_path / "en.ods", tmp_path / "de.ods").units
    pairs = [(plain_text(unit.source), plain_text(unit.target), unit.location) for unit in units]
    assert pairs == [("Yes", "", "A!A1"), ("No", "Nein", "A!AB1")]


def test_slides_have_their_notes_and_no_prompts():
    def frame(text, attributes=""):
        return f"<draw:frame {attributes}><draw:text-box>{p(text)}</draw:text-box></draw:frame>"

    shown = f"<draw:page>{frame('Welcome')}<presentation:notes>{frame('Smile')}</presentation:notes></draw:page>"
    hidden = f'<draw:page draw:style-name="Skipped">{frame("Spare")}</draw:page>'
    prompt = frame("Click to edit", 'presentation:class="title"')
    document = opened(odf(shown + hidden, "presentation", f"<style:master-page>{prompt}</style:master-page>"), "a.odp")
    assert [(each.text, each.location) for each in document.segments] == [("Welcome", "slide 1"), ("Smile", "slide 1")]
    assert "hidden (first in slide 2)" in document.hints[0]


@given(st.lists(awkward_words, min_size=1, max_size=4), st.sampled_from([" ", "  ", "     "]))
def test_any_text_comes_back_as_it_was_written(words, space):
    after = translated(odf(p("Some words")), "a.odt", [space.join(words)])
    etree.fromstring(members(after)["content.xml"])
    assert sources(after, "a.odt") == [space.join(words)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"a.txt": "x"}), "not an OpenDocument file"),
        (zipped({"content.xml": b"\x93", "META-INF/manifest.xml": "<m><encryption-data/></m>"}), "has a password"),
        (odf("<text:p>"), r"a\.odt \(content\.xml\).*not well-formed"),
        (odf(p("<text:span>" * 1500 + "x" + "</text:span>" * 1500)), "nested too deeply|depth"),
    ],
    ids=["other", "password", "broken", "deep"],
)
def test_a_file_that_cannot_be_read_names_the_cause(data, message):
    with pytest.raises(UserError, match=message):
        opened(data, "a.odt")


def test_fields_that_show_text_are_translated_with_their_stored_values():
    variable = '<text:user-field-decl office:value-type="string" office:string-value="the north" text:name="R"/>'
    fields = '<text:title>Report</text:title> <text:user-field-get text:name="R">the north</text:user-field-get>'
    meta = '<meta xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Report</dc:title></meta>'
    source = odf(variable + p(f"See {fields} <text:placeholder>name</text:placeholder>"), **{"meta.xml": meta})
    parts = members(translated(source, "a.odt", str.upper))
    assert all(each in parts["content.xml"] for each in (b">REPORT<", b">THE NORTH<", b'"THE NORTH"', b">NAME<"))
    assert b">REPORT<" in parts["meta.xml"]
