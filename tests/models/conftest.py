import json
import shutil

import pytest
import torch

from tests.models.engine import Engine
from tests.tiny_models import LANGUAGE_TAGS, random_m2m100, random_madlad, random_marian, random_t5


def with_other_head(folder, tied):
    random_marian(folder)
    weights = torch.load(folder / "pytorch_model.bin", weights_only=False)
    torch.save(weights | {"lm_head.weight": weights["lm_head.weight"].roll(1, 1)}, folder / "pytorch_model.bin")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"tie_word_embeddings": tied}))
    return folder


BUILDERS = {
    "marian": random_marian,
    "marian-big": lambda folder: random_marian(folder, big=True),
    "marian-separate": lambda folder: random_marian(folder, separate=True),
    "marian-tagged": lambda folder: random_marian(folder, tags=(*LANGUAGE_TAGS, ">>cmn<<", ">>ara_Latn<<")),
    "marian-stale-head": lambda folder: with_other_head(folder, tied=True),
    "marian-untied-head": lambda folder: with_other_head(folder, tied=False),
    "t5": random_t5,
    "mt5": lambda folder: random_t5(folder, multilingual=True),
    "madlad": random_madlad,
    "m2m100": random_m2m100,
    "nllb": lambda folder: random_m2m100(folder, nllb=True),
}


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    return {name: Engine(build(tmp_path_factory.mktemp(name))) for name, build in BUILDERS.items()}


@pytest.fixture(params=BUILDERS)
def engine(request, engines):
    return engines[request.param]


@pytest.fixture(params=["marian", "t5", "m2m100"])
def family(request, engines):
    return engines[request.param]


@pytest.fixture(scope="session")
def toy(toy_marian):
    return Engine(toy_marian)


@pytest.fixture
def folder(engines, tmp_path):
    """A Marian model that a test may damage."""
    return shutil.copytree(engines["marian-big"].checkpoint.path, tmp_path / "model")
