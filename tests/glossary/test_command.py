import json

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app

TERMS = "English;German;Status\nvalve;Ventil\nvalve;Ventil\nlid;\nvalve;Hahn;forbidden\n"


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, ["glossary", *map(str, arguments)], input=stdin, catch_exceptions=False)


def test_check(save):
    path = save(TERMS)
    result = run("check", path)
    assert result.stdout.splitlines() == [
        f"{path}:3: duplicate: 'valve' repeats line 2",
        f"{path}:4: skipped: 'lid' has no translation",
    ]
    assert "3 entries (en → de)" in result.stderr
    assert (result.exit_code, run("check", "--strict", path).exit_code) == (0, 3)
    assert json.loads(run("check", "--json", path).stdout.splitlines()[0])["line"] == 3


def test_check_goes_on_after_a_bad_file():
    result = run("check", "missing.csv", "medical.en-de")
    assert result.exit_code == 1
    assert "missing.csv" in result.stderr
    assert "conflicts: 0" in result.stderr


def test_lookup(save):
    result = run("lookup", save(TERMS), "Close both valves.")
    assert result.stdout == "valves\tvalve\tinflected\tbinding\tterms.csv:2\tVentil; never: Hahn\n"


def test_lookup_with_a_profile_and_the_standard_input(save):
    save(TERMS)
    profile = save("source: en\ntarget: de\nglossaries: [terms.csv]\n", "client.yaml")
    match = json.loads(run("lookup", "-p", profile, "--json", "-", stdin="Nothing.\nA valve.\n").stdout)
    assert (match["sentence"], match["start"], match["targets"]) == (2, 2, ["Ventil"])


def test_convert(save, tmp_path):
    assert run("convert", save("de,en\nTür,door\n=1+1,sum\n"), "-o", tmp_path / "out.tsv").exit_code == 0
    assert (tmp_path / "out.tsv").read_text("utf-8") == "en\tde\tstatus\tnote\ndoor\tTür\t\t\nsum\t =1+1\t\t\n"


@pytest.mark.parametrize(("name", "message"), [("terms.tsv", "overwrite an input"), ("out.xlsx", "the result is TSV")])
def test_convert_refuses_a_harmful_output(save, tmp_path, name, message):
    path = save(TERMS, "terms.tsv")
    result = run("convert", path, "-o", tmp_path / name)
    assert (result.exit_code, path.read_text()) == (1, TERMS)
    assert message in result.stderr


def test_extract(save):
    parts = {"gasket": "Dichtung", "nozzle": "Düse", "crankshaft": "Kurbelwelle"}
    frames = {
        "The {} is new.": "Die {} ist neu.",
        "Where is the {}?": "Wo ist die {}?",
        "I have a {}.": "Ich habe eine {}.",
    }
    rows = [f"{en.format(part)}\t{de.format(parts[part])}\n" for part in parts for en, de in frames.items()]
    result = run("extract", "--from", save("".join(rows), "past.tsv"), "-s", "en", "-t", "de")
    assert dict(line.split("\t")[:2] for line in result.stdout.splitlines()[1:]) == parts


def test_extract_says_when_nothing_recurs(save):
    result = run("extract", "--from", save("It rains.\tEs regnet.\n", "past.tsv"), "-s", "en", "-t", "de")
    assert result.exit_code == 1
    assert "no term recurs" in result.stderr
