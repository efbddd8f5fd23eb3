"""Word documents."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ppnmt_cli.files.xml import Element, local_name, sibling_tag
from ppnmt_cli.formats.document import left_alone
from ppnmt_cli.formats.office.atoms import holds_chosen_value
from ppnmt_cli.formats.office.chart_sheets import embedded_chart, sheet_hints, update_sheets
from ppnmt_cli.formats.office.charts import CHARTS
from ppnmt_cli.formats.office.drop_caps import lend_drop_caps
from ppnmt_cli.formats.office.index_entries import index_entries
from ppnmt_cli.formats.office.package import Package, short_name
from ppnmt_cli.formats.office.places import Finder, Label, Paragraph, Place, captions, numbering_label
from ppnmt_cli.formats.office.proofing import set_language
from ppnmt_cli.formats.office.reader import OfficeFile
from ppnmt_cli.formats.office.run_roles import Roles, value_of
from ppnmt_cli.segments import Code

_STORIES = ("main", "header", "footer", "footnotes", "endnotes", "comments", "diagramData", "diagramDrawing")
_LEVEL_NUMBER = re.compile(r"(%\d)")
_UNTOUCHED = {"del", "moveFrom"}


class WordDocument(OfficeFile):
    description = "a Word document"
    advice = "Save it as .docx from Word or LibreOffice."
    families = "wordprocessingml", "ms-word"

    def _roles(self, package: Package) -> Roles:
        roots, styles = (map(package.root, package.parts(kind)) for kind in ("main", "styles"))
        return Roles(roots, styles, styles_hide=self._options.edition > 1)

    def _places(self, package: Package, finder: Finder) -> Iterator[Place]:
        bodies = package.parts("main") if self._options.edition > 1 else []
        self._drop_caps = [each for part in bodies for each in lend_drop_caps(package.root(part))]
        for part in package.parts(*_STORIES):
            story = "" if package.kind(part) == "main" else f"{short_name(part)}, "
            for number, element in enumerate(package.root(part).iter("{*}p"), 1):
                if any(map(_is_left_alone, element.iterancestors())):
                    continue
                location = f"{story}paragraph {number}"
                yield from finder.passages(element, location, is_copy=package.kind(part) == "diagramDrawing")
                described = element.iter("{*}docPr", "{*}hyperlink")
                yield from captions((each for each in described if _paragraph_of(each) is element), location)
                yield from index_entries(element, location)
        for part in package.parts(*CHARTS):
            yield from embedded_chart(package, part, finder, short_name(part))
        if self._options.edition > 1:
            yield from _numbering(package)

    def _hints(self, package: Package) -> Iterator[str]:
        roots = [package.root(part) for part in package.parts(*_STORIES)]
        yield from sheet_hints(package)
        embedded = sum(1 for root in roots for _ in root.iter("{*}altChunk"))
        yield from left_alone(embedded, "embedded document", "save the file in Word first, which merges them")
        if any(root.find(f".//{{*}}{name}") is not None for root in roots for name in ("ins", *_UNTOUCHED)):
            yield "The document has tracked changes. Insertions are translated, and deletions are left as they are."

    def _finish(self, package: Package, rewritten: Sequence[Paragraph], target_lang: str) -> None:
        for drop_cap in self._drop_caps:
            drop_cap.take_back()
        for paragraph in rewritten:
            _unbind_controls(paragraph.element)
        for part in package.parts("styles"):
            set_language(package.root(part), target_lang)
        update_sheets(package, target_lang)


def _numbering(package: Package) -> Iterator[Label]:
    """The words around automatic numbers, as in "Chapter %1", of the lists that are in use."""
    users = (package.root(part) for part in package.parts(*_STORIES, "styles"))
    used = {value_of(each) for root in users for each in root.iter("{*}numId")}
    for root in map(package.root, package.parts("numbering")):
        lists = [each for each in root.iterchildren("{*}num") if value_of(each, "numId") in used]
        shared = {value_of(each) for own in lists for each in own.iterchildren("{*}abstractNumId")}
        lists += [each for each in root.iterchildren("{*}abstractNum") if value_of(each, "abstractNumId") in shared]
        for text in (each for own in lists for each in own.iter("{*}lvlText")):
            pieces = enumerate(_LEVEL_NUMBER.split(value_of(text) or ""))
            parts = [Code(piece) if index % 2 else piece for index, piece in pieces]
            yield from numbering_label(parts, partial(text.set, sibling_tag(text, "val")))


def _paragraph_of(element: Element) -> Element:
    return next(element.iterancestors("{*}p"))


def _is_left_alone(ancestor: Element) -> bool:
    if local_name(ancestor) == "sdt":
        return holds_chosen_value(ancestor) or ancestor.find("{*}sdtPr/{*}bibliography") is not None
    return local_name(ancestor) in _UNTOUCHED


def _unbind_controls(paragraph: Element) -> None:
    """Word would refill a bound content control from its untranslated data."""
    for control in (*paragraph.iterancestors("{*}sdt"), *paragraph.iter("{*}sdt")):
        for binding in [] if holds_chosen_value(control) else control.findall("{*}sdtPr/{*}dataBinding"):
            next(binding.iterancestors()).remove(binding)
