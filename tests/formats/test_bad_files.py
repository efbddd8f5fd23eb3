import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.errors import UserError
from ppnmt_cli.files import archive
from ppnmt_cli.files.xml import parse_xml
from tests.formats.documents import docx, opened, paragraph, run, translated

MARKUP = [
    "<",
    ">",
    "<b>",
    "</b>",
    "<p>",
    "<br>",
    "<code>",
    "<a title=",
    "<!--",
    "<![",
    "&",
    "&#0;",
    '"',
    "*",
    "**",
    "_",
]
MARKUP += [
    "[",
    "]",
    "](u)",
    "![",
    "`",
    "|",
    "\n|-|\n",
    "\n",
    "\r",
    "\t",
    "  ",
    "> ",
    "- ",
    "\\",
    "$",
    "{{",
    "word",
    "A",
]


def test_an_external_entity_is_not_read(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]><a>&e;</a>'
    with pytest.raises(UserError, match=r"a\.xlf:1: not well-formed"):
        parse_xml(xml.encode(), "a.xlf")


def test_a_named_dtd_is_not_read(tmp_path):
    (tmp_path / "a.dtd").write_text("not a DTD")
    assert (
        parse_xml(f'<!DOCTYPE a SYSTEM "{(tmp_path / "a.dtd").as_uri()}"><a>b</a>'.encode(), "a").getroot().text == "b"
    )


def test_entities_do_not_expand_without_bound():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(8))
    with pytest.raises(UserError, match="not well-formed"):
        parse_xml(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e8;</a>'.encode(), "a.xlf")


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(UserError, match="unpacks to more than 1 MiB"):
        opened(docx(paragraph(run("a" * 2**20))), "a.docx")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.docx", b"", "is empty"),
        ("a.docx", docx(paragraph(run("a")))[:-30], "not a readable archive"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", b"PK\x05\x06" + bytes(18), "not a Word document"),
        ("a.xlf", b"<xliff>\n<file></xliff>", r"a\.xlf:2: not well-formed"),
        ("a.xlf", b"<html/>", "not an XLIFF file"),
        ("a.html", bytes(range(256)), "binary"),
        ("a.pdf", b"%PDF", "Save it as .docx"),
    ],
)
def test_a_bad_file_gets_a_message(name, data, message):
    with pytest.raises(UserError, match=message):
        opened(data, name)


@pytest.mark.parametrize("name", ["a.md", "a.html"])
@given(st.lists(st.sampled_from(MARKUP), max_size=25).map("".join))
def test_any_markup_goes_through_and_loses_no_word(name, source):
    assert translated(source, name, str) == source
    result = translated(source, name, lambda text: text.replace("word", "term"))
    assert result.count("term") + result.count("word") == source.count("word")
