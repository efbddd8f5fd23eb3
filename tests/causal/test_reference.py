"""Our passes and search against transformers' own, on every kind of cache."""

import pytest
import torch

from ppnmt_cli.models.causal.passes import PackedPass
from ppnmt_cli.models.linear import can_pack
from tests.causal.loaded import TEXTS, Loaded


def generated(llm, job):
    ids = llm.reference.generate(
        input_ids=torch.tensor([job.source]),
        do_sample=False,
        # With no cache, the reference cannot be misled by one that its beams fail to reorder.
        use_cache=job.beam == 1,
        num_beams=job.beam,
        max_new_tokens=job.max_length,
        eos_token_id=llm.tokenizer.eos,
    )
    return tuple(ids[0, len(job.source) :].tolist())


@pytest.mark.parametrize("beam", [1, 3])
def test_the_search_writes_what_generate_does(any_llm, beam):
    jobs = any_llm.jobs(TEXTS[:3], beam)
    assert [results[0].tokens for results in any_llm.search(jobs)] == [generated(any_llm, job) for job in jobs]


def test_scores_are_those_of_one_plain_pass(any_llm):
    target = any_llm.maker.target_ids("Haben Sie den Hund?")
    jobs = any_llm.jobs(TEXTS[:2], prefix=target)
    for job, (scored,) in zip(jobs, any_llm.search(jobs), strict=True):
        logits = any_llm.reference(input_ids=torch.tensor([job.source + target[:-1]])).logits[0, -len(target) :]
        expected = logits.log_softmax(-1)[range(len(target)), target]
        assert scored.token_log_probs == pytest.approx(expected.tolist(), abs=2e-3)


@pytest.mark.parametrize("kind", ["llama", "hunyuan", "translategemma", "mistral", "gemma2", "granite"])
def test_plain_attention_runs_in_packed_batches(load, kind):
    assert isinstance(load(kind).network.passes, PackedPass)


def test_attention_is_that_of_the_chosen_heads(llm):
    (job,) = llm.jobs(TEXTS[:1], prefix=llm.maker.target_ids("Hund"))
    llm.network.tree.clear()
    llm.network.passes.heads = {0: [1], 2: [0, 3]}
    (reading,) = llm.network.read([job])
    layers = llm.reference(input_ids=torch.tensor([job.source + job.prefix[:-1]]), output_attentions=True).attentions
    shares = (layers[0][0, 1] + layers[2][0, 0] + layers[2][0, 3])[-len(job.prefix) :, : len(job.source)]
    torch.testing.assert_close(torch.tensor(reading.attention), shares / shares.sum(1, keepdim=True), atol=1e-4, rtol=0)


@pytest.mark.parametrize("precision", ["bfloat16", "int8"][: 1 + can_pack()])
def test_a_lower_precision_gives_nearly_the_same_scores(load, precision):
    exact = load("hunyuan")
    rounded, jobs = (
        Loaded(exact.checkpoint.path, precision),
        exact.jobs(prefix=exact.maker.target_ids("Wo ist der Hund?")),
    )
    assert isinstance(rounded.network.passes, PackedPass)
    for (ours,), (theirs,) in zip(rounded.search(jobs), exact.search(jobs), strict=True):
        assert ours.token_log_probs == pytest.approx(theirs.token_log_probs, abs=0.3)
        assert ours.token_log_probs != theirs.token_log_probs
