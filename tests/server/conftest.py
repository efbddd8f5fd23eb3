"""Every server here listens on loopback, and every client is given its address."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

FORMAL = "Sie\nIhr\nIhnen\ndu\t-1\ndein\t-1\ndir\t-1\ndich\t-1\n"


class Running:
    def __init__(self, root, folder, *arguments):
        self.folder = folder
        environment = os.environ | {"PYTHONPATH": str(root), "PPNMT_HOME": str(folder / "home"), "HF_HUB_OFFLINE": "1"}
        command = [sys.executable, "-m", "ppnmt_cli", "serve", "--port", "0", "--threads", "1", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )
        self.banner = ""
        for line in self.process.stderr:
            self.banner += line
            if line.startswith("Ctrl-C"):
                break
        ready = re.search(r"ready at http://localhost:(\d+)", self.banner)
        assert ready, self.banner
        self.port = int(ready[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=120, **options)

    def post(self, path, **options):
        return requests.post(self.url + path, timeout=120, **options)

    def translate(self, text, prefix="", **fields):
        reply = self.post(f"{prefix}/v2/translate", json={"text": [text], "target_lang": "DE", **fields})
        assert reply.ok, reply.text
        return reply.json()["translations"][0]["text"]

    def stop(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def write_client(folder: Path, model: Path) -> None:
    """Acme is formal and has its own terms and memory. Beta is another client."""
    files = {
        "acme.yaml": f"source: en\ntarget: de\nmodels: ['{model}']\nbags: [sie.txt]\n"
        "glossaries: [acme.tsv]\nmemories: [past.tsv]\n",
        "beta.yaml": f"source: en\ntarget: de\nmodels: ['{model}']\nglossaries: [beta.tsv]\n",
        "sie.txt": FORMAL,
        "acme.tsv": "printer\tPlotter\n",
        "beta.tsv": "dog\tKöter\n",
        "past.tsv": "Good morning.\tMoin.\nA <g0>big</g0> dog<x1/> is here.\tEin <g0>großer</g0> Hund<x1/> ist da.\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


@pytest.fixture(scope="session")
def server(pytestconfig, tmp_path_factory, toy_marian):
    folder = tmp_path_factory.mktemp("served")
    write_client(folder, toy_marian)
    (folder / "flag.tsv").write_text("car\tPkw\n")
    running = Running(pytestconfig.rootpath, folder, "-p", "acme.yaml", "-p", "beta.yaml", "-g", "flag.tsv")
    yield running
    running.stop()


@pytest.fixture
def client_folder(tmp_path, toy_marian, monkeypatch):
    write_client(tmp_path, toy_marian)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def start(pytestconfig, client_folder):
    started = []

    def run(*arguments):
        started.append(Running(pytestconfig.rootpath, client_folder, *arguments))
        return started[-1]

    yield run
    for running in started:
        running.stop()
