"""8-bit layers against torch's float32, which is the reference."""

import os
import subprocess
import sys

import pytest
import torch

from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.errors import UserError
from ppnmt_cli.models.int8 import Int8Linear
from ppnmt_cli.models.linear import can_pack
from ppnmt_cli.models.seq2seq import loading
from tests.models.engine import TEXTS, Engine
from tests.toy_grammar import corpus

pytestmark = pytest.mark.skipif(not can_pack(), reason="int8 needs an x86 processor")


def error_of(ours, theirs):
    return ((ours - theirs).norm(dim=-1) / theirs.norm(dim=-1)).max().item()


@pytest.mark.parametrize("rows", [(1,), (13,), (30, 20)])
def test_products_and_gradients_are_near_torchs_whatever_the_size_of_a_row(rows):
    torch.manual_seed(0)
    weight, bias = torch.randn(301, 200), torch.randn(301)
    x = (torch.randn(*rows, 200) * 1000 ** torch.rand(*rows, 1)).requires_grad_()
    ours, theirs = Int8Linear(weight, bias)(x), torch.nn.functional.linear(x, weight, bias)
    assert error_of(ours, theirs) < 0.03
    direction = torch.randn_like(ours)
    assert error_of(*(torch.autograd.grad(y, x, direction)[0] for y in (ours, theirs))) < 0.04


def test_a_row_does_not_depend_on_its_neighbours():
    torch.manual_seed(0)
    layer, x = Int8Linear(torch.randn(64, 48)), torch.randn(5, 48) * torch.tensor([[1], [1e4], [0], [1], [1]])
    torch.testing.assert_close(layer(x), torch.cat([layer(row[None]) for row in x]))


def test_no_overflow_on_a_processor_without_vnni():
    code = (
        "import torch; from ppnmt_cli.models.int8 import Int8Linear\n"
        "print(Int8Linear(torch.ones(64, 64))(torch.ones(4, 64)).mean().item())"
    )
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"})
    assert float(output) == pytest.approx(64, rel=1e-3)


def test_every_family_scores_as_in_float32(engine):
    """Random weights magnify rounding, most of all at the 7 bits of a processor without VNNI."""
    jobs = [Job(engine.source(text), prefix=(15, 16, 17, engine.vocabulary.eos)) for text in TEXTS]
    ours, exact = (each.search().run(jobs) for each in (Engine(engine.checkpoint.path, "int8"), engine))
    assert [each[0].log_prob for each in ours] == pytest.approx([each[0].log_prob for each in exact], rel=0.12)


def test_a_trained_model_translates_as_in_float32(toy):
    texts = [source for source, _ in corpus(60, seed=2000)]
    ours, exact = (each.search().run(toy.jobs(texts, beam=4)) for each in (Engine(toy.checkpoint.path, "int8"), toy))
    assert sum(one[0].tokens == other[0].tokens for one, other in zip(ours, exact, strict=True)) >= 58


def test_other_processors_are_told_so(folder, monkeypatch):
    monkeypatch.setattr(loading, "can_pack", lambda: False)
    with pytest.raises(UserError, match="Leave out --precision"):
        Engine(folder, "int8")
