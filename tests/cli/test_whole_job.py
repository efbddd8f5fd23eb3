"""Quote, draft, post-edit and deliver, on the toy model."""

import json
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from tests.formats.documents import docx, paragraph, run
from tests.formats.packages import trados_package

QUESTION, FORMAL, INFORMAL = "Where is your dog?", "Wo ist Ihr Hund?", "Wo ist dein Hund?"
TWO = f"{QUESTION} I see the car."
SAMPLES = {
    "a.txt": f"  {TWO}\r\n\r\n***\n17\n{QUESTION}",
    "a.md": f"# {QUESTION}\n\n- I see the **car**. {QUESTION}\n",
    "a.html": f"<p>I see the <a href=x>car</a>. {QUESTION}</p>",
    "a.po": f'msgctxt "menu"\nmsgid "{TWO}\\n"\nmsgstr ""\n',
    "a.srt": f"1\n00:00:01,000 --> 00:00:09,000\n{TWO}\n",
    "a.docx": docx(paragraph(run("I see the "), run("car", "<w:b/>"), run(f". {QUESTION}"))),
}


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    write(name, text.replace(old, new, 1))


@pytest.fixture
def job(translate):
    assert translate(write("in.txt", f"{TWO}\n"), "-o", "job.xlf").exit_code == 0
    return "job.xlf"


@pytest.mark.parametrize("version", [[], ["--xliff", "2.1"]])
@pytest.mark.parametrize("name", SAMPLES)
def test_merged_unedited_it_equals_the_direct_translation(ppnmt, translate, name, version):
    source = write(f"client/{name}", SAMPLES[name])
    translate(source, "-o", f"direct-{name}")
    translate(source, "-o", "work/job.xlf", *version)
    assert ppnmt("merge", "work/job.xlf", "-o", f"merged-{name}").exit_code == 0
    assert Path(f"merged-{name}").read_bytes() == Path(f"direct-{name}").read_bytes()


def test_a_job_from_the_standard_input_carries_its_original(ppnmt, translate):
    translate("--unwrap", "-o", "job.xlf", stdin="Where is\nyour dog?\n")
    ppnmt("merge", "job.xlf", "-o", "out.txt")
    assert Path("out.txt").read_text() == f"{INFORMAL}\n"
    assert "--format xliff" in translate("-o", "again.xlf", stdin=Path("job.xlf").read_text()).stderr


def test_a_folder_becomes_a_job_for_each_file(translate):
    write("client/a.txt", QUESTION)
    assert translate("client", "--xliff", "1.2", "-o", "jobs").exit_code == 0
    assert etree.parse("jobs/a.txt.xlf").findtext(".//{*}target") == INFORMAL


def test_corrections_reach_the_file_and_survive_redo(ppnmt, translate, job):
    edit(job, "Ich sehe den Wagen.", "Da steht das Auto.")
    translate(job, "--redo", "--strength", "0", "-o", "again.xlf")
    result = ppnmt("merge", "again.xlf", "-o", "out.txt")
    assert Path("out.txt").read_text() == f"{FORMAL} Da steht das Auto.\n"
    assert "Still unreviewed machine output: 1." in result.stderr


def test_a_problem_stops_the_merge_unless_it_is_forced(ppnmt, job):
    edit(job, INFORMAL, "")
    result = ppnmt("merge", job, "-o", "out.txt")
    assert (result.exit_code, Path("out.txt").exists()) == (1, False)
    assert "unit 1 (line 1): the target is empty" in result.stderr
    assert ppnmt("merge", job, "-o", "out.txt", "--force").exit_code == 0
    assert Path("out.txt").read_text().startswith(QUESTION)


def test_an_original_that_has_moved_is_asked_for(ppnmt, job):
    Path("in.txt").rename("moved.txt")
    assert "--original" in ppnmt("merge", job, "-o", "out.txt").stderr
    assert ppnmt("merge", job, "-o", "out.txt", "--original", "moved.txt").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["job.xlf", "-o", "in.txt"], "would overwrite an input"),
        (["job.xlf", "-o", "out.docx"], "cannot convert text to docx"),
        (["in.txt", "-o", "out.txt"], "not well-formed XML"),
    ],
)
def test_bad_merges(ppnmt, job, arguments, message):
    result = ppnmt("merge", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_second_run_keeps_corrections_as_a_backup(translate, job):
    assert "backup" not in translate("in.txt", "--strength", "0", "-o", job).stderr
    for number, correction in enumerate(["Karren", "Pkw"], 1):
        edit(job, "Wagen", correction)
        result = translate("in.txt", "-q", "-o", job)
        assert (result.exit_code, f"job.backup-{number}.xlf" in result.stderr) == (0, True)
    assert "Karren" in Path("job.backup-1.xlf").read_text()
    assert "Pkw" in Path("job.backup-2.xlf").read_text()
    assert "Wagen" in Path(job).read_text()


def test_a_file_that_ppnmt_never_wrote_is_kept_too(ppnmt, translate, job):
    ppnmt("merge", job, "-o", write("out.txt", "mine"))
    translate("in.txt", "--tmx", write("client.tmx", "theirs"))
    assert (Path("out.backup-1.txt").read_text(), Path("client.backup-1.tmx").read_text()) == ("mine", "theirs")


def test_the_memory_of_a_run_holds_sentences(translate):
    translate(write("a.html", SAMPLES["a.html"]), "--tmx", "run.tmx")
    assert [each.text for each in etree.parse("run.tmx").iter("seg")] == [
        "I see the ",
        "Ich sehe den ",
        QUESTION,
        INFORMAL,
    ]


def test_a_target_that_is_too_long_for_its_unit_is_a_finding(translate):
    units = f'<trans-unit id="1" maxwidth="9" size-unit="char"><source>{QUESTION}</source></trans-unit>'
    result = translate(write("a.xlf", f"<xliff><file><body>{units}</body></file></xliff>"), "-o", "b.xlf", "--strict")
    assert result.exit_code == 3
    assert "unit 1: too-long: 17 characters, where the file allows 9" in result.stderr


@pytest.mark.parametrize(
    ("output", "name", "kind"),
    [("b.sdlrpx", "b.sdlrpx", b"Return"), ("b.sdlppx", "b.sdlppx", b"Project"), ("out/", "out/a.sdlrpx", b"Return")],
)
def test_a_package_is_of_the_kind_that_its_name_says(translate, output, name, kind):
    assert translate(write("a.sdlppx", trados_package(QUESTION, "de-DE", "fr-FR")), "-o", output).exit_code == 0
    assert kind + b"Package" in zipfile.ZipFile(name).read("p.sdlproj")
    assert INFORMAL.encode() in zipfile.ZipFile(name).read("de-DE/a.sdlxliff")


def test_a_quote_needs_neither_a_model_nor_languages(ppnmt):
    write("past.tsv", "en\tde\nThe valve is closed.\tZu.\nAlways turn the red wheel slowly to the left side.\tLinks.\n")
    write(
        "a.html",
        "<p>The valve is closed. Call <b>us</b> now.</p><p>Always turn the red wheel slowly to the right side.",
    )
    write("b.md", "1. Call *us* now.\n\n17\n\n日本語。")
    counts = json.loads(ppnmt("count", "a.html", "b.md", "--memory", "past.tsv", "--json").stdout)
    assert {band: tuple(tally.values()) for band, tally in counts["bands"].items() if tally["segments"]} == {
        "100%": (1, 4, 17),
        "repetitions": (1, 3, 10),
        "85-94%": (1, 10, 42),
        "new": (2, 6, 14),
    }
    assert [file["total"]["segments"] for file in counts["files"]] == [3, 2]


def test_a_quote_goes_on_after_a_bad_file(ppnmt):
    result = ppnmt("count", "missing.txt", write("a.txt", f"{TWO}\n{QUESTION}"))
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "a.txt\ttotal\t3\t12\t41")
