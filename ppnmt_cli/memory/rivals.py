"""Which unit wins, where several have one source."""

from collections.abc import Sequence
from typing import NamedTuple

from ppnmt_cli.memory.stored_units import Entry, normal


class Place(NamedTuple):
    """Where a new segment stands."""

    context: str = ""
    before: str = ""
    after: str = ""


def ranked(by_memory: Sequence[Sequence[Entry]], target_lang: str, place: Place) -> list[Entry]:
    """Best first: by the job's region, the order of the memories, the place, and then the newest."""
    scored = [
        ((_region_fit(entry, target_lang), -order, _place_fit(entry, place), entry.unit.changed, entry.position), entry)
        for order, rivals in enumerate(by_memory)
        for entry in _uncorrected(rivals)
    ]
    return [entry for _, entry in sorted(scored, key=lambda each: each[0], reverse=True)]


def _uncorrected(rivals: Sequence[Entry]) -> list[Entry]:
    corrections = [entry for entry in rivals if entry.unit.is_correction]
    return [entry for entry in rivals if not any(_corrects(correction, entry) for correction in corrections)]


def _corrects(correction: Entry, entry: Entry) -> bool:
    new, old = correction.unit, entry.unit
    is_elsewhere = is_key(new.context) and is_key(old.context) and new.context != old.context
    is_other_region = "-" in new.target_lang and "-" in old.target_lang and new.target_lang != old.target_lang
    return new.changed > old.changed and not is_elsewhere and not is_other_region


def is_key(context: str) -> bool:
    """A running number means nothing outside its own file."""
    return any(map(str.isalpha, context))


def _region_fit(entry: Entry, target_lang: str) -> bool:
    own, wanted = entry.unit.target_lang, target_lang.lower()
    return "-" not in own or "-" not in wanted or own == wanted


def _place_fit(entry: Entry, place: Place) -> int:
    """A unit that belongs to some other place ranks below one that belongs to none."""
    unit = entry.unit
    if unit.context and unit.context == place.context and is_key(unit.context):
        return 4
    sides = (unit.before, place.before), (unit.after, place.after)
    fit = sum(bool(own) and normal(own) == normal(new) for own, new in sides)
    fit += bool(unit.context) and unit.context == place.context
    return fit or -bool(is_key(unit.context) or unit.before or unit.after)
