"""Writing TMX 1.4b: a run's output, and corrections at the end of a memory."""

from collections.abc import Iterable, Mapping, Sequence

from lxml import etree

from ppnmt_cli import __version__
from ppnmt_cli.files.xml import XML_LANG, Element, legal_xml, local_name, parse_xml, serialize_xml, sibling_tag
from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, has_words, partners
from ppnmt_cli.formats.jobs.cuts import by_sentence
from ppnmt_cli.formats.tmx.reader import (
    AFTER,
    BEFORE,
    CONTEXT,
    CORRECTION,
    DRAFT,
    MACHINE,
    MATCH,
    StoredUnit,
    Tmx,
    fingerprint,
)
from ppnmt_cli.formats.transfer import spelling, twins
from ppnmt_cli.formats.xml_inline import append_text
from ppnmt_cli.segments import Code, Translation

_ELEMENTS = {"open": ("bpt", "ix"), "close": ("ept", "i"), "standalone": ("ph", "x")}


def empty_tmx(source_lang: str) -> bytes:
    root = etree.Element("tmx", version="1.4")
    header = {"creationtool": "ppnmt", "creationtoolversion": __version__, "segtype": "sentence", "o-tmf": "ppnmt"}
    header |= {"adminlang": "en", "srclang": source_lang, "datatype": "plaintext"}
    etree.SubElement(root, "header", header).tail = "\n"
    body = etree.SubElement(root, "body")
    root.text = body.text = body.tail = "\n"
    return serialize_xml(root.getroottree())


def export_tmx(translations: Iterable[Translation], source_lang: str, target_lang: str) -> bytes:
    """Each distinct pair of sentences once, with machine output marked as such."""
    tree = parse_xml(empty_tmx(source_lang), "")
    seen = set()
    for sentence in (sentence for whole in translations for sentence in by_sentence(whole, source_lang)):
        segment = sentence.segment
        key = segment.display(), sentence.target
        if key in seen or not has_words(segment.parts()) or not sentence.text.strip():
            continue
        seen.add(key)
        unit = Unit(segment.parts(), segment.parts(sentence.text))
        element = _append(tree.getroot()[1], unit, source_lang, target_lang)
        _add_props(element, {"x-origin": sentence.origin})
        if sentence.origin == "model":
            element.set("creationid", MACHINE)
            _add_props(element, {DRAFT: fingerprint(element[-1][0])})
        elif sentence.origin == "memory":
            _add_props(element, {MATCH: fingerprint(element[-1][0])})
    return serialize_xml(tree)


def with_units(
    data: bytes, name: str, units: Iterable[Unit], languages: tuple[str, str], originals: Mapping[str, StoredUnit]
) -> bytes:
    """The memory with these units at its end. Nothing that it holds is touched.

    A unit from another TMX file is in `originals`, by its location, and keeps its attributes, notes and properties.
    """
    memory, tree = Tmx(data, name), parse_xml(data, name)
    root = tree.getroot()
    if (body := root.find("{*}body")) is None:
        body = etree.SubElement(root, sibling_tag(root, "body"))
    source_tag, target_tag = map(memory.tag_for, languages)
    for unit in units:
        element = _append(body, unit, source_tag, target_tag)
        props = {CORRECTION: "yes" * unit.is_correction, CONTEXT[0]: unit.context}
        props |= {BEFORE[0]: unit.before, AFTER[0]: unit.after}
        if original := originals.get(unit.location):
            for old, new in zip(original, (element, *element), strict=True):
                _copy_details(old, new)
            held = {text for prop in element.iter("{*}prop") for text in (prop.get("type"), prop.text)}
            held.add(element.get("tuid"))
            props = {kind: text for kind, text in props.items() if kind not in held and text not in held}
        if not any(each.get(date) for each in (element, element[-1]) for date in ("creationdate", "changedate")):
            element.attrib.update({"creationdate": unit.changed, "changedate": unit.changed})
        _add_props(element, props)
    return serialize_xml(tree)


def _copy_details(old: Element, new: Element) -> None:
    """All but the languages, and the marks of a draft, which the unit no longer is."""
    for name, value in old.attrib.items():
        if name not in (XML_LANG, "lang", "srclang") and value != MACHINE:
            new.set(name, value)
    details = (each for each in old.iterchildren("{*}note", "{*}prop") if each.get("type") not in (DRAFT, MATCH))
    for place, detail in enumerate(details):
        copy = new.makeelement(sibling_tag(new, local_name(detail)), detail.attrib)  # type: ignore[arg-type]
        copy.text = detail.text
        new.insert(place, copy)


def _append(body: Element, unit: Unit, source_lang: str, target_lang: str) -> Element:
    element = etree.SubElement(body, sibling_tag(body, "tu"))
    element.tail = "\n"
    numbers = {part: number for number, part in enumerate((p for p in unit.source if isinstance(p, Code)), 1)}
    numbers |= {code: numbers[twin] for code, twin in twins(unit).items()}
    for lang, parts in ((source_lang, unit.source), (target_lang, unit.target)):
        variant = etree.SubElement(element, sibling_tag(body, "tuv"), {XML_LANG: lang})
        _write_segment(etree.SubElement(variant, sibling_tag(body, "seg")), parts, numbers)
    return element


def _add_props(unit: Element, props: Mapping[str, str]) -> None:
    """They stand before the unit's two variants."""
    for name, value in props.items():
        if value:
            prop = unit.makeelement(sibling_tag(unit, "prop"), {"type": name})
            prop.text = legal_xml(value)
            unit.insert(len(unit) - 2, prop)


def _write_segment(element: Element, parts: Sequence[Part], numbers: dict[Code, int]) -> None:
    openers = {end: parts[start] for start, end in partners(parts).items()}
    for index, part in enumerate(parts):
        if isinstance(part, str):
            append_text(element, part)
        elif isinstance(owner := openers.get(index, part), Code):
            name, attributes = _ELEMENTS[part.kind]
            number = str(numbers.setdefault(owner, len(numbers) + 1))
            code = etree.SubElement(element, sibling_tag(element, name), dict.fromkeys(attributes, number))
            code.text = legal_xml(spelling(part))
