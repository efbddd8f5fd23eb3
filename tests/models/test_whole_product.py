"""Steering, terms, tags and memory on a trained M2M100 model, and at int8."""

from dataclasses import replace

import pytest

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
    """Nothing checks the thesis's open loop, so the rest of the sentence may suffer."""
    assert "dich" in translate("I see you.", bags=(BagRef(files / "du.txt"),), decoding=PRESETS["thesis"], strength=2)


def test_terms(translate, files):
    assert translate("I see the dog.", glossaries=(LexiconRef(files / "terms.tsv"),)) == "Ich sehe den Köter."


def test_placeholders_and_tags(translate):
    assert translate("I see the {name}.") == "Ich sehe den {name}."
    assert translate("The <b>car</b> is old.") == "Der <b>Wagen</b> ist alt."


def test_memory(translate, files):
    assert translate("The computer is big.", memories=(files / "past.tmx",)) == "Der Rechner ist groß."


@pytest.mark.parametrize("name", ["madlad", "nllb"])
def test_a_random_model_is_made_to_write_the_term(engines, files, name):
    profile = replace(PLAIN, glossaries=(LexiconRef(files / "terms.tsv"),), bags=(BagRef(files / "du.txt"),))
    (translation,) = Workbench().translate("Your dog.", profile, Options(str(engines[name].checkpoint.path)))
    assert "Köter" in translation.target
