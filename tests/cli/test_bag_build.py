from pathlib import Path

import pytest

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.bags.word_counts import count_words
from ppnmt_cli.settings import BagRef


def weights(result):
    Path("built.txt").write_bytes(result.stdout_bytes)
    return {entry.text: entry.weight for entry in read_bag(Path("built.txt")).entries}


def test_one_file_yields_its_subject(ppnmt, pytestconfig):
    result = ppnmt("bag", "build", "--from", pytestconfig.rootpath / "examples" / "examples.txt", "--top", "10")
    bag = weights(result)
    assert "German" in result.stderr
    assert len(bag) == 10
    assert {"Mietvertrag", "Hausverwaltung", "Mietpartei"} <= set(bag)
    assert not {"die", "Die", "und", "der"} & set(bag)


def test_contrastive_writes_both_sides(ppnmt):
    Path("du.txt").write_text("Wann kommst du?\nWann gehst du?\n")
    Path("sie.txt").write_text("Wann kommen Sie?\nWann gehen Sie?\n")
    options = "--method", "contrastive", "--lang", "de", "--top", "1"
    assert weights(ppnmt("bag", "build", "--from", "du.txt", "--against", "sie.txt", *options)) == {"du": 1, "Sie": -1}


def test_only_a_contrast_of_address_is_binding(ppnmt):
    Path("own.txt").write_text("Nimmst du die Tablette?\n")
    options = "--method", "contrastive", "--lang", "de", "--from", "own.txt", "--against", "other.txt"
    for other, flagged in (("Speichern Sie die Datei?", ["Sie"]), ("Speichert er die Datei?", [])):
        Path("other.txt").write_text(other)
        assert weights(ppnmt("bag", "build", *options))["Datei"] == -1
        findings = Bags([BagRef(Path("built.txt"))], 1.0, "de").unwanted("Do you save the file?", other)
        assert [other[hit.start : hit.end] for _, hit in findings] == flagged


def test_a_bilingual_file_gives_its_target_side(ppnmt, home):
    Path("past.tsv").write_text("en\tde\nTake the tablet.\tNimm die Tablette.\nthe tablet\tdie Tablette\n")
    result = ppnmt("bag", "build", "--from", "past.tsv", "--lang", "de", "--top", "1", "-o", home / "bags/pills.txt")
    assert result.stdout == ""
    assert ppnmt("bag", "show", "pills").stdout.splitlines()[1:] == ["Tablette"]
    assert "pills\tuser\t" in ppnmt("bag", "list").stdout


def test_capitals_count_only_inside_a_sentence():
    counts = count_words(["Fieber kommt. Kommt das Fieber? Siehe https://example.com und {name}."], "de")
    assert counts == {"Fieber": 2, "kommt": 2, "das": 1, "siehe": 1, "und": 1}


@pytest.mark.parametrize(
    ("text", "options", "code", "message"),
    [
        ("", [], 1, "there are no words"),
        ("12 34", [], 1, "there are no words"),
        ("und der die", ["--lang", "de"], 1, "no word sets this text apart"),
        ("你好", ["--lang", "zh"], 1, "cannot tell words apart"),
        ("Fieber", ["-o", "in.txt"], 1, "would overwrite an input"),
        ("Fieber", ["--method", "contrastive"], 2, "--against"),
    ],
)
def test_bad_requests(ppnmt, text, options, code, message):
    Path("in.txt").write_text(text, encoding="utf-8")
    result = ppnmt("bag", "build", "--from", "in.txt", *options)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr
