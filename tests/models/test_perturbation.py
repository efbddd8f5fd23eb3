from dataclasses import replace

import pytest
import torch

from ppnmt_cli.decoding.guide import Guide, Stake
from ppnmt_cli.decoding.perturbation import perturb
from ppnmt_cli.settings import Perturbation
from tests.models.engine import TEXTS

CLOSED = Perturbation()


class Always(Guide):
    def __init__(self, stake):
        self._stake = stake

    def stake(self, state, view):
        return self._stake


def after_three_steps(engine, texts=TEXTS):
    decoder = engine.decoder(texts)
    for token in (engine.first_token, 5, 6):
        log_probs = decoder.step([token] * len(texts))
    return decoder, log_probs.clone()


def runner_up(log_probs, force=1.0):
    first, second = log_probs.topk(2).indices.tolist()
    return Stake([second], [first], force)


def lead(log_probs, stake):
    return log_probs[stake.wanted[0]] - log_probs[stake.unwanted[0]]


def test_an_unchanged_replay_repeats_the_step(engine):
    decoder, log_probs = after_three_steps(engine)
    replay = decoder.replay([3, 1], layers=2)
    torch.testing.assert_close(replay.logits(replay.no_change(), None).log_softmax(-1), log_probs[[3, 1]])


def test_the_gradient_matches_finite_differences(family):
    replay = after_three_steps(family)[0].replay([0], layers=2)
    change = replay.no_change().requires_grad_()
    (gradient,) = torch.autograd.grad(replay.logits(change, None)[0, 7], change)
    step = 0.01 * gradient / gradient.norm()
    rise = replay.logits(step, None)[0, 7] - replay.logits(-step, None)[0, 7]
    assert rise.item() == pytest.approx(0.02 * gradient.norm().item(), rel=0.05)


def test_moves_its_row_and_no_other(family):
    (decoder, before), (untouched, _) = after_three_steps(family), after_three_steps(family)
    stake, others = runner_up(before[2]), [0, 1, 3]
    after = perturb(decoder, before.clone(), {2: stake}, CLOSED)
    assert lead(after[2], stake) > lead(before[2], stake) + 0.1
    assert after[2].exp().sum().item() == pytest.approx(1, abs=1e-4)
    assert after[2, family.first_token] < -1e6
    assert torch.equal(after[others], before[others])
    later, plain = decoder.step([7] * 4), untouched.step([7] * 4)
    assert torch.equal(later[others], plain[others])
    assert not torch.allclose(later[2], plain[2], atol=1e-3)


def test_batched_equals_single(family):
    decoder, before = after_three_steps(family)
    stakes = {row: runner_up(before[row]) for row in range(len(TEXTS))}
    stakes[0] = stakes[0]._replace(wanted=[*stakes[0].wanted, *range(10, 30)])
    together = perturb(decoder, before.clone(), stakes, CLOSED)
    for row, text in enumerate(TEXTS):
        alone = perturb(*after_three_steps(family, [text]), {0: stakes[row]}, CLOSED)
        torch.testing.assert_close(together[row].exp(), alone[0].exp(), atol=1e-3, rtol=0)


def test_zero_strength_is_unadapted(family):
    search = family.search()
    search.max_length = lambda job: 6
    plain, steered = (search.run(family.jobs(beam=2, guide=guide)) for guide in (None, Always(Stake([5], [6], 0.0))))
    assert [results[0].tokens for results in steered] == [results[0].tokens for results in plain]


@pytest.mark.parametrize("side", ["wanted", "unwanted"])
def test_one_bag_is_enough(family, side):
    decoder, before = after_three_steps(family)
    (second,), (first,), _ = runner_up(before[0])
    stake = Stake([second], []) if side == "wanted" else Stake([], [first])
    after = perturb(decoder, before.clone(), {0: stake}, CLOSED)
    assert after[0, second] > before[0, second] if side == "wanted" else after[0, first] < before[0, first]


@pytest.mark.parametrize("change", [{"stop_after": 2}, {"fusion": 0.0}, {"step_size": 0.0}])
def test_settings_that_switch_it_off(family, change):
    decoder, before = after_three_steps(family)
    after = perturb(decoder, before.clone(), {0: runner_up(before[0])}, replace(CLOSED, **change))
    torch.testing.assert_close(after, before)


def test_flips_a_trained_models_register(toy):
    formal, informal = (toy.vocabulary.encode_target(word)[:1] for word in ("Sie", "Du"))
    (results,) = toy.search().run(toy.jobs(["You have the dog."], guide=Always(Stake(informal, formal))))
    assert toy.vocabulary.decode(results[0].tokens).startswith("Du hast")
