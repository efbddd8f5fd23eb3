"""The command end to end on a real model, with the bundled profiles and the README's examples."""

import json
import re
import socket

import pytest


@pytest.fixture
def translate(ppnmt, t5_small, monkeypatch):
    def refuse(*arguments):
        pytest.fail("A run with its model on disk must not touch the network.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    return lambda *arguments, stdin=None: ppnmt("translate", "--model", t5_small, *arguments, stdin=stdin)


@pytest.mark.parametrize(("profile", "pronoun"), [("formal-de", "Ihr"), ("informal-de", "dein")])
def test_the_profile_sets_the_register(translate, profile, pronoun):
    result = translate("--profile", profile, "--strict", stdin="Who is your favorite singer?\n")
    assert result.exit_code == 0
    assert result.stdout.startswith(f"Wer ist {pronoun}")


def test_the_example_document_with_its_glossary(translate, pytestconfig):
    examples = pytestconfig.rootpath / "examples"
    result = translate(examples / "doc.txt", "-p", "informal-de", "-g", examples / "glossary.tsv", "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row["source"] for row in rows] == (examples / "doc.txt").read_text().splitlines()
    text = "\n".join(row["translation"] for row in rows)
    assert re.search(r"\b[Dd]u\b", text)
    assert not re.search(r"\b(Ihnen|Ihre?)\b", text)
    for kept in ("Mietpartei", "Mietkaution", "help@example.com"):
        assert kept in text
