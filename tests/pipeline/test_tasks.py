from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.runtime.tasks import together


def echo(rounds):
    answers = []
    for jobs in rounds:
        answers.append((yield jobs))
    return answers


@given(st.lists(st.lists(st.lists(st.integers(), max_size=3), max_size=3), max_size=5))
def test_each_task_gets_its_own_answers_in_the_fewest_rounds(plans):
    task, rounds, reply = together(map(echo, plans)), 0, None
    try:
        while True:
            reply = [-job for job in task.send(reply)]
            rounds += 1
    except StopIteration as finished:
        results = finished.value
    assert results == [[[-job for job in jobs] for jobs in plan] for plan in plans]
    assert rounds == max(map(len, plans), default=0)
