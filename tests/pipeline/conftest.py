import pytest

from ppnmt_cli.settings import BagRef, LexiconRef, Profile
from ppnmt_cli.translator import Translator
from ppnmt_cli.workbench.bench import Workbench
from tests.scripted_model import ScriptedModel


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def toy(toy_marian, write):
    """A translator on the toy Marian model. Bags are given as (text, weight), and a glossary as its text."""

    def build(*bags, glossary=None, binding=True, cache=False, **fields):
        refs = tuple(BagRef(write(f"bag{index}.txt", text), weight) for index, (text, weight) in enumerate(bags))
        lexicons = (LexiconRef(write("terms.tsv", glossary), binding),) if glossary else ()
        profile = Profile("en", "de", bags=refs, glossaries=lexicons, **fields)
        return Translator(profile, model=str(toy_marian), cache=cache)

    return build


@pytest.fixture
def scripted(write):
    """What a bag makes of a draft, on a model that can only write that draft."""

    def run(bag, draft, lang="de", source="Text."):
        workbench = Workbench(cache=False)
        workbench.add_model(ScriptedModel(lambda request: draft))
        profile = Profile("en", lang, bags=(BagRef(write("own.txt", bag)),))
        (translation,) = workbench.pipeline(profile, "scripted").translate(source)
        return translation

    return run
