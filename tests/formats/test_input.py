"""Encodings, refusals and line ends."""

import io

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.files import text as files
from ppnmt_cli.formats.line_ends import join_wrapped
from ppnmt_cli.formats.plain import stream_lines
from ppnmt_cli.glossary.glossary_files import read_terms
from tests.formats.documents import opened, sources


@pytest.mark.parametrize(
    ("lang", "encoding", "word"), [("fr", "cp1252", "fenêtre"), ("pl", "cp1250", "mąż"), ("ru", "cp1251", "окно")]
)
def test_a_legacy_glossary_is_read_in_the_jobs_languages(tmp_path, lang, encoding, word):
    (tmp_path / "a.csv").write_bytes(f"en;{lang}\r\nword;{word}\r\n".encode(encoding))
    assert word in repr(read_terms(tmp_path / "a.csv", "en", lang).entries)


def test_mixed_encodings_are_named_with_their_line():
    with pytest.raises(UserError, match=r"a\.csv:2: the file mixes two encodings"):
        files.decode_text("en;de\nsize;Größe\n".encode() + "key;Schlüssel".encode("cp1252"), "a.csv", languages=["de"])


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-15", "iso-8859-15", "for 5 €"),
        ("ISO-8859-2", "iso-8859-2", "śliwka"),
        ("latin1", "cp1252", "it’s"),
        ("euc-jp", "euc-jp", "日本語"),
        ("iso-8859-2", "utf-8-sig", "śliwka"),
    ],
)
def test_a_pages_charset_is_obeyed(label, encoding, text):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={label}"><p>{text}'
    assert sources(page.encode(encoding), "a.html") == [text]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.ASS", b"x", r"\.ass files cannot be translated\. Convert it to \.srt"),
        ("a.fodt", b"x", r"\.fodt files"),
        ("a.idml", b"x", r"\.idml files"),
        ("a.txt", rb"{\rtf1 x}", "this is RTF"),
        ("letter", b"%PDF-1.4", "this is PDF"),
        ("a.cfg", b'<?xml version="1.0"?><a>x</a>', "XML files"),
    ],
)
def test_a_structured_format_is_refused_by_name(name, data, message):
    with pytest.raises(UserError, match=message):
        opened(data, name)


def test_so_is_one_in_a_pipe_but_an_unknown_extension_is_text():
    with pytest.raises(UserError, match="this is ASS"):
        list(stream_lines(io.BytesIO(b"[Script Info]\nTitle: x\n")))
    assert sources("Dear Sir", "a.letter") == ["Dear Sir"]


def test_an_endless_stream_meets_a_limit(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size=-1):
            return b"a" * size

    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**21)
    with pytest.raises(UserError, match="over 2 MiB"):
        files.read_stream(Endless(), "pipe")
    with pytest.raises(UserError, match="a line is over 20,000,000 characters"):
        list(stream_lines(Endless()))


@pytest.mark.parametrize(
    ("lang", "broken", "expected"),
    [
        ("en", "re-|turn the out-|standing indemni-|fication", "return the outstanding indemnification"),
        ("en", "well-|known non-|EU third-|party e-|mail", "well-known non-EU third-party e-mail"),
        ("en", "pre-|and post-|war", "pre- and post-war"),
        ("de", "Kündigungs-|frist, Ein-|und Aus-|gang", "Kündigungsfrist, Ein- und Ausgang"),
        ("fr", "peut-|être un appar-|tement", "peut-être un appartement"),
        (None, "re-|turn so\u00ad|ft", "re-turn soft"),
    ],
)
def test_a_broken_word_is_joined_and_a_real_hyphen_stays(lang, broken, expected):
    assert join_wrapped(broken.split("|"), lang) == expected
