"""`ppnmt translate` on the toy model."""

import json
import os
from pathlib import Path

import pytest
from lxml import etree

QUESTION, FORMAL, INFORMAL = "Where is your dog?", "Wo ist Ihr Hund?", "Wo ist dein Hund?"
# The toy model writes only short sentences, and so loses most of this one.
FLAGGED = "We need the dog and the key and the car and the table and 12 printers, 47 reports, 93 doctors and 58 keys."
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" target-language="{}" datatype="plaintext" original="a"><body>
<trans-unit id="1"><source>Where is your dog?</source></trans-unit></body></file></xliff>"""


@pytest.fixture
def document(folder):
    (folder / "in.txt").write_text(f"{QUESTION}\n")
    return "in.txt"


@pytest.mark.parametrize("from_file", [False, True])
def test_a_pipe_gets_one_line_for_each_line(translate, from_file):
    text = "{0}\r\n\r\n  {0} {0}\n***\n\t{0}"
    Path("in.txt").write_bytes(text.format(QUESTION).encode())
    result = translate("in.txt" if from_file else "-", stdin=text.format(QUESTION).encode())
    assert (result.exit_code, result.stdout_bytes) == (0, text.format(INFORMAL).encode())
    assert "No findings" in result.stderr


def test_empty_input_gives_empty_output(translate):
    result = translate(stdin="")
    assert (result.exit_code, result.stdout) == (0, "")


def test_languages_alone_translate_unadapted(ppnmt, toy_marian):
    assert ppnmt("translate", "-s", "en", "-t", "German", "--model", toy_marian, stdin=QUESTION).stdout == FORMAL


def test_flags_override_the_profile(translate):
    assert translate("--strength", "0", "--beam", "1", stdin=QUESTION).stdout == FORMAL


def test_a_glossary_flag_brings_its_terms(translate):
    Path("terms.tsv").write_text("en\tde\ndog\tKöter\n", encoding="utf-8")
    result = translate("--glossary", "terms.tsv", stdin=QUESTION)
    assert result.stdout == "Wo ist dein Köter?"
    assert "1 of 1 term used" in result.stderr


def test_diff_in_a_pipe(translate):
    assert translate("--diff", stdin=f"{QUESTION}\n\n").stdout == "Wo ist [-Ihr-]{+dein+} Hund?\n\n"


def test_json_has_one_object_for_each_segment(translate, document):
    Path(document).write_text(f"{QUESTION}\n\n")
    first, blank = map(json.loads, translate(document, "--json").stdout.splitlines())
    assert (first["file"], first["location"], first["source"]) == ("in.txt", "line 1", QUESTION)
    assert (first["translation"], first["unadapted"], first["findings"]) == (INFORMAL, FORMAL, [])
    causes = [{"kind": "bag", "name": "du"}]
    assert first["sentences"][0]["changes"] == [{"old": "Ihr", "new": "dein", "causes": causes, "direct": True}]
    assert blank["translation"] == ""


def test_no_diff_skips_the_unadapted_translation(translate):
    assert json.loads(translate("--json", "--no-diff", stdin=QUESTION).stdout)["unadapted"] is None


def test_json_goes_to_an_output_file_that_is_named_so(translate, document):
    assert translate(document, "--json", "-o", "out.jsonl").stdout == ""
    assert json.loads(Path("out.jsonl").read_text())["translation"] == INFORMAL


def test_findings_fail_only_a_strict_run(translate):
    lenient, strict = translate(stdin=FLAGGED), translate("--strict", "--quiet", stdin=FLAGGED)
    assert (lenient.exit_code, strict.exit_code) == (0, 3)
    assert strict.stdout == lenient.stdout != ""
    assert "<stdin>, line 1: " in strict.stderr
    clean = translate("--strict", "--quiet", stdin=QUESTION)
    assert (clean.exit_code, clean.stderr) == (0, "")


def test_one_run_writes_the_output_a_report_and_a_memory(translate, document):
    result = translate(document, "-o", "new/out.txt", "--report", "review.html", "--tmx", "run.tmx")
    assert (result.exit_code, result.stdout) == (0, "")
    assert Path("new/out.txt").read_text() == f"{INFORMAL}\n"
    assert "<del>Ihr</del><ins>dein</ins>" in Path("review.html").read_text(encoding="utf-8")
    assert etree.parse("run.tmx").xpath("//seg/text()") == [QUESTION, INFORMAL]
    again = translate(document, "--memory", "run.tmx", "--json")
    assert json.loads(again.stdout)["origin"] == "model"
    assert "left out 1 unit of unreviewed machine output" in again.stderr


@pytest.mark.parametrize("option", ["-o", "--report", "--tmx"])
@pytest.mark.parametrize("name", ["in.txt", "link.txt", "hard.txt", "toy.yaml", "du.txt"])
def test_no_input_is_overwritten(translate, document, option, name):
    Path("link.txt").symlink_to(document)
    os.link(document, "hard.txt")
    before = Path(name).read_bytes()
    result = translate(document, option, name)
    assert result.exit_code == 1
    assert "would overwrite an input" in result.stderr
    assert Path(name).read_bytes() == before


def test_a_full_disk_leaves_the_old_output(translate, document, folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("out.txt").write_text("old")
    files = set(folder.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    result = translate(document, "-o", "out.txt")
    assert result.exit_code == 1
    assert "out.txt: cannot write it: No space left" in result.stderr
    assert (Path("out.txt").read_text(), set(folder.iterdir())) == ("old", files)


def test_one_bad_file_does_not_stop_the_rest(translate):
    Path("job/sub").mkdir(parents=True)
    Path("job/a.txt").write_text(QUESTION)
    Path("job/broken.xlf").write_text("<xliff>\n<file>")
    Path("job/logo.png").write_bytes(b"\x89PNG\0")
    Path("job/sub/b.xlf").write_text(XLIFF.format("de"))
    result = translate("job", "missing.txt", "-o", "out")
    assert result.exit_code == 1
    assert sorted(path.as_posix() for path in Path("out").rglob("*.*")) == ["out/a.txt", "out/sub/b.xlf"]
    assert Path("out/a.txt").read_text() == INFORMAL
    assert INFORMAL in Path("out/sub/b.xlf").read_text()
    assert "broken.xlf:2" in result.stderr
    assert "logo.png" in result.stderr
    assert "2 of 4 files not translated" in result.stderr


def test_several_text_files_do_not_run_together(translate):
    for name in ("a.txt", "b.txt"):
        Path(name).write_text(QUESTION)
    assert translate("a.txt", "b.txt").stdout == f"{INFORMAL}\n{INFORMAL}"


def test_two_files_of_one_name_are_refused(translate, document):
    Path("sub").mkdir()
    Path("sub/in.txt").write_text(QUESTION)
    assert "two results would be written" in translate(document, "sub/in.txt", "-o", "out").stderr
    assert not Path("out").exists()


def test_a_bilingual_file_supplies_its_languages(ppnmt, toy_marian):
    result = ppnmt("translate", "--format", "xliff", "--model", toy_marian, stdin=XLIFF.format("de-DE"))
    assert f">{FORMAL}</target>" in result.stdout


def test_a_clash_of_languages_is_an_error(translate):
    Path("in.xlf").write_text(XLIFF.format("fr"))
    result = translate("in.xlf", "-o", "out.xlf")
    assert result.exit_code == 1
    assert "in.xlf: the file's target language is fr, but de was asked for" in result.stderr
    assert not Path("out.xlf").exists()


def test_a_missing_model_is_reported_once(translate, document):
    Path("other.txt").write_text(QUESTION)
    result = translate(document, "other.txt", "--model", "./nowhere")
    assert (result.exit_code, result.stdout, result.stderr.count("nowhere")) == (1, "", 1)


def test_wrapped_text_gets_a_hint_in_a_pipe_too(translate):
    wrapped = "the dog is big and the table is small and the key is old and\n" * 3
    assert "--unwrap" in translate(stdin=wrapped).stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 2, "Which languages?"),
        (["-s", "en", "-t", "qq"], 2, "unknown language 'qq'"),
        (["-p", "formal-de", "--strength", "nan"], 2, "--strength"),
        (["-p", "formal-de", "--format", "xlif"], 2, "Did you mean 'xliff'?"),
        (["-p", "formal-de", "-o", ""], 2, "it is empty"),
        (["-p", "formal-de", "--report", "-"], 2, "need a file's name"),
        (["-p", "informel-de"], 1, "Did you mean 'informal-de'?"),
        (["-p", "formal-de", "missing.txt"], 1, "missing.txt: cannot read it"),
        (["-p", "formal-de", "in.txt", "-o", "out.docx"], 1, "cannot convert text to docx"),
        (["-p", "formal-de", "in.docx", "-o", "out.pdf"], 1, "cannot convert docx to pdf"),
        (["-p", "formal-de", "in.srt", "-o", "out.vtt"], 1, "cannot convert srt to vtt"),
        (["-p", "formal-de", "-o", "out.po"], 1, "name that with --format"),
        (["-p", "formal-de", "in.txt", "--xliff", "2.0", "-o", "out.txt"], 1, "the extension .xlf"),
        (["-p", "formal-de", "job.xlf", "-o", "out.docx"], 1, "ppnmt merge"),
        (["-p", "formal-de", "inn.txt"], 1, "Did you mean 'in.txt'?"),
        (["-p", "formal-de", "Open the door."], 1, "pipe it in"),
        (["-p", "formal"], 1, "Choose one of: formal-de, formal-es"),
        (["-p", "formal-de", "-g", "."], 1, "'.' is a folder"),
        (["-p", "formal-de", "-g", "terms.xlsx"], 1, "there is no glossary 'terms.xlsx'"),
        (["-p", "formal-de", "in.txt", "in.docx"], 1, "Give -o a folder"),
        (["-s", "en", "-t", "en", "in.txt"], 1, "both en"),
    ],
)
def test_bad_requests(ppnmt, document, arguments, code, message):
    result = ppnmt("translate", *arguments, stdin="")
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("option", "name", "advice"),
    [
        ("--profile", "a.xlsx", "Save it as UTF-8 text."),
        ("--memory", "a.sdltm", "Export it as TMX"),
        ("--glossary", "a.tmx", "Pass it with --memory"),
    ],
)
def test_a_file_of_the_wrong_kind_gets_advice_that_applies(ppnmt, folder, option, name, advice):
    (folder / name).write_bytes(bytes(range(256)))
    result = ppnmt("translate", "-p", "formal-de", option, name, stdin="Yes")
    assert result.exit_code == 1
    assert advice in result.stderr
    assert "--encoding" not in result.stderr


@pytest.mark.parametrize("name", ["a.csv", "a.toml", "a.ini"])
def test_keys_and_values_are_translated_as_text_only_on_request(translate, folder, name):
    (folder / name).write_text("Good morning.")
    assert "--format text" in translate(name).stderr
    assert translate(name, "--format", "text", "-o", f"de.{name}").exit_code == 0
