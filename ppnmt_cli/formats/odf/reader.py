"""Which parts of an OpenDocument file are text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import Element, local_name
from ppnmt_cli.formats.document import Key
from ppnmt_cli.formats.inline import Part, has_words
from ppnmt_cli.formats.odf import sheets
from ppnmt_cli.formats.odf.names import DRAW, OFFICE, PARAGRAPHS, PRESENTATION, STYLE, SVG, TABLE, TEXT
from ppnmt_cli.formats.odf.paragraphs import OdfParagraphs, rewrite
from ppnmt_cli.formats.odf.styles import Styles, set_language
from ppnmt_cli.formats.office.package import Package
from ppnmt_cli.formats.office.places import Finder, Paragraph, Place, attribute_labels, numbering_label, text_labels
from ppnmt_cli.formats.office.reader import ParagraphFile
from ppnmt_cli.formats.office.runs import ParagraphReader
from ppnmt_cli.segments import Code, Segment

_TEXT_LABELS = {
    f"{SVG}title": "alt text",
    f"{SVG}desc": "alt text",
    f"{TEXT}index-title-template": "index title",
    f"{PRESENTATION}header-decl": "header",
    f"{PRESENTATION}footer-decl": "footer",
    f"{TEXT}placeholder": "field",
    f"{TEXT}text-input": "field",
}
_PROPERTIES = "title", "subject"
_INDEX_ENTRY = f"{TEXT}string-value", f"{TEXT}key1", f"{TEXT}key2"
_ATTRIBUTE_LABELS = {
    **{f"{TEXT}{kind}-mark{end}": _INDEX_ENTRY for kind in ("toc", "alphabetical-index") for end in ("", "-start")},
    f"{TABLE}help-message": (f"{TABLE}title",),
    f"{TABLE}error-message": (f"{TABLE}title",),
    f"{TEXT}a": (f"{OFFICE}title",),
}
_INDEXES = f"{TEXT}table-of-content", f"{TEXT}alphabetical-index", f"{TEXT}illustration-index", f"{TEXT}table-index"
_NUMBER = Code("%1")


class OpenDocument(ParagraphFile):
    def keyed_segments(self) -> Sequence[tuple[Key, Segment]]:
        """A spreadsheet's, by cell."""
        if not self._cell_keys:
            return ()
        return [(self._cell_keys.get(each.location, Key(each.location)), each) for each in self._with_copies]

    def _refuse_other_kinds(self, package: Package) -> None:
        manifest = package.member("META-INF/manifest.xml")
        if manifest and package.root(manifest).find(".//{*}encryption-data") is not None:
            raise UserError("the file has a password", mend="Save it without one.", file=package.name)
        content = package.member("content.xml")
        if not content or package.root(content).find(f"{OFFICE}body") is None:
            raise UserError("not an OpenDocument file", mend="Save it as one from LibreOffice.", file=package.name)

    def _reader(self, package: Package) -> ParagraphReader:
        named = _roots(package, "styles.xml")
        return OdfParagraphs({root: Styles([*named, root]) for root in _all_roots(package)})

    def _rewrite(self, paragraph: Paragraph, parts: Sequence[Part], target_lang: str) -> None:
        rewrite(paragraph.element, paragraph.ordinary_run, parts)
        cell = paragraph.element.getparent()
        if cell is not None and f"{OFFICE}string-value" in cell.attrib:
            cell.set(f"{OFFICE}string-value", sheets.cell_text(cell))

    def _places(self, package: Package, finder: Finder) -> Iterator[Place]:
        (content,), named = _roots(package, "content.xml"), _roots(package, "styles.xml")
        styles = Styles([*named, content])
        self._formulas, self._cell_keys = sheets.formula_text(content), dict[str, Key]()
        cells = list(sheets.cells(content, styles))
        yield from self._cells(cells, finder)
        pages = list(content.iterfind(f"{OFFICE}body/*/{DRAW}page"))
        for number, page in enumerate(pages, 1):
            look = styles.properties("drawing-page", page.get(f"{DRAW}style-name"), "drawing-page")
            yield from finder.unless(look.get("visibility") == "hidden", _within(page, finder, f"slide {number}"))
        done = {*pages, *(cell.element for cell in cells)}
        yield from _within(content, finder, done=done)
        for root in named:
            yield from _copies(_within(root, finder, "page style"))
        for chart in _charts(package):
            yield from _copies(_within(chart, finder, "chart"))
        yield from _copies(_stored_texts([content, *named], _roots(package, "meta.xml")))
        yield from _numbering([*named, content])

    def _cells(self, cells: Sequence[sheets.Cell], finder: Finder) -> Iterator[Place]:
        """Look-ups between cells work only while the same text has the same translation, hidden or not."""
        shown = {cell.text for cell in cells if not cell.is_hidden}
        for cell in cells:
            location = f"{cell.sheet}!{cell.address}"
            self._cell_keys[location] = Key(f"!{cell.address}", cell.sheet)
            is_typed = sheets.holds_text(cell.element) and not sheets.is_computed(cell.element)
            is_free = is_typed and not self._formulas.keeps(cell.text, location)
            for child in cell.element:
                if child.tag not in PARAGRAPHS:
                    kind = "comment" if local_name(child) == "annotation" else "shape"
                    yield from finder.unless(cell.is_hidden, _within(child, finder, f"{location}, {kind}"))
                elif is_free:
                    places = finder.passages(child, location, is_copy=True)
                    yield from finder.unless(cell.is_hidden and cell.text not in shown, places)

    def _hints(self, package: Package) -> Iterator[str]:
        (content,) = _roots(package, "content.xml")
        computed = (
            cell for cell in content.iter(*sheets.CELLS) if sheets.is_computed(cell) and sheets.holds_text(cell)
        )
        yield from self._formulas.hints(sum(has_words([sheets.cell_text(cell)]) for cell in computed))
        if content.find(f".//{TEXT}changed-region") is not None:
            yield "The document has tracked changes. Insertions are translated, and deletions are left as they are."

    def _finish(self, package: Package, rewritten: Sequence[Paragraph], target_lang: str) -> None:
        foreign = {lang for paragraph in rewritten for lang in paragraph.kept_languages}
        set_language(_all_roots(package), target_lang, foreign)


def _roots(package: Package, path: str) -> list[Element]:
    return [package.root(member) for member in filter(None, [package.member(path)])]


def _charts(package: Package) -> list[Element]:
    (content,) = _roots(package, "content.xml")
    folders = (each.get("{http://www.w3.org/1999/xlink}href", "") for each in content.iter(f"{DRAW}object"))
    roots = (root for folder in dict.fromkeys(folders) for root in _roots(package, f"{folder}/content.xml"))
    return [root for root in roots if root.find(f"{OFFICE}body/{OFFICE}chart") is not None]


def _all_roots(package: Package) -> list[Element]:
    return [*_roots(package, "content.xml"), *_roots(package, "styles.xml"), *_charts(package)]


def _within(root: Element, finder: Finder, location: str = "", done: set[Element] | None = None) -> Iterator[Place]:
    """All text outside the elements that are `done`. With no `location`, paragraphs are counted."""
    count = 0
    for element in root.iter(*PARAGRAPHS, *_TEXT_LABELS, *_ATTRIBUTE_LABELS):
        count += element.tag in PARAGRAPHS
        ancestors = list(element.iterancestors())
        if (done and not done.isdisjoint(ancestors)) or _is_left_alone(ancestors):
            continue
        place = location or f"paragraph {count}"
        if element.tag in PARAGRAPHS:
            is_listed = any(each.tag in _INDEXES for each in ancestors)
            found: Iterator[Place] = finder.passages(element, place, is_copy=is_listed)
        elif element.tag in _TEXT_LABELS:
            found = text_labels([element], f"{place}, {_TEXT_LABELS[element.tag]}")
        else:
            found = _copies(attribute_labels(element, _ATTRIBUTE_LABELS[element.tag], place))
        yield from finder.unless(any(each.get(f"{TEXT}display") == "none" for each in ancestors), found)


def _stored_texts(roots: Sequence[Element], meta: Sequence[Element]) -> Iterator[Place]:
    """The fields that show a property or a text variable, with the values from which they are filled again."""
    for name in _PROPERTIES:
        if fields := [each for root in roots for each in root.iter(f"{TEXT}{name}")]:
            yield from text_labels([*fields, *(each for root in meta for each in root.iter(f"{{*}}{name}"))], name)
    shown = [each for root in roots for each in root.iter(f"{TEXT}user-field-get")]
    conditions = " ".join(each.get(f"{TEXT}condition", "") for root in roots for each in root.iter("{*}*"))
    for variable in (each for root in roots for each in root.iter(f"{TEXT}user-field-decl")):
        name = variable.get(f"{TEXT}name", "")
        fields = [each for each in shown if each.get(f"{TEXT}name") == name]
        if fields and variable.get(f"{OFFICE}value-type") == "string" and name not in conditions:
            yield from attribute_labels(variable, [f"{OFFICE}string-value"], f"field {name}")
            yield from text_labels(fields, f"field {name}")


def _is_left_alone(ancestors: Sequence[Element]) -> bool:
    """Deletions, bibliographies, numbers, switched-off headers, and prompts such as "Click to edit"."""
    if ancestors and ancestors[0].tag in sheets.CELLS and not sheets.holds_text(ancestors[0]):
        return True
    in_master = any(each.tag == f"{STYLE}master-page" for each in ancestors)
    return any(
        each.tag in (f"{TEXT}tracked-changes", f"{TABLE}tracked-changes", f"{TEXT}bibliography")
        or each.get(f"{STYLE}display") == "false"
        or each.get(f"{PRESENTATION}placeholder") == "true"
        or (in_master and each.get(f"{PRESENTATION}class") in ("title", "subtitle", "outline", "notes"))
        for each in ancestors
    )


def _copies(places: Iterator[Place]) -> Iterator[Place]:
    return (replace(place, is_copy=True) for place in places)


def _numbering(roots: Sequence[Element]) -> Iterator[Place]:
    """The words around automatic numbers."""

    def store(level: Element, text: str) -> None:
        prefix, _, suffix = text.partition(_NUMBER.display)
        level.attrib.update({f"{STYLE}num-prefix": prefix, f"{STYLE}num-suffix": suffix})

    for root in roots:
        for level in root.iter(f"{TEXT}list-level-style-number", f"{TEXT}outline-level-style"):
            parts: list[Part] = [level.get(f"{STYLE}num-prefix", ""), _NUMBER, level.get(f"{STYLE}num-suffix", "")]
            yield from numbering_label(parts, partial(store, level))
