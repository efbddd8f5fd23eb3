"""What is read once is not read again, and neither that nor a guess changes a result."""

from dataclasses import replace

import pytest

from tests.causal.loaded import TEXTS


@pytest.fixture
def llama(load):
    load("llama").network.tree.clear()
    return load("llama")


@pytest.fixture
def passes(llama):
    """The number of tokens in each of the model's passes."""
    sizes, table = [], llama.network.passes.model.get_input_embeddings()
    with table.register_forward_pre_hook(lambda module, inputs: sizes.append(inputs[0].numel())):
        yield sizes


def best(llm, jobs):
    return [results[0].tokens for results in llm.search(jobs)]


def test_the_prompts_shared_start_is_read_once(llama, passes):
    jobs = llama.jobs(max_length=1)
    llama.search(jobs)
    assert sum(passes) == len({job.source[:end] for job in jobs for end in range(1, len(job.source) + 1)})


def test_a_later_pass_over_a_sentence_reads_only_what_is_new(llama, passes):
    (written,) = best(llama, llama.jobs(TEXTS[:1]))
    passes.clear()
    llama.search(llama.jobs(TEXTS[:1], prefix=(*written[:4], 50, 60, llama.tokenizer.eos)))
    assert passes == [2]


@pytest.mark.parametrize("is_right", [True, False])
def test_a_draft_saves_passes_where_it_is_right(llama, passes, is_right):
    (job,) = llama.jobs(TEXTS[:1])
    (written,), plain = best(llama, [job]), len(passes)
    llama.network.tree.clear()
    passes.clear()
    assert best(llama, [replace(job, drafts=(written if is_right else written[::-1],))]) == [written]
    assert len(passes) < plain / 2 if is_right else len(passes) <= plain


def test_a_small_memory_changes_nothing(llama, monkeypatch):
    jobs = llama.jobs([f"{text} {number}" for text in TEXTS for number in range(4)], beam=2)
    expected, tree = best(llama, jobs), llama.network.tree
    tree.clear()
    monkeypatch.setattr(tree, "room", 60)
    assert best(llama, jobs) == expected
    tree.prune()
    assert tree.held <= tree.room
