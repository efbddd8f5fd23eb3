"""What was trained in transformers must be what the inference engine runs."""

from functools import partial

import pytest

from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.search import Search
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.seq2seq.loading import load_network
from ppnmt_cli.models.seq2seq.vocabulary import load_vocabulary
from ppnmt_cli.training.examples import encode
from ppnmt_cli.training.loop import fit, mean_loss
from ppnmt_cli.training.recipe import Method, Recipe
from ppnmt_cli.training.trainee import Network
from tests.tiny_models import random_madlad, random_marian, random_t5

TAGS = ("<def>", "</def>")
MODELS = {
    "marian": random_marian,
    "marian-big": partial(random_marian, big=True),
    "marian-separate": partial(random_marian, separate=True),
    "t5": random_t5,
    "mt5": partial(random_t5, multilingual=True),
    "madlad": random_madlad,
}


@pytest.fixture(scope="module", params=MODELS)
def stock(request, tmp_path_factory):
    return Checkpoint.open("stock", MODELS[request.param](tmp_path_factory.mktemp("stock")))


def examples(vocabulary):
    return encode([("I see the dog", "Ich sehe den Köter")], vocabulary, "", lambda text: f"{text} <def>Köter</def>")


def trained(checkpoint, method, adapter=None):
    recipe = Recipe(method, max_steps=3, learning_rate=0.001)
    network = Network(checkpoint, recipe, TAGS, adapter)
    own = examples(network.vocabulary)
    before = mean_loss(network, own)
    fit(network, own, [], recipe, lambda *_: None)
    after = mean_loss(network, own)
    assert after < before
    return network, after


def engine_loss(checkpoint, adapter=None):
    vocabulary = load_vocabulary(checkpoint, adapter and adapter.added_tokens)
    (example,) = examples(vocabulary)
    assert {vocabulary.added_tokens[tag] for tag in TAGS} <= set(example.source)
    search = Search(load_network(checkpoint, vocabulary, adapter, "cpu"), vocabulary.eos)
    ((result,),) = search.run([Job(tuple(example.source), prefix=tuple(example.target))])
    return -result.log_prob / len(example.target)


def test_an_adapter_and_one_trained_on_top_of_it(stock, tmp_path):
    adapter = None
    for name in ("first", "second"):
        network, loss = trained(stock, Method.LORA, adapter)
        (tmp_path / name).write_bytes(network.adapter_bytes())
        adapter = Adapter.open(tmp_path / name, stock)
        assert engine_loss(stock, adapter) == pytest.approx(loss, rel=1e-3)


def test_a_whole_model_and_an_adapter_trained_on_top_of_it(stock, tmp_path):
    network, loss = trained(stock, Method.FULL)
    network.save_model(tmp_path / "model")
    whole = Checkpoint.open("whole", tmp_path / "model")
    assert engine_loss(whole) == pytest.approx(loss, rel=1e-3)
    network, loss = trained(whole, Method.LORA)
    (tmp_path / "adapter").write_bytes(network.adapter_bytes())
    assert engine_loss(whole, Adapter.open(tmp_path / "adapter", whole)) == pytest.approx(loss, rel=1e-3)
