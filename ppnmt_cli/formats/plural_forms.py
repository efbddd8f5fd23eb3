"""Finished plurals and ICU messages as the sentences that a user sees, which can be compared with their sources."""

from dataclasses import replace
from itertools import islice

from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import displayed, plain_text
from ppnmt_cli.protect.counts import find_counts, form_of, serves_one_number
from ppnmt_cli.protect.icu import COUNT, arguments, find_messages, readings

_MOST_READINGS = 60


def has_branches(unit: Unit) -> bool:
    return any(find_messages(plain_text(unit.source)))


def branch_units(unit: Unit, target_lang: str) -> list[Unit]:
    """One for each reading of an ICU message in the target. None if there is no such message, or it is damaged."""
    source, target = plain_text(unit.source), plain_text(unit.target)
    if not has_branches(unit) or not any(find_messages(target)) or arguments(source) != arguments(target):
        return []
    units = []
    for choices, text in islice(readings(target), _MOST_READINGS):
        _, own = next(readings(source, choices))
        # Where "one" also serves 21, it shows a count that "One file" lacks.
        if COUNT in text and COUNT not in own:
            plural = {name: "other" if each == "one" else each for name, each in choices.items()}
            _, own = next(readings(source, plural))
        keyed = replace(unit, source=[own], target=[text], context=":".join((unit.context, *choices.values())))
        units.append(without_implied_count(keyed, target_lang))
    return units


def without_implied_count(unit: Unit, target_lang: str) -> Unit:
    """A form that serves one number need not show it: the Arabic for "2 files" is one word."""
    if not serves_one_number(form_of(unit.context), target_lang):
        return unit
    source = list(unit.source)
    for count in set(find_counts(displayed(source))) - set(find_counts(displayed(unit.target))):
        kept = (part for part in source if isinstance(part, str) or part.display != count)
        source = [part.replace(count, "") if isinstance(part, str) else part for part in kept]
    return replace(unit, source=source)
