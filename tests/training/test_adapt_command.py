import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from safetensors.torch import load_file
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.evaluation.comparison import Comparison
from ppnmt_cli.evaluation.testsets import Row
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.training.recipe import LexiconMode
from ppnmt_cli.training.trainee import Network
from ppnmt_cli.translator import Translator
from tests.toy_grammar import ADJECTIVES, NOUNS, SENTENCES

PAIRS = [
    (english.format(n=noun, a=adjective), informal.format(n=NOUNS[noun], a=ADJECTIVES[adjective]))
    for english, _, informal in SENTENCES
    for noun, adjective in zip(NOUNS, ADJECTIVES, strict=False)
]
PLAIN = ("--from", "pairs.tsv", "-s", "en", "-t", "de", "-o", "new.yaml", "--no-register")
BRIEF = (*PLAIN, "--max-steps", "3")


@pytest.fixture
def adapt(toy_marian, tmp_path, monkeypatch):
    (tmp_path / "job").mkdir()
    monkeypatch.chdir(tmp_path / "job")
    write_pairs(PAIRS)
    Path("terms.tsv").write_text("computer\tRechner\nprinter\tPlotter\n", encoding="utf-8")

    def run(*args, status=0):
        result = CliRunner().invoke(app, ["adapt", "--model", str(toy_marian), *args], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def write_pairs(pairs):
    Path("pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")


def translate(profile, text):
    return next(iter(Translator(load_profile(profile)).translate(text))).target


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("method", ["lora", "full"])
def test_the_new_profile_has_learned_the_register_and_can_be_moved(adapt, method, tmp_path, toy_marian):
    shutil.copytree(toy_marian, "stock")
    result = adapt(*PLAIN, "--method", method, "--model", "stock", "--learning-rate", "0.002")
    before, after = (
        line.split() for line in result.stdout.splitlines() if line.strip().startswith(("before", "after"))
    )
    assert float(after[1]) > float(before[1])
    assert "left" in result.stderr and "Warning" not in result.stderr
    Path("test.tsv").write_text("Do you need the report?\tBrauchst du den Bericht?\n", encoding="utf-8")
    CliRunner().invoke(app, ["eval", "test.tsv", "-p", "new.yaml", "--save", "out"], catch_exceptions=False)
    assert Path("out/unadapted.txt").read_text(encoding="utf-8") == "Brauchen Sie den Bericht?\n"
    moved = shutil.copytree(Path.cwd(), tmp_path / "moved")
    shutil.rmtree("stock")
    assert translate(moved / "new.yaml", "Do you need the report?") == "Brauchst du den Bericht?"


@pytest.mark.parametrize("method", ["lora", "full"])
def test_unadapted_means_the_model_before_training(adapt, method):
    adapt(*PLAIN, "--method", method, "--learning-rate", "0.002")
    source, before, after = "Do you need the report?", "Brauchen Sie den Bericht?", "Brauchst du den Bericht?"
    for _ in ("searched", "from the cache"):
        result = CliRunner().invoke(app, ["translate", "-p", "new.yaml", "--json"], input=source)
        record = json.loads(result.stdout)
        assert (record["unadapted"], record["translation"]) == (before, after)
    comparison, profile = Comparison([Row(source, {"reference": after})]), load_profile("new.yaml")
    assert comparison.measure(profile, "reference").outputs == (after,)
    assert comparison.measure_unadapted(profile, "reference").outputs == (before,)


def test_the_base_profile_and_glossary_apply_on_top(adapt):
    adapt("--from", "pairs.tsv", "-p", "formal-de", "-g", "terms.tsv", "-o", "out/new.yaml")
    assert translate("out/new.yaml", "Where is your printer?") == "Wo ist Ihr Plotter?"


def test_the_register_of_the_pairs_is_taken_up(adapt):
    assert "informal-de" in adapt(*BRIEF, "--register").stderr
    assert load_profile("new.yaml").bags == load_profile("informal-de").bags


def test_two_parallel_files_and_too_few_pairs_to_hold_out(adapt):
    for name, lines in zip(("a.en", "a.de"), zip(*PAIRS[:5], strict=True), strict=True):
        Path(name).write_text("\n".join(lines), encoding="utf-8")
    result = adapt("--from", "a.en", "a.de", *BRIEF[2:])
    assert "on 5 pairs" in result.stderr and "Nothing was held out" in result.stderr


def test_the_seed_decides_the_weights(adapt):
    def weights(seed):
        adapt(*BRIEF, "--seed", seed)
        return {name: tensor.tolist() for name, tensor in load_file("new.safetensors").items()}

    assert weights("1") == weights("1") != weights("2")


@pytest.mark.parametrize("mode", LexiconMode)
def test_each_lexicon_mode_gives_the_term_and_no_tags(adapt, mode):
    result = adapt(*BRIEF, "-g", "terms.tsv", "--lexicon-mode", mode, "--rare-below", "20")
    assert ("Annotated" in result.stderr, "Added 2 glossary" in result.stderr) == (mode.annotates, mode.concatenates)
    assert load_profile("new.yaml").injection == ("append" if mode.annotates else "replace")
    output = translate("new.yaml", "I see the printer.")
    assert "Plotter" in output and "def" not in output


def test_a_worse_result_is_warned_of(adapt, monkeypatch):
    compare = Comparison.before_and_after

    def the_other_way_round(self, before, after, model):
        return compare(self, after, replace(before, models=(model,)), model)

    monkeypatch.setattr(Comparison, "before_and_after", the_other_way_round)
    assert "Warning: the new profile is worse" in adapt(*PLAIN).stderr


@pytest.mark.parametrize("where", ["forward", "adapter_bytes"])
def test_an_interrupt_leaves_the_earlier_result_as_it_was(adapt, monkeypatch, where):
    def interrupt(*_):
        raise KeyboardInterrupt

    adapt(*BRIEF)
    earlier, names = files(), sorted(Path().iterdir())
    monkeypatch.setattr(Network, where, interrupt)
    adapt(*BRIEF, "--seed", "1", status=130)
    assert (files(), sorted(Path().iterdir())) == (earlier, names)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--from", "pairs.tsv", "-o", "new.yaml"), "does not name its languages"),
        ((*PLAIN, "-p", "formal-fr"), "formal-fr is for"),
        ((*PLAIN, "-o", "pairs.tsv"), "ends in .yaml"),
        ((*PLAIN, "-o", "mine.yaml"), "not an earlier result"),
        ((*PLAIN, "-p", "mine.yaml", "-o", "mine.yaml"), "built on this"),
        ((*PLAIN, "--lexicon-mode", "inline"), "needs a lexicon"),
        ((*PLAIN, "--lexicon-mode", "inline", "-g", "terms.tsv", "--rare-below", "1"), "--rare-below"),
        ((*PLAIN, "--device", "abacus"), "not available"),
    ],
)
def test_bad_input_is_one_message_and_writes_nothing(adapt, args, message):
    Path("mine.yaml").write_text("source: en\ntarget: de\n")
    earlier = files()
    assert message in adapt(*args, status=1).stderr
    assert files() == earlier
