"""The thesis preset, point by point as its author's code has it."""

from dataclasses import replace

import pytest
import torch

from ppnmt_cli.decoding.open_loop import OpenLoopSteering, window
from ppnmt_cli.decoding.word_guides import OpenLoop, Words
from ppnmt_cli.settings import PRESETS
from tests.models.engine import TEXTS

THESIS = PRESETS["thesis"].perturbation
WANTED, UNWANTED = 8, 9


def guide(force=1.0):
    return OpenLoop(Words([((WANTED,), 1.0)], [((UNWANTED,), 1.0)]), force)


def steps(engine, count, texts=TEXTS[:1], **changes):
    """At each step, the first row's distribution as steered, and as the model alone has it."""
    decoder, clean, plain = (engine.decoder(texts) for _ in range(3))
    steering = OpenLoopSteering(decoder, clean, len(texts), replace(THESIS, **changes))
    found = []
    for token in [engine.first_token, *range(5, 4 + count)]:
        tokens = [token] * len(texts)
        steered = steering.steer(tokens, decoder.step(tokens), dict.fromkeys(range(len(texts)), guide()))
        found.append((steered[0], plain.step(tokens)[0]))
    return found


def lead(log_probs):
    return (log_probs[WANTED] - log_probs[UNWANTED]).item()


def test_a_step_favours_the_wanted_word(family):
    steered, own = steps(family, 3)[-1]
    assert lead(steered) > lead(own) + 0.1
    assert steered.exp().sum().item() == pytest.approx(1, abs=1e-4)


def test_batched_equals_single(family):
    torch.testing.assert_close(steps(family, 3, TEXTS)[-1][0].exp(), steps(family, 3)[-1][0].exp(), atol=1e-3, rtol=0)


def test_fusion_refers_to_a_clean_cache_also_after_the_stop(toy):
    for steered, own in steps(toy, 5, fusion=0.0, stop_after=3):
        torch.testing.assert_close(steered, own)
    steered, own = steps(toy, 5, stop_after=3)[-1]
    assert not torch.allclose(steered, own, atol=1e-3)


def test_the_kl_term_holds_it_back(toy):
    (free, own), (held, _) = (steps(toy, 3, kl_scale=scale)[-1] for scale in (0.0, 20.0))
    assert (held.exp() * (held - own)).sum() < (free.exp() * (free - own)).sum()


def test_the_largest_norm_is_kept_for_the_sentence_and_follows_its_row(toy):
    decoder, clean = toy.decoder(TEXTS[:2]), toy.decoder(TEXTS[:2])
    steering, norms = OpenLoopSteering(decoder, clean, 2, THESIS), []
    for token in (toy.first_token, 5, 6, 7):
        steering.steer([token] * 2, decoder.step([token] * 2), {1: guide()})
        norms.append(steering._largest_norm.clone())
    assert (torch.stack(norms).diff(dim=0) >= 0).all()
    steering.reorder([1])
    assert torch.equal(steering._largest_norm[:, 0], norms[-1][:, 1])
    assert (steering._largest_norm > 0).all()


@pytest.mark.parametrize(("past", "shares"), [(5, [1, 1, 1, 1, 1, 0]), (7, [0.2, 0.4, 0.6, 0.8, 1, 0, 0, 0])])
def test_the_window_is_a_ramp_over_the_oldest_positions(past, shares):
    assert window(past, THESIS).tolist() == pytest.approx(shares)


def test_every_piece_of_a_word_has_its_share():
    bags = OpenLoop(Words([((1, 2), 1.0), ((2,), 1.0)], [((3, 4, 5, 6), 1.0)]), 1.0)
    assert (bags.wanted, bags.unwanted) == ({1: 0.5, 2: 1.5}, dict.fromkeys((3, 4, 5, 6), 0.25))


def test_warm_up_steps_are_perturbed(toy):
    def log_prob(stop_after, force):
        search = toy.search(perturbation=replace(THESIS, stop_after=stop_after))
        return search.run(toy.jobs(TEXTS[:1], guide=guide(force), warmup=2))[0][0].log_prob

    # With this stop, the second warm-up step is the only one that has a past to perturb.
    assert log_prob(2, force=5.0) != pytest.approx(log_prob(2, force=0.0), abs=1e-4)


def test_zero_strength_is_unadapted(family):
    search = family.search(perturbation=THESIS)
    search.max_length = lambda job: 6
    plain, steered = (search.run(family.jobs(beam=2, guide=each)) for each in (None, guide(0.0)))
    assert [results[0].tokens for results in steered] == [results[0].tokens for results in plain]
