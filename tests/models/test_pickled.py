"""pytorch_model.bin is read in both of torch's formats, and none of its code is run."""

import os
import pickle
import random
import shutil
import tracemalloc

import pytest
import torch

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.weights import state_dict
from ppnmt_cli.training.recipe import Recipe
from ppnmt_cli.training.trainee import Network
from tests.models.engine import Engine


@pytest.fixture(params=[False, True], ids=["old", "zip"])
def save(request, tmp_path):
    def save(state, folder=tmp_path):
        torch.save(state, folder / "pytorch_model.bin", _use_new_zipfile_serialization=request.param)
        return Checkpoint("saved", folder, "marian", {})

    return save


@pytest.fixture
def marian(engines, tmp_path):
    return shutil.copytree(engines["marian"].checkpoint.path, tmp_path / "marian")


def test_every_layout_comes_back_and_ties_hold(save):
    table = torch.randn(6, 5)
    state = {
        "table": table,
        "tied": table,
        "rows": table[2:4],
        "column": table[:, 1],
        "transposed": table.T,
        "parameter": torch.nn.Parameter(torch.randn(3)),
        "scalar": torch.tensor(2.5),
        "empty": torch.zeros(0, 4),
        "expanded": torch.arange(4).expand(1, -1),
        **{str(dtype): table[:3, :3].to(dtype) for dtype in (torch.bool, torch.half, torch.bfloat16, torch.double)},
    }
    read = state_dict(save(state))
    torch.testing.assert_close(read, state, rtol=0, atol=0)
    assert read["tied"] is read["table"]


def test_translating_and_adapting_never_call_torch_load(marian, monkeypatch):
    stored = torch.load(marian / "pytorch_model.bin", weights_only=False)
    monkeypatch.setattr(torch, "load", pytest.fail)
    engine = Engine(marian)
    assert engine.search().run(engine.jobs(["Hi"]))[0][0].tokens
    model = Network(engine.checkpoint, Recipe()).model
    assert torch.equal(model.final_logits_bias, stored["final_logits_bias"])
    assert torch.equal(model.model.decoder.layers[1].fc2.weight, stored["model.decoder.layers.1.fc2.weight"])


@pytest.mark.parametrize("load", [Engine, lambda folder: Network(Checkpoint.open("model", folder), Recipe())])
def test_code_in_a_checkpoint_is_named_and_not_run(save, marian, tmp_path, load):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    save({"weight": torch.ones(2), "payload": Payload()}, marian)
    with pytest.raises(UserError, match=r"pytorch_model\.bin: .*more than weights.*mkdir"):
        load(marian)
    assert not (tmp_path / "ran").exists()


def test_a_file_cut_anywhere_is_refused(save, tmp_path):
    checkpoint = save({"a": torch.ones(3, 4), "b": torch.ones(5)})
    whole = (tmp_path / "pytorch_model.bin").read_bytes()
    for length in range(0, len(whole), 7):
        (tmp_path / "pytorch_model.bin").write_bytes(whole[:length])
        with pytest.raises(UserError, match="cut short"):
            state_dict(checkpoint)


def test_changed_bytes_give_tensors_or_one_message(save, tmp_path):
    checkpoint = save({"a": torch.ones(3, 4), "b": torch.ones(5).half()})
    whole, chance, refused = (tmp_path / "pytorch_model.bin").read_bytes(), random.Random(0), 0
    for _ in range(400):
        changed = bytearray(whole)
        changed[chance.randrange(len(whole))] = chance.randrange(256)
        (tmp_path / "pytorch_model.bin").write_bytes(changed)
        try:
            assert all(isinstance(tensor, torch.Tensor) for tensor in state_dict(checkpoint).values())
        except UserError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize("opcode", [pickle.BYTEARRAY8, pickle.BINBYTES8, pickle.BINUNICODE8, pickle.FRAME])
def test_a_damaged_length_allocates_nothing(tmp_path, opcode):
    (tmp_path / "pytorch_model.bin").write_bytes(opcode + (2**27).to_bytes(8, "little") + b".")
    tracemalloc.start()
    with pytest.raises(UserError, match="no PyTorch checkpoint"):
        state_dict(Checkpoint("saved", tmp_path, "marian", {}))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**25
