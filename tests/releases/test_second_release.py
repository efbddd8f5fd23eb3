"""The jobs and memories that users stored with the second release.

That release wrote or read every file in `546a332/`, with the model in `f1a4dce/`. Never edit them: a failure here is a
broken promise.
"""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.segments import Segment

STORED = Path(__file__).with_name("546a332")
VERSIONS = ["1.2", "2.0"]


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "work"))


def ppnmt(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def words_by_band(*arguments):
    bands = json.loads(ppnmt("count", *arguments, "--json").stdout)["bands"]
    return {band: tally["words"] for band, tally in bands.items() if tally["words"]}


def remembered(memory, source):
    found = Memory.load([memory], "en", "de").exact(Segment(source))
    return found and found.target


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(("original", "units", "drafts"), [("doc.txt", 7, 6), ("page.html", 2, 2)])
def test_a_job_merges_as_it_did(version, original, units, drafts):
    told = ppnmt("merge", f"{Path(original).stem}-{version}.xlf", "-o", f"new-{original}").stderr
    assert Path(f"new-{original}").read_bytes() == Path(f"merged-{original}").read_bytes()
    assert f"Merged {units} units" in told
    assert f"unreviewed machine output: {drafts}." in told


@pytest.mark.parametrize("version", VERSIONS)
def test_a_job_counts_as_it_did(version):
    assert words_by_band(f"doc-{version}.xlf") == {}
    assert words_by_band(f"doc-{version}.xlf", "--redo", "--memory", "client.tmx") == {"75-84%": 24, "new": 29}
    assert words_by_band(f"page-{version}.xlf", "--redo") == {"new": 4}, "its tags may have been moved"


@pytest.mark.parametrize("version", VERSIONS)
def test_its_checksums_still_tell_an_edit_from_a_draft(version):
    job = Path(f"doc-{version}.xlf")
    job.write_bytes(job.read_bytes().replace(b"Deren ist alt.", b"Danke!"))
    assert words_by_band(str(job), "--redo") == {"new": 45}
    assert "unreviewed machine output: 5" in ppnmt("memory", "add", "client.tmx", "--from", str(job)).stdout
    assert remembered("client.tmx", "Thank you, and I hope you love it!") == "Danke!"


def test_its_corrections_still_win():
    assert words_by_band("doc.txt", "--memory", "client.tmx") == {"100%": 5, "75-84%": 24, "new": 29}
    standing = Memory.load(["client.tmx"], "en", "de").standing("Welcome to your new office")
    assert [entry.target for entry in standing] == ["Willkommen im neuen Büro"]


def test_the_machine_output_of_its_export_is_still_no_match():
    assert remembered("run.tmx", "Welcome to your new flat") == "Willkommen in der neuen Wohnung"
    assert remembered("run.tmx", "Thank you, and I hope you love it!") is None
