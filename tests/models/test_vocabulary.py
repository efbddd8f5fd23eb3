import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.devices import choose_device
from ppnmt_cli.models.seq2seq.splitters import Side
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary, load_vocabulary
from ppnmt_cli.models.store import choose_model
from tests.toy_grammar import ALPHABET


@pytest.mark.parametrize(
    ("target", "tag"), [("de-CH", "deu"), ("ar", "ara"), ("zh", "cmn_Hans"), ("zh-TW", "cmn_Hant")]
)
def test_a_multilingual_marian_is_told_its_target(engines, target, tag):
    assert engines["marian-tagged"].checkpoint.prefix("en", target) == f">>{tag}<< "


def test_a_language_the_model_lacks(engines, t5_small):
    with pytest.raises(UserError, match="cmn_Hans"):
        engines["marian-tagged"].checkpoint.prefix("en", "fi")
    with pytest.raises(UserError, match="only en-de, en-fr, en-ro"):
        choose_model([t5_small]).prefix("en", "es")


def test_other_prefixes(engines):
    assert engines["marian"].checkpoint.prefix("en", "de") == ""
    assert engines["mt5"].checkpoint.prefix("fr", "pt-BR") == "translate French to Portuguese: "


def test_special_tokens_in_text_stay_text(engine):
    vocabulary = engine.vocabulary
    assert not ({vocabulary.eos, engine.network.transformer.start_token} - {vocabulary.unknown}) & set(
        vocabulary.encode_source("a </s> b <pad>")
    )
    assert not vocabulary.carries("</s>")


def test_what_is_carried(engine):
    assert all(map(engine.vocabulary.carries, ["X1", "Größe", "Z9"]))
    assert not any(map(engine.vocabulary.carries, ["m²", "🙂", "a|b"]))
    assert engine.vocabulary.decode(engine.vocabulary.encode_target("Hund 🙂")) == "Hund \ufffd"


@given(st.lists(st.text(ALPHABET, min_size=1), max_size=4).map(" ".join))
def test_text_survives_a_round_trip(engines, text):
    vocabulary = engines["marian-separate"].vocabulary
    assert vocabulary.decode(vocabulary.encode_target(text)) == text


def test_byte_pieces_become_characters():
    ids = {"</s>": 0, "<unk>": 1, "▁a": 2, "<0xC3>": 3, "<0xA4>": 4}
    side = Side(list, ids, ids)
    assert Vocabulary(side, side, 0, {}).decode([2, 3, 4, 2, 3]) == "aä a\ufffd"


def test_tokenizer_json_alone(t5_small, tmp_path):
    stock = choose_model([t5_small])
    shutil.copy(stock.path / "tokenizer.json", tmp_path)
    fast, slow = load_vocabulary(Checkpoint("json", tmp_path, "t5", stock.config)), load_vocabulary(stock)
    text = "Grüße an X1, für 5 €!"
    assert fast.encode_source(text) == slow.encode_source(text)
    assert fast.never_written(32128) == slow.never_written(32128) == [0, *range(32000, 32128)]
    assert not fast.can_read("🙂")
    assert fast.eos not in fast.encode_source("a </s> b")


@pytest.mark.parametrize("name", ["cuda:99", "abacus", "meta"])
def test_a_device_that_is_not_there(name):
    with pytest.raises(UserError, match=name):
        choose_device(name)


def test_a_card_without_kernels_is_passed_over(monkeypatch):
    def ones(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nCompile with...")

    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.ones", ones)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(UserError, match="no kernel image"):
        choose_device("cuda")
