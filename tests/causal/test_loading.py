"""What is refused, and how."""

import json
import shutil
from types import SimpleNamespace

import huggingface_hub
import psutil
import pytest
from safetensors.torch import load_file, save_file

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.causal import planning
from ppnmt_cli.models.model import Brief, Required, Write
from ppnmt_cli.models.opening import open_model
from ppnmt_cli.models.store import pull
from ppnmt_cli.segments import Segment
from ppnmt_cli.settings import Decoding, Hardware, Profile
from ppnmt_cli.workbench import Options, Workbench

HY_MT_7B = {"hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32, "head_dim": 128}


@pytest.fixture
def folder(toy_llm, tmp_path):
    return shutil.copytree(toy_llm, tmp_path / "model")


def configure(folder, **settings):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | settings))


def translate(model, text="I see the dog.", profile=Profile("en", "de")):  # noqa: B008
    return next(Workbench(cache=False).translate(text, profile, Options(str(model))))


def test_a_model_too_large_for_the_memory_is_refused_before_its_download(folder, monkeypatch):
    configure(folder, **HY_MT_7B)
    downloads = []
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda name, file, **_: folder / file)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda name, **_: downloads.append(name) or folder)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=16e9))
    with pytest.raises(UserError, match=r"needs 2\d GB of memory in float32, and this computer has 16\. .* server"):
        pull("org/large", hardware=Hardware("cpu", None, "float32"))
    assert not downloads
    assert pull("org/large", hardware=Hardware("cpu", None, "bfloat16")) == folder


def test_no_code_from_a_models_folder_is_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')\n")
    configure(folder, auto_map=dict.fromkeys(("AutoConfig", "AutoModelForCausalLM"), "own.Own"))
    assert translate(folder).target == "Ich sehe den Hund."
    configure(folder, model_type="own")
    with pytest.raises(UserError, match="does not know the architecture 'own'"):
        translate(folder)
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"quantization_config": {"quant_method": "gptq"}}, "stored quantised"),
        ({"hidden_size": "wide"}, "cannot build|cannot be read"),
        ({"intermediate_size": 7}, "cannot be loaded"),
        ({"max_position_embeddings": 10}, r"need \d+ tokens, and .* has room for 10"),
    ],
)
def test_a_setting_that_cannot_work_is_named(folder, settings, message):
    configure(folder, **settings)
    with pytest.raises(UserError, match=message):
        translate(folder)


def test_a_missing_weight_is_never_made_up(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["model.norm.weight"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(UserError, match=r"lack model\.norm\.weight"):
        translate(folder)


@pytest.mark.parametrize("kind", ["translategemma", "gpt2", "lfm2", "mamba"])
def test_every_kind_can_be_made_to_write_a_term(load, kind):
    request = Write("Dog", Brief("en", "de"), Decoding(), required=(Required(("Köter",), (0, 3)),))
    answers = {}
    listener = SimpleNamespace(answered=answers.__setitem__, worked=lambda *progress: None)
    open_model(load(kind).checkpoint).answer([request], listener)
    assert any("Köter" in written.text for written in answers[request])


def test_a_real_model_writes_a_binding_term_and_keeps_a_placeholder():
    segment = Segment.build(["The dog has {count} toys."], terms=(("dog", "chien"),))
    target = translate("HuggingFaceTB/SmolLM2-135M-Instruct", [segment], Profile("en", "fr")).target
    assert "chien" in target.lower() and "{count}" in target


@pytest.mark.parametrize(
    ("features", "gigabytes", "expected"),
    [
        ("avx2", 64, "int8"),
        ("avx2 vnni", 64, "int8"),
        ("avx2 vnni bfloat16", 64, "bfloat16"),
        ("avx2 vnni bfloat16", 16, "int8"),
        ("", 64, "float32"),
        ("", 16, "bfloat16"),
    ],
)
def test_a_model_is_rounded_only_for_speed_or_room(folder, monkeypatch, features, gigabytes, expected):
    configure(folder, **HY_MT_7B)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
    monkeypatch.setattr(planning, "can_pack", lambda: "avx2" in features)
    monkeypatch.setattr(planning, "keeps_all_bits", lambda: "vnni" in features)
    monkeypatch.setattr(planning, "_has_bfloat16", lambda device: "bfloat16" in features)
    assert planning.plan("large", folder, Hardware("cpu")).precision == expected


def test_a_small_model_is_not_rounded_to_seven_bits(folder, monkeypatch):
    monkeypatch.setattr(planning, "keeps_all_bits", lambda: False)
    monkeypatch.setattr(planning, "_has_bfloat16", lambda device: False)
    assert planning.plan("small", folder, Hardware("cpu")).precision == "float32"
