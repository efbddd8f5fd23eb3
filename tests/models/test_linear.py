import pytest
import torch

from ppnmt_cli.models import linear


@pytest.mark.parametrize("can_pack", [linear.can_pack, lambda: False], ids=["packed-if-possible", "plain"])
@pytest.mark.parametrize("rows", [(1,), (7,), (128,), (30, 20)])
def test_products_and_gradients_equal_torchs(monkeypatch, can_pack, rows):
    monkeypatch.setattr(linear, "can_pack", can_pack)
    torch.manual_seed(0)
    weight, bias, x = torch.randn(301, 200), torch.randn(301), torch.randn(*rows, 200, requires_grad=True)
    ours, theirs = linear.Linear(weight, bias)(x), torch.nn.functional.linear(x, weight, bias)
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)
    direction = torch.randn_like(ours)
    torch.testing.assert_close(*(torch.autograd.grad(y, x, direction) for y in (ours, theirs)), atol=1e-3, rtol=0)


@pytest.mark.skipif(not (linear.can_pack() and linear._can_halve()), reason="it needs an x86 processor")
@pytest.mark.parametrize(
    ("stored_as", "scale", "is_halved"),
    [(torch.bfloat16, 1, True), (torch.float16, 1, True), (torch.float32, 1, False), (torch.bfloat16, 1e5, False)],
)
def test_a_copy_in_16_bits_is_made_only_where_it_loses_nothing(stored_as, scale, is_halved):
    torch.manual_seed(0)
    weight, bias = (scale * torch.randn(301, 200)).to(stored_as).float(), torch.randn(301)
    layer = linear.Linear(weight, bias)
    layer.expect_few_rows()
    assert (layer._halved is not None) == is_halved
    for x in torch.randn(1, 200), torch.randn(2, 9, 200), torch.randn(200, 5).T, torch.randn(100, 200):
        torch.testing.assert_close(layer(x), torch.nn.functional.linear(x, weight, bias), atol=1e-4 * scale, rtol=0)
