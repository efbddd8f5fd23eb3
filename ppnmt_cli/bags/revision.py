"""The choices that a bag's pairs offer, as edits."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from ppnmt_cli.bags.matching import Rewording
from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.words import Token

_MOST_WORDINGS = 48


def edits_of(
    draft: str, words: Sequence[Token], choices: Sequence[list[Rewording]], keep_cost: float | None = None
) -> list[Edit]:
    """Each reaches from space to space. With a `keep_cost`, the draft's own wording is on offer at that price."""
    groups: list[tuple[int, int, list[list[Rewording]]]] = []
    for first, last, choice in sorted(((*_extent(words, choice), choice) for choice in choices), key=lambda g: g[0]):
        if groups and first <= groups[-1][1]:
            groups[-1] = groups[-1][0], max(last, groups[-1][1]), [*groups[-1][2], choice]
        else:
            groups.append((first, last, [choice]))
    return [
        Edit.of(words[first].start, words[last].end, _wordings(draft, words, range(first, last + 1), own, keep_cost))
        for first, last, own in groups
    ]


def _extent(words: Sequence[Token], choice: list[Rewording]) -> tuple[int, int]:
    places = [place for edits in choice for place in edits]
    first, last = min(places), max(places)
    elides = any(edits[last].text.endswith("'") for edits in choice if last in edits)
    # A wording must not come out empty, so a deletion takes in a neighbour.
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


def _wordings(
    draft: str, words: Sequence[Token], places: range, choices: list[list[Rewording]], keep_cost: float | None
) -> Iterator[Wording]:
    keep: list[tuple[Rewording, float]] = [] if keep_cost is None else [({}, keep_cost)]
    priced = [[(edits, 0.0) for edits in choice] + keep for choice in choices]
    for combination in islice(product(*priced), _MOST_WORDINGS):
        new = {place: wording for part, _ in combination for place, wording in part.items()}
        text = _spell(draft, words, places, {at: each.text for at, each in new.items()})
        judged_as = _spell(draft, words, places, {at: each.judged_as or each.text for at, each in new.items()})
        yield Wording(text, sum(cost for _, cost in combination), judged_as if judged_as != text else "")


def _spell(draft: str, words: Sequence[Token], places: range, edits: dict[int, str]) -> str:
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
