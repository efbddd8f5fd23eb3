import io
import zipfile

import pytest
from lxml import etree

from ppnmt_cli.errors import UserError
from tests.formats.documents import opened, sources, translated
from tests.formats.office_files import changed_parts, members

PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" version="3.0" xml:lang="en">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The Garden</dc:title><dc:creator>Rose Hill</dc:creator>
<dc:language>en</dc:language><dc:description>A year outside.</dc:description></metadata>
<manifest><item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="a" href="text/a%20b.xhtml" media-type="application/xhtml+xml"/>
<item id="b" href="text/b.xhtml" media-type="application/xhtml+xml"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
<spine toc="ncx"><itemref idref="nav"/><itemref idref="b"/><itemref idref="a"/></spine></package>"""
NCX = """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><docTitle><text>The Garden</text></docTitle>
<navMap><navPoint><navLabel><text>Spring</text></navLabel></navPoint></navMap>
<pageList><pageTarget><navLabel><text>iv</text></navLabel></pageTarget></pageList></ncx>"""
TARGETS = ["Frühling", 'Wir säen <span epub:type="pagebreak" ti…>früh & viel.', "Herbst", "Der Garten", "Ein Jahr."]


def page(body):
    root = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="en"'
    return f'<?xml version="1.0" encoding="utf-8"?><html {root}><head><title/></head><body>{body}</body></html>'


def book(**others):
    pages = '<nav epub:type="page-list"><a href="text/b.xhtml">iv</a></nav>'
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": PACKAGE,
        "OPS/nav.xhtml": page(f'<nav><ol><li><a href="text/b.xhtml">Spring</a></li></ol></nav>{pages}'),
        "OPS/text/a b.xhtml": page("<h1>Autumn</h1>"),
        "OPS/text/b.xhtml": page('<h1>Spring</h1><p>We sow <span epub:type="pagebreak" title="iv"/>early.</p>'),
        "OPS/toc.ncx": NCX,
        "OPS/cover.png": b"png",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        for name, data in (parts | others).items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_pages_come_in_the_order_of_the_spine_and_the_contents_add_nothing():
    segments = opened(book(), "a.epub").segments
    assert [each.text[:6] for each in segments] == ["Spring", "We sow", "Autumn", "The Ga", "A year"]
    assert segments[2].location == "a b.xhtml, line 1"


def test_contents_and_metadata_follow_the_translation():
    after = translated(book(), "a.epub", TARGETS)
    parts = members(after)
    assert sources(after, "a.epub") == TARGETS
    assert all("Frühling" in parts[name].decode() for name in ("OPS/nav.xhtml", "OPS/toc.ncx"))
    assert all(text in parts["OPS/book.opf"].decode() for text in ("<dc:language>de<", "Der Garten", "Rose Hill"))
    assert after[30:58] == b"mimetypeapplication/epub+zip"
    for name in changed_parts(book(), after):
        assert "en" not in etree.fromstring(parts[name]).values()


def test_a_book_in_arabic_turns_its_pages_the_other_way():
    after = translated(book(), "a.epub", lambda text: f"{text}؟", lang="ar")
    assert b'page-progression-direction="rtl"' in members(after)["OPS/book.opf"]


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ({"META-INF/encryption.xml": '<e><CipherReference URI="OPS/text/b.xhtml"/></e>'}, "DRM"),
        ({"META-INF/container.xml": "<container/>"}, "not an EPUB"),
        ({"OPS/toc.ncx": "<ncx>"}, r"a\.epub \(OPS/toc\.ncx\).*not well-formed"),
    ],
)
def test_a_book_that_cannot_be_read_names_the_cause(others, message):
    with pytest.raises(UserError, match=message):
        opened(book(**others), "a.epub")


def test_the_number_of_a_note_is_no_part_of_its_word():
    text = page('<p>We sow<a epub:type="noteref" href="#n">1</a> early.</p>')
    segment = opened(book(**{"OPS/text/b.xhtml": text}), "a.epub").segments[0]
    assert "1" not in segment.text
    assert [code.is_word for code in segment.codes] == [False]


def test_the_series_is_translated_and_the_old_title_no_longer_files_the_book():
    more = '<meta refines="#t" property="file-as">Garden, The</meta><meta property="belongs-to-collection">Years</meta>'
    package = PACKAGE.replace("<dc:title>", f'{more}<dc:title id="t">')
    after = members(translated(book(**{"OPS/book.opf": package}), "a.epub", str.upper))["OPS/book.opf"]
    assert b"YEARS" in after
    assert b"file-as" not in after
