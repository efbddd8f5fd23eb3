"""Which unit wins, where several have one source."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ppnmt_cli.memory.stored_units import Entry, normal
from ppnmt_cli.protect.counts import form_of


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


class Winners:
    """The first that `ranked` gives for any place, among the units of one memory, without going through them all."""

    def __init__(self, rivals: Sequence[Entry], target_lang: str) -> None:
        self._target_lang = target_lang
        self._best: dict[Place | None, Entry] = {}
        """By each part of a place, and under None the best of those that belong to no place."""
        standing = _uncorrected(rivals)
        for entry in sorted(standing, key=lambda own: (_region_fit(own, target_lang), own.unit.changed, own.position)):
            unit = entry.unit
            self._best.update(dict.fromkeys(_parts_of(Place(unit.context, unit.before, unit.after)), entry))
            if _place_fit(entry, Place()) == 0:
                self._best[None] = entry

    def at(self, place: Place) -> Entry | None:
        candidates = [self._best[part] for part in (None, *_parts_of(place)) if part in self._best]
        return next(iter(ranked([candidates], self._target_lang, place)), None)


def _parts_of(place: Place) -> Iterator[Place]:
    form = form_of(place.context)
    choices = {place.context, form and f":{form}", ""}, {normal(place.before), ""}, {normal(place.after), ""}
    return (Place(*part) for part in product(*choices))


def _uncorrected(rivals: Sequence[Entry]) -> list[Entry]:
    """A correction replaces older units, but for those of another key or another region. None stands for any."""
    latest: dict[tuple[str | None, str | None], str] = {}
    for entry in rivals:
        if entry.unit.is_correction:
            key, region = _scope(entry)
            for scope in product((key, None), (region, None)):
                latest[scope] = max(latest.get(scope, ""), entry.unit.changed)

    def is_corrected(entry: Entry) -> bool:
        keys, regions = ((own, "") if own else (None,) for own in _scope(entry))
        return any(latest.get(scope, "") > entry.unit.changed for scope in product(keys, regions))

    return [entry for entry in rivals if not is_corrected(entry)] if latest else list(rivals)


def _scope(entry: Entry) -> tuple[str, str]:
    """The unit's key and its regional language, each empty if it has none."""
    unit = entry.unit
    return unit.context if is_key(unit.context) else "", unit.target_lang if "-" in unit.target_lang else ""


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
        return 5
    # All the forms of a plural have one source.
    if (form := form_of(place.context)) and form == form_of(unit.context):
        return 4
    sides = (unit.before, place.before), (unit.after, place.after)
    fit = sum(bool(own) and normal(own) == normal(new) for own, new in sides)
    fit += bool(unit.context) and unit.context == place.context
    return fit or -bool(is_key(unit.context) or unit.before or unit.after)
