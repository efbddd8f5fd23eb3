import json
import shutil
import socket
import subprocess
import sys
from fnmatch import fnmatch

import huggingface_hub
import pytest
from huggingface_hub import constants

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.seq2seq import loading
from ppnmt_cli.models.store import choose_model, default_models, find_local, local_models, pull, pull_working
from tests.models.engine import Engine


class Hub:
    """Stands in for the hub's client, and fills a cache as it does."""

    def __init__(self, cache):
        self.cache, self.repositories, self.requests = cache, {}, []

    def snapshot_download(self, name, allow_patterns, ignore_patterns=(), force_download=False):
        self.requests.append(name)
        if name not in self.repositories:
            raise OSError("no such repository")
        snapshot = self.cache / f"models--{name.replace('/', '--')}" / "snapshots" / "main"
        snapshot.mkdir(parents=True, exist_ok=True)
        for file in self.repositories[name].iterdir():
            is_wanted = any(fnmatch(file.name, pattern) for pattern in allow_patterns)
            if is_wanted and (force_download or not (snapshot / file.name).exists()):
                shutil.copy(file, snapshot)
        return snapshot

    def hf_hub_download(self, name, file, force_download=False):
        return self.snapshot_download(name, [file], force_download=force_download) / file


@pytest.fixture
def hub(tmp_path, monkeypatch, engines):
    hub = Hub(tmp_path / "hub")
    hub.repositories = {"org/marian": engines["marian"].checkpoint.path, "org/t5": engines["t5"].checkpoint.path}
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(hub.cache))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", hub.snapshot_download)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub.hf_hub_download)
    return hub


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text()) | changes
    (folder / "config.json").write_text(json.dumps({key: value for key, value in config.items() if value is not None}))


def test_default_models():
    assert default_models("en-GB", "de-CH") == ("Helsinki-NLP/opus-mt-en-de", "google-t5/t5-base")
    assert default_models("en", "hi") == ("Helsinki-NLP/opus-mt-en-hi",)


def test_the_first_choice_is_downloaded_once(hub):
    messages = []
    for _ in range(2):
        assert choose_model(["org/marian", "org/t5"], messages.append).family == "marian"
    assert messages == ["Downloading org/marian"]
    assert [(model.name, model.family) for model in local_models()] == [("org/marian", "marian")]


def test_a_model_on_disk_beats_a_download(hub):
    pull("org/t5")
    hub.requests.clear()
    messages = []
    assert choose_model(["org/marian", "org/t5"], messages.append).name == "org/t5"
    assert not hub.requests
    assert "ppnmt model pull org/marian" in messages[0]


def test_falls_back_to_the_first_that_downloads(hub):
    messages = []
    assert choose_model(["org/absent", "org/t5"], messages.append).name == "org/t5"
    assert "ppnmt model pull org/absent" in messages[-1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("org/absent", "cannot download"), ("./absent", "no model folder"), ("org/big-GGUF", "needs a server")],
)
def test_a_single_name_never_falls_back(hub, name, cause):
    pull("org/t5")
    with pytest.raises(UserError, match=cause):
        choose_model([name])


def test_a_broken_download_is_resumed(hub):
    (pull("org/marian") / "pytorch_model.bin").unlink()
    assert find_local("org/marian") is None
    assert (choose_model(["org/marian"]).path / "pytorch_model.bin").is_file()


def test_a_repository_without_weights_is_passed_over(hub, folder):
    (folder / "model.safetensors").unlink()
    hub.repositories["org/empty"] = folder
    with pytest.raises(UserError, match="org/empty"):
        pull("org/empty")
    assert choose_model(["org/empty", "org/t5"]).name == "org/t5"


def cut_short(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: cut_short(folder / "pytorch_model.bin"), "cut short"),
        (lambda folder: cut_short(folder / "source.spm"), "not a SentencePiece model"),
        (lambda folder: edit_config(folder, decoder_layers=3), "the weights lack"),
        (lambda folder: edit_config(folder, model_type="mbart"), "mbart"),
    ],
)
def test_a_model_that_downloads_and_does_not_load_gives_way_to_the_next(hub, tmp_path, damage, cause):
    hub.repositories["org/broken"] = shutil.copytree(hub.repositories["org/marian"], tmp_path / "broken")
    damage(hub.repositories["org/broken"])
    assert choose_model(["org/broken", "org/t5"], (messages := []).append).name == "org/t5"
    assert any("org/broken" in message and cause in message for message in messages)
    assert choose_model(["org/broken", "org/t5"]).name == "org/t5"
    with pytest.raises(UserError, match=cause):
        Engine("org/broken")


def test_when_no_model_works_each_gives_its_cause(hub):
    cut_short(pull("org/marian") / "pytorch_model.bin")
    with pytest.raises(UserError, match=r"pytorch_model\.bin: .*cut short.*; cannot download org/absent"):
        choose_model(["org/marian", "org/absent"])
    hub.requests.clear()
    with pytest.raises(UserError, match="cut short"):
        choose_model(["org/marian", "org/t5"], download=False)
    assert not hub.requests


def test_a_model_is_tried_once_until_its_files_change(hub, monkeypatch):
    folder = choose_model(["org/marian", "org/t5"]).path
    with monkeypatch.context() as patch:
        patch.setattr(loading, "load_network", pytest.fail)
        assert choose_model(["org/marian", "org/t5"]).name == "org/marian"
    cut_short(folder / "pytorch_model.bin")
    assert choose_model(["org/marian", "org/t5"]).name == "org/t5"


def test_pulling_replaces_a_damaged_copy(hub):
    cut_short(pull("org/marian") / "pytorch_model.bin")
    pull_working("org/marian", (messages := []).append)
    assert "cut short" in messages[0]
    assert Engine("org/marian").network.transformer.heads == 4


def test_other_architectures_are_refused_before_their_weights_are_fetched(hub, folder):
    edit_config(folder, model_type="mbart")
    hub.repositories["org/other"] = folder
    for name in ("org/other", str(folder)):
        with pytest.raises(UserError, match=r"mbart.*Marian"):
            choose_model([name])
    assert not list(hub.cache.rglob("*.safetensors"))


def test_no_network_once_a_model_is_on_disk(t5_small, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: attempts.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: attempts.append(arguments))
    engine = Engine(t5_small)
    (results,) = engine.search().run(engine.jobs(["Thank you."]))
    assert "Dank" in engine.vocabulary.decode(results[0].tokens)
    assert not attempts


def test_choosing_and_tokenizing_import_no_torch():
    code = "import sys, ppnmt_cli.models.store, ppnmt_cli.models.seq2seq.vocabulary; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "source.spm", "vocab.json"])
@pytest.mark.parametrize("damage", ["missing", "empty", "cut"])
def test_damaged_files_are_named(folder, file, damage):
    content = (folder / file).read_bytes()
    (folder / file).write_bytes(content[: len(content) // 2] if damage == "cut" else b"")
    if damage == "missing":
        (folder / file).unlink()
    with pytest.raises(UserError, match=folder.name):
        Engine(folder)


@pytest.mark.parametrize("content", [b"", b"version https://git-lfs.github.com/spec/v1\n", b"PK\x03\x04"])
def test_a_damaged_pickle_is_named(folder, content):
    (folder / "model.safetensors").unlink()
    (folder / "pytorch_model.bin").write_bytes(content)
    with pytest.raises(UserError, match=r"pytorch_model\.bin"):
        Engine(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"d_model": None}, "d_model"),
        ({"d_model": "32"}, "wrong type"),
        ({"eos_token_id": None}, "eos_token_id"),
        ({"activation_function": "mish"}, "mish"),
        ({"encoder_attention_heads": 2}, "heads"),
        ({"decoder_layers": 3}, "lack"),
    ],
)
def test_a_config_that_cannot_be_run(folder, change, cause):
    edit_config(folder, **change)
    with pytest.raises(UserError, match=cause):
        Engine(folder)


def test_sharded_weights(engines, folder):
    whole = engines["marian-big"]
    (folder / "model.safetensors").unlink()
    whole.reference.save_pretrained(folder, max_shard_size="100KB")
    ours, theirs = (engine.search().run(engine.jobs(["Hi"]))[0][0].tokens for engine in (Engine(folder), whole))
    assert ours == theirs
    next(folder.glob("model-00002-*")).unlink()
    with pytest.raises(UserError, match="missing"):
        Checkpoint.open("sharded", folder)
