"""Each sentence's work is a generator that yields search jobs, so that the retries of many share one batch."""

from collections.abc import Generator, Iterable
from itertools import islice
from typing import NamedTuple, TypeVar

from ppnmt_cli.decoding.guide import Job, Tokens

T = TypeVar("T")


class Decoded(NamedTuple):
    tokens: Tokens
    log_prob: float
    chosen: tuple[int, ...] = ()
    """For a lattice, the variant taken in each slot."""
    attention: tuple[tuple[float, ...], ...] = ()
    """For an alignment, each token's attention over the source."""
    token_log_probs: tuple[float, ...] = ()
    """For a finished translation that was scored, each token's log-probability."""


Task = Generator[list[Job], list[list[Decoded]], T]
"""Yields jobs, is sent each job's results, and returns a T."""


def together(tasks: Iterable[Task[T]]) -> Task[list[T]]:
    """Run tasks side by side. A search waits while others only score, since searches cost far less in one batch."""
    running = list(tasks)
    results: dict[int, T] = {}
    replies: dict[int, list[list[Decoded]] | None] = dict.fromkeys(range(len(running)))
    asked: dict[int, list[Job]] = {}
    while True:
        for index, reply in replies.items():
            try:
                asked[index] = next(running[index]) if reply is None else running[index].send(reply)
            except StopIteration as finished:
                results[index] = finished.value
        if not asked:
            return [results[index] for index in range(len(running))]
        scoring = [index for index, jobs in asked.items() if all(job.prefix and not job.guide for job in jobs)]
        due = {index: asked.pop(index) for index in sorted(scoring or asked)}
        answers = iter((yield [job for jobs in due.values() for job in jobs]))
        replies = {index: list(islice(answers, len(jobs))) for index, jobs in due.items()}
