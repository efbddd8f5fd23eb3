from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.models.model import Brief, Score, Write
from ppnmt_cli.runtime.tasks import together
from ppnmt_cli.settings import Decoding

BRIEF = st.just(Brief("en", "de"))
JOBS = st.builds(Write, st.text(), BRIEF, st.just(Decoding())) | st.builds(Score, st.text(), st.just("Ja"), BRIEF)


def echo(rounds):
    answers = []
    for jobs in rounds:
        answers.append((yield jobs))
    return answers


def searches(jobs):
    return any(isinstance(job, Write) for job in jobs)


@given(st.lists(st.lists(st.lists(JOBS, max_size=3), max_size=3), max_size=5))
def test_each_task_gets_its_own_answers_in_the_fewest_rounds_of_search(plans):
    task, rounds, reply = together(map(echo, plans)), 0, None
    try:
        while True:
            jobs = task.send(reply)
            reply = [job.source for job in jobs]
            rounds += searches(jobs)
    except StopIteration as finished:
        results = finished.value
    assert results == [[[job.source for job in jobs] for jobs in plan] for plan in plans]
    assert rounds == max((sum(map(searches, plan)) for plan in plans), default=0)
