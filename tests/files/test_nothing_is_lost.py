import codecs
import multiprocessing
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.memory.adding import add_to_memory
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.workbench import Options, Workbench
from ppnmt_cli.workbench.delivery import merge
from tests.scripted_model import ScriptedModel, word_by_word

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX processes")
needs_root = pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can act as two users")
OWNER, TEAMMATE, TEAM = 61001, 61002, 61000


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def in_processes(*tasks):
    processes = [multiprocessing.get_context("fork").Process(target=task) for task in tasks]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def add(word, memory="base.tmx"):
    Path(f"{word}.tsv").write_text(f"The {word} is here.\tHier ist {word}.\n")
    add_to_memory(Path(memory), Path(f"{word}.tsv"), None, "en", "de")


def translate(output, profile=None):
    workbench = Workbench()
    workbench.add_model(ScriptedModel(word_by_word({"Good morning": "Guten Morgen"})))
    Path("doc.txt").write_text("Good morning.\n")
    profile = profile or load_profile(source="en", target="de")
    return workbench.translate_files(["doc.txt"], profile, output, Options(model="scripted"))


def backups():
    return [path.read_text() for path in sorted(Path().glob("*.backup-*"))]


@needs_fork
def test_memory_adds_at_once_all_count():
    add("first")
    words = ["cat", "dog", "fox", "owl"]
    assert in_processes(*(lambda word=word: add(word) for word in words)) == [0] * 4
    assert all(f"Hier ist {word}." in Path("base.tmx").read_text() for word in ["first", *words])


@needs_root
@pytest.mark.parametrize("folder_mode", [0o770, 0o1770])
def test_a_teammate_leaves_a_shared_memory_as_its_owners(monkeypatch, folder_mode):
    def as_user(user, word):
        os.setgroups([TEAM])
        os.setgid(user)
        os.setuid(user)
        os.umask(0o077)
        add(word)

    codecs.lookup("ascii")  # The other users may be unable to read Python's modules, so all are loaded first.
    for word in ("warm", "up"):
        add(word)
    with tempfile.TemporaryDirectory() as shared:
        monkeypatch.chdir(shared)
        os.chown(shared, 0, TEAM)
        os.chmod(shared, folder_mode)
        assert in_processes(lambda: as_user(OWNER, "first")) == [0]
        memory = Path("base.tmx")
        os.chown(memory, OWNER, TEAM)
        memory.chmod(0o660)
        assert in_processes(lambda: as_user(TEAMMATE, "cat")) == [0]
        assert in_processes(lambda: as_user(OWNER, "dog")) == [0]
        assert (memory.stat().st_uid, memory.stat().st_gid, memory.stat().st_mode & 0o777) == (OWNER, TEAM, 0o660)
        assert all(f"Hier ist {word}." in memory.read_text() for word in ("first", "cat", "dog"))
        assert not backups()


def test_a_memory_keeps_its_mode_and_its_hard_links():
    add("first")
    Path("base.tmx").chmod(0o640)
    mode = os.stat("base.tmx").st_mode
    add("cat")
    os.link("base.tmx", "linked.tmx")
    add("dog")
    assert "Hier ist dog." in Path("linked.tmx").read_text()
    assert os.stat("base.tmx").st_mode == mode
    assert not backups()


def test_what_another_program_has_just_written_stays():
    Path("base.tmx").write_text("theirs")
    with pytest.raises(UserError, match="just changed"):
        write_atomically(Path("base.tmx"), b"ours", replacing=b"what was read")
    assert Path("base.tmx").read_text() == "theirs"


@needs_fork
def test_the_next_run_removes_what_a_killed_one_left():
    def killed():
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
        write_atomically(Path("secret.txt"), b"client text")

    assert in_processes(killed) == [-signal.SIGKILL]
    assert [path.read_text() for path in Path().glob(".ppnmt-*")] == ["client text"]
    translate("other.txt")
    assert not list(Path().glob(".ppnmt-*"))


def test_a_write_in_progress_is_left_alone(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: check_outputs([Path("other.txt")], []))
    write_atomically(Path("out.txt"), b"whole")
    assert Path("out.txt").read_text() == "whole"


@pytest.mark.parametrize(
    "command",
    [
        "glossary convert pairs.tsv",
        "glossary extract --from pairs.tsv -s en -t de",
        "bag build --from text.txt --lang de",
    ],
)
def test_only_an_edited_result_is_backed_up(command):
    def run():
        result = CliRunner().invoke(app, [*command.split(), "-o", "out.tsv"], catch_exceptions=False)
        assert result.exit_code == 0, result.output

    nouns = ["printer\tDrucker", "invoice\tRechnung", "contract\tVertrag", "tenant\tMieter"]
    pairs = [noun.split("\t") for noun in nouns]
    rows = [f"The {en} is number {n}.\tDer {de} ist Nummer {n}.\n" for en, de in pairs for n in range(6)]
    Path("pairs.tsv").write_text("".join(rows))
    Path("text.txt").write_text("Der Mieter zahlt die Kaution und die Nebenkosten.\n" * 20)
    run()
    run()
    assert not backups()
    Path("out.tsv").write_text("my own\n")
    run()
    assert backups() == ["my own\n"]


def test_a_draft_does_not_replace_a_merged_file_without_a_backup():
    translate("job.xlf")
    drafted = Path("job.xlf").read_text()
    for wording in ("Servus", "Moin"):
        Path("job.xlf").write_text(drafted.replace("Guten Morgen", wording))
        assert merge("job.xlf", "out.txt").is_written
    assert not backups()
    translate("out.txt")
    assert backups() == ["Moin.\n"]


@pytest.fixture
def including():
    Path("inner.txt").write_text("du\n")
    Path("outer.txt").write_text("@include inner.txt\n")
    Path("own.yaml").write_text("source: en\ntarget: de\nbags: [outer.txt]\n")
    return load_profile("own.yaml")


def test_an_included_bag_is_refused_as_an_output(including):
    with pytest.raises(UserError, match=r"inner\.txt"):
        translate("inner.txt", including)
    assert Path("inner.txt").read_text() == "du\n"


def test_a_workbench_notices_an_included_bag_with_the_same_size_and_time(including):
    workbench = Workbench()
    workbench.add_model(ScriptedModel({}))
    first = workbench.pipeline(including, "scripted")
    assert workbench.pipeline(including, "scripted") is first
    shutil.copy2("inner.txt", "before.txt")
    Path("inner.txt").write_text("er\n")
    shutil.copystat("before.txt", "inner.txt")
    assert workbench.pipeline(including, "scripted") is not first


def test_a_file_that_is_open_in_word_is_named_before_any_work(monkeypatch):
    def open_as_on_windows(path, mode="r", *arguments, **options):
        if path.name == "out.txt" and mode == "r+b":
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *arguments, **options)

    Path("out.txt").write_text("open in Word")
    real_open = Path.open
    monkeypatch.setattr(Path, "open", open_as_on_windows)
    with pytest.raises(UserError, match="open in another program"):
        translate("out.txt")


def test_a_file_that_is_opened_in_word_meanwhile_stays(monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    Path("out.txt").write_text("open in Word")
    monkeypatch.setattr(Path, "replace", refuse)
    assert "open in another program" in str(translate("out.txt")[0].error)
    assert Path("out.txt").read_text() == "open in Word"
    assert not backups()
