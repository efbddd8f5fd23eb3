"""Our networks, tokenizers and search against transformers'."""

import pytest
import torch

from ppnmt_cli.models.store import find_local
from tests.models.engine import TEXTS, Engine

OPUS = "Helsinki-NLP/opus-mt-en-de"


def assert_same_search(engine, texts, beam, limit=None):
    search, jobs = engine.search(beam=beam, beam_margin=0), engine.jobs(texts, beam=beam)
    if limit:
        search.max_length = lambda job: limit
    for text, job, ours in zip(texts, jobs, search.run(jobs), strict=True):
        theirs = engine.reference.generate(
            engine.reference_input(text),
            decoder_input_ids=torch.tensor([engine.opening]),
            num_beams=beam,
            max_new_tokens=search.max_length(job),
            use_cache=False,  # transformers' cache fails on a T5 whose decoder is deeper than its encoder.
        )
        assert list(ours[0].tokens) == theirs[0, len(engine.opening) :].tolist()


@pytest.fixture(scope="module")
def real_t5(t5_small):
    return Engine(t5_small)


@pytest.mark.parametrize("name", ["marian", "marian-big", "marian-separate", "marian-tagged", "t5-small"])
def test_tokenizer(engines, real_t5, name):
    engine = engines.get(name, real_t5)
    for text in [*TEXTS, "  Two  spaces ", "Größe: 5 €", "ﬁne…"]:
        assert list(engine.source(text)) == engine.tokenizer(engine.prefix + text).input_ids
    german = "Können Sie den Schlüssel sehen?"
    *ids, eos = engine.tokenizer(text_target=german).input_ids
    assert engine.vocabulary.encode_target(german) == ids
    assert engine.vocabulary.decode([*ids, eos]) == german


@pytest.mark.parametrize("name", ["m2m100", "nllb"])
def test_a_tokenizer_with_language_tokens(engines, name):
    engine = engines[name]
    language, *german, _ = engine.tokenizer(text_target="Können Sie den Schlüssel sehen?").input_ids
    assert engine.vocabulary.encode_target("Können Sie den Schlüssel sehen?") == german
    for text in [*TEXTS, "Größe: 5 €"]:
        assert list(engine.source(text)) == [language, *engine.tokenizer(text).input_ids]


def test_step_log_probabilities(engine):
    """Long enough for the cache to grow, and for T5's relative positions to reach their last bucket."""
    texts = ["Hi", "We need the key."]
    decoder = engine.decoder(texts)
    steps = len(engine.source(texts[1])) + 22
    tokens = torch.randint(3, 90, (len(texts), steps), generator=torch.Generator().manual_seed(0))
    tokens[:, :2] = engine.first_token
    ours = torch.stack([decoder.step(column.tolist()).clone() for column in tokens.T], dim=1)
    for text, row, log_probs in zip(texts, tokens.tolist(), ours, strict=True):
        theirs = engine.teacher_forced(text, row).logits[0].log_softmax(-1)
        torch.testing.assert_close(log_probs, theirs, atol=2e-3, rtol=1e-4)


@pytest.mark.parametrize("beam", [1, 4])
def test_search(engine, beam):
    assert_same_search(engine, TEXTS[:3], beam, limit=12)


@pytest.mark.parametrize("beam", [1, 2, 4])
def test_search_on_a_trained_marian(toy, beam):
    assert_same_search(toy, [*TEXTS, "The doctor sees your table", "Are you old, dog?"], beam)


def test_search_on_a_real_t5(real_t5):
    assert_same_search(real_t5, ["Who is your favorite singer?", "It rains."], beam=3)


def test_alignment_is_the_upper_layers_attention(family):
    decoder, start = family.decoder(align=True), family.first_token
    decoder.step([start] * len(TEXTS))
    decoder.reorder([2, 0, 2])
    decoder.step([5, 6, 7])
    for text, token, ours in zip([TEXTS[2], TEXTS[0], TEXTS[2]], [5, 6, 7], decoder.alignment, strict=True):
        layers = family.teacher_forced(text, [start, token], output_attentions=True).cross_attentions
        theirs = sum(layer[0, :, -1].sum(0) for layer in layers[len(layers) // 2 :])
        theirs = torch.nn.functional.pad(theirs, (len(family.opening) - 1, 0))
        torch.testing.assert_close(ours[: len(theirs)], theirs, atol=1e-3, rtol=1e-3)
        assert not ours[len(theirs) :].any()


@pytest.mark.skipif(not find_local(OPUS), reason=f"needs: ppnmt model pull {OPUS}")
def test_real_opus_mt():
    engine = Engine(OPUS)
    assert engine.source("I am a small frog") == (38, 121, 14, 697, 38848, 0)
    (results,) = engine.search(beam=2).run(engine.jobs(["I am a small frog."], beam=2))
    assert engine.vocabulary.decode(results[0].tokens) == "Ich bin ein kleiner Frosch."
    assert_same_search(engine, TEXTS, beam=4)
