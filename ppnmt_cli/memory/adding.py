"""Taking finished work into a memory."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import locked, write_atomically
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.files.xml import legal_xml
from ppnmt_cli.formats.document import Bitext, ReadOptions, Unit
from ppnmt_cli.formats.inline import has_words, plain_text
from ppnmt_cli.formats.pairing import read_finished_work, sentence_units
from ppnmt_cli.formats.plural_forms import has_branches
from ppnmt_cli.formats.registry import format_of, is_bilingual_document
from ppnmt_cli.formats.sentence_alignment import is_likely_pair, length_ratio
from ppnmt_cli.formats.tmx.reader import Tmx
from ppnmt_cli.formats.tmx.writer import empty_tmx, with_units
from ppnmt_cli.formats.transfer import shape
from ppnmt_cli.formats.xliff import Xliff
from ppnmt_cli.memory.rivals import Place, Winners, is_key
from ppnmt_cli.memory.stored_units import Entry, normal, with_neighbours

_DATE = "%Y%m%dT%H%M%SZ"
_NAME_THEM = "Give them, as in -s en -t de."


@dataclass
class Additions:
    """What became of each unit of the finished work."""

    added: list[Unit] = field(default_factory=list)
    replaced: list[Unit] = field(default_factory=list)
    """Those that take the place of another translation. That one stays in the file, and is no longer used."""
    known: list[Unit] = field(default_factory=list)
    older: list[Unit] = field(default_factory=list)
    """From an archive. They are stored, but the memory has a newer translation."""
    machine: list[Unit] = field(default_factory=list)
    matches: list[Unit] = field(default_factory=list)
    """Exact matches from some memory that nobody has confirmed, and that this one does not hold."""
    rejected: list[Unit] = field(default_factory=list)
    unaligned: list[Unit] = field(default_factory=list)
    unstorable: list[Unit] = field(default_factory=list)
    """Those with a control character, which XML cannot hold."""


def add_to_memory(
    memory: Path,
    work: Path,
    translation: Path | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    *,
    encoding: str | None = None,
    confirm: Collection[range] | Literal["all"] = (),
) -> Additions:
    """`work` is a bilingual file, or the document of which `translation` is the corrected translation.

    The segments in `confirm` are first confirmed in `work`, as they stand.
    """
    if memory.suffix.lower() != ".tmx":
        raise UserError("only a TMX memory can be added to", mend="End its name in .tmx.", file=memory)
    check_outputs([memory], filter(None, (work, translation)))
    with locked(memory):
        found = read_bytes(memory) if memory.exists() else b""
        if found and (before := Tmx(found, str(memory))).is_bilingual:
            source_lang, target_lang = before.pair(source_lang, target_lang)
        bitext, pair = _read_work(work, translation, source_lang, target_lang, encoding)
        if confirm:
            confirm_segments(work, None if confirm == "all" else confirm)
            bitext, pair = _read_work(work, translation, source_lang, target_lang, encoding)
        stored, additions = found or empty_tmx(pair[0]), Additions()
        is_document = translation is not None or is_bilingual_document(work)
        units = list(with_neighbours(_sentences(bitext, pair, translation is not None, additions), is_document))
        if new := _sort_out(units, Tmx(stored, str(memory)), pair, additions):
            is_tmx = work.suffix.lower() == ".tmx"
            originals = dict(Tmx(read_bytes(work), str(work)).stored_units(*pair)) if is_tmx else {}
            write_atomically(memory, with_units(stored, str(memory), new, pair, originals), replacing=found)
    return additions


def add_units(memory: Path, units: Sequence[Unit], pair: tuple[str, str]) -> None:
    """Corrections that have just been confirmed, into a TMX memory."""
    check_outputs([memory], ())
    with locked(memory):
        found = read_bytes(memory) if memory.exists() else b""
        stored, additions = found or empty_tmx(pair[0]), Additions()
        fit = list(_sentences(Bitext(units), pair, False, additions))
        if new := _sort_out(fit, Tmx(stored, str(memory)), pair, additions):
            write_atomically(memory, with_units(stored, str(memory), new, pair, {}), replacing=found)


def confirm_segments(job: Path, ranges: Collection[range] | None = None) -> None:
    """Confirm some of a job's segments, counted from 1, or all of them, unchanged and in the file itself."""
    if format_of(job) != "xliff":
        raise UserError("only the segments of an XLIFF file can be confirmed", mend="Leave out --confirm.", file=job)
    data = read_bytes(job)
    write_atomically(job, Xliff(data, str(job), ReadOptions()).confirmed(ranges), replacing=data)


def _read_work(
    work: Path, translation: Path | None, source_lang: str | None, target_lang: str | None, encoding: str | None
) -> tuple[Bitext, tuple[str, str]]:
    bitext = read_finished_work(work, translation, source_lang, target_lang, ReadOptions(encoding))
    source_lang, target_lang = bitext.source_lang or source_lang, bitext.target_lang or target_lang
    if not (source_lang and target_lang):
        raise UserError("the file does not name its languages", mend=_NAME_THEM, file=work)
    if not bitext.units:
        raise UserError("there is no translated text", mend="Give a file that holds translations.", file=work)
    return bitext, (source_lang, target_lang)


def _sentences(bitext: Bitext, pair: tuple[str, str], was_aligned: bool, additions: Additions) -> Iterator[Unit]:
    """The units that are fit to keep. A wrong pair would come back as a 100% match, so a doubtful one is left out."""
    sides = [(plain_text(unit.source), plain_text(unit.target)) for unit in bitext.units]
    filled = [(source, target) for source, target in sides if source and target]
    ratio = length_ratio([source for source, _ in filled], [target for _, target in filled])
    for whole in bitext.units:
        if whole.is_machine:
            (additions.rejected if whole.is_rejected else additions.machine).append(whole)
            continue
        for unit in sentence_units(whole, *pair) if was_aligned else [whole]:
            source, target = plain_text(unit.source), plain_text(unit.target)
            is_copy = was_aligned and source == target and source.count(" ") > 3
            if not has_words([source, target]):
                continue
            is_doubtful = was_aligned and not is_likely_pair(source, target, ratio) and not has_branches(unit)
            if not (source and target) or is_copy or is_doubtful:
                additions.unaligned.append(unit)
            elif any(normal(legal_xml(side)) != normal(side) for side in (source, target)):
                additions.unstorable.append(unit)
            else:
                yield unit


def _sort_out(units: Sequence[Unit], memory: Tmx, pair: tuple[str, str], additions: Additions) -> list[Unit]:
    """The units to be stored."""
    arriving: dict[str, list[Unit]] = defaultdict(list)
    for unit in units:
        arriving[normal(plain_text(unit.source))].append(unit)
    stored: dict[str, list[Entry]] = defaultdict(list)
    # Corrections of different sentences compete too, in the terms that they teach.
    last_corrected = ""
    for position, unit in enumerate(memory.units(*pair) if memory.has_pair(*pair) else ()):
        last_corrected = max(last_corrected, unit.changed if unit.is_correction else "")
        if not unit.is_machine and (source := normal(plain_text(unit.source))) in arriving:
            stored[source].append(Entry(unit, position))
    new: list[Unit] = []
    now = datetime.now(UTC)
    for source, same in arriving.items():
        winners = Winners(stored[source], pair[1])
        for unit in (unit for unit in same if unit.is_match):
            winner = winners.at(_place(unit))
            is_known = winner is not None and _texts(winner.unit) == _texts(unit)
            (additions.known if is_known else additions.matches).append(unit)
        approved = sorted((unit for unit in same if not unit.is_match), key=lambda unit: unit.changed)
        wordings = list({_wording(unit): unit for unit in approved}.values())
        new += _archived([unit for unit in wordings if unit.changed], stored[source], winners, additions)
        date = _later_than([last_corrected, *(entry.unit.changed for entry in stored[source])], now)
        new += _corrections([unit for unit in wordings if not unit.changed], date, winners, additions)
    return new


def _archived(units: Sequence[Unit], stored: Sequence[Entry], winners: Winners, additions: Additions) -> Iterator[Unit]:
    """Units with one source that bring their own dates, and win only by them."""
    dates = {_wording(entry.unit): entry.unit.changed for entry in sorted(stored, key=lambda own: own.unit.changed)}
    for unit in units:
        winner = winners.at(_place(unit))
        if dates.get(_wording(unit), "") >= unit.changed or (winner and _wording(winner.unit) == _wording(unit)):
            additions.known.append(unit)
            continue
        if not _is_rival(winner, unit):
            additions.added.append(unit)
        elif winner and winner.unit.changed > unit.changed:
            additions.older.append(unit)
        else:
            additions.replaced.append(unit)
            # As a correction it would also replace the archive's own wordings for other places.
            unit = replace(unit, is_correction=unit.is_correction or len(units) == 1)
        yield unit


def _corrections(units: Sequence[Unit], date: str, winners: Winners, additions: Additions) -> Iterator[Unit]:
    """Of the units with one source, those that the memory lacks, with a `date` later than any that they replace."""
    placed = [_with_place(unit, keeps_neighbours=len(units) > 1) for unit in units]
    found = [(unit, winners.at(_place(unit))) for unit in placed]
    are_held = [winner is not None and _wording(winner.unit) == _wording(unit) for unit, winner in found]
    lacking = [unit for unit, is_held in zip(placed, are_held, strict=True) if not is_held]
    replaces_all = any(not unit.context for unit in lacking)
    for (unit, winner), is_held in zip(found, are_held, strict=True):
        if is_held:
            additions.known.append(unit)
        else:
            (additions.replaced if _is_rival(winner, unit) else additions.added).append(unit)
        # A correction replaces every older unit but those of other keys, so the ones that stand are written again.
        if not is_held or replaces_all or (lacking and not unit.context):
            yield replace(unit, changed=date, is_correction=True)


def _is_rival(entry: Entry | None, unit: Unit) -> bool:
    """Whether it is another translation for the same place."""
    if entry is None or _texts(entry.unit) == _texts(unit):
        return False
    return len({each.context for each in (entry.unit, unit) if is_key(each.context)}) < 2


def _texts(unit: Unit) -> tuple[str, str]:
    """A no-break space that was typed into a target counts."""
    target = re.sub(r"[ \t\r\n]+", " ", unicodedata.normalize("NFC", shape(unit.target)))
    return normal(shape(unit.source)), target.strip()


def _wording(unit: Unit) -> tuple[str, str, str]:
    return *_texts(unit), unit.context if is_key(unit.context) else ""


def _with_place(unit: Unit, keeps_neighbours: bool) -> Unit:
    """Neighbours are worth storing only where they tell two translations apart."""
    unit = unit if keeps_neighbours else replace(unit, before="", after="")
    return unit if is_key(unit.context) else replace(unit, context="")


def _place(unit: Unit) -> Place:
    return Place(unit.context, unit.before, unit.after)


def _later_than(dates: Sequence[str], now: datetime) -> str:
    """Now, unless another tool's clock, or a correction in this very second, is ahead of it."""
    moment = now
    for date in dates:
        if date >= moment.strftime(_DATE):
            try:
                moment = datetime.strptime(date, _DATE) + timedelta(seconds=1)
            except (ValueError, OverflowError):
                continue
    return moment.strftime(_DATE)
