"""Making a sentence agree with new words. Grammar lists the wordings, and the model picks where there are several."""

from collections.abc import Iterable, Sequence
from itertools import islice, product

from ppnmt_cli.languages.morphology import Choice, Option, Placing, agreeing, apply_cheapest
from ppnmt_cli.pipeline.choice import choose
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.rules.revision import Variant
from ppnmt_cli.runtime.tasks import Task

_MOST_WORDINGS = 16


def agree(writer: Writer, text: str, placings: Iterable[Placing], lang: str) -> Task[str]:
    """`text` with each noun in its place and form, and its article, adjectives, verb and pronoun in theirs."""
    choices = [each for placing in placings for each in agreeing(text, placing, lang)]
    return (yield from decide(writer, writer.sentence.text, text, choices))


def decide(writer: Writer, source: str, text: str, choices: Iterable[Choice]) -> Task[str]:
    """Of two choices that overlap, the earlier in the list holds."""
    kept = _without_overlaps(choices)
    if all(len(each.options) == 1 for each in kept):
        return apply_cheapest(text, kept)
    slots, done = [], 0
    for group in _by_whole_words(text, kept):
        start, end = _whole_words(text, group)
        slots += [[Option(text[done:start].strip(" "))], _wordings(text[:end], start, group)]
        done = end
    slots.append([Option(text[done:].strip(" "))])
    variants = [[Variant(each.text, each.text, each.cost) for each in slot] for slot in slots if slot[0].text]
    return (yield from choose(writer, source, variants))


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
