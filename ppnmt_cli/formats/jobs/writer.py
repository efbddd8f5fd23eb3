"""A translated document as XLIFF 1.2 or 2.x: a group for each of its segments, and a unit for each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree
from rapidfuzz.distance import Indel

from ppnmt_cli.files.xml import XML_SPACE, Element, legal_xml, serialize_xml, sibling_tag
from ppnmt_cli.formats.inline import Part, plain_text
from ppnmt_cli.formats.jobs.cuts import Stretch, has_content, is_remembered, tiles
from ppnmt_cli.formats.jobs.elements import TagWriter, add
from ppnmt_cli.formats.jobs.provenance import Provenance, write_provenance
from ppnmt_cli.formats.xliff.dialects import find_slots
from ppnmt_cli.formats.xliff.drafts import NAMESPACE, remember_draft
from ppnmt_cli.formats.xliff.notes import replace_notes
from ppnmt_cli.segments import MemoryMatch, Translation

_VERSION_1, _VERSION_2 = "urn:oasis:names:tc:xliff:document:1.2", "urn:oasis:names:tc:xliff:document:2.0"
_MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"
_DATATYPES = {"text": "plaintext", "html": "html", "po": "po"}
_SAME_SENTENCE = 0.7
_LOWEST_BAND = 75


@dataclass(frozen=True)
class _Unit:
    translation: Translation
    stretch: Stretch

    @property
    def source(self) -> list[Part]:
        segment = self.translation.segment
        return segment.parts(segment.text[slice(*self.stretch.source)])

    @property
    def target(self) -> list[Part]:
        return self.translation.segment.parts(self.translation.text[slice(*self.stretch.target)])

    @property
    def is_from_memory(self) -> bool:
        return is_remembered(self.translation, self.stretch)

    @property
    def match(self) -> MemoryMatch | None:
        """The unit that supplied the sentence or a close one that steered it, or else the segment's closest."""
        causes = [cause for result in self.stretch.results for cause in result.causes if cause.kind == "memory"]
        closest, source = self.translation.memory_match, plain_text(self.source)
        if self.is_from_memory:
            name = closest.memory if closest else ""
            return MemoryMatch(source, plain_text(self.target), 1, causes[0].name if causes else name)
        if closest and Indel.normalized_similarity(source.casefold(), closest.source.casefold()) < _SAME_SENTENCE:
            closest = None
        return next((cause.match for cause in causes if cause.match and is_close(cause.match)), closest)


def write_job(
    translations: Sequence[Translation],
    languages: tuple[str, str],
    provenance: Provenance,
    version: str = "1.2",
    has_targets: bool = True,
) -> bytes:
    is_version_2 = version.startswith("2")
    root, body = _frame_2(languages, provenance, version) if is_version_2 else _frame_1(languages, provenance)
    add_unit = _add_unit_2 if is_version_2 else _add_unit_1
    units: list[_Unit] = []
    for number, translation in enumerate(translations, 1):
        if not has_content(translation.segment.text):
            continue
        name = {"name" if is_version_2 else "resname": translation.segment.location}
        kind = {"type": "ppnmt:heading"} if is_version_2 else {"restype": "heading"}
        group = add(body, "group", {"id": f"g{number}", **name, **(kind if translation.segment.is_label else {})})
        for stretch in tiles(translation, languages[0]):
            units.append(_Unit(translation, stretch))
            add_unit(group, str(len(units)), units[-1])
            replace_notes(group[-1], (finding for result in stretch.results for finding in result.findings))
    if is_version_2 and not units:
        add(body, "group", {"id": "g1"})
    # The text goes in last, so that it is not indented.
    etree.indent(root)
    for slot, unit in zip(list(find_slots(root)), units, strict=True):
        tags = TagWriter(unit.translation.segment, is_version_2)
        tags.write(slot.source, unit.source)
        if has_targets:
            target = slot.open_target(languages[1], unit.is_from_memory)
            tags.write(target, unit.target)
            remember_draft(slot.unit, target)
    return serialize_xml(root.getroottree())


def match_percent(match: MemoryMatch) -> int:
    """Rounded down, because 100% means an exact match to a translator."""
    return int(round(match.similarity * 100, 6))


def is_close(match: MemoryMatch) -> bool:
    """A looser unit may lend the model a phrase, but is no match to a translator."""
    return match_percent(match) >= _LOWEST_BAND


def _frame_1(languages: tuple[str, str], provenance: Provenance) -> tuple[Element, Element]:
    root = etree.Element(f"{{{_VERSION_1}}}xliff", version="1.2", nsmap={None: _VERSION_1})  # type: ignore[dict-item]
    format_name = provenance.format or "text"
    datatype = _DATATYPES.get(format_name, f"x-{format_name}")
    file = add(root, "file", {"source-language": languages[0], "target-language": languages[1], "datatype": datatype})
    write_provenance(file, provenance, is_version_2=False)
    return root, add(file, "body")


def _frame_2(languages: tuple[str, str], provenance: Provenance, version: str) -> tuple[Element, Element]:
    prefixes = {None: _VERSION_2, "mtc": _MATCHES, "ppnmt": NAMESPACE}
    attributes = {"version": "2.0" if version == "2" else version, "srcLang": languages[0], "trgLang": languages[1]}
    root = etree.Element(f"{{{_VERSION_2}}}xliff", attributes, nsmap=prefixes)  # type: ignore[arg-type]
    file = add(root, "file", {"id": "f1"})
    write_provenance(file, provenance, is_version_2=True)
    return root, file


def _add_unit_1(group: Element, number: str, unit: _Unit) -> None:
    element = add(
        group, "trans-unit", {"id": number, "resname": unit.translation.segment.context, XML_SPACE: "preserve"}
    )
    add(element, "source")
    if note := unit.translation.segment.note:
        add(element, "note", {"from": "developer"}, note)
    if match := unit.match:
        proposal = add(element, "alt-trans", {"match-quality": f"{match_percent(match)}%", "origin": match.memory})
        add(proposal, "source", text=match.source)
        add(proposal, "target", text=match.target)


def _add_unit_2(group: Element, number: str, unit: _Unit) -> None:
    element = add(group, "unit", {"id": number, "name": unit.translation.segment.context, XML_SPACE: "preserve"})
    if match := unit.match:
        attributes = {"ref": "#s1", "type": "tm", "similarity": str(match_percent(match)), "origin": match.memory}
        proposal = add(etree.SubElement(element, f"{{{_MATCHES}}}matches"), "match", attributes)
        for side, text in (("source", match.source), ("target", match.target)):
            etree.SubElement(proposal, sibling_tag(element, side)).text = legal_xml(text)
    if note := unit.translation.segment.note:
        add(add(element, "notes"), "note", {"category": "developer"}, note)
    add(add(element, "segment", {"id": "s1"}), "source")
