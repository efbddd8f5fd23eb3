"""Each sentence's work is a generator that yields requests to a model, so that the retries of many share one batch."""

from collections.abc import Generator, Iterable
from itertools import islice
from typing import Any, TypeVar

from ppnmt_cli.models.model import Align, Request, Score

T = TypeVar("T")

Task = Generator[list[Request], list[Any], T]
"""Yields requests, is sent their answers, and returns a T."""


def together(tasks: Iterable[Task[T]]) -> Task[list[T]]:
    """Run tasks side by side. A search waits while others only score, since searches cost far less in one batch."""
    running = list(tasks)
    results: dict[int, T] = {}
    replies: dict[int, list[Any] | None] = dict.fromkeys(range(len(running)))
    asked: dict[int, list[Request]] = {}
    while True:
        for index, reply in replies.items():
            try:
                asked[index] = next(running[index]) if reply is None else running[index].send(reply)
            except StopIteration as finished:
                results[index] = finished.value
        if not asked:
            return [results[index] for index in range(len(running))]
        scoring = [index for index, own in asked.items() if all(isinstance(each, Score | Align) for each in own)]
        due = {index: asked.pop(index) for index in sorted(scoring or asked)}
        answers = iter((yield [request for own in due.values() for request in own]))
        replies = {index: list(islice(answers, len(own))) for index, own in due.items()}
