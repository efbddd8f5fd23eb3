"""The command as a process: pipes, signals, a terminal, and what it imports."""

import contextlib
import os
import re
import signal
from pathlib import Path

import pytest

pty = pytest.importorskip("pty")

QUESTION, ANSWER = b"Where is your dog?\n", b"Wo ist dein Hund?\n"


@pytest.fixture
def cached(translate, toy_profile):
    """Arguments under which QUESTION needs no model, so that a process starts quickly."""
    translate(stdin=QUESTION)
    translate("--diff", stdin=QUESTION)
    return "translate", "--profile", toy_profile


def ask(process, line):
    process.stdin.write(line)
    process.stdin.flush()
    return process.stdout.readline()


def imported_by(start, *arguments, stdin=b""):
    output, log = start(*arguments, python=("-X", "importtime")).communicate(stdin)
    return output, set(re.findall(r"\| +(\w+)", log.decode()))


def test_help_imports_nothing_heavy(start):
    output, imported = imported_by(start, "translate", "--help")
    assert b"--profile" in output
    assert "typer" in imported
    assert not imported & {"torch", "transformers", "numpy", "sacremoses", "sacrebleu", "huggingface_hub"}


def test_a_cached_run_imports_no_torch(start, cached):
    output, imported = imported_by(start, *cached, stdin=QUESTION)
    assert output == ANSWER
    assert "torch" not in imported


def test_a_slow_pipe_is_answered_as_it_comes(start, cached):
    process = start(*cached)
    assert [ask(process, line) for line in (QUESTION, b"\n", QUESTION)] == [ANSWER, b"\n", ANSWER]
    assert process.communicate()[0] == b""
    assert process.returncode == 0


def test_a_closed_pipe_ends_quietly(start, cached):
    process = start(*cached)
    assert ask(process, QUESTION) == ANSWER
    process.stdout.close()
    process.stdin.write(QUESTION)
    process.stdin.close()
    assert (process.wait(), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_interrupt_is_quiet_and_leaves_the_old_output(start, cached, folder, sent, code):
    Path("out.txt").write_text("old")
    files = set(folder.iterdir())
    # A test run in the background inherits an ignored SIGINT.
    process = start(*cached, "--diff", "-o", "out.txt", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert b"dein" in ask(process, QUESTION)
    process.send_signal(sent)
    assert (process.wait(), process.stderr.read()) == (code, b"")
    assert (Path("out.txt").read_text(), set(folder.iterdir())) == ("old", files)


def test_closed_standard_streams_are_no_obstacle(start, cached):
    Path("in.txt").write_bytes(QUESTION)
    assert start(*cached, "in.txt", "-o", "out.txt", preexec_fn=lambda: os.closerange(0, 3)).wait() == 0
    assert Path("out.txt").read_bytes() == ANSWER


def test_a_redirect_cannot_append_to_the_input(start, cached):
    Path("in.txt").write_bytes(QUESTION)
    with open("in.txt", "ab") as file:
        assert b"goes to an input" in start(*cached, "in.txt", stdout=file).communicate()[1]
    assert Path("in.txt").read_bytes() == QUESTION


def test_a_terminal_shows_the_review(start, cached, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    Path("[bold]in.txt").write_bytes(QUESTION)
    screen, terminal = pty.openpty()
    process = start(*cached, "[bold]in.txt", stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as reader:
        while chunk := reader.read(4096):
            shown += chunk
    text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown.decode())
    assert process.wait() == 0
    for expected in ("Where is your dog?", "Wo ist [-Ihr-]{+dein+} Hund?", "bag du: Ihr → dein", "1 adapted"):
        assert expected in text
    assert re.search(r"\[bold\]in\.txt.* 1/1", text)
