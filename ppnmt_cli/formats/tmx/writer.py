"""Writing TMX 1.4b: a run's output, and corrections at the end of a memory."""

from collections.abc import Iterable, Mapping, Sequence

from lxml import etree

from ppnmt_cli import __version__
from ppnmt_cli.files.xml import XML_LANG, Element, legal_xml, parse_xml, serialize_xml, sibling_tag
from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, has_words, partners
from ppnmt_cli.formats.jobs.cuts import by_sentence
from ppnmt_cli.formats.tmx.reader import AFTER, BEFORE, CONTEXT, CORRECTION, DRAFT, MACHINE, Tmx, fingerprint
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
    return serialize_xml(tree)


def with_corrections(data: bytes, name: str, units: Iterable[Unit], source_lang: str, target_lang: str) -> bytes:
    """The memory with these units at its end. Nothing that it holds is touched."""
    memory, tree = Tmx(data, name), parse_xml(data, name)
    root = tree.getroot()
    if (body := root.find("{*}body")) is None:
        body = etree.SubElement(root, sibling_tag(root, "body"))
    languages = memory.tag_for(source_lang), memory.tag_for(target_lang)
    for unit in units:
        element = _append(body, unit, *languages)
        element.attrib.update({"creationdate": unit.changed, "changedate": unit.changed})
        _add_props(element, {CORRECTION: "yes", CONTEXT[0]: unit.context, BEFORE[0]: unit.before, AFTER[0]: unit.after})
    return serialize_xml(tree)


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
