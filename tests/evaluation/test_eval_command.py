import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app

NOUNS = {"dog": "Hund", "table": "Tisch", "car": "Wagen"}


@pytest.fixture
def evaluate(toy_marian, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        {
            "source": f"Where is your {en}?",
            "formal": f"Wo ist [F]Ihr[/F] {de}?",
            "informal": f"Wo ist [F]dein[/F] {de}?",
        }
        for en, de in NOUNS.items()
    ]
    Path("test.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return lambda *args: CliRunner().invoke(app, ["eval", "--model", str(toy_marian), *args])


def test_each_profile_stands_beside_unadapted_on_its_own_reference(evaluate):
    result = evaluate("test.jsonl", "-p", "informal-de", "-p", "formal-de", "--json")
    results = json.loads(result.stdout)["results"]
    assert [(each["name"], each["reference"], each["register"]["accuracy"]) for each in results] == [
        ("unadapted", "informal", 0),
        ("informal-de", "informal", 1),
        ("unadapted", "formal", 1),
        ("formal-de", "formal", 1),
    ]
    assert results[1]["bleu"]["score"] == pytest.approx(100)


def test_the_table_has_figures_and_signatures_and_outputs_are_saved(evaluate):
    result = evaluate("test.jsonl", "-p", "informal-de", "--limit", "2", "--save", "out")
    row = next(line for line in result.stdout.splitlines() if "informal-de" in line).split()
    assert (row[1], row[-3:]) == ("100.0", ["1.000", "1.000", "0"])
    assert "nrefs:1" in result.stdout
    assert Path("out/informal-de.txt").read_text() == "Wo ist dein Hund?\nWo ist dein Tisch?\n"


@pytest.mark.parametrize(("options", "rates"), [((), [0, 1]), (("--no-terms",), [0])])
def test_a_rows_terms_go_to_the_translator_but_not_to_unadapted(evaluate, options, rates):
    row = {"source": "I see the computer.", "reference": "Ich sehe den Rechner.", "terms": [["computer", "Rechner"]]}
    Path("terms.jsonl").write_text(json.dumps(row))
    result = evaluate("terms.jsonl", "-s", "en", "-t", "de", "--json", *options)
    assert [each["term_rate"] for each in json.loads(result.stdout)["results"]] == rates


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["test.jsonl"], "languages are not named"),
        (["test.jsonl", "-s", "en", "-t", "de"], "--reference"),
        (["test.jsonl", "-p", "formal-de", "-p", "formal-fr"], "one language pair"),
        (["missing.jsonl", "-p", "formal-de"], "missing.jsonl"),
    ],
)
def test_bad_input_is_one_message(evaluate, args, message):
    result = evaluate(*args)
    assert result.exit_code == 1
    assert message in result.stderr


def test_rows_that_a_memory_holds_are_pointed_out(evaluate):
    Path("past.tsv").write_text("en\tde\nWhere is your dog?\tWo ist dein Hund?\n")
    assert "hold 1 of 3 rows" in evaluate("test.jsonl", "-p", "informal-de", "--memory", "past.tsv").stderr
