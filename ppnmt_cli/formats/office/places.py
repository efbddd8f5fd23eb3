"""The places in an Office file that hold text: passages of runs, and labels, which are plain strings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ppnmt_cli.files.xml import Element, legal_xml
from ppnmt_cli.formats.document import left_alone
from ppnmt_cli.formats.inline import Part, has_words, passage_segment, passages, prose
from ppnmt_cli.formats.office.atoms import atoms_of
from ppnmt_cli.formats.office.run_roles import Roles
from ppnmt_cli.formats.office.text_runs import LINK, RunReader
from ppnmt_cli.formats.raised import with_raised_text_fixed
from ppnmt_cli.formats.third_language import ThirdLanguages
from ppnmt_cli.segments import Segment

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

    def __init__(self, roles: Roles, source_lang: str | None) -> None:
        self._roles, self._languages = roles, ThirdLanguages(source_lang)
        self._code: list[str] = []

    @property
    def hints(self) -> list[str]:
        code = left_alone(len(self._code), "passage", f"formatted as code (first in {''.join(self._code[:1])})")
        return [*code, *self._languages.hints]

    def passages(
        self, element: Element, location: str, is_copy: bool = False, cell_font: Element | None = None
    ) -> Iterator[Passage]:
        reader = RunReader(self._roles, self._languages, location, cell_font)
        paragraph = Paragraph(element, *reader.read(atoms_of(element)), reader.kept_languages)
        self._code += [location] * reader.kept_code
        for span in passages(paragraph.parts, lambda code: code.display == LINK):
            parts = with_raised_text_fixed(paragraph.parts[span])
            if not self._languages.stays(prose(parts), location):
                segment = replace(passage_segment(parts, location), is_label=self._roles.is_heading(element))
                yield Passage(segment, paragraph, span, is_copy or is_fallback(element))

    def drawing(self, root: Element, location: str, is_copy: bool = False) -> Iterator[Place]:
        """The text and the alt text of shapes, tables and groups, however they are nested."""
        for element in root.iter("{*}p", "{*}cNvPr"):
            if element.tag.endswith("}p"):
                yield from self.passages(element, location, is_copy)
            yield from captions([element, *element.iter("{*}hlinkClick")], location)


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
