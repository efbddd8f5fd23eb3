"""Reading and writing TMX translation memories."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from lxml import etree

from ppnmt_cli import __version__
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import XML_LANG, Element, legal_xml, line_of, local_name, parse_xml, serialize_xml
from ppnmt_cli.formats.document import Bitext, Unit
from ppnmt_cli.formats.inline import Part, has_words, partners
from ppnmt_cli.formats.xml_inline import Tag, append_text, read_inline
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.segments import Code, Segment, Translation


class Tmx:
    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        root = parse_xml(data, name).getroot()
        if local_name(root) != "tmx":
            raise UserError(f"not a TMX file: it starts with <{local_name(root)}>", file=name, line=line_of(root))
        self._units = list(root.iter("{*}tu"))
        self._languages = list(Counter(map(_language_of, root.iter("{*}tuv"))))
        header = root.find("{*}header")
        declared = "" if header is None else header.get("srclang", "")
        self._source_lang = next(iter(self._variants_of(declared) or self._languages), None)

    def bitext(self, source_lang: str | None = None, target_lang: str | None = None) -> Bitext:
        """The units that have both languages, oldest first. A memory can be read in either direction."""
        if not self._languages:
            return Bitext([], source_lang, target_lang)
        if source_lang is None:
            is_reversed = target_lang and same_language(target_lang, self._source_lang or "")
            source_lang = self._other_than(target_lang or "") if is_reversed else self._source_lang or ""
        target_lang = target_lang or self._other_than(source_lang)
        sources, targets = self._require(source_lang), self._require(target_lang)
        units = []
        for unit in sorted(self._units, key=_last_change):
            texts = _segments_of(unit)
            source = next((tag for tag in sources if tag in texts), None)
            target = next((tag for tag in targets if tag in texts and tag != source), None)
            if source and target:
                units.append(Unit(read_inline(texts[source]), read_inline(texts[target])))
        return Bitext(units, source_lang, target_lang)

    def side(self, lang: str | None = None) -> list[list[Part]]:
        """Everything in one language, by default the target's."""
        tags = self._require(lang or self._other_than(self._source_lang or "")) if self._languages else []
        found = (next((texts[tag] for tag in tags if tag in texts), None) for texts in map(_segments_of, self._units))
        return [read_inline(segment) for segment in found if segment is not None]

    def _variants_of(self, lang: str) -> list[str]:
        """The memory's codes for a language, the very one asked for first."""
        wanted = lang.lower().replace("_", "-")
        return sorted((tag for tag in self._languages if tag and same_language(tag, lang)), key=wanted.__ne__)

    def _require(self, lang: str) -> list[str]:
        if tags := self._variants_of(lang):
            return tags
        cause = f"the memory has no text in {lang}, only in {', '.join(self._languages)}"
        raise UserError(cause, mend="Use a memory for this language pair.", file=self._name)

    def _other_than(self, lang: str) -> str:
        others = [tag for tag in self._languages if not same_language(tag, lang)]
        if others and all(same_language(tag, others[0]) for tag in others):
            return others[0]
        cause = f"the memory's languages are {', '.join(self._languages)}"
        raise UserError(cause, mend="Name the pair to use.", file=self._name)


def _language_of(variant: Element) -> str:
    return _normal_tag(variant.get(XML_LANG) or variant.get("lang", ""))


@cache
def _normal_tag(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


def _segments_of(unit: Element) -> dict[str, Element]:
    return {
        _language_of(variant): segment for variant in unit.iterchildren("{*}tuv") for segment in variant.iter("{*}seg")
    }


def _last_change(unit: Element) -> str:
    return unit.get("changedate") or unit.get("creationdate") or ""


def export_tmx(translations: Iterable[Translation], source_lang: str, target_lang: str) -> bytes:
    """A TMX 1.4b memory with each distinct pair once. Machine output has the creation id "MT!", as in Trados."""
    root = etree.Element("tmx", version="1.4")
    header = {"creationtool": "ppnmt", "creationtoolversion": __version__, "segtype": "sentence", "o-tmf": "ppnmt"}
    header |= {"adminlang": "en", "srclang": source_lang, "datatype": "plaintext"}
    etree.SubElement(root, "header", header).tail = "\n"
    body = etree.SubElement(root, "body")
    root.text = body.text = body.tail = "\n"
    seen = set()
    for translation in translations:
        for segment, target in _sentence_pairs(translation):
            key = segment.display(), segment.display(target)
            if key in seen or not has_words(segment.parts()) or not target.strip():
                continue
            seen.add(key)
            unit = etree.SubElement(body, "tu", {"creationid": "MT!"} if translation.origin == "model" else {})
            unit.tail = "\n"
            etree.SubElement(unit, "prop", type="x-origin").text = str(translation.origin)
            for lang, text in ((source_lang, segment.text), (target_lang, target)):
                variant = etree.SubElement(unit, "tuv", {XML_LANG: lang})
                _write_segment(etree.SubElement(variant, "seg"), segment, text.strip())
    return serialize_xml(root.getroottree())


def _sentence_pairs(translation: Translation) -> Iterator[tuple[Segment, str]]:
    """CAT tools look up sentences. A paragraph with codes stays whole, because a pair of codes may span several."""
    if len(translation.sentences) > 1 and not translation.segment.codes:
        yield from ((Segment(sentence.source), sentence.target) for sentence in translation.sentences)
    else:
        yield translation.segment, translation.text


def _write_segment(element: Element, segment: Segment, text: str) -> None:
    numbers = {code: str(index + 1) for index, code in enumerate(segment.codes)}
    numbers |= {segment.codes[end]: str(start + 1) for start, end in partners(segment.codes).items()}
    for part in segment.parts(text):
        if isinstance(part, str):
            append_text(element, part)
        else:
            _write_code(element, part, numbers[part])


def _write_code(element: Element, code: Code, number: str) -> None:
    name, attributes = {"open": ("bpt", "ix"), "close": ("ept", "i"), "standalone": ("ph", "x")}[code.kind]
    native = code.payload.native if isinstance(code.payload, Tag) else ""
    etree.SubElement(element, name, dict.fromkeys(attributes, number)).text = legal_xml(native or code.display)
