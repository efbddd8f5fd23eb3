"""Every feature, end to end, on a decoder-only model that knows the toy grammar."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.edits import Wording
from ppnmt_cli.models.causal.network import CausalNetwork
from ppnmt_cli.models.linear import can_pack
from ppnmt_cli.models.model import Align, Banned, Choose, Required, Score, Steering, Write
from ppnmt_cli.models.opening import open_model
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.settings import BagRef, Decoding, LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.causal.loaded import BRIEF

FILES = {
    "du.txt": "du\ndein\ndir\ndich\nSie\t-1\nIhr\t-1\nIhnen\t-1\n",
    "terms.tsv": "dog\tKöter\n",
    "past.tsv": "en\tde\nThe computer is big.\tDer Rechner ist groß.\nI see the dog.\tIch sehe den Hund.\n",
    "text.txt": "I see the dog.\n",
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module", params=["float32", "int8"][: 1 + can_pack()])
def translate(request, toy_llm):
    workbench = Workbench(precision=request.param, cache=False)

    def run(text, alternatives=0, **fields):
        options = Options(str(toy_llm), alternatives=alternatives)
        return next(workbench.translate(text, replace(Profile("en", "de"), **fields), options))

    return run


@pytest.fixture(scope="module")
def ask(toy_llm):
    engine = Engine(open_model(choose_model([str(toy_llm)])))

    def task(request):
        return (yield [request])[0]

    return lambda request: engine.complete(task(request))


def test_unadapted(translate):
    translation = translate("Do you have the dog? The car is old.")
    assert (translation.target, translation.findings) == ("Haben Sie den Hund? Der Wagen ist alt.", ())


@pytest.mark.parametrize(
    ("source", "target"), [("I see you.", "Ich sehe dich."), ("Your dog is old.", "Dein Hund ist alt.")]
)
def test_bags(translate, files, source, target):
    assert translate(source, bags=(BagRef(files / "du.txt"),), strength=2).target == target


def test_terms(translate, files):
    assert translate("I see the dog.", glossaries=(LexiconRef(files / "terms.tsv"),)).target == "Ich sehe den Köter."


def test_placeholders_and_tags(translate):
    assert translate("I see the {name}.").target == "Ich sehe den {name}."
    assert translate("The <b>car</b> is old.").target == "Der <b>Wagen</b> ist alt."
    assert translate("Can you see the <b>dog</b>?").target == "Können Sie den <b>Hund</b> sehen?"


def test_memory(translate, files):
    assert translate("The computer is big.", memories=(files / "past.tsv",)).target == "Der Rechner ist groß."
    assert translate("I see the key.", memories=(files / "past.tsv",)).target == "Ich sehe den Schlüssel."


def test_alternatives(translate):
    (sentence,) = translate("You are old.", alternatives=2).sentences
    assert "Du bist alt." in sentence.alternatives


def test_a_cut_answer_says_so(ask, monkeypatch):
    monkeypatch.setattr(CausalNetwork, "max_length", lambda self, job: 3)
    (written,) = ask(Write("I see the table.", BRIEF, Decoding()))
    assert (written.text, written.is_finished) == ("Ich sehe den", False)


def test_an_opening_is_kept(ask):
    assert ask(Write("Do you have the dog?", BRIEF, Decoding(), opening="Hast"))[0].text == "Hast du den Hund?"


def test_a_required_word_takes_its_sources_place(ask):
    request = Write("Can you see the dog?", BRIEF, Decoding(), required=(Required(("Köter",), (16, 19)),))
    assert ask(request)[0].text.endswith(" den Köter sehen?")


def test_a_banned_word_is_banned_at_the_start_too(ask):
    assert ask(Write("You are old.", BRIEF, Decoding(), banned=Banned(("Sie",))))[0].text == "Du bist alt."


def test_perturbation_wrecks_no_sentence(ask):
    """This model hardly looks at its last token, so a step that would flip its first word is a huge one."""
    bag = Steering((("Du", 1e-6), ("Sie", -1e-6)), force=2.0)
    (written,) = ask(Write("You have the dog.", BRIEF, Decoding(1), steering=(bag,)))
    assert written.text in ("Sie haben den Hund.", "Du hast den Hund.")


def test_it_chooses_and_scores(ask):
    slots = (
        (Wording("Du"),),
        (Wording("haben"), Wording("hast")),
        (Wording("den"),),
        (Wording("Tisch."), Wording("Hund.")),
    )
    assert ask(Choose("You have the dog.", slots, BRIEF, Decoding())) == (0, 1, 0, 1)
    scores = ask(Score("I see the dog.", "Ich sehe den Tisch.", BRIEF))
    assert scores.pieces[scores.log_probs.index(min(scores.log_probs))] == (13, 18)


def test_it_aligns(ask):
    alignment = ask(Align("Can you see the dog?", "Können Sie den Hund sehen?", BRIEF))
    shares = alignment.shares[alignment.target_pieces.index((15, 19))]
    assert alignment.source_pieces[shares.index(max(shares))] == (16, 19)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_commands_take_it(toy_llm, files):
    languages = "-s", "en", "-t", "de", "--model", toy_llm
    (sentence,) = json.loads(run("translate", "text.txt", "--json", *languages).stdout)["sentences"]
    assert sentence["translation"] == "Ich sehe den Hund." and "I see the dog." in str(sentence["prompt"])
    assert run("check", "past.tsv", *languages).exit_code in (0, 3)
    assert "beam 1" in run("eval", "past.tsv", *languages).stdout
    assert run("profile", "init", "client", *languages).exit_code == 0
    assert "Ich sehe den Hund." in run("translate", "text.txt", "--profile", "client").stdout


def test_adapt_says_that_it_does_not_train_it(toy_llm, files):
    result = run("adapt", "--from", "past.tsv", "-s", "en", "-t", "de", "--model", toy_llm, "-o", "client.yaml")
    assert result.exit_code == 1 and "decoder-only" in result.output
