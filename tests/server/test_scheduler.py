"""The queue and the worker, turn by turn, with a stand-in for the model."""

from types import SimpleNamespace

import pytest

from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.limits import MAX_WAITING_CHARACTERS, MAX_WAITING_REQUESTS
from ppnmt_cli.server.scheduler import QueuedRequest, Scheduler
from ppnmt_cli.server.selection import Selection
from ppnmt_cli.server.worker import Worker
from ppnmt_cli.settings import Profile

SENTENCE = "The quick brown fox jumps over the lazy dog, and then it goes home for the night. "


class Office:
    """Translates into capitals, and fails on a secret."""

    profile = Profile("en", "de")

    def __init__(self):
        self.batches, self.messages, self.scheduler = [], [], Scheduler()
        self.notify = self.messages.append
        self._worker = Worker(self, self.scheduler)

    def pipeline_for(self, selection):
        return self

    def memory(self, profile):
        return SimpleNamespace(exact=lambda segment: None)

    def translate(self, segments, **options):
        self.batches.append([segment.text for segment in segments])
        for segment in segments:
            if "secret" in segment.text:
                raise KeyError(segment.text)
            yield Translation(segment, segment.text.upper())

    def queued(self, *texts):
        return QueuedRequest(Selection(self.profile), [Segment(text) for text in texts])

    def ask(self, *texts):
        self.scheduler.add(queued := self.queued(*texts))
        return queued.answer

    def work(self, scheduler=1000):
        for _ in range(scheduler):
            if not (turn := self.scheduler.next(0)):
                break
            self._worker.take(turn)


@pytest.fixture
def office():
    return Office()


def test_requests_that_wait_together_are_one_batch(office):
    answers = [office.ask(f"text {number}") for number in range(8)]
    office.work()
    assert len(office.batches) == 1
    assert [answer.result(0)[0].text for answer in answers] == [f"TEXT {number}" for number in range(8)]


@pytest.mark.parametrize(
    "texts", [[SENTENCE] * 200, [SENTENCE * 200], ["word " * 4000]], ids=["list", "text", "run-on"]
)
def test_a_long_request_lets_a_short_one_pass(office, texts):
    long = office.ask(*texts)
    office.work(2)
    short = office.ask("one segment")
    office.work(1)
    assert short.done() and not long.done()
    office.work()
    assert [translation.text for translation in long.result(0)] == [text.upper() for text in texts]
    assert max(len("".join(batch)) for batch in office.batches) <= 1600


def test_short_requests_do_not_starve_a_long_one(office):
    long = office.ask(*[SENTENCE] * 20)
    for _ in range(40):
        office.ask("one segment")
        office.work(1)
    assert long.done()


def test_a_failing_segment_harms_no_other_request_and_is_not_logged(office):
    before, failing, after = office.ask("before"), office.ask("fine", "secret"), office.ask("after")
    office.work()
    assert [before.result(0)[0].text, after.result(0)[0].text] == ["BEFORE", "AFTER"]
    assert failing.exception(0).status == 500
    assert len(office.messages) == 1 and "KeyError" in office.messages[0] and "secret" not in office.messages[0]


def test_the_text_of_a_client_that_left_is_dropped(office):
    answer = office.ask(*[SENTENCE] * 200)
    office.work(1)
    answer.cancel()
    office.work()
    assert len(office.batches) == 1


def test_text_ordered_ahead_waits_for_everything_else(office):
    office.scheduler.prefetch(office.queued("later"))
    office.ask("now")
    office.work()
    assert office.batches == [["now"], ["later"]]


def test_a_full_queue_refuses_at_once(office):
    office.ask("a" * (MAX_WAITING_CHARACTERS - 10))
    with pytest.raises(RequestError) as caught:
        office.ask(SENTENCE * 20)
    assert caught.value.status == 429
    answers = [office.ask("short") for _ in range(MAX_WAITING_REQUESTS - 1)]
    with pytest.raises(RequestError):
        office.ask("short")
    answers[0].cancel()
    assert not office.ask("short").done()
