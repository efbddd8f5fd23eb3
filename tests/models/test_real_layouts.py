"""What real checkpoints and real computers do otherwise than a tidy tiny model on Linux."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import sentencepiece
import torch

from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.errors import UserError
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.seq2seq.splitters import Side
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary, load_vocabulary
from ppnmt_cli.protect.alphabet import Alphabet
from ppnmt_cli.protect.tags import Tag, _snap
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.training.recipe import Recipe
from ppnmt_cli.training.trainee import Network
from ppnmt_cli.translator import Translator
from tests.models.engine import TEXTS, Engine
from tests.protect.scripted import given
from tests.tiny_models import write_sentencepiece
from tests.toy_grammar import corpus


def vocabulary_of(folder):
    return load_vocabulary(Checkpoint.open("model", folder))


def edit_ids(file, change):
    file.write_text(json.dumps(change(json.loads(file.read_text()))))


def teach(folder, side, lines, without=()):
    """Retrain one side's SentencePiece model with more text, and add its new pieces to the joint vocabulary."""
    known = [pair[side == "target"] for pair in corpus(1000)]
    pieces = write_sentencepiece(folder / f"{side}.spm", [*known, *lines * 30])

    def extended(ids):
        new = [piece for piece in pieces if piece not in ids and piece not in (*without, "<s>")]
        return ids | {piece: len(ids) + place for place, piece in enumerate(new)}

    edit_ids(folder / "vocab.json", extended)


def test_the_other_sides_letters_are_not_readable_in_a_joint_vocabulary(folder):
    teach(folder, "target", ["сердце", "с е р д ц е"])
    vocabulary = vocabulary_of(folder)
    assert vocabulary.can_write("сердце")
    assert not any(map(vocabulary.can_read, ["сердце", "с", "the сердце"]))
    assert not Alphabet(vocabulary).reads("сердце")


def test_a_sign_that_is_known_only_after_a_space_is_folded(folder):
    teach(folder, "source", ["a – b", "c –d", "e –f", "a-b"], without=["–"])
    vocabulary = vocabulary_of(folder)
    assert vocabulary.can_read("a – b")
    assert not vocabulary.can_read("10–12")
    assert Alphabet(vocabulary).form_of("–") == "-"


def test_letters_known_only_inside_a_word_or_only_by_their_id_are_not_masked(folder):
    teach(folder, "source", ["妊娠", "妊娠 中", "中 は 大 に", "大 妊娠"], without=["娠"])
    edit_ids(folder / "vocab.json", lambda ids: ids | {"阪": len(ids), "ж": len(ids) + 1})
    vocabulary = vocabulary_of(folder)
    assert not any(map(vocabulary.can_read, "娠ж"))
    (text,) = given(vocabulary, "妊娠中は大阪に", source="ja", lang="en")
    assert text == "妊娠中は大阪に" and vocabulary.unknown not in vocabulary.encode_source(text)
    assert given(vocabulary, "大娠に", source="ja", lang="en") == ["大X1に"]


def test_a_piece_without_an_id_is_spelled_out(folder):
    pieces = vocabulary_of(folder).source_pieces("printer")
    longest = max(pieces, key=len)
    edit_ids(folder / "vocab.json", lambda ids: {piece: at for piece, at in ids.items() if piece != longest})
    vocabulary = vocabulary_of(folder)
    assert len(vocabulary.source_pieces("printer")) == len(pieces) + len(longest) - 1
    assert vocabulary.can_read("printer")


def test_a_term_that_the_model_cannot_read_is_never_put_into_the_source(toy_marian, tmp_path, monkeypatch):
    from ppnmt_cli.decoding.search import Search

    folder = shutil.copytree(toy_marian, tmp_path / "model")
    sources = [source.replace("Köter", "Pkw") for source, _ in corpus(1000)]
    write_sentencepiece(folder / "source.spm", sources, alphabet="X0123456789")
    vocabulary = vocabulary_of(folder)
    assert vocabulary.can_write("Köter") and not vocabulary.can_read("Köter")
    (tmp_path / "terms.tsv").write_text("dog\tKöter\n", encoding="utf-8")
    jobs, run = [], Search.run
    monkeypatch.setattr(Search, "run", lambda self, new, watch: jobs.extend(new) or run(self, new, watch))
    profile = Profile("en", "de", glossaries=(LexiconRef(tmp_path / "terms.tsv"),))
    (translation,) = Translator(profile, model=str(folder), cache=False).translate("I see the dog.")
    assert "Köter" in translation.target
    assert {job.source for job in jobs if not job.prefix} == {vocabulary.encode_input("I see the dog.")}


def test_vowel_signs_are_inside_a_word():
    ids = {piece: index for index, piece in enumerate(["</s>", "<unk>", "▁कर", "ें", "्", "।", "▁पानी", "<0xE0>"])}
    vocabulary = Vocabulary(Side(list, ids, ids), Side(list, ids, ids), 0, {})
    assert vocabulary.word_breaks == {ids[piece] for piece in ("</s>", "▁कर", "।", "▁पानी")}
    assert not {ids["▁पानी"], ids["्"]} & vocabulary.word_openers


@pytest.mark.parametrize(("kind", "place"), [("before", 3), ("after", 8)])
def test_a_tag_moves_out_of_a_word_with_vowel_signs(kind, place):
    assert _snap(Tag("<br>", kind=kind), (5, 5), "यह किताब है") == (place, place)


def test_a_span_keeps_its_last_vowel_sign():
    from ppnmt_cli.pipeline.tag_projection import _Projection

    alignment = object.__new__(_Projection)
    alignment._source, alignment._text = "Drink water.", "पानी पियो।"
    assert alignment._with_punctuation((6, 11), 0, 4) == (0, 4)


@pytest.mark.parametrize("name", ["marian-stale-head", "marian-untied-head", "madlad", "m2m100", "nllb"])
def test_training_scores_a_pair_as_the_engine_does(engines, name):
    engine = engines[name]
    source, target = engine.source(TEXTS[0]), (*engine.vocabulary.encode_target("Hast du"), engine.vocabulary.eos)
    loss = Network(engine.checkpoint, Recipe()).eval()(torch.tensor([source]), torch.tensor([target]))
    ((scored,),) = engine.search().run([Job(source, prefix=target)])
    assert loss.item() == pytest.approx(-scored.log_prob, rel=1e-4)


def test_each_side_has_its_own_end_mark(engines, tmp_path):
    folder = shutil.copytree(engines["marian-separate"].checkpoint.path, tmp_path / "model")
    edit_ids(folder / "vocab.json", lambda ids: {piece: {0: 9, 9: 0}.get(at, at) for piece, at in ids.items()})
    engine = Engine(folder)
    assert (engine.source("Hi")[-1], engine.vocabulary.eos) == (9, 0)
    assert list(engine.source("Hi")) == engine.tokenizer("Hi").input_ids


def test_a_vocabulary_that_does_not_fit_its_pieces_is_refused(folder):
    write_sentencepiece(folder / "source.spm", ["한국어 문장 입니다 " + chr(0xAC00 + n) for n in range(90)])
    with pytest.raises(UserError, match=r"source\.spm.*pieces are not in the vocabulary"):
        vocabulary_of(folder)


def test_a_model_trained_to_align_is_read_at_its_alignment_head(folder):
    (folder / "README.md").write_text("* dataset: opus\n* model: transformer-align\n")
    engine = Engine(folder)
    tokens = (5, 6, engine.vocabulary.eos)
    layers = engine.teacher_forced(TEXTS[0], [engine.first_token, 5, 6], output_attentions=True).cross_attentions
    for prefix in (tokens, tokens[:2]):
        (result, *_), *_ = engine.search().run(engine.jobs(TEXTS[:1], prefix=prefix))
        for ours, theirs in zip(result.attention, layers[-1][0, 0], strict=False):
            assert ours == pytest.approx(theirs.numpy(), abs=1e-4)


@pytest.mark.parametrize(("pair", "is_aligned"), [("en-de", True), ("en-hi", True), ("en-es", False)])
def test_the_catalogue_knows_it_without_the_card(folder, pair, is_aligned):
    assert Checkpoint.open(f"Helsinki-NLP/opus-mt-{pair}", folder).has_alignment_head == is_aligned


@pytest.mark.parametrize("name", ["marian", "t5", "m2m100"])
def test_sentencepiece_is_never_given_a_path(engines, tmp_path, monkeypatch, name):
    """Its Windows build cannot open one with letters beyond ASCII."""

    def narrow_open(*arguments):
        raise OSError("Not found")

    folder = shutil.copytree(engines[name].checkpoint.path, tmp_path / "Jürgen")
    monkeypatch.setattr(sentencepiece.SentencePieceProcessor, "LoadFromFile", narrow_open)
    assert vocabulary_of(folder).carries("Hund")


def test_telemetry_is_off_by_the_time_the_hub_library_reads_the_setting():
    code = (
        "from ppnmt_cli.models.store import find_local; find_local('org/model')\n"
        "from huggingface_hub import constants; print(constants.HF_HUB_DISABLE_TELEMETRY)"
    )
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name and "TRACK" not in name}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == "True"
