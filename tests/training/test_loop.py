import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.training.examples import Example
from ppnmt_cli.training.loop import BATCH_TOKENS, fit, make_batches
from ppnmt_cli.training.recipe import Recipe


class Mean(torch.nn.Module):
    """Learns the mean of its targets."""

    def __init__(self):
        super().__init__()
        self.value = torch.nn.Parameter(torch.zeros(()))

    def forward(self, source, target):
        return ((self.value - target) ** 2).sum()


def train(target, held_out):
    network = Mean()
    recipe = Recipe(epochs=80, learning_rate=0.1)
    result = fit(network, [Example([0], [target])], [Example([0], [held_out])], recipe, lambda *_: None)
    return float(network.value.detach()), result


def test_training_stops_early_and_returns_to_the_best_weights():
    value, result = train(target=9, held_out=1)
    assert 0 < result.best_step < result.steps < 80
    assert (value - 1) ** 2 == pytest.approx(result.loss_after, abs=1e-6)
    assert result.loss_after < result.loss_before


def test_training_that_only_harms_changes_nothing():
    value, result = train(target=9, held_out=-1)
    assert (value, result.best_step) == (0, 0)


@given(st.lists(st.tuples(st.integers(1, 300), st.integers(1, 300)), max_size=40))
def test_batches_hold_each_example_once_and_keep_to_their_size(lengths):
    examples = [Example([n] * source, [n] * target) for n, (source, target) in enumerate(lengths)]
    batches = make_batches(examples)
    assert sorted(example.source[0] for batch in batches for example in batch) == list(range(len(examples)))
    for batch in batches:
        assert len(batch) == 1 or sum(len(each.source) + len(each.target) for each in batch) <= BATCH_TOKENS


def test_bags_make_only_a_short_run_gentler():
    rate = Recipe().peak_rate
    assert rate(20, steered=True) < rate(500, steered=True) == rate(500) < rate(20)
    assert Recipe(learning_rate=0.3).peak_rate(20, steered=True) == 0.3
