"""The catalogue, and the tags that tell a model its language."""

import re

import pytest
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES as M2M100_CODES
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB_CODES
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.errors import UserError
from ppnmt_cli.models import store
from ppnmt_cli.models.language_tags import closest_tag
from ppnmt_cli.models.stock import M2M100, m2m100_languages, offers
from ppnmt_cli.models.store import choose_model, default_models


def ppnmt(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("source", "target", "name", "prefix"),
    [
        ("en", "pt", "opus-mt-tc-big-en-pt", ">>por<<"),
        ("en", "pt-BR", "opus-mt-tc-big-en-pt", ">>pob<<"),
        ("en", "pl", "opus-mt-en-zlw", ">>pol<<"),
        ("en", "tr", "opus-mt-tc-big-en-tr", ""),
        ("en", "ja", "opus-tatoeba-en-ja", ""),
        ("en", "no", "opus-mt-tc-big-en-gmq", ">>nob<<"),
        ("en", "nn", "opus-mt-tc-big-en-gmq", ">>nno<<"),
        ("en", "zh-TW", "opus-mt-en-zh", ">>cmn_Hant<<"),
        ("pt-BR", "en", "opus-mt-ROMANCE-en", ""),
        ("ro", "en-GB", "opus-mt-ROMANCE-en", ""),
        ("el", "en", "opus-mt-tc-big-el-en", ""),
        ("he", "en", "opus-mt-tc-big-he-en", ""),
        ("no", "en", "opus-mt-tc-big-gmq-en", ""),
        ("zh-TW", "en", "opus-mt-zh-en", ""),
        ("fr-CA", "de", "opus-mt-fr-de", ""),
    ],
)
def test_a_pairs_first_choice(source, target, name, prefix):
    assert default_models(source, target)[0] == f"Helsinki-NLP/{name}"
    assert offers(source, target)[0].prefix == prefix


def test_m2m100_stands_in_only_where_opus_mt_may_have_nothing():
    assert default_models("en", "ko") == default_models("en", "th") == (M2M100,)
    assert default_models("de", "it") == ("Helsinki-NLP/opus-mt-de-it", M2M100)
    assert M2M100 not in default_models("en", "pl")


def test_nllb_is_never_a_default():
    for language in {code[:3] for code in NLLB_CODES[::9]}:
        assert not any(offer.is_default and "nllb" in offer.name for offer in offers("en", language))


def test_a_pair_with_no_model_says_so_before_any_download(monkeypatch):
    monkeypatch.setattr(store, "pull", pytest.fail)
    for command in (["model", "list"], ["translate", __file__, "--format", "text"]):
        result = ppnmt(*command, "-s", "en", "-t", "tlh")
        assert result.exit_code == 1
        assert "no model in the catalogue translates English (en) to Klingon" in result.stderr


def test_the_choices_are_listed_with_prefix_and_licence(monkeypatch):
    monkeypatch.setattr(store, "pull", pytest.fail)
    rows = [line.split("\t") for line in ppnmt("model", "list", "-s", "en", "-t", "Polish").stdout.splitlines()]
    assert rows[0][:3] == ["Helsinki-NLP/opus-mt-en-zlw", ">>pol<<", "Apache-2.0"]
    notes = {row[0]: " ".join(row[1:]) for row in rows}
    assert "pol_Latn CC-BY-NC-4.0 by --model; not for paid work" in notes["facebook/nllb-200-distilled-600M"]
    assert "fastest" in rows[0][3] and "best quality" in notes["tencent/Hy-MT3-7B"] and "tencent/Hy-MT2-7B" in notes
    assert "Hy-MT2" not in ppnmt("model", "list", "-s", "en", "-t", "sv").stdout
    assert ppnmt("model", "list", "-s", "en").exit_code == 2


def test_choosing_nllb_names_its_licence(engines):
    for name, engine in engines.items():
        messages = []
        choose_model([str(engine.checkpoint.path)], messages.append)
        assert any("forbids paid work" in message for message in messages) == (name == "nllb")
    assert "forbids paid work" in ppnmt("model", "pull", engines["nllb"].checkpoint.path).stderr


@pytest.mark.parametrize(
    ("language", "tags", "tag"),
    [
        ("pt-BR", "pob por", "pob"),
        ("pt-PT", "pob por", "por"),
        ("pt-AO", "pob por", "por"),
        ("pt", "pob por", "por"),
        ("pt-BR", "pt pt_BR pt_PT", "pt_BR"),
        ("ro", "mol ron", "ron"),
        ("ro-MD", "mol ron", "mol"),
        ("fr-CH", "fr fr_CA", "fr"),
        ("sr-Latn", "srp_Cyrl srp_Latn hrv", "srp_Latn"),
        ("zh-TW", "zh", None),
        ("da", "nob nno swe", None),
        ("hr", "bos_Latn srp_Latn", None),
    ],
)
def test_the_closest_tag(language, tags, tag):
    assert closest_tag(language, tags.split()) == tag


def test_every_language_of_the_multilingual_models_can_be_asked_for():
    assert m2m100_languages() == M2M100_CODES["m2m100"]
    for code in m2m100_languages():
        assert closest_tag(code, m2m100_languages()) == code
    wanted = {"ko": "kor_Hang", "ar": "arb_Arab", "no": "nob_Latn", "zh-TW": "zho_Hant", "fa": "pes_Arab"}
    assert {language: closest_tag(language, NLLB_CODES) for language in wanted} == wanted


@pytest.mark.parametrize(
    ("name", "target", "pieces"),
    [
        ("madlad", "de-CH", ["▁", "<2de>"]),
        ("madlad", "zh-TW", ["▁", "<2zh_Hant>"]),
        ("m2m100", "pt-BR", ["__pt__", "__fr__"]),
        ("nllb", "ko", ["kor_Hang", "fra_Latn"]),
    ],
)
def test_a_multilingual_models_prompt(engines, name, target, pieces):
    engine = engines[name]
    prefix, own = engine.checkpoint.prefix("fr", target), engine.vocabulary.source_pieces("the dog")
    assert engine.vocabulary.source_pieces(prefix + "the dog") == pieces + own


@pytest.mark.parametrize("name", ["madlad", "m2m100", "nllb"])
def test_a_language_that_it_lacks_is_refused_and_its_tags_in_text_stay_text(engines, name):
    engine = engines[name]
    with pytest.raises(UserError, match="does not write 'tlh'"):
        engine.checkpoint.prefix("en", "tlh")
    tags = set(engine.checkpoint.language_pieces.values())
    assert not engine.vocabulary.carries("<2de>")
    assert not tags & set(engine.vocabulary.source_pieces("__de__ deu_Latn"))
    written = engine.vocabulary.decode((engine.network.transformer.head_bias > -1e6).nonzero().flatten().tolist())
    assert not re.search(r"<2de>|__de__|deu_Latn", written)
