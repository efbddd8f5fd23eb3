"""Filling the targets of an XLIFF file, and reading those that it has."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import byte_order_mark
from ppnmt_cli.files.xml import XML_SPACE, Element, line_of, local_name, parse_xml, serialize_xml
from ppnmt_cli.formats.document import BilingualDocument, Bitext, ReadOptions, Unit, left_alone
from ppnmt_cli.formats.inline import Part, has_words, in_source_order, is_mark, plain_text
from ppnmt_cli.formats.xliff.dialects import TradosSlot, find_slots
from ppnmt_cli.formats.xliff.drafts import forget_draft, may_hide_an_edit, remember_draft
from ppnmt_cli.formats.xliff.notes import is_job, note_for_translator, replace_notes
from ppnmt_cli.formats.xliff.revisions import with_changes_accepted
from ppnmt_cli.formats.xliff.sizes import max_length, size_findings
from ppnmt_cli.formats.xliff.slots import Slot, inherited
from ppnmt_cli.formats.xml_inline import Tag, read_inline, write_inline
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.segments import Code, Finding, Pair, Segment, Translation
from ppnmt_cli.settings import MAX_CONTEXT

_INDENTED_LINE_END = re.compile(r"(?<![ \t\n])[ \t\n]*\n[ \t]+")
_UNSURE = "this job does not record whether tags or spaces were corrected. Empty a target to have it translated again"


class Xliff(BilingualDocument):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._data, self._name = data, name
        self._slots = list(find_slots(self._parse()))
        self._open = [index for index, slot in enumerate(self._slots) if _is_open(slot, options.redo)]
        pending = [self._slots[index] for index in self._open]
        self.segments = list(_segments(self._slots, set(self._open)))
        self.source_lang, self.target_lang = (self._language(pending or self._slots[:1], side) for side in (0, 1))
        rest = [slot for slot in self._slots if has_words(slot.read(slot.source)) and not _is_open(slot, options.redo)]
        drafts = sum(_is_open(slot, redo=True) for slot in rest)
        unsure = sum(map(_may_be_edited, rest)) if options.redo else 0
        subflows = sum(len(slot.source.findall(".//{*}sub")) for slot in pending)
        self.hints = [
            *left_alone(len(rest) - drafts - unsure, "segment", "already translated, locked or not for translation"),
            *left_alone(drafts, "segment", "unreviewed drafts or copies of the source, which --redo translates again"),
            *left_alone(unsure, "segment", _UNSURE),
            *left_alone(subflows, "<sub> text", "inside inline codes"),
        ]

    def check(self, translations: Sequence[Translation]) -> list[Finding]:
        """A limit on length is the whole unit's, so it is checked with the last of the unit's segments."""
        count = len(translations)
        unit = self._slots[self._open[count - 1]].unit
        if count < len(self._open) and self._slots[self._open[count]].unit is unit:
            return []
        texts = []
        for index in reversed(range(count)):
            if self._slots[self._open[index]].unit is not unit:
                break
            texts.append(translations[index].segment.parts(translations[index].text))
        return size_findings(unit, " ".join(map(plain_text, texts)))

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        if not self.segments:
            return self._data
        root = self._parse()
        slots = list(find_slots(root))
        findings: dict[Element, list[Finding]] = {}
        drafts: list[tuple[Slot, list[Part], bool]] = []
        for index, translation in zip(self._open, translations, strict=True):
            slot, parts = slots[index], _target_parts(translation, slots[index])
            findings.setdefault(slot.unit, []).extend(translation.findings)
            if (target := slot.target()) is not None:
                if (
                    slot.is_unreviewed()
                    and translation.origin != "memory"
                    and may_hide_an_edit(slot.unit, target, parts)
                ):
                    continue
                forget_draft(slot.unit, target)
            drafts.append((slot, parts, translation.origin == "memory"))
        for slot, parts, from_memory in drafts:
            target = slot.open_target(target_lang, from_memory)
            write_inline(target, parts)
            remember_draft(slot.unit, target)
        if is_job(root):
            for unit, own in findings.items():
                replace_notes(unit, own)
        return self._serialized(root)

    def confirmed(self, ranges: Collection[range] | None = None) -> bytes:
        """The file with some segments, counted from 1, or all of them, confirmed as they stand.

        Those that are empty, locked or rejected stay so.
        """
        root = self._parse()
        slots = list(find_slots(root))
        if (last := max((each.stop - 1 for each in ranges or ()), default=0)) > len(slots):
            cause = f"there is no segment {last}: the file has {len(slots):,}"
            raise UserError(cause, mend="Segments are counted from 1.", file=self._name)
        chosen = range(1, len(slots) + 1) if ranges is None else {number for each in ranges for number in each}
        others = {slot.unit: number for number, slot in enumerate(slots, 1) if number not in chosen}
        for number, slot in enumerate(slots, 1):
            is_settled = slot.is_locked() or slot.is_confirmed() or slot.is_rejected()
            if number not in chosen or is_settled or slot.target() is None or _is_open(slot):
                continue
            if slot.shares_state() and slot.unit in others:
                cause = f"segments {number} and {others[slot.unit]} have one state between them"
                raise UserError(cause, mend="Confirm both.", file=self._name, line=line_of(slot.unit))
            slot.confirm()
        return self._serialized(root)

    def bitext(self) -> Bitext:
        """With tracked changes accepted, and without comments."""
        units: list[Unit] = []
        untranslated = []
        for slot in self._slots:
            unit = Unit(accepted(slot, slot.source), [], slot.location, slot.context)
            if (target := slot.target()) is not None and _is_counterpart(slot, target):
                is_rejected = slot.is_rejected()
                is_machine = is_rejected or slot.is_unreviewed()
                unit = replace(unit, target=accepted(slot, target), is_machine=is_machine, is_rejected=is_rejected)
                units.append(replace(unit, is_match=not is_machine and slot.is_unconfirmed_match()))
            elif _is_open(slot):
                untranslated.append((len(units), unit))
        return Bitext(units, self.source_lang, self.target_lang, untranslated)

    def _serialized(self, root: Element) -> bytes:
        line_end = b"\r\n" if b"\r\n" in self._data else b"\n"
        return byte_order_mark(self._data) + serialize_xml(root.getroottree()).replace(b"\n", line_end)

    def _parse(self) -> Element:
        root = parse_xml(self._data, self._name).getroot()
        if local_name(root) != "xliff":
            cause = f"not an XLIFF file: it starts with <{local_name(root)}>"
            mend = "Check the file, or name its format with --format."
            raise UserError(cause, mend=mend, file=self._name, line=line_of(root))
        return root

    def _language(self, slots: Sequence[Slot], side: int) -> str | None:
        declared = [(lang, slot) for slot in slots if (lang := slot.languages[side])]
        if not declared:
            return None
        first, _ = declared[0]
        for lang, slot in declared:
            if not same_language(lang, first):
                cause = f"the file mixes language pairs ({first} and {lang})"
                mend = "Export one XLIFF file for each pair."
                raise UserError(cause, mend=mend, file=self._name, line=line_of(slot.unit))
        return first


def _is_open(slot: Slot, redo: bool = False) -> bool:
    """Whether the slot is to be translated."""
    source = slot.read(slot.source)
    if slot.is_locked() or not any(isinstance(part, Code) or part.strip() for part in source):
        return False
    target = slot.target()
    parts = [] if target is None else slot.read(target)
    if not plain_text(parts):
        return bool(plain_text(source)) or not any(isinstance(part, Code) for part in parts)
    is_copy = plain_text(parts) == plain_text(source)
    if is_copy and (slot.is_marked_outdated() or slot.is_marked_untranslated()):
        return True
    is_stale = slot.is_marked_unreviewed() or (is_copy and not slot.is_confirmed())
    return (slot.is_marked_outdated() or (redo and is_stale)) and not (slot.is_edited() or _may_be_edited(slot))


def _may_be_edited(slot: Slot) -> bool:
    return (target := slot.target()) is not None and slot.is_unreviewed() and may_hide_an_edit(slot.unit, target)


def _is_counterpart(slot: Slot, target: Element) -> bool:
    is_whole_for_part = local_name(slot.source) == "mrk" and local_name(target) != "mrk"
    return not is_whole_for_part and not _is_open(slot)


def _segments(slots: Sequence[Slot], open_slots: set[int]) -> Iterator[Segment]:
    """Those that are to be translated, each with the finished ones just before it."""
    sizes, finished = Counter(slot.unit for slot in slots), list[Slot]()
    for index, slot in enumerate(slots):
        if index not in open_slots:
            finished.append(slot)
            continue
        parts = _protect_spans(slot, _unwrap(slot, slot.read(slot.source)))
        yield replace(
            Segment.build(parts, slot.location),
            context=slot.context,
            is_software=slot.is_software,
            is_label=slot.is_label,
            note=note_for_translator(slot.unit),
            max_length=max_length(slot.unit) if sizes[slot.unit] == 1 else 0,
            background=tuple(pair for pair in map(_as_context, finished[-MAX_CONTEXT:]) if has_words([pair.source])),
        )
        finished.clear()


def _as_context(slot: Slot) -> Pair:
    source, target = plain_text(accepted(slot, slot.source)), slot.target()
    if target is None or slot.is_unreviewed() or slot.is_rejected() or not _is_counterpart(slot, target):
        return Pair(source, "")
    translation = plain_text(accepted(slot, target))
    return Pair(source, "" if translation == source else translation)


def accepted(slot: Slot, element: Element) -> list[Part]:
    return _unwrap(slot, slot.read(with_changes_accepted(element)))


def _unwrap(slot: Slot, parts: list[Part]) -> list[Part]:
    """Join the lines that only the indentation of the XML has broken."""
    if isinstance(slot, TradosSlot) or inherited(slot.source, XML_SPACE) == "preserve":
        return parts
    return [_INDENTED_LINE_END.sub(" ", part) if isinstance(part, str) else part for part in parts]


def _protect_spans(slot: Slot, parts: list[Part]) -> Iterator[Part]:
    """Make literal codes of the text between <sm translate="no"/> and its <em/>, which may be segments apart."""
    spans: set[str | None] = set()

    def track(marker: Element) -> None:
        if local_name(marker) == "sm" and marker.get("translate") == "no":
            spans.add(marker.get("id"))
        elif local_name(marker) == "em":
            spans.discard(marker.get("startRef"))

    for source in slot.unit.iterfind("{*}*/{*}source"):
        if source is slot.source:
            break
        for marker in source.iter("{*}sm", "{*}em"):
            track(marker)
    for part in parts:
        if isinstance(part, Code) and isinstance(part.payload, Tag):
            track(part.payload.element)
        yield Code(part) if spans and isinstance(part, str) and part.strip() else part


def _target_parts(translation: Translation, slot: Slot) -> list[Part]:
    segment = translation.segment
    if translation.text == segment.text:
        return read_inline(slot.source)
    parts = segment.parts(translation.text)
    if any(element.get("canReorder") in ("no", "firstNo") for element in slot.source.iter("{*}*")):
        return in_source_order(parts, segment, lambda code: True)
    return in_source_order(parts, segment, is_mark)
