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
