"""A shift means the same when a network decodes, scores and learns."""

from dataclasses import replace

import pytest
import torch

from ppnmt_cli.decoding.search import Search
from tests import tiny_models
from tests.causal.loaded import Loaded
from tests.models.engine import Engine
from tests.tiny_llms import random_llm


@pytest.fixture(params=["marian", "t5", "m2m100", "mistral", "gpt2", "mamba"])
def loaded(request, tmp_path):
    """A network, some jobs for it, and its end token."""
    if build := getattr(tiny_models, f"random_{request.param}", None):
        engine = Engine(build(tmp_path))
        return engine.network, engine.jobs()[:3], engine.vocabulary.eos
    llm = Loaded(random_llm(tmp_path, request.param))
    return llm.network, llm.jobs()[:3], llm.tokenizer.eos


def test_a_shifted_search_scores_as_a_rehearsal_does_and_leaves_its_neighbours_alone(loaded):
    network, jobs, eos = loaded
    size = torch.tensor(0.5, requires_grad=True)

    def shift(layer, x):
        return x + size * x.roll(1, -1) * (layer > 0)

    plain = Search(network, eos).run(jobs)
    both = Search(network, eos).run([*jobs, *(replace(job, shift=shift) for job in jobs)])
    assert [each[0].tokens for each in both[:3]] == [each[0].tokens for each in plain]
    written = [each[0] for each in both[3:]]
    assert [each.log_prob for each in written] != pytest.approx([each[0].log_prob for each in plain])

    given = [replace(job, prefix=each.tokens[:4], shift=shift) for job, each in zip(jobs, written, strict=True)]
    expected = pytest.approx([score for each in written for score in each.token_log_probs[:4]], abs=2e-3)
    assert torch.cat([each.log_probs for each in network.read(given)]).tolist() == expected
    with torch.no_grad():
        rehearsal = network.rehearse(given, 1)
    states, tokens = rehearsal(shift), torch.tensor([token for job in given for token in job.prefix])
    scores = network.logits(states.detach()).log_softmax(-1).gather(1, tokens[:, None])
    assert scores.flatten().tolist() == expected
    network.part_of_head(tokens.unique())(states).sum().backward()
    assert size.grad.isfinite() and size.grad != 0
