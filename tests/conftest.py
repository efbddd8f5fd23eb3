import hashlib
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test out of the real user folders."""
    monkeypatch.setenv("PPNMT_HOME", str(tmp_path / "ppnmt-home"))
    return tmp_path / "ppnmt-home"


@pytest.fixture(scope="session")
def t5_small() -> str:
    """The name of a real model, downloaded if it is not on disk."""
    from ppnmt_cli.models.store import choose_model

    return choose_model(["google-t5/t5-small"]).name


@pytest.fixture(scope="session")
def toy_marian(pytestconfig, tmp_path_factory) -> Path:
    """The folder of a Marian model that knows toy_grammar.py."""
    return _trained("marian", pytestconfig, tmp_path_factory)


@pytest.fixture(scope="session")
def toy_m2m100(pytestconfig, tmp_path_factory) -> Path:
    return _trained("m2m100", pytestconfig, tmp_path_factory)


@pytest.fixture(scope="session")
def toy_llm(pytestconfig, tmp_path_factory) -> Path:
    """A decoder-only model that knows it."""
    return _trained("llm", pytestconfig, tmp_path_factory, "tiny_llms")


def _trained(family, pytestconfig, tmp_path_factory, module="tiny_models") -> Path:
    """pytest's cache keeps a model until its recipe changes."""
    recipe = b"".join(Path(__file__).with_name(name).read_bytes() for name in (f"{module}.py", "toy_grammar.py"))
    folder = tmp_path_factory.mktemp("models") / f"toy-{family}"
    cache, key = getattr(pytestconfig, "cache", None), hashlib.sha256(recipe).hexdigest()[:16]
    kept = cache.mkdir(f"toy-{family}-{key}") if cache else folder.parent / "kept"
    if (kept / "complete").exists():
        return shutil.copytree(kept, folder)
    train = getattr(import_module(f"tests.{module}"), f"trained_{family}")
    shutil.copytree(train(folder), kept, dirs_exist_ok=True)
    (kept / "complete").touch()
    return folder
