from functools import cache

import pytest

from tests.causal.loaded import Loaded
from tests.tiny_llms import KINDS, random_llm


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    return cache(lambda kind: Loaded(random_llm(tmp_path_factory.mktemp("llm"), kind)))


@pytest.fixture(params=KINDS)
def any_llm(request, load):
    return load(request.param)


@pytest.fixture(params=["llama", "hunyuan", "translategemma", "mistral"])
def llm(request, load):
    """Both kinds of vocabulary, with and without a sliding window."""
    return load(request.param)
