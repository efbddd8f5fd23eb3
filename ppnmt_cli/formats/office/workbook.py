"""Excel workbooks. Only text changes: formulas, numbers and the names that references use stay as they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from string import digits

from ppnmt_cli.files.xml import Element, legal_xml
from ppnmt_cli.formats.document import Key
from ppnmt_cli.formats.inline import Part, has_words
from ppnmt_cli.formats.office.atoms import atoms_of, from_cell
from ppnmt_cli.formats.office.charts import CHARTS, cached_names, chart_text
from ppnmt_cli.formats.office.formula_text import FormulaText
from ppnmt_cli.formats.office.package import Package, reference_id, short_name
from ppnmt_cli.formats.office.places import Finder, Label, Paragraph, Place, attribute_labels, captions, text_labels
from ppnmt_cli.formats.office.reader import OfficeFile
from ppnmt_cli.formats.office.run_roles import Roles
from ppnmt_cli.formats.office.sheet_tables import update_table
from ppnmt_cli.segments import Code, Segment

_MESSAGES = ("promptTitle", "prompt", "errorTitle", "error")
_PAGE_SECTION = re.compile(r"(?<!&)(&[LCR])")
_PAGE_CODE = re.compile(r'(&"[^"]*"|&K[0-9A-Fa-f+-]{6}|&\d+|&.)')
_PAGE_VALUES = "PNDTZFAG"


class Workbook(OfficeFile):
    description = "an Excel workbook"
    advice = "Save it as .xlsx from Excel or LibreOffice."
    families = "spreadsheetml", "ms-excel"

    def keyed_segments(self) -> Sequence[tuple[Key, Segment]]:
        """Each cell, also where several share one text: the translation may word them differently."""
        names = "|".join(map(re.escape, sorted(self._sheet_names, key=len, reverse=True)))
        in_sheet = re.compile(f"(?:{names})(?=[!,])")
        keyed = []
        for segment in self._with_copies:
            for location in self._sharing.get(segment.location, [segment.location]):
                sheet = found[0] if (found := in_sheet.match(location)) else ""
                keyed.append((Key(location.removeprefix(sheet), sheet), replace(segment, location=location)))
        return keyed

    def _roles(self, package: Package) -> Roles:
        return Roles()

    def _places(self, package: Package, finder: Finder) -> Iterator[Place]:
        cells, self._formulas = _Cells(package), FormulaText.of_workbook(package)
        translated: set[str] = set()
        strings: dict[Element, list[str]] = {}
        sheets = _sheets(package)
        self._sheet_names = list(sheets.values())
        hidden_sheets = _hidden_sheets(package)
        hidden = {cell for part in sheets for cell in _hidden_cells(package.root(part), sheets[part] in hidden_sheets)}
        others = (cell for part in sheets for cell in package.root(part).iter("{*}c") if hidden and cell not in hidden)
        shown = {_text_of(string) for string in map(cells.string, others) if string is not None}
        for part, sheet in sheets.items():
            for cell in package.root(part).iter("{*}c"):
                string = cells.string(cell)
                if string is None:
                    continue
                location = f"{sheet}!{cell.get('r', '')}"
                strings.setdefault(string, []).append(location)
                if len(strings[string]) > 1:
                    continue
                text = _text_of(string)
                if not self._formulas.keeps(text, location):
                    # Look-ups between cells work only while the same text has the same translation.
                    places = finder.passages(string, location, is_copy=True, cell_font=cells.font(cell))
                    found = list(finder.unless(cell in hidden and text not in shown, places))
                    translated |= {text} if found else set()
                    yield from found
            yield from finder.unless(sheet in hidden_sheets, _around_cells(package, part, finder, sheet))
        self._sharing = {locations[0]: locations for locations in strings.values() if len(locations) > 1}
        for part in package.parts(*CHARTS):
            yield from chart_text(package, part, finder, short_name(part))
            names = (name for name in cached_names(package.root(part)) if name.text in translated)
            yield from text_labels(names, short_name(part), is_copy=True)

    def _hints(self, package: Package) -> Iterator[str]:
        return self._formulas.hints(_computed_texts(package))

    def _finish(self, package: Package, rewritten: Sequence[Paragraph], target_lang: str) -> None:
        cells, changed = _Cells(package), {paragraph.element for paragraph in rewritten}

        def new_text(cell: Element) -> str | None:
            string = cells.string(cell)
            return _text_of(string) if string is not None and string in changed else None

        for part in _sheets(package):
            for table in package.reached_from(part, "table"):
                update_table(package.root(table), package.root(part), new_text)
        if _computed_texts(package):
            for settings in package.root(package.parts("main")[0]).iter("{*}calcPr"):
                settings.set("fullCalcOnLoad", "1")


def _computed_texts(package: Package) -> int:
    """How many formulas show words. Their stored results are in the source language until they are recalculated."""
    cells = (cell for part in _sheets(package) for cell in package.root(part).iter("{*}c"))
    return sum(cell.get("t") == "str" and has_words([cell.findtext("{*}v") or ""]) for cell in cells)


class _Cells:
    """What a cell refers to by number: its text, which it may share with others, and its font."""

    def __init__(self, package: Package) -> None:
        def numbered(kind: str, path: str) -> dict[str | None, Element]:
            found = (each for part in package.parts(kind) for each in package.root(part).iterfind(path))
            return {str(number): each for number, each in enumerate(found)}

        self._strings = numbered("sharedStrings", "{*}si")
        fonts, styles = numbered("styles", "{*}fonts/{*}font"), numbered("styles", "{*}cellXfs/{*}xf")
        self._fonts = {number: fonts.get(style.get("fontId")) for number, style in styles.items()}

    def string(self, cell: Element) -> Element | None:
        if cell.get("t") not in ("s", "inlineStr") or cell.find("{*}f") is not None:
            return None
        return self._strings.get((cell.findtext("{*}v") or "").strip()) if cell.get("t") == "s" else cell.find("{*}is")

    def font(self, cell: Element) -> Element | None:
        return self._fonts.get(cell.get("s", "0"))


def _sheets(package: Package) -> dict[str, str]:
    """Each sheet's part with its name, in the order of the tabs."""
    main = package.parts("main")[0]
    targets = package.related(main)
    sheets = [(targets.get(reference_id(each)), each.get("name", "")) for each in package.root(main).iter("{*}sheet")]
    return {part: name for part, name in sheets if part}


def _hidden_sheets(package: Package) -> set[str]:
    listed = package.root(package.parts("main")[0]).iter("{*}sheet")
    return {each.get("name", "") for each in listed if each.get("state") in ("hidden", "veryHidden")}


def _hidden_cells(sheet: Element, is_hidden: bool) -> Iterator[Element]:
    """What a filter or a folded group hides is only a click away, and does not count."""

    def hides(line: Element) -> bool:
        return line.get("hidden") in ("1", "true") and line.get("outlineLevel", "0") == "0"

    is_filtered = sheet.find("{*}autoFilter/{*}filterColumn") is not None or sheet.find("{*}tableParts") is not None
    bounds = ((each.get("min", ""), each.get("max", "")) for each in sheet.iter("{*}col") if hides(each))
    columns = [range(int(first), int(last) + 1) for first, last in bounds if first.isdecimal() and last.isdecimal()]
    for row in sheet.iter("{*}row"):
        if is_hidden or (hides(row) and not is_filtered):
            yield from row
        elif columns:
            yield from (cell for cell in row if any(_column_of(cell) in each for each in columns))


def _column_of(cell: Element) -> int:
    number = 0
    for letter in cell.get("r", "").rstrip(digits):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _text_of(string: Element) -> str:
    return from_cell("".join(atom.shown for atom in atoms_of(string)))


def _around_cells(package: Package, part: str, finder: Finder, sheet: str) -> Iterator[Place]:
    root = package.root(part)
    for rule in root.iter("{*}dataValidation"):
        yield from attribute_labels(rule, _MESSAGES, f"{sheet}!{rule.get('sqref', '')}, message")
    yield from captions(root.iter("{*}hyperlink"), sheet)
    for margin in root.iterfind("{*}headerFooter/*"):
        yield from _page_margin(margin, f"{sheet}, header or footer")
    for comments in package.reached_from(part, "comments", "threadedcomments"):
        for comment in package.root(comments).iter("{*}comment", "{*}threadedComment"):
            location, texts = f"{sheet}!{comment.get('ref', '')}, comment", comment.findall("{*}text")
            if package.kind(comments) == "threadedcomments":
                yield from text_labels(texts, location)
            elif texts:
                yield from finder.passages(texts[0], location)
    for drawing in package.reached_from(part, "drawing"):
        yield from finder.drawing(package.root(drawing), f"{sheet}, shape")
        for diagram in package.reached_from(drawing, "diagramData", "diagramDrawing"):
            yield from finder.drawing(package.root(diagram), f"{sheet}, diagram", is_copy=True)


def _page_margin(margin: Element, location: str) -> Iterator[Label]:
    """ "&LDraft&RPage &P" has a left and a right section, and a code for the page's number."""
    sections = _PAGE_SECTION.split(margin.text or "")

    def store(index: int, codes: Sequence[Code], text: str) -> None:
        # A lone ampersand would start a code.
        known = "".join(f"{re.escape(code.display)}|" for code in codes)
        sections[index] = re.sub(f"{known}&", lambda found: "&&" if found[0] == "&" else found[0], text)
        margin.text = legal_xml("".join(sections))

    for index in range(0, len(sections), 2):
        pieces = enumerate(_PAGE_CODE.split(sections[index]))
        parts = [_page_code(piece) if number % 2 else piece for number, piece in pieces]
        if has_words(parts):
            segment = Segment.build(parts, location)
            yield Label(segment, partial(store, index, segment.codes), is_copy=True)


def _page_code(code: str) -> Part:
    return "&" if code == "&&" else Code(code, is_word=code[1] in _PAGE_VALUES)
