"""A draft and its choices as a row of slots, each with the wordings that the model is to choose from."""

from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from ppnmt_cli.bags.matching import Rewording
from ppnmt_cli.languages.clauses import Word

_MOST_VARIANTS = 48


class Variant(NamedTuple):
    text: str
    judged_as: str
    cost: float = 0.0


def slots_of(
    draft: str, words: Sequence[Word], choices: Sequence[list[Rewording]], keep_cost: float | None
) -> list[list[Variant]]:
    """Slots break at spaces, where tokenisation cannot depend on the neighbour. One variant of each, joined by
    spaces, is a revision. With a `keep_cost`, the draft's own wording is on offer at that price."""
    groups: list[tuple[int, int, list[list[Rewording]]]] = []
    for first, last, choice in sorted(((*_extent(words, choice), choice) for choice in choices), key=lambda g: g[0]):
        if groups and first <= groups[-1][1]:
            groups[-1] = groups[-1][0], max(last, groups[-1][1]), [*groups[-1][2], choice]
        else:
            groups.append((first, last, [choice]))
    slots, done = [], 0
    for first, last, members in groups:
        if fixed := draft[done : words[first].start].strip():
            slots.append([Variant(fixed, fixed)])
        slots.append(_variants(draft, words, range(first, last + 1), members, keep_cost))
        done = words[last].end
    if fixed := draft[done:].strip():
        slots.append([Variant(fixed, fixed)])
    return slots


def _extent(words: Sequence[Word], choice: list[Rewording]) -> tuple[int, int]:
    places = [place for edits in choice for place in edits]
    first, last = min(places), max(places)
    elides = any(text.endswith("'") for edits in choice if last in edits for text in edits[last])
    # A slot must not come out empty, so a deletion takes in a neighbour.
    deletes = any(edits and not any(wording.text for wording in edits.values()) for edits in choice)
    if (elides or deletes) and last + 1 < len(words):
        last += 1
    elif deletes and first:
        first -= 1
    while first and words[first - 1].end == words[first].start:
        first -= 1
    while last + 1 < len(words) and words[last].end == words[last + 1].start:
        last += 1
    return first, last


def _variants(
    draft: str, words: Sequence[Word], places: range, choices: list[list[Rewording]], keep_cost: float | None
) -> list[Variant]:
    keep: list[tuple[Rewording, float]] = [] if keep_cost is None else [({}, keep_cost)]
    priced = [[(edits, 0.0) for edits in choice] + keep for choice in choices]
    variants = []
    for combination in islice(product(*priced), _MOST_VARIANTS):
        edits = {place: wording for part, _ in combination for place, wording in part.items()}
        text, judged_as = (
            _spell(draft, words, places, {at: new[side] for at, new in edits.items()}) for side in (0, 1)
        )
        variants.append(Variant(text, judged_as, sum(cost for _, cost in combination)))
    return variants


def _spell(draft: str, words: Sequence[Word], places: range, edits: dict[int, str]) -> str:
    """The words with their own spacing, but for elision: none after an apostrophe, and one where it has gone."""
    text = ""
    for place in places:
        word = words[place]
        new = edits.get(place, draft[word.start : word.end])
        if text and new:
            space = draft[words[place - 1].end : word.start]
            if place - 1 in edits:
                was_elided = words[place - 1].text.endswith("'")
                space = "" if text.endswith("'") else " " if was_elided else space
            text += space
        text += new
    return text
