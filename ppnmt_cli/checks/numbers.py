"""Whether a translation has the same numbers with the same units, however its language writes them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

import regex

from ppnmt_cli.checks.amounts.amount import Amount
from ppnmt_cli.checks.amounts.pairing import Pairing, best_pairing, has_same_unit, is_converted, is_equal
from ppnmt_cli.checks.amounts.places import check_places
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.numerals import has_numerals, has_word_for
from ppnmt_cli.languages.units import MEASURES, has_name, is_mentioned
from ppnmt_cli.segments import Check, Finding

_SHOWN = 5
_ALWAYS_SPELLED = 12
_NEARBY = 30
"""Within so many characters of its number, a unit may stand in other words."""
_HALF = Decimal("0.5")
_DIGIT_GROUPS = regex.compile(r"\d++(?:(?:[\s/-]|\) ?| \(|\.(?=\d\d\b))\d++)*+")
_NOT_DIGIT = regex.compile(r"\D")
_LONG_NUMBER = 7


def check_numbers(source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    if source == target and source_lang == target_lang:
        return
    source, target = _without_idioms(source, target, source_lang, target_lang)
    pairing = best_pairing(source, target, source_lang, target_lang)
    lost = _unexplained(pairing.lost, pairing.added, target, target_lang)
    added = _unexplained(pairing.added, pairing.lost, source, source_lang)
    if not (lost and added):
        lost, added = [one for one in lost if _matters_alone(one)], [one for one in added if _matters_alone(one)]
    if _are_regrouped(lost, added, source, target):
        lost = added = []
    if not (lost or added):
        yield from check_places(pairing.pairs, source, target, source_lang, target_lang)
        yield from _check_halves(pairing, source, target, source_lang, target_lang)
    problems = [
        f"{label}: {', '.join(amount.written for amount in found[:_SHOWN])}{' …' * (len(found) > _SHOWN)}"
        for label, found in (("missing from the translation", lost), ("not in the source", added))
        if found
    ]
    if problems:
        yield Finding(Check.NUMBER, "; ".join(problems))
    # A unit that another number has taken cannot stand in for a lost one.
    source = _without(source, [one for one, _ in pairing.pairs if one.units and one.is_sure])
    target = _without(target, [other for _, other in pairing.pairs if other.units and other.is_sure])
    changes = (_unit_change(*pair, source, target, source_lang, target_lang) for pair in pairing.pairs)
    for message in list(dict.fromkeys(filter(None, changes)))[:_SHOWN]:
        yield Finding(Check.UNIT, message)


def _without_idioms(source: str, target: str, source_lang: str, target_lang: str) -> tuple[str, str]:
    """Both without "24/7" and its like, if both say so."""
    before, after = (language(lang).pattern(r"(?i)\b(?&all_hours)\b") for lang in (source_lang, target_lang))
    if ("24" in source or "24" in target) and before.search(source) and after.search(target):
        return before.sub("", source), after.sub("", target)
    return source, target


def _are_regrouped(lost: Sequence[Amount], added: Sequence[Amount], source: str, target: str) -> bool:
    """Whether they only differ in the spaces of a telephone or account number, which each country sets its own way."""
    if not (lost or added):
        return False
    runs = [
        {_NOT_DIGIT.sub("", run[0]): run.span() for run in _DIGIT_GROUPS.finditer(text)} for text in (source, target)
    ]
    shared = [digits for digits in runs[0].keys() & runs[1].keys() if len(digits) >= _LONG_NUMBER]
    return all(
        any(own[digits][0] <= amount.start < own[digits][1] for digits in shared)
        for own, found in zip(runs, (lost, added), strict=True)
        for amount in found
    )


def _check_halves(pairing: Pairing, source: str, target: str, source_lang: str, target_lang: str) -> Iterator[Finding]:
    """A word for a half is no sure number, since "halfway" is none. Before the thing that is halved, it is."""
    sides = (
        (pairing.lost, pairing.added, source, source_lang, target_lang, "is missing from the translation"),
        (pairing.added, pairing.lost, target, target_lang, source_lang, "is not in the source"),
    )
    for own, others, text, lang, other_lang, verdict in sides:
        halves = [one for one in own if _HALF in one.values and not one.units]
        if halves and has_word_for(_HALF, other_lang) and not any(one.is_sure or one.units for one in others):
            for found in language(lang).pattern(r"(?i)\b(?&half_of)[ -]\w+").finditer(text):
                if any(found.start() <= one.start < found.end() for one in halves):
                    yield Finding(Check.NUMBER, f"the half in “{found[0]}” {verdict}")


def _without(text: str, found: Sequence[Amount]) -> str:
    letters = list(text)
    for amount in found:
        letters[amount.start : amount.end] = " " * (amount.end - amount.start)
    return "".join(letters)


def _unexplained(own: Sequence[Amount], others: Sequence[Amount], other_text: str, other_lang: str) -> list[Amount]:
    kinds = {other.kind for other in others} - {"", "field"}
    counts = any(other.is_sure for other in others)
    found = [
        amount
        for amount in own
        if amount.is_sure or amount.kind in kinds or (counts and amount.units and amount.kind != "ordinal")
    ]
    # "Six Nations" is a name.
    found = [one for one in found if one.in_digits or not (one.written.istitle() and f"{one.written} " in other_text)]
    if has_numerals(other_lang):
        return found
    # Without the language's number words, any number that style guides spell out may be there.
    return [one for one in found if one.in_digits and (counts or one.values.isdisjoint(range(_ALWAYS_SPELLED + 1)))]


def _matters_alone(amount: Amount) -> bool:
    """An ordinal may well be paraphrased."""
    return amount.is_sure and (amount.in_digits or bool(amount.units) or amount.kind != "ordinal")


def _unit_change(one: Amount, other: Amount, source: str, target: str, source_lang: str, target_lang: str) -> str:
    changed = f"“{one.written}” has become “{other.written}”"
    is_relabelled = is_equal(one, other) and one.is_sure and other.is_sure
    if one.is_time or other.is_time or (is_converted(one, other) and not is_relabelled):
        return ""
    if one.units and other.units and not has_same_unit(one, other):
        return changed
    if one.per and other.per and one.per.isdisjoint(other.per):
        return changed
    if (not one.is_sure and not other.is_sure) or one.written.lower() in target.lower():
        return ""
    nearby = target[max(other.start - _NEARBY, 0) : other.end + _NEARBY]
    if one.units and not has_same_unit(one, other) and _is_absent(one.units, nearby, target_lang):
        return f"“{one.written}” has lost its unit"
    if one.per and not other.per and _is_absent(one.per, target, target_lang):
        return changed
    # "Aged 49" leaves its years unsaid, as "costs 20" does its currency.
    is_measure = any(unit != "year" and MEASURES[unit].kind not in ("currency", "angle") for unit in other.units)
    is_clock = "hour" in other.units and bool(one.minutes & other.minutes)  # "At ten" is "à dix heures".
    if is_measure and not is_clock and not has_same_unit(one, other) and _is_absent(other.units, source, source_lang):
        return changed
    return ""


def _is_absent(units: frozenset[str], text: str, lang: str) -> bool:
    """Only a unit whose name the language is known to write can be missed."""
    if language(lang).is_unspaced or not has_name("meter", lang):
        return False
    return not any(is_mentioned(unit, text, lang) for unit in units)
