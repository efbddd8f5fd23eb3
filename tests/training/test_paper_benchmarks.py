"""The benchmarks run to the end on a Marian model, and count what they say they count."""

import json

import pytest

from benchmarks.papers import distractors, domains, few_shot, lexicon_setups
from tests.toy_grammar import NOUNS


@pytest.fixture
def run(toy_marian, tmp_path):
    def register(en, de):
        return {
            "source": f"Where is your {en}?",
            "formal": f"Wo ist [F]Ihr[/F] {de}?",
            "informal": f"Wo ist [F]dein[/F] {de}?",
        }

    def domain(en, de):
        return {"source": f"I see the {en}.", "reference": f"Ich sehe den {de}."}

    for name, row in (("formality/{}", register), ("domain/medical.{}", domain)):
        for split in ("train", "test"):
            path = tmp_path / f"{name.format(split)}.en-de.jsonl"
            path.parent.mkdir(exist_ok=True)
            path.write_text("\n".join(json.dumps(row(*noun)) for noun in NOUNS.items()))
    (tmp_path / "lexicon.tsv").write_text("printer\tDrucker\ncomputer\tRechner\n")

    def run(module, *options):
        module.main([str(tmp_path), "--model", str(toy_marian), "--work", str(tmp_path), "--epochs", "1", *options])
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        return json.loads((tmp_path / f"{name}.json").read_text())["results"]

    return run


def test_the_few_shot_curve(run, tmp_path):
    pytest.importorskip("matplotlib")
    points = {(point["pairs"], point["system"]): point["register"] for point in run(few_shot, "--shots", "0", "all")}
    assert [points[key]["accuracy"] for key in ((0, "training"), (0, "both"), (8, "both"))] == [0, 1, 1]
    assert (tmp_path / "few-shot.png").read_bytes().startswith(b"\x89PNG")


def test_the_domain_table(run):
    results = run(domains, "--domains", "medical")
    assert len(results) == 5
    assert results[0]["bleu"]["score"] == pytest.approx(100)


def test_the_set_ups_and_the_distractors_share_their_models(run, tmp_path):
    options = "--lexicon", str(tmp_path / "lexicon.tsv"), "--test-on", "medical", "--trim", "2", "--uncommon", "0.001"
    setups = run(lexicon_setups, *options, "--setups", "inline")
    assert [each["setup"] for each in setups] == ["untrained", "baseline", "inline"]
    baseline = run(distractors, *options)[0]
    assert (baseline["true"], baseline["random"]) == (1, 0)
    assert len(list(tmp_path.glob("*.safetensors"))) == 2


def test_a_candidate_counts_once_and_only_at_the_start_of_a_word():
    candidates = [[("Ventil", "Klappe"), ("Ohr",)], [("Pumpe",)]]
    assert distractors.count_used(["Die ventile, die Klappe, das Rohr, die Pumpe", "Nichts"], candidates) == 1
