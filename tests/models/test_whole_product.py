"""Steering, terms, tags and memory on a trained M2M100 model, and at int8."""

from dataclasses import replace

import pytest

from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.requirements import Requirement, Requirements
from ppnmt_cli.models.linear import can_pack
from ppnmt_cli.settings import PRESETS, BagRef, LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench

PLAIN = Profile("en", "de")
FILES = {
    "du.txt": "du\ndein\ndir\ndich\nSie\t-1\nIhr\t-1\nIhnen\t-1\n",
    "terms.tsv": "dog\tKöter\n",
    "past.tmx": """<tmx version="1.4"><header srclang="en"/><body><tu>
        <tuv xml:lang="en"><seg>I see the big computer.</seg></tuv>
        <tuv xml:lang="de"><seg>Ich sehe den großen Rechner.</seg></tuv></tu><tu>
        <tuv xml:lang="en"><seg>The computer is big.</seg></tuv>
        <tuv xml:lang="de"><seg>Der Rechner ist groß.</seg></tuv></tu></body></tmx>""",
}


@pytest.fixture
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.fixture(params=["m2m100", "m2m100-int8", "marian-int8"])
def translate(request, toy_m2m100, toy_marian):
    precision = "int8" if "int8" in request.param else "float32"
    if precision == "int8" and not can_pack():
        pytest.skip("int8 needs an x86 processor")
    workbench, model = Workbench(precision=precision), toy_marian if "marian" in request.param else toy_m2m100
    return lambda text, **fields: next(workbench.translate(text, replace(PLAIN, **fields), Options(str(model)))).target


def test_unadapted(translate):
    assert translate("Do you have the dog? The car is old.") == "Haben Sie den Hund? Der Wagen ist alt."


def test_bags(translate, files):
    assert translate("I see you.", bags=(BagRef(files / "du.txt"),), strength=2) == "Ich sehe dich."


def test_gradients_alone_steer(translate, files):
    """The thesis's steps have a fixed size, so each model needs a strength of its own."""
    bags = (BagRef(files / "du.txt"),)
    outputs = (translate("I see you.", bags=bags, decoding=PRESETS["thesis"], strength=n) for n in (0, 2, 5, 10, 20))
    assert next(outputs) == "Ich sehe Sie."
    assert any("dich" in output for output in outputs)


def test_terms(translate, files):
    assert translate("I see the dog.", glossaries=(LexiconRef(files / "terms.tsv"),)) == "Ich sehe den Köter."


def test_placeholders_and_tags(translate):
    assert translate("I see the {name}.") == "Ich sehe den {name}."
    assert translate("The <b>car</b> is old.") == "Der <b>Wagen</b> ist alt."


def test_memory(translate, files):
    assert translate("The computer is big.", memories=(files / "past.tmx",)) == "Der Rechner ist groß."


def test_a_similar_unit_steers(translate, files):
    (files / "past.tsv").write_text("en\tde\nYour dog is old.\tDein Hund ist alt.\n")
    assert translate("Your dog is big.", memories=(files / "past.tsv",)) == "Dein Hund ist groß."


@pytest.mark.parametrize("name", ["madlad", "nllb"])
def test_a_random_model_is_made_to_write_the_term(engines, name):
    engine = engines[name]
    vocabulary, source = engine.vocabulary, engine.source("Your dog.")
    term = Requirement((tuple(vocabulary.encode_target("Köter")),), (len(source) - 3,))
    content = slice(len(source) - 1 - len(vocabulary.encode_source("Your dog.")), len(source) - 1)
    guide = Requirements([term], content, vocabulary.word_breaks, vocabulary.word_openers, vocabulary.eos)
    (results,) = engine.search().run([Job(source, 6, guide)])
    assert any("Köter" in vocabulary.decode(result.tokens) for result in results)
