"""Taking finished work into a memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.atomic import locked, write_atomically
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.formats.document import Bitext, Unit
from ppnmt_cli.formats.inline import has_words, plain_text
from ppnmt_cli.formats.pairing import read_finished_work, sentence_units
from ppnmt_cli.formats.registry import format_of
from ppnmt_cli.formats.sentence_alignment import is_likely_pair, length_ratio
from ppnmt_cli.formats.tmx.reader import Tmx
from ppnmt_cli.formats.tmx.writer import empty_tmx, with_corrections
from ppnmt_cli.formats.transfer import shape
from ppnmt_cli.memory.rivals import Place, is_key, ranked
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
    machine: list[Unit] = field(default_factory=list)
    unaligned: list[Unit] = field(default_factory=list)


def add_to_memory(
    memory: Path,
    work: Path,
    translation: Path | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> Additions:
    """`work` is a bilingual file, or the document of which `translation` is the corrected translation."""
    if memory.suffix.lower() != ".tmx":
        raise UserError("only a TMX memory can be added to", mend="End its name in .tmx.", file=memory)
    check_outputs([memory], filter(None, (work, translation)))
    with locked(memory):
        found = stored = read_bytes(memory) if memory.exists() else b""
        bitext, pair = _read_work(
            Tmx(stored, str(memory)) if stored else None, work, translation, source_lang, target_lang
        )
        stored = stored or empty_tmx(pair[0])
        additions = Additions()
        is_document = translation is not None or format_of(work) in ("xliff", "po")
        units = list(with_neighbours(_sentences(bitext, pair, translation is not None, additions), is_document))
        if new := _sort_out(units, Tmx(stored, str(memory)), pair, additions):
            write_atomically(memory, with_corrections(stored, str(memory), new, *pair), replacing=found)
    return additions


def _read_work(
    memory: Tmx | None, work: Path, translation: Path | None, source_lang: str | None, target_lang: str | None
) -> tuple[Bitext, tuple[str, str]]:
    """The languages are those given, else the memory's if it has just two, else the work's own."""
    if memory and memory.is_bilingual:
        source_lang, target_lang = memory.pair(source_lang, target_lang)
    bitext = read_finished_work(work, translation, source_lang, target_lang)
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
            additions.machine.append(whole)
            continue
        for unit in sentence_units(whole, *pair) if was_aligned else [whole]:
            source, target = plain_text(unit.source), plain_text(unit.target)
            is_copy = was_aligned and source == target and source.count(" ") > 3
            if not has_words([source, target]):
                continue
            if not (source and target) or is_copy or (was_aligned and not is_likely_pair(source, target, ratio)):
                additions.unaligned.append(unit)
            else:
                yield unit


def _sort_out(units: Sequence[Unit], memory: Tmx, pair: tuple[str, str], additions: Additions) -> list[Unit]:
    """The units that the memory lacks, dated later than any that they replace."""
    arriving: dict[str, list[Unit]] = defaultdict(list)
    for unit in units:
        arriving[normal(plain_text(unit.source))].append(unit)
    rivals: dict[str, list[Entry]] = defaultdict(list)
    for position, unit in enumerate(memory.units(*pair) if memory.has_pair(*pair) else ()):
        if not unit.is_machine and (key := normal(plain_text(unit.source))) in arriving:
            rivals[key].append(Entry(unit, position))
    new = []
    for key, same in arriving.items():
        wordings = list({_wording(unit): unit for unit in sorted(same, key=lambda unit: unit.changed)}.values())
        placed = [_with_place(unit, keeps_neighbours=len(wordings) > 1) for unit in wordings]
        holders = [next(iter(ranked([rivals[key]], pair[1], _place(unit))), None) for unit in placed]
        held = [_wording(holder.unit) for holder in holders if holder]
        if held == list(map(_wording, placed)):
            additions.known += placed
            continue
        date = _later_than([entry.unit.changed for entry in rivals[key]])
        for holder, unit in zip(holders, placed, strict=True):
            (additions.replaced if holder else additions.added).append(unit)
            new.append(replace(unit, changed=date))
    return new


def _wording(unit: Unit) -> tuple[str, str, str]:
    return normal(shape(unit.source)), normal(shape(unit.target)), unit.context if is_key(unit.context) else ""


def _with_place(unit: Unit, keeps_neighbours: bool) -> Unit:
    """Neighbours are worth storing only where they tell two translations apart."""
    unit = unit if keeps_neighbours else replace(unit, before="", after="")
    return unit if is_key(unit.context) else replace(unit, context="")


def _place(unit: Unit) -> Place:
    return Place(unit.context, unit.before, unit.after)


def _later_than(dates: Sequence[str]) -> str:
    """Now, unless another tool's clock, or a correction in this very second, is ahead of it."""
    moment = datetime.now(UTC)
    for date in dates:
        if date >= moment.strftime(_DATE):
            try:
                moment = datetime.strptime(date, _DATE) + timedelta(seconds=1)
            except (ValueError, OverflowError):
                continue
    return moment.strftime(_DATE)
