"""Finished work in order: a bilingual file, or a document beside its translation."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.formats.bitext import holds_pairs, is_bilingual, read_bitext
from ppnmt_cli.formats.document import DEFAULT_READING, Bitext, Key, ReadOptions, Unit
from ppnmt_cli.formats.inline import Part, pair_up, plain_text
from ppnmt_cli.formats.pair_tables import WORKBOOKS
from ppnmt_cli.formats.plural_forms import has_branches
from ppnmt_cli.formats.registry import format_of, open_document
from ppnmt_cli.formats.sentence_alignment import Bead, are_parallel, pair_sentences
from ppnmt_cli.protect.sentences import sentence_pieces
from ppnmt_cli.segments import Segment


class _Sentence(NamedTuple):
    segment: int
    parts: Sequence[Part]


def read_finished_work(
    path: Path,
    translation: Path | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    options: ReadOptions = DEFAULT_READING,
) -> Bitext:
    """One unit for each segment, machine output included. Text without a counterpart has an empty other side."""
    if translation is None:
        if not holds_pairs(path):
            mend = "Name its translation with --translation, or give a TMX, XLIFF, PO or TSV file."
            raise UserError("this is not a bilingual file", mend=mend, file=path)
        bitext = read_bitext(path, source_lang, target_lang, options.encoding)
        units = list(bitext.units)
        for place, unit in reversed(bitext.untranslated):
            units.insert(place, unit)
        # A catalogue seldom says so, but gettext's ids are English.
        usual_source = "en" if format_of(path) == "po" and not source_lang else None
        return Bitext(units, bitext.source_lang or usual_source, bitext.target_lang)
    for file in path, translation:
        if is_bilingual(file) and file.suffix.lower() not in WORKBOOKS:
            raise UserError("this file holds both languages", mend="Give it alone, without --translation.", file=file)
    # Given a language, a reader would pass over text in any other, such as a paragraph that was left untranslated.
    # The original is read with the plural forms of the target language, and the translation with those that it has.
    documents = [
        open_document(read_bytes(file), str(file), None, replace(options, source_lang=None, target_lang=lang))
        for file, lang in ((path, target_lang), (translation, None))
    ]
    languages = source_lang or "en", target_lang or "en"
    source_keys, target_keys = (_by_key(document.keyed_segments()) for document in documents)
    if source_keys and target_keys:
        _refuse_shifted_cells(source_keys, target_keys, translation)
        units = list(_paired_by_key(source_keys, target_keys, *languages))
    else:
        sources, targets = ([each for each in document.segments if plain_text(each.parts())] for document in documents)
        units = list(_paired_in_order(sources, targets, *languages))
    return Bitext(units, source_lang, target_lang)


def sentence_units(unit: Unit, source_lang: str, target_lang: str) -> list[Unit]:
    """A unit cut into sentences. Where the translator merged or split one, a unit holds two."""
    sources = _sentences([Segment.build(unit.source)], source_lang)
    targets = _sentences([Segment.build(unit.target)], target_lang)
    if len(sources) < 2 or len(targets) < 2 or has_branches(unit):
        return [unit]
    return [
        replace(unit, source=_joined(sources, bead.sources), target=_joined(targets, bead.targets))
        for bead in _beads(sources, targets)
    ]


def _by_key(keyed: Sequence[tuple[Key, Segment]]) -> dict[Key, list[Segment]]:
    segments = defaultdict(list)
    for key, segment in keyed:
        if plain_text(segment.parts()):
            segments[key].append(segment)
    return segments


def _paired_by_key(
    sources: dict[Key, list[Segment]], targets: dict[Key, list[Segment]], source_lang: str, target_lang: str
) -> Iterator[Unit]:
    sheets = _renamed_sheets(sources, targets)
    unclaimed = dict(targets)
    for key, segments in sources.items():
        if partners := unclaimed.pop(Key(key.name, sheets.get(key.sheet, key.sheet)), None):
            # The key pairs them, however unlike their lengths are.
            if len(segments) == len(partners) == 1:
                yield _unit(segments[0], partners[0].parts())
            else:
                yield from _paired_in_order(segments, partners, source_lang, target_lang)
        else:
            yield from (replace(_unit(segment, []), location=_with_key(segment)) for segment in segments)
    for segments in unclaimed.values():
        yield from (Unit([], each.parts(), f"{_with_key(each)} of the translation", each.context) for each in segments)


def _refuse_shifted_cells(sources: Collection[Key], targets: Collection[Key], path: Path) -> None:
    """An inserted or deleted row or column gives the cells beyond it other partners, and moves the end of its sheet."""
    sheets, theirs = _renamed_sheets(sources, targets), _sheet_ends(targets)
    for sheet, end in _sheet_ends(sources).items():
        name = sheets.get(sheet, sheet)
        if theirs.get(name, end) != end:
            cause = f"the text of “{name}” reaches to {theirs[name]}, and that of the original to {end}"
            mend = "Cells are paired by their address. In copies, insert or delete rows or columns until both match."
            raise UserError(cause, mend=mend, file=path)


def _sheet_ends(keys: Iterable[Key]) -> dict[str, str]:
    """For each sheet, the address of its last column and its last row with text."""
    cells = defaultdict(list)
    for key in keys:
        if key.sheet and (cell := re.fullmatch(r"!([A-Z]+)([0-9]+)", key.name)):
            cells[key.sheet].append(cell.groups())
    return {
        sheet: "".join(max(axis, key=lambda place: (len(place), place)) for axis in zip(*own, strict=True))
        for sheet, own in cells.items()
    }


def _renamed_sheets(sources: Iterable[Key], targets: Iterable[Key]) -> dict[str, str]:
    """Sheets with no namesake are paired in order, if both files have as many of them."""
    ours, theirs = (dict.fromkeys(key.sheet for key in keys) for keys in (sources, targets))
    old, new = [sheet for sheet in ours if sheet not in theirs], [sheet for sheet in theirs if sheet not in ours]
    return dict(zip(old, new, strict=True)) if len(old) == len(new) else {}


def _with_key(segment: Segment) -> str:
    return segment.location if segment.context in segment.location else f"{segment.location} ({segment.context})"


def _paired_in_order(
    sources: Sequence[Segment], targets: Sequence[Segment], source_lang: str, target_lang: str
) -> Iterator[Unit]:
    if are_parallel([plain_text(each.parts()) for each in sources], [plain_text(each.parts()) for each in targets]):
        return (_unit(source, target.parts()) for source, target in zip(sources, targets, strict=True))
    return _realigned(sources, targets, source_lang, target_lang)


def _unit(source: Segment, target: Sequence[Part]) -> Unit:
    return Unit(source.parts(), target, source.location, source.context, speaker=source.speaker)


def _realigned(
    source_segments: Sequence[Segment], target_segments: Sequence[Segment], source_lang: str, target_lang: str
) -> Iterator[Unit]:
    """Paragraphs do not correspond, so sentences are paired, and gathered again by the source's segments."""
    sources, targets = _sentences(source_segments, source_lang), _sentences(target_segments, target_lang)
    groups: list[list[Bead]] = []
    open_segment, open_target = -1, -1
    for bead in _beads(sources, targets):
        segment = sources[bead.sources[0]].segment if bead.sources else None
        is_within = segment == open_segment if bead.sources else targets[bead.targets[0]].segment == open_target
        if not is_within:
            groups.append([])
        groups[-1].append(bead)
        open_segment = sources[bead.sources[-1]].segment if bead.sources else open_segment
        open_target = targets[bead.targets[-1]].segment if bead.targets else open_target
    for beads in groups:
        own = [index for bead in beads for index in bead.sources]
        translated = [index for bead in beads for index in bead.targets]
        target = _joined(targets, translated)
        segments = [source_segments[index] for index, _ in groupby(sources[index].segment for index in own)]
        if not segments:
            yield Unit([], target, f"{target_segments[targets[translated[0]].segment].location} of the translation")
        else:
            yield replace(_unit(segments[0], target), source=_joined(sources, own))


def _sentences(segments: Sequence[Segment], lang: str) -> list[_Sentence]:
    sentences = []
    for index, segment in enumerate(segments):
        texts = [text for text, is_sentence in sentence_pieces(segment, lang) if is_sentence]
        sentences += [_Sentence(index, segment.parts(text)) for text in texts or [segment.text]]
    return sentences


def _beads(sources: Sequence[_Sentence], targets: Sequence[_Sentence]) -> list[Bead]:
    def paragraphs(sentences: Sequence[_Sentence]) -> list[list[str]]:
        return [[plain_text(each.parts) for each in same] for _, same in groupby(sentences, lambda each: each.segment)]

    return pair_sentences(paragraphs(sources), paragraphs(targets))


def _joined(sentences: Sequence[_Sentence], indices: Sequence[int]) -> list[Part]:
    parts = [part for index in indices for part in (" ", *sentences[index].parts)]
    # A pair of codes may have spanned two sentences.
    return pair_up(parts[1:], lambda code: None)
