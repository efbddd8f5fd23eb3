import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.bitext import read_pairs, read_texts
from tests.formats.documents import docx, paragraph, run

BILINGUAL = {
    "a.tsv": "Big, old\tGroß, alt\n\nYes\tJa\n",
    "b.tsv": "Our memory\nid\tde\ten\n1\tGroß, alt\tBig, old\n2\tJa\tYes\n",
    "c.tsv": '"en"\t"de"\r\n"Big, old"\t"Groß, alt"\r\n"Yes"\t"Ja"\r\n',
    "a.csv": 'source,target\r\n"Big, old","Groß, alt"\r\nYes,Ja\r\n',
    "b.csv": "sep=;\nEnglish;German\nBig, old;Groß, alt\n;\nYes;Ja\n",
    "c.csv": "Our memory\n\nsource;target;note\nBig, old;Groß, alt;\nYes;Ja;short, fine\n",
    "a.jsonl": '{"source": "Big, old", "reference": "Groß, alt"}\n{"source": "Yes", "target": "Ja"}\n',
    "a.po": 'msgid "Big, old"\nmsgstr "Groß, alt"\nmsgid "Yes"\nmsgstr "Ja"\n#, fuzzy\nmsgid "No"\nmsgstr "Nie"\n',
    "a.xlf": '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
    '<trans-unit><source>Big, old</source><target><g id="1">Groß</g>, alt</target></trans-unit>'
    "<trans-unit><source>Yes</source><target>Ja</target></trans-unit></body></file></xliff>",
    "a.tmx": '<tmx><body><tu><tuv lang="en"><seg>Big, old</seg></tuv><tuv lang="de"><seg>Groß, alt</seg></tuv></tu>'
    '<tu><tuv lang="de"><seg>Ja</seg></tuv><tuv lang="en"><seg>Yes</seg></tuv></tu></body></tmx>',
}


@pytest.mark.parametrize("name", BILINGUAL)
def test_every_bilingual_format_gives_the_same_pairs_and_target_side(name, tmp_path):
    (path := tmp_path / name).write_text(BILINGUAL[name], "utf-8")
    assert read_pairs(path, "en", "de").pairs == [("Big, old", "Groß, alt"), ("Yes", "Ja")]
    assert read_texts(path, "de") == ["Groß, alt", "Ja"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", b"Ein **Wort** mehr\n\n    code"),
        ("a.html", b"<p>Ein <b>Wort</b> mehr<script>code</script>"),
        ("a.docx", docx(paragraph(run("Ein "), run("Wort", "<w:b/>"), run(" mehr")))),
        ("a.srt", b"1\n00:00:01,000 --> 00:00:02,000\nEin <i>Wort</i> mehr\n"),
    ],
)
def test_a_document_gives_its_text_without_markup(name, data, tmp_path):
    (tmp_path / name).write_bytes(data)
    assert read_texts(tmp_path / name) == ["Ein Wort mehr"]


def test_parallel_files_need_the_same_number_of_lines(tmp_path):
    files = tmp_path / "a.en", tmp_path / "a.de"
    files[0].write_text("Yes\nNo\n")
    files[1].write_text("Ja\r\nNein")
    assert read_pairs(files).pairs == [("Yes", "Ja"), ("No", "Nein")]
    files[1].write_text("Ja\n")
    with pytest.raises(UserError, match="same line"):
        read_pairs(files)


@pytest.mark.parametrize(
    ("name", "text"), [("a.tsv", "Yes\tJa\nNo\n"), ("a.jsonl", '\n{"source": 1}'), ("a.jsonl", "\n{")]
)
def test_a_bad_row_is_named_with_its_line(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=f"{name}:2: "):
        read_pairs(tmp_path / name)
