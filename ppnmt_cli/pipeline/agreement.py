"""Making a sentence agree with new words. Grammar lists the wordings, and the model picks where there are several."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice, product

from ppnmt_cli.languages.placings import Choice, Option, apply_cheapest, choice
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task, together

_MOST_WORDINGS = 16
_MOST_PASSES = 4
_LOOK_AHEAD = 2
"""Words after a slot that still bear on its wording."""


def decide(writer: Writer, source: str, text: str, choices: Iterable[Choice]) -> Task[str]:
    """Of two choices that overlap, the earlier in the list holds."""
    slots = []
    for group in _by_whole_words(text, _without_overlaps(choices)):
        start, end = _whole_words(text, group)
        slots.append(choice(start, end, _wordings(text[:end], start, group)))
    if all(len(slot.options) == 1 for slot in slots):
        return apply_cheapest(text, slots)
    # Scoring is far quicker than searching. Pass n holds wording n of every slot, which hardly sway each other.
    passes = range(min(max(len(slot.options) for slot in slots), _MOST_PASSES))
    scores = yield from together(_scores(writer, source, text, slots, turn) for turn in passes)
    picks = [max(passes, key=lambda turn: scores[turn][index]) for index in range(len(slots))]
    return apply_cheapest(text, map(_only, slots, picks))


def _scores(writer: Writer, source: str, text: str, slots: Sequence[Choice], turn: int) -> Task[list[float]]:
    """For each slot, the log-probability of its wording number `turn` and of the next words, less its cost."""
    worded = [_only(slot, turn if turn < len(slot.options) else 0) for slot in slots]
    growth = [0, *accumulate(len(each.options[0].text) - (each.end - each.start) for each in worded)]
    limits = [*(slot.start for slot in slots[1:]), len(text)]
    spans = [
        (slot.start + growth[index], min(_look_ahead(text, slot.end), limit) + growth[index + 1])
        for index, (slot, limit) in enumerate(zip(slots, limits, strict=True))
    ]
    last = max(index for index, slot in enumerate(slots) if len(slot.options) > max(turn, 1))
    shown = apply_cheapest(text, worded)[: spans[last][1]].rstrip()
    scores = yield from writer.score(source, shown)
    return [
        scores.within(start, end) - slot.options[turn].cost if turn < len(slot.options) else -math.inf
        for slot, (start, end) in zip(slots, spans, strict=True)
    ]


def _look_ahead(text: str, end: int) -> int:
    return end + len(" ".join(text[end:].split(" ")[: _LOOK_AHEAD + 1]))


def _only(slot: Choice, index: int) -> Choice:
    return slot._replace(options=(slot.options[index],))


def overlap(one: Choice, other: Choice) -> bool:
    return one.start < other.end and other.start < one.end


def _without_overlaps(choices: Iterable[Choice]) -> list[Choice]:
    kept: list[Choice] = []
    for each in choices:
        if not any(overlap(each, other) for other in kept):
            kept.append(each)
    return sorted(kept, key=lambda each: (each.start, each.end))


def _by_whole_words(text: str, choices: Sequence[Choice]) -> list[list[Choice]]:
    """The model is asked about whole words, so choices that touch one word are asked together."""
    groups: list[list[Choice]] = []
    for each in choices:
        if groups and _whole_words(text, [each])[0] < _whole_words(text, groups[-1])[1]:
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


def _whole_words(text: str, group: Sequence[Choice]) -> tuple[int, int]:
    return text.rfind(" ", 0, group[0].start) + 1, (text + " ").find(" ", group[-1].end)


def _wordings(text: str, start: int, group: Sequence[Choice]) -> list[Option]:
    wordings = []
    for options in islice(product(*(each.options for each in group)), _MOST_WORDINGS):
        picked = [each._replace(options=(option,)) for each, option in zip(group, options, strict=True)]
        wordings.append(Option(apply_cheapest(text, picked)[start:], sum(option.cost for option in options)))
    return wordings
