"""What Office and OpenDocument files share: text that changes is rewritten, and all else in the archive is copied."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import Document, ReadOptions
from ppnmt_cli.formats.inline import Part, in_source_order, is_mark
from ppnmt_cli.formats.office.atoms import Content
from ppnmt_cli.formats.office.package import Package
from ppnmt_cli.formats.office.places import Finder, Label, Paragraph, Passage, Place, without_copies
from ppnmt_cli.formats.office.proofing import mark_language
from ppnmt_cli.formats.office.run_roles import Roles
from ppnmt_cli.formats.office.run_writer import rewrite
from ppnmt_cli.formats.office.runs import ParagraphReader
from ppnmt_cli.formats.office.text_runs import OfficeParagraphs
from ppnmt_cli.segments import Code, Translation

_RANGE_BOUNDS = ("Start", "End", "fldChar", "instrText", "commentReference", "-start", "-end", "annotation")


class ParagraphFile(Document):
    """An archive of XML parts whose text stands in paragraphs of runs."""

    def __init__(self, data: bytes, name: str, options: ReadOptions, outer_size: int = 0) -> None:
        self._data, self._name, self._options = data, name, options
        package = Package(data, name, outer_size)
        self.unpacked_size = package.size
        self._refuse_other_kinds(package)
        finder = Finder(self._reader(package), options)
        places = list(self._places(package, finder))
        self._with_copies = [place.segment for place in places]
        self.segments, self._numbers = without_copies(places)
        self.hints = [*self._hints(package), *finder.hints]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        if [translation.text for translation in translations] == [segment.text for segment in self.segments]:
            return self._data
        # Writing changes the trees, so each time starts from the bytes.
        package = Package(self._data, self._name)
        places = list(self._places(package, Finder(self._reader(package), self._options)))
        changes: dict[Paragraph, list[tuple[Passage, str]]] = {}
        for place, number in zip(places, self._numbers, strict=True):
            text = translations[number].text
            if text == place.segment.text:
                continue
            if isinstance(place, Label):
                place.store(place.segment.display(text))
            else:
                changes.setdefault(place.paragraph, []).append((place, text))
        for paragraph, changed in changes.items():
            parts = list(paragraph.parts)
            for passage, text in reversed(changed):
                parts[passage.span] = in_source_order(passage.segment.parts(text), passage.segment, _bounds_a_range)
            self._rewrite(paragraph, parts, target_lang)
        self._finish(package, list(changes), target_lang)
        return package.pack()

    @abstractmethod
    def _places(self, package: Package, finder: Finder) -> Iterator[Place]:
        """In reading order."""

    @abstractmethod
    def _refuse_other_kinds(self, package: Package) -> None: ...

    @abstractmethod
    def _reader(self, package: Package) -> ParagraphReader: ...

    @abstractmethod
    def _rewrite(self, paragraph: Paragraph, parts: Sequence[Part], target_lang: str) -> None: ...

    @abstractmethod
    def _hints(self, package: Package) -> Iterator[str]: ...

    @abstractmethod
    def _finish(self, package: Package, rewritten: Sequence[Paragraph], target_lang: str) -> None:
        """Bring whatever depends on the text into line with its translation."""


class OfficeFile(ParagraphFile):
    description: ClassVar[str]
    advice: ClassVar[str]
    families: ClassVar[tuple[str, ...]]
    """The content type of its main part names one of these."""

    def _refuse_other_kinds(self, package: Package) -> None:
        types = "".join(package.content_types[part] for part in package.parts("main"))
        if not any(family in types for family in self.families):
            raise UserError(f"not {self.description}", mend=self.advice, file=package.name)

    def _reader(self, package: Package) -> ParagraphReader:
        return OfficeParagraphs(self._roles(package))

    def _rewrite(self, paragraph: Paragraph, parts: Sequence[Part], target_lang: str) -> None:
        rewrite(paragraph.element, paragraph.ordinary_run, parts)
        mark_language(paragraph.element, target_lang, paragraph.kept_languages)

    @abstractmethod
    def _roles(self, package: Package) -> Roles: ...


def _bounds_a_range(code: Code) -> bool:
    """Bookmarks, comments and fields have a start and an end. A footnote follows its word wherever that goes."""
    if not is_mark(code) or not isinstance(code.payload, Content):
        return False
    atoms = code.payload.atoms
    is_whole_field = len(atoms) > 1 and "end" in atoms[-1].element.values()
    return atoms[0].name.endswith(_RANGE_BOUNDS) and not is_whole_field
