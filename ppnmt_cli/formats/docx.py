"""Word documents. Paragraphs whose text changes are rewritten; every other part of the archive is copied."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.archive import open_zip
from ppnmt_cli.files.xml import Element, legal_xml, local_name, parse_xml, serialize_xml
from ppnmt_cli.formats.document import Document, ReadOptions, left_alone
from ppnmt_cli.formats.docx_language import set_direction, set_language
from ppnmt_cli.formats.docx_runs import Paragraph, content_of, holds_chosen_value, is_drawing_text
from ppnmt_cli.formats.inline import has_words, in_source_order, is_mark, passage_segment, passages
from ppnmt_cli.segments import Code, Segment, Translation

# The last word of each content type that holds text, in reading order.
_STORIES = ("main", "header", "footer", "footnotes", "endnotes", "diagramData", "diagramDrawing", "chart")
_CONTENT_TYPE = re.compile(r"(?:wordprocessingml|ms-word|drawingml)\.(?:\w+\.)*(\w+)\+xml$")
_RANGE_BOUNDS = ("Start", "End", "fldChar", "instrText", "commentReference")
_UNTOUCHED = {"del", "moveFrom"}


class _Passage(NamedTuple):
    segment: Segment
    paragraph: Paragraph
    span: slice


class _Caption(NamedTuple):
    """An image's alternative text or a link's tip."""

    segment: Segment
    element: Element
    attribute: str


class WordDocument(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._data, self._name = data, name
        self._archive = open_zip(data, name)
        self._kinds = dict(self._part_kinds())
        if "main" not in self._kinds.values():
            raise UserError("not a Word document", mend="Save it as .docx from Word or LibreOffice.", file=name)
        stories = self._parse(*_STORIES)
        self.segments, self._numbers = _without_copies(list(self._places(stories)))
        self.hints = list(self._hints(list(stories.values())))

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        if [translation.text for translation in translations] == [segment.text for segment in self.segments]:
            return self._data
        roots = self._parse(*_STORIES)
        changes: dict[Paragraph, list[tuple[_Passage, str]]] = {}
        for place, number in zip(list(self._places(roots)), self._numbers, strict=True):
            text = translations[number].text
            if isinstance(place, _Caption):
                place.element.set(place.attribute, legal_xml(place.segment.display(text)))
            elif text != place.segment.text:
                changes.setdefault(place.paragraph, []).append((place, text))
        for paragraph, changed in changes.items():
            _rewrite(paragraph, changed, target_lang)
        for part, root in self._parse("styles").items():
            set_language(root, target_lang)
            roots[part] = root
        return self._pack(roots)

    def _part_kinds(self) -> Iterator[tuple[str, str]]:
        members = {member.lower(): member for member in self._archive.namelist()}
        if "[content_types].xml" not in members:
            return
        types = self._root(members["[content_types].xml"])
        defaults = {each.get("Extension", "").lower(): each for each in types.iter("{*}Default")}
        overrides = {each.get("PartName", "").lower().lstrip("/"): each for each in types.iter("{*}Override")}
        for lowered, member in sorted(members.items()):
            entry = overrides.get(lowered, defaults.get(lowered.rpartition(".")[2]))
            if entry is not None and (kind := _CONTENT_TYPE.search(entry.get("ContentType", ""))):
                yield member, kind[1]

    def _root(self, part: str) -> Element:
        return parse_xml(self._archive.read(part), f"{self._name} ({part})").getroot()

    def _parse(self, *kinds: str) -> dict[str, Element]:
        return {part: self._root(part) for kind in kinds for part, own in self._kinds.items() if own == kind}

    def _places(self, roots: dict[str, Element]) -> Iterator[_Passage | _Caption]:
        for part, root in roots.items():
            story = "" if self._kinds[part] == "main" else f"{part.rpartition('/')[2].removesuffix('.xml')}, "
            for number, element in enumerate(root.iter("{*}p"), 1):
                if not any(map(_is_left_alone, element.iterancestors())):
                    yield from _places_in(element, f"{story}paragraph {number}")

    def _hints(self, roots: Sequence[Element]) -> Iterator[str]:
        comments = sum(len(root) for root in self._parse("comments").values())
        yield from left_alone(comments, "comment", "comments are not translated")
        charts = list(self._kinds.values()).count("chart")
        yield from left_alone(charts, "chart data sheet", "edit the series and category names in Word")
        embedded = sum(1 for root in roots for _ in root.iter("{*}altChunk"))
        yield from left_alone(embedded, "embedded document", "save the file in Word first, which merges them")
        if any(root.find(f".//{{*}}{name}") is not None for root in roots for name in ("ins", *_UNTOUCHED)):
            yield "The document has tracked changes. Insertions are translated, and deletions are left as they are."

    def _pack(self, roots: dict[str, Element]) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name in dict.fromkeys(self._archive.namelist()):
                data = serialize_xml(roots[name].getroottree()) if name in roots else self._archive.read(name)
                archive.writestr(copy(self._archive.getinfo(name)), data)
        return packed.getvalue()


def _is_left_alone(ancestor: Element) -> bool:
    if local_name(ancestor) == "sdt":
        return holds_chosen_value(ancestor) or ancestor.find("{*}sdtPr/{*}bibliography") is not None
    return local_name(ancestor) in _UNTOUCHED


def _places_in(element: Element, location: str) -> Iterator[_Passage | _Caption]:
    paragraph = Paragraph(element)
    for span in passages(paragraph.parts, lambda code: content_of(code).is_link):
        yield _Passage(passage_segment(paragraph.parts[span], location), paragraph, span)
    for each in element.iter("{*}docPr", "{*}hyperlink"):
        for attribute, text in each.items():
            is_caption = str(attribute).rpartition("}")[2] in ("descr", "title", "tooltip")
            if is_caption and has_words([str(text)]) and next(each.iterancestors("{*}p")) is element:
                yield _Caption(Segment.build([str(text)], f"{location}, alt text"), each, str(attribute))


def _without_copies(places: Sequence[_Passage | _Caption]) -> tuple[list[Segment], list[int]]:
    """The segments, and each place's number among them. Word stores a text box twice, for old and new readers."""
    segments: list[Segment] = []
    latest: dict[tuple[str, str], int] = {}
    numbers = []
    for place in places:
        element = place.element if isinstance(place, _Caption) else place.paragraph.element
        key = place.segment.text, place.segment.display()
        if key not in latest or next(element.iterancestors("{*}Fallback"), None) is None:
            latest[key] = len(segments)
            segments.append(place.segment)
        numbers.append(latest[key])
    return segments, numbers


def _rewrite(paragraph: Paragraph, changes: Sequence[tuple[_Passage, str]], target_lang: str) -> None:
    parts = list(paragraph.parts)
    for passage, text in reversed(changes):
        parts[passage.span] = in_source_order(passage.segment.parts(text), passage.segment, _bounds_a_range)
    paragraph.rewrite(parts)
    element = paragraph.element
    if not is_drawing_text(element):
        set_language(element, target_lang)
        set_direction(element, target_lang)
    # Word would refill a bound content control from its untranslated data.
    for control in (*element.iterancestors("{*}sdt"), *element.iter("{*}sdt")):
        for binding in [] if holds_chosen_value(control) else control.findall("{*}sdtPr/{*}dataBinding"):
            next(binding.iterancestors()).remove(binding)


def _bounds_a_range(code: Code) -> bool:
    """Bookmarks, comments and fields have a start and an end. A footnote follows its word wherever that goes."""
    return is_mark(code) and content_of(code).atoms[0].name.endswith(_RANGE_BOUNDS)
