import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def ppnmt():
    """Run the command in this process."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def toy_profile(folder, toy_marian):
    """An informal profile for the toy model, which is formal when left alone."""
    (folder / "du.txt").write_text("du\ndein\ndir\ndich\nSie\t-1\nIhr\t-1\nIhnen\t-1\n")
    (folder / "toy.yaml").write_text(f"source: en\ntarget: de\nmodels: ['{toy_marian}']\nbags: [du.txt]\n")
    return "toy.yaml"


@pytest.fixture
def translate(ppnmt, toy_profile):
    return lambda *arguments, stdin=None: ppnmt("translate", "--profile", toy_profile, *arguments, stdin=stdin)


@pytest.fixture
def start(pytestconfig, monkeypatch):
    """Start the command as a process of its own, for tests of pipes, terminals and signals."""
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    processes = []

    def run(*arguments, python=(), **streams):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        command = [sys.executable, *python, "-m", "ppnmt_cli", *map(str, arguments)]
        processes.append(subprocess.Popen(command, **streams))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.wait()
