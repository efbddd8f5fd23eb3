import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from ppnmt_cli.decoding.batching import batches
from ppnmt_cli.decoding.guide import Guide, Job
from ppnmt_cli.decoding.top_k import top_k
from tests.models.engine import TEXTS
from tests.toy_grammar import corpus


def best(results):
    return [hypotheses[0].tokens for hypotheses in results]


@pytest.mark.parametrize("beam", [1, 3])
def test_batched_equals_single(family, beam):
    search, jobs = family.search(beam=beam), family.jobs(beam=beam)
    search.max_length = lambda job: len(job.source) // 2
    assert best(search.run(jobs)) == [best(search.run([job]))[0] for job in jobs]


def test_many_batches_keep_their_order(toy):
    sources = [source for source, _ in corpus(700, seed=1000)]
    search = toy.search()
    together = dict(zip(sources, best(search.run(toy.jobs(sources, beam=4))), strict=True))
    for source in sources[::60]:
        assert [together[source]] == best(search.run(toy.jobs([source], beam=4)))


def test_unlike_jobs_share_a_batch(toy):
    source, search = toy.source(TEXTS[0]), toy.search()
    informal = tuple(toy.vocabulary.encode_target("Hast"))
    jobs = [Job(source), Job(source, 4, prefix=informal), Job(source, 2, Guide()), Job(source)]
    texts = [toy.vocabulary.decode(tokens) for tokens in best(search.run(jobs))]
    assert texts == ["Haben Sie den Hund?", "Hast du den Hund?", "Haben Sie den Hund?", "Haben Sie den Hund?"]


def test_alternatives_are_distinct_and_ranked(toy):
    (results,) = toy.search().run(toy.jobs(TEXTS[:1], beam=4, wanted_results=3))
    texts = [toy.vocabulary.decode(result.tokens) for result in results]
    assert texts[:2] == ["Haben Sie den Hund?", "Hast du den Hund?"]
    assert len({result.tokens for result in results}) == len(results) >= 3


def test_a_finished_prefix_is_scored(family):
    tokens = (5, 6, 7, family.vocabulary.eos)
    ((result,),) = family.search().run(family.jobs(TEXTS[:1], prefix=tokens))
    log_probs = family.teacher_forced(TEXTS[0], [family.first_token, *tokens[:-1]]).logits[0].log_softmax(-1)
    assert result.tokens == tokens
    assert result.log_prob == pytest.approx(log_probs[range(4), tokens].sum().item(), abs=1e-3)


def test_one_pass_over_a_translation_sees_what_the_search_saw(engine):
    search = engine.search()
    searched = [results[0] for results in search.run(engine.jobs())]
    jobs = [
        Job(engine.source(text), prefix=(*result.tokens[:-1], engine.vocabulary.eos))
        for text, result in zip(TEXTS, searched, strict=True)
    ]
    for job, (forced,), result in zip(jobs, search.run(jobs), searched, strict=True):
        ((stepped,),) = search.run([Job(job.source, guide=Guide(), prefix=job.prefix)])
        assert sum(forced.token_log_probs) == pytest.approx(stepped.log_prob, rel=1e-4, abs=1e-3)
        for once, stepwise in zip(forced.attention, result.attention, strict=True):
            assert once == pytest.approx(stepwise[: len(job.source)], abs=1e-4)


def test_wordings_that_begin_alike_are_read_as_each_is_alone(family):
    wordings = [(5, 6, 7), (5, 6, 8, 9), (5,), (), (9, 6, 7), (5, 6, 7), *((n, *range(5, 35)) for n in range(5, 15))]
    jobs = [job for each in wordings for job in family.jobs(TEXTS[:2], prefix=(*each, family.vocabulary.eos))]
    network = family.network
    alone = []
    for job in jobs:
        alone += network.read([job])
        network.forget()
    network.note_scores(jobs[0], jobs[0].prefix, alone[0].log_probs.tolist())
    together = [*network.read(jobs[:3]), *network.read(jobs[3:])]
    network.forget()
    for one, other in zip(alone, together, strict=True):
        assert other.log_probs.tolist() == pytest.approx(one.log_probs.tolist(), abs=1e-3)
        assert other.attention == pytest.approx(one.attention, abs=1e-4)


def test_an_opening_that_is_read_ahead_goes_on_as_one_that_was_stepped_through(family):
    search = family.search(beam=3)
    search.max_length = lambda job: 12
    jobs = [Job(family.source(text), 3, prefix=(5, 6, 7, 8, 9)[: 3 + at]) for at, text in enumerate(TEXTS)]
    # One job with no opening makes its whole cohort take every step.
    stepped = search.run([*jobs, Job(jobs[0].source, 3)])
    for (ahead, *_), (other, *_) in zip(search.run(jobs), stepped, strict=False):
        assert ahead.tokens == other.tokens
        assert ahead.token_log_probs == pytest.approx(other.token_log_probs, abs=1e-3)
        for one, another in zip(ahead.attention, other.attention, strict=True):
            assert one == pytest.approx(another, abs=1e-4)


def test_each_token_has_its_attention(toy):
    (short,), _ = toy.search().run(toy.jobs([TEXTS[0], TEXTS[2]]))
    length = len(toy.source(TEXTS[0]))
    assert [shares[:length].sum() for shares in short.attention] == pytest.approx([1] * len(short.tokens), abs=1e-5)


def test_no_jobs(toy):
    assert toy.search().run([]) == []


@given(st.lists(st.integers(1, 60)), st.integers(1, 200))
def test_batches_cover_everything_within_the_budget(lengths, budget):
    groups = list(batches(lengths, budget))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    assert all(len(group) == 1 or len(group) * max(lengths[index] for index in group) <= budget for group in groups)


@settings(max_examples=30)
@given(st.integers(1, 2000), st.integers(1, 9))
def test_top_k_equals_torch(size, k):
    table = torch.randn(3, size, generator=torch.Generator().manual_seed(size))
    expected = table.topk(min(k, size))
    assert all(map(torch.equal, top_k(table, k), expected))
