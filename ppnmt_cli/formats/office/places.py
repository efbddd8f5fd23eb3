"""The places in an Office file that hold text: passages of runs, and labels, which are plain strings."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from ppnmt_cli.files.xml import Element, legal_xml
from ppnmt_cli.formats.document import ReadOptions, left_alone
from ppnmt_cli.formats.inline import Part, has_words, passage_segment, passages, prose
from ppnmt_cli.formats.office.runs import LINK, ParagraphReader, RunJoiner
from ppnmt_cli.formats.raised import with_raised_text_fixed
from ppnmt_cli.formats.third_language import ThirdLanguages
from ppnmt_cli.segments import Segment

_WORD = re.compile(r"[^\W\d_]{3}")
_CAPTIONS = ("descr", "title", "tooltip")


@dataclass(frozen=True, eq=False)
class Paragraph:
    element: Element
    ordinary_run: Element | None
    parts: list[Part]
    kept_languages: set[str]


@dataclass(frozen=True)
class Passage:
    segment: Segment
    paragraph: Paragraph
    span: slice
    is_copy: bool = False
    """Whether it shares the translation of an earlier place with the same text, if there is one."""


@dataclass(frozen=True)
class Label:
    segment: Segment
    store: Callable[[str], None]
    is_copy: bool = False


Place = Passage | Label


class Finder:
    """Finds the passages of one file, and remembers what it leaves alone."""

    def __init__(self, reader: ParagraphReader, options: ReadOptions) -> None:
        self._reader, self._languages = reader, ThirdLanguages(options.source_lang)
        self._skips_hidden = options.edition > 1
        self._code: list[str] = []
        self._hidden: list[str] = []

    @property
    def hints(self) -> list[str]:
        code = left_alone(len(self._code), "passage", f"formatted as code (first in {''.join(self._code[:1])})")
        reason = f"hidden (first in {''.join(self._hidden[:1])}). Unhide what is to be translated"
        return [*code, *left_alone(len(self._hidden), "passage", reason), *self._languages.hints]

    def unless(self, is_hidden: bool, places: Iterable[Place]) -> Iterator[Place]:
        if is_hidden and self._skips_hidden:
            self._hidden += [place.segment.location for place in list(places)]
        else:
            yield from places

    def passages(
        self, element: Element, location: str, is_copy: bool = False, cell_font: Element | None = None
    ) -> Iterator[Passage]:
        joiner = RunJoiner(self._languages, location)
        paragraph = Paragraph(element, *self._reader.read(element, joiner, cell_font), joiner.kept_languages)
        self._code += [location] * joiner.kept_code
        self._hidden += [location] * joiner.has_hidden_text
        for span in passages(paragraph.parts, lambda code: code.display == LINK):
            parts = with_raised_text_fixed(paragraph.parts[span])
            if not self._languages.stays(prose(parts), location):
                segment = replace(passage_segment(parts, location), is_label=self._reader.is_heading(element))
                yield Passage(segment, paragraph, span, is_copy or is_fallback(element))

    def drawing(self, root: Element, location: str, is_copy: bool = False) -> Iterator[Place]:
        """The text and the alt text of shapes, tables and groups, however they are nested."""
        for element in root.iter("{*}p", "{*}cNvPr"):
            own = self.passages(element, location, is_copy) if element.tag.endswith("}p") else ()
            places = [*own, *captions([element, *element.iter("{*}hlinkClick")], location)]
            yield from self.unless(bool(places) and _is_in_hidden_shape(element), places)


class _Repeatable(Protocol):
    @property
    def segment(self) -> Segment: ...

    @property
    def is_copy(self) -> bool: ...


def without_copies(places: Iterable[_Repeatable]) -> tuple[list[Segment], list[int]]:
    """The segments, and each place's number among them."""
    segments: list[Segment] = []
    latest: dict[tuple[str, str], int] = {}
    numbers = []
    for place in places:
        key = place.segment.text, place.segment.display()
        if key not in latest or not place.is_copy:
            latest[key] = len(segments)
            segments.append(place.segment)
        numbers.append(latest[key])
    return segments, numbers


def _is_in_hidden_shape(element: Element) -> bool:
    shapes = element.iterancestors("{*}sp", "{*}grpSp", "{*}graphicFrame", "{*}pic")
    return any(each.get("hidden") in ("1", "true") for shape in shapes for each in shape.iterfind("*/{*}cNvPr"))


def is_fallback(element: Element) -> bool:
    """A text box and the like are stored twice, for old and new readers."""
    return next(element.iterancestors("{*}Fallback"), None) is not None


def captions(elements: Iterable[Element], location: str) -> Iterator[Label]:
    """Alternative texts and the tips of links."""
    for element in elements:
        names = [str(name) for name in element.attrib if str(name).rpartition("}")[2] in _CAPTIONS]
        yield from attribute_labels(element, names, f"{location}, alt text")


def attribute_labels(element: Element, names: Iterable[str], location: str) -> Iterator[Label]:
    def store(name: str, text: str) -> None:
        element.set(name, legal_xml(text))

    for name in names:
        if has_words([text := element.get(name, "")]):
            yield Label(Segment.build([text], location), partial(store, name), is_fallback(element))


def text_labels(elements: Iterable[Element], location: str, is_copy: bool = False) -> Iterator[Label]:
    def store(element: Element, text: str) -> None:
        element.text = legal_xml(text)

    for element in elements:
        if has_words([text := element.text or ""]):
            yield Label(Segment.build([text], location), partial(store, element), is_copy)


def numbering_label(parts: Sequence[Part], store: Callable[[str], None]) -> Iterator[Label]:
    """`parts` have codes for the numbers. A lone letter beside them, or as a bullet, is no word."""
    if _WORD.search(prose(parts)):
        yield Label(Segment.build(parts, "numbering"), lambda text: store(legal_xml(text)), is_copy=True)
