from dataclasses import replace

import pytest
import torch

from ppnmt_cli.decoding.guide import Stake
from ppnmt_cli.decoding.perturbation import perturb
from ppnmt_cli.models.linear import can_pack
from ppnmt_cli.models.model import Steering, Write
from ppnmt_cli.settings import PRESETS, Decoding, Perturbation
from tests.causal.loaded import BRIEF, TEXTS, Loaded


def after_three_steps(llm):
    decoder = llm.network.start(llm.jobs())
    for tokens in decoder.opening[0], [50] * len(TEXTS), [60] * len(TEXTS):
        log_probs = decoder.step(tokens)
    return decoder, log_probs


def test_an_unchanged_replay_repeats_the_step(llm):
    decoder, log_probs = after_three_steps(llm)
    replay = decoder.replay([2, 1], layers=2)
    again = replay.logits(replay.no_change(), None).log_softmax(-1)
    torch.testing.assert_close(again.exp(), log_probs[[2, 1]].exp())


@pytest.mark.parametrize("precision", ["float32", "int8"][: 1 + can_pack()])
def test_it_moves_its_row_and_leaves_the_shared_past_alone(load, precision):
    llm = Loaded(load("hunyuan").checkpoint.path, precision)
    decoder, before = after_three_steps(llm)
    first, second = before[2].topk(2).indices.tolist()
    after = perturb(decoder, before.clone(), {2: Stake([second], [first])}, Perturbation())
    assert after[2, second] - after[2, first] > before[2, second] - before[2, first] + 0.1
    later = decoder.step([70] * len(TEXTS))
    untouched, again = after_three_steps(llm)
    plain, others = untouched.step([70] * len(TEXTS)), [0, 1, 3]
    assert torch.equal(again, before) and torch.equal(later[others], plain[others])
    assert not torch.allclose(later[2], plain[2], atol=1e-3)


@pytest.mark.parametrize("kind", ["llama", "lfm2"])
@pytest.mark.parametrize("settings", [Decoding(), PRESETS["thesis"]], ids=["closed", "open"])
def test_only_a_model_with_plain_attention_is_perturbed(load, kind, settings):
    llm = load(kind)

    def log_prob(force):
        words = [llm.tokenizer.decode([token]) for token in sorted(llm.tokenizer.word_breaks)]
        weights = (("Hund", 1e-6), *((word, -1e-6) for word in words if word.isalpha() and word != "Hund"))
        bag = Steering(weights, force, is_open_loop=not settings.perturbation.closed_loop)
        job = llm.maker.job(Write("Hi", BRIEF, settings, steering=(bag,)))
        return llm.search([replace(job, max_length=5)])[0][0].score

    assert (log_prob(3.0) != pytest.approx(log_prob(0.0), abs=1e-3)) == (kind == "llama")
