"""Styles on the command line: learned once, kept in the cache, and checked."""

import json

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app


@pytest.fixture
def ppnmt(tmp_path, informal, toy_marian):
    (tmp_path / "p.yaml").write_text(f"source: en\ntarget: de\nmodels: ['{toy_marian}']\nstyles: ['{informal}']\n")

    def run(*arguments, stdin=None):
        profile = () if arguments[0] == "cache" else ("--profile", tmp_path / "p.yaml")
        return CliRunner().invoke(app, list(map(str, (*arguments, *profile))), input=stdin, catch_exceptions=False)

    return run


def test_a_style_is_learned_once_until_the_cache_is_cleared(ppnmt, home):
    def learns(text, *options):
        result = ppnmt("translate", *options, stdin=text)
        assert result.stdout.startswith("Hast du")
        return "Learned the style house" in result.stderr

    assert learns("Do you have the printer?", "--no-cache")
    assert not list(home.rglob("styles"))
    assert learns("Do you have the printer?")
    assert not learns("Do you have the key?")
    ppnmt("cache", "clear")
    assert not list(home.rglob("styles"))


def test_check_finds_a_segment_on_the_unwanted_side(ppnmt, tmp_path):
    rows = ["Where is your printer?\tWo ist Ihr Drucker?", "Where is your key?\tWo ist dein Schlüssel?"]
    (tmp_path / "work.tsv").write_text("\n".join(["en\tde", *rows]), encoding="utf-8")
    records = map(json.loads, ppnmt("check", tmp_path / "work.tsv", "--json").stdout.splitlines())
    assert [[each["check"] for each in record["findings"]] for record in records] == [["style"], []]
    assert "The styles are not checked" in ppnmt("check", tmp_path / "work.tsv", "--no-model").stderr
