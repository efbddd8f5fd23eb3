"""Layers that read fewer bytes, against torch's float32."""

import pytest
import torch
from torch.nn.functional import linear

from ppnmt_cli.models.linear import can_pack
from ppnmt_cli.models.mixed import HalvedLinear, MixedLinear

pytestmark = pytest.mark.skipif(not can_pack(), reason="they need an x86 processor")


def inputs():
    return [torch.randn(1, 500), torch.randn(2, 9, 500), torch.randn(500, 5).T, torch.randn(100, 500)]


@pytest.mark.parametrize(
    ("stored_as", "scale"), [(torch.bfloat16, 1), (torch.float16, 1), (torch.float32, 1), (torch.bfloat16, 1e5)]
)
def test_float32_loses_nothing_however_the_weights_were_stored(stored_as, scale):
    torch.manual_seed(0)
    weight, bias = (scale * torch.randn(601, 500)).to(stored_as).float(), torch.randn(601)
    layer = HalvedLinear(weight, bias)
    for x in inputs():
        torch.testing.assert_close(layer(x), linear(x, weight, bias), atol=3e-4 * scale, rtol=0)


@pytest.mark.parametrize("scale", [1, 1e-7, 1e5], ids=["ordinary", "too-small-for-16-bits", "too-large"])
def test_a_mixed_layer_is_near_float32_with_its_gradient(scale):
    torch.manual_seed(0)
    weight, probe = scale * torch.randn(601, 500), torch.randn(3, 500, requires_grad=True)
    layer = MixedLinear(weight)
    for x in inputs():
        torch.testing.assert_close(layer(x), linear(x, weight), atol=0.03 * scale, rtol=0)
    (gradient,) = torch.autograd.grad(layer(probe).sum(), probe)
    torch.testing.assert_close(gradient, weight.sum(0).expand(3, -1), atol=0.03 * scale, rtol=0)


@pytest.mark.parametrize("rows", [(1,), (37,), (3, 5)])
def test_the_output_layer_ranks_and_scores_the_likely_tokens_as_float32_does(rows):
    torch.manual_seed(0)
    weight, bias, x = torch.randn(5003, 128) / 2 + torch.randn(128), torch.randn(5003), torch.randn(*rows, 128)
    bias[::7] = -1e9
    ours, exact = MixedLinear.before_softmax(weight, bias)(x).log_softmax(-1), linear(x, weight, bias).log_softmax(-1)
    assert torch.equal(ours.topk(8).indices, exact.topk(8).indices)
    torch.testing.assert_close(ours.topk(8).values, exact.topk(8).values, atol=0.01, rtol=0)
    torch.testing.assert_close(ours, exact, atol=0.7, rtol=1e-6)


def test_the_output_layer_has_its_gradient():
    torch.manual_seed(0)
    weight, x = torch.randn(5003, 128), torch.randn(2, 128, requires_grad=True)
    (gradient,) = torch.autograd.grad(MixedLinear.before_softmax(weight, torch.zeros(5003))(x)[:, 5].sum(), x)
    torch.testing.assert_close(gradient, weight[5].expand(2, -1))
