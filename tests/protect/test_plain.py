import io
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.errors import UserError
from ppnmt_cli.files import text as files
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.formats import plain
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.plain import PlainText, stream_lines
from ppnmt_cli.segments import Translation

GERMAN = "Die Größe der Tür ändert sich nicht, wenn Sie „Öffnen“ wählen.\r\nDas kostet 5 € für jeden Schlüssel.\r\n"
WRAPPED = (
    "Care\n\nThe machine needs very little care, as long as you keep the\n"
    "filter clean and never let the water tank run completely\ndry.\n\n- Rinse it\n- Dry it\n"
)
line_texts = st.lists(st.sampled_from(["\n", "\r\n", "\r", "\f", "\u2028", " ", "word", "größer", "\U00100000"]))


class Trickle(io.BytesIO):
    def read1(self, size=-1):
        return super().read1(1)


def texts(document):
    return [segment.display() for segment in document.segments]


def streamed(stream, **options):
    windows = stream_lines(stream, ReadOptions(**options))
    return [(line.segment.display(), line.ending) for window in windows for line in window]


@given(line_texts.map("".join))
def test_lines_and_their_ends_hold(text):
    document = PlainText(text.encode(), "a.txt", ReadOptions(encoding="utf-8"))
    translations = [Translation(segment, segment.text.replace("word", "Wort")) for segment in document.segments]
    assert document.write(translations, "de").decode() == text.replace("word", "Wort")
    assert len(document.segments) == len(text.encode().splitlines())


@given(line_texts.map("".join), st.booleans())
def test_a_stream_gives_a_files_lines_however_its_bytes_arrive(text, unwrap):
    document = PlainText(text.encode(), "a.txt", ReadOptions("utf-8", unwrap))
    assert [line for line, _ in streamed(Trickle(text.encode()), encoding="utf-8", unwrap=unwrap)] == texts(document)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_are_recognised(encoding):
    assert texts(PlainText(GERMAN.encode(encoding), "a.txt")) == GERMAN.splitlines()
    assert streamed(io.BytesIO(GERMAN.encode(encoding))) == [(line, "\r\n") for line in GERMAN.splitlines()]


@pytest.mark.parametrize("text", ["é", "Ö", "a’s", "📦", "C++ +AGE- x", "~{ab~}", "x" * 300_000 + "ü"])
def test_utf8_is_never_taken_for_something_else(text):
    assert files.decode_text(text.encode(), "a.txt") == text


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), None, "binary"),
        (b"ok\n\xff\n", "utf-8", "a.txt:2"),
        (b"ok", "klingon", "unknown encoding"),
        (b"ok", "hex", "unknown encoding"),
    ],
)
def test_bad_bytes_are_refused(data, encoding, message):
    with pytest.raises(UserError, match=message):
        PlainText(data, "a.txt", ReadOptions(encoding))
    with pytest.raises(UserError):
        streamed(io.BytesIO(data), encoding=encoding)


def test_unwrap_joins_paragraphs_but_not_headings_or_lists():
    paragraph = " ".join(WRAPPED.splitlines()[2:5])
    document = PlainText(WRAPPED.encode(), "a.txt", ReadOptions(unwrap=True))
    assert texts(document) == ["Care", "", paragraph, "", "- Rinse it", "- Dry it"]


def test_only_a_wrapped_file_gets_the_hint():
    assert "--unwrap" in PlainText(WRAPPED.encode(), "a.txt").hints[0]
    assert not PlainText(GERMAN.encode(), "a.txt").hints


def test_limits(monkeypatch, tmp_path):
    monkeypatch.setattr(plain, "MAX_LINE_LENGTH", 10)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    (tmp_path / "a.txt").write_text("ok\nmuch too long a line")
    with pytest.raises(UserError, match=r"a\.txt:2: a line is over 10"):
        PlainText((tmp_path / "a.txt").read_bytes(), "a.txt")
    with pytest.raises(UserError, match="the file is over"):
        files.read_bytes(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left on device"), UserError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_no_draft(monkeypatch, tmp_path, failure, raised):
    def fail(descriptor):
        raise failure

    path = tmp_path / "out" / "a.txt"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_atomically(path, b"new")
    assert [(each, each.read_bytes()) for each in path.parent.iterdir()] == [(path, b"old")]


def test_a_write_follows_links_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)
