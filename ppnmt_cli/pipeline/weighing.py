"""What the model thinks of a rewrite, change by change."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ppnmt_cli.languages.clauses import Word, split_words
from ppnmt_cli.models.model import Scores
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Range

BREAKS = 9.0
"""The harm, in nats, from which a change breaks its sentence. Right ones mostly do under 1, a rare word 8."""


class Change(NamedTuple):
    old: Range
    new: Range
    price: float = 0.0
    """How much less likely the new words are than the old, in nats. A rare word is dear, and may still be right."""
    harm: float = 0.0
    """How much less likely the unchanged words after them have become."""

    @property
    def is_swap(self) -> bool:
        return self.old[0] < self.old[1] and self.new[0] < self.new[1]


def changes(old: str, new: str) -> list[Change]:
    """The stretches that differ, in whole words."""
    before, after = split_words(old), split_words(new)
    matcher = SequenceMatcher(None, [word.text for word in before], [word.text for word in after], autojunk=False)
    stretches: list[tuple[int, int, int, int]] = []
    for kind, first, last, start, end in matcher.get_opcodes():
        if kind == "equal":
            continue
        # After "Assure" the model expects a "z". That is the price of "Assure-toi", and no harm to the hyphen.
        if stretches and [word.text for word in before[stretches[-1][1] : first]] == ["-"]:
            first, _, start, _ = stretches.pop()
        stretches.append((first, last, start, end))
    return [
        Change(_span(before, first, last, len(old)), _span(after, start, end, len(new)))
        for first, last, start, end in stretches
    ]


def with_only(kept: Sequence[Change], old: str, new: str) -> str:
    """`old` with some of the changes that make it `new`. None of them may be a bare insertion or deletion."""
    for change in reversed(kept):
        old = old[: change.old[0]] + new[slice(*change.new)] + old[change.old[1] :]
    return old


def weigh(writer: Writer, source: str, old: str, new: str) -> Task[list[Change]]:
    if not (found := changes(old, new)):
        return []
    before, after = yield from together(writer.score(source, text) for text in (old, new))
    following = [*found[1:], Change((len(old) + 1,) * 2, (len(new) + 1,) * 2)]
    return [
        change._replace(
            price=before.within(*change.old) - after.within(*change.new),
            harm=_within(before, old, change.old[1], then.old[0]) - _within(after, new, change.new[1], then.new[0]),
        )
        for change, then in zip(found, following, strict=True)
    ]


def _within(scores: Scores, text: str, start: int, end: int) -> float:
    """A stretch that goes beyond the text takes in its end."""
    return scores.within(start, end) + scores.end * (start <= len(text) < end)


def _span(words: Sequence[Word], first: int, end: int, length: int) -> Range:
    start = words[first].start if first < len(words) else length
    return start, words[end - 1].end if end > first else start
