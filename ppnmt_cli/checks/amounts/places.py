"""Whether two numbers have changed places, so that each is there and neither is right."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.checks.amounts.pairing import best_pairing
from ppnmt_cli.languages.language import language
from ppnmt_cli.replacements import replaced
from ppnmt_cli.segments import Check, Finding

_ROLES = {name: rf"(?ri)(?<!\w)(?&{name}) (?:\w+ )?" for name in ("before_start", "before_end", "before_whole")}
_SIGNS = {"-": "-", "–": "-", "x": "x", "×": "x", ":": ":"}
_MOST_BETWEEN = 25
"""Characters between two numbers that are spoken of together."""
_MOST_TRIALS = 2


def check_places(
    pairs: Sequence[tuple[Amount, Amount]], source: str, target: str, source_lang: str, target_lang: str
) -> Iterator[Finding]:
    """A translation may name two numbers in another order, but each keeps its part: the start, the end, the count."""
    for (one, new_one), (other, new_other) in pairwise(_distinct(pairs)):
        first, last = sorted((new_one, new_other), key=lambda amount: amount.start)
        if max(other.start - one.end, last.start - first.end) > _MOST_BETWEEN:
            continue
        before = _parts(one, other, source, source_lang)
        after = dict(zip((first, last), _parts(first, last, target, target_lang), strict=True))
        is_kept = before[0] & after[new_one] or before[1] & after[new_other]
        if not is_kept and (before[0] & after[new_other] or before[1] & after[new_one]):
            yield _changed_places(one, other)
            return


def in_source_order(source: str, target: str, source_lang: str, target_lang: str) -> list[tuple[str, Finding]]:
    """For each two like numbers that stand the other way round: the target with them exchanged, and the finding
    for the case that a model prefers that. No word marks the parts in "3 files in 5 folders"."""
    if sum(map(str.isdigit, source)) < 2:
        return []
    pairs = best_pairing(source, target, source_lang, target_lang).pairs
    trials = []
    for (one, new_one), (other, new_other) in pairwise(_distinct([pair for pair in pairs if pair[1].in_digits])):
        is_date = target[new_other.end : new_one.start] in (".", "/") and source[one.end : other.start] in (".", "/")
        if new_other.start < new_one.start and new_one.units == new_other.units and not is_date:
            exchange = [
                (new_other.start, new_other.end, new_one.written),
                (new_one.start, new_one.end, new_other.written),
            ]
            trials.append((replaced(target, exchange), _changed_places(one, other)))
    return trials[:_MOST_TRIALS]


def _changed_places(one: Amount, other: Amount) -> Finding:
    return Finding(Check.NUMBER, f"{one.written} and {other.written} have changed places")


def _distinct(pairs: Sequence[tuple[Amount, Amount]]) -> list[tuple[Amount, Amount]]:
    """In the source's order, the sure numbers that it has once, and whose counterparts are therefore certain."""
    sure = [pair for pair in pairs if pair[0].is_sure or pair[0].kind == "times"]
    values = [frozenset(old.values) for old, _ in sure]
    once = [pair for pair, own in zip(sure, values, strict=True) if values.count(own) == 1 and pair[0].kind != "field"]
    return sorted(once, key=lambda pair: pair[0].start)


def _parts(first: Amount, last: Amount, text: str, lang: str) -> tuple[set[str], set[str]]:
    """What the words before each number, or the sign between the two, make of them."""
    parts: tuple[set[str], set[str]] = set(), set()
    for own, amount, start in zip(parts, (first, last), (max(first.start - _MOST_BETWEEN, 0), first.end), strict=True):
        own.update(
            name for name, role in _ROLES.items() if language(lang).pattern(role).match(text, start, amount.start)
        )
        own.update([amount.kind] if amount.kind == "times" else [])
    if sign := _SIGNS.get(text[first.end : last.start].strip()):
        parts[1].add("before_end" if sign == "-" else sign)
    return parts
