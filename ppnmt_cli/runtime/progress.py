"""How far a window of segments has got, for a progress bar.

A window's segments all finish at its end, and how many retries they need is not known before. So the model's work
so far is set against an estimate: the first round of searches, and as much again as followed it in earlier windows.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[float], None]
"""Is told, after each step of the model, how many segments' worth of work is done beyond those already yielded."""
LearningProgress = Callable[[str], AbstractContextManager[Callable[[float], None]]]
"""Is entered with the name of a style that has to be learned, and then told the share that is done."""

_USUAL_RETRIES, _RETRIES_WITH_TERMS = 0.2, 1.5
"""The work that follows a first round, as a multiple of it."""
_BEFORE_SEARCHES, _TICKS_TO_HALF = 0.4, 15
_TRUSTED = 0.8
"""From this share on, the estimate slows down, so that it keeps moving and never arrives early."""


def learn_unseen(name: str) -> AbstractContextManager[Callable[[float], None]]:
    """The `LearningProgress` of a caller who does not ask."""
    return nullcontext(lambda share: None)


class ProgressEstimate:
    def __init__(self, progress: Progress | None = None) -> None:
        self._progress, self._segments = progress, 0
        self._ticks = 0
        self._retries = _USUAL_RETRIES
        self._first_round = self._earlier_rounds = self._this_round = 0.0
        self._past_first_rounds = self._past_work = 0.0

    def begin_window(self, segments: int, has_terms: bool = False) -> None:
        self._past_first_rounds += self._first_round
        self._past_work += self._earlier_rounds + self._this_round
        self._retries = _RETRIES_WITH_TERMS if has_terms else _USUAL_RETRIES
        self._segments, self._ticks = segments, 0
        self._first_round = self._earlier_rounds = self._this_round = 0.0

    def begin_round(self) -> None:
        self._earlier_rounds += self._this_round
        self._this_round = 0.0

    def tick(self) -> None:
        """For work before a round's searches, whose size is not known: the bar creeps."""
        if self._progress and not self._first_round:
            self._ticks += 1
            self._progress(self._segments * self._head_start)

    @property
    def _head_start(self) -> float:
        return _BEFORE_SEARCHES * self._ticks / (self._ticks + _TICKS_TO_HALF)

    def report(self, done: float, whole_round: float) -> None:
        self._first_round, self._this_round = self._first_round or whole_round, max(done, self._this_round)
        if not self._progress:
            return
        # The past counts by its size, so that one short window does not set the pace for a long one.
        guessed = self._first_round / 4
        multiple = (self._past_work + guessed * (1 + self._retries)) / (self._past_first_rounds + guessed)
        share = (self._earlier_rounds + self._this_round) / (self._first_round * multiple)
        if share > _TRUSTED:
            share = 1 - (1 - _TRUSTED) ** 2 / (share + 1 - 2 * _TRUSTED)
        self._progress(self._segments * (self._head_start + (1 - self._head_start) * share))
