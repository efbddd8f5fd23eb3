"""PowerPoint presentations."""

from collections.abc import Iterator, Sequence

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.document import left_alone
from ppnmt_cli.formats.office.chart_sheets import embedded_chart, sheet_hints, update_sheets
from ppnmt_cli.formats.office.charts import CHARTS
from ppnmt_cli.formats.office.package import Package, reference_id, short_name
from ppnmt_cli.formats.office.places import Finder, Paragraph, Place, text_labels
from ppnmt_cli.formats.office.reader import OfficeFile
from ppnmt_cli.formats.office.run_roles import Roles

_ATTACHED = {
    **dict.fromkeys(CHARTS, "chart"),
    "diagramData": "diagram",
    "diagramDrawing": "diagram",
    "notesSlide": "notes",
    "comments": "comment",
}
_TEMPLATES = ("slideLayout", "slideMaster", "notesMaster", "handoutMaster")


class Presentation(OfficeFile):
    description = "a PowerPoint presentation"
    advice = "Save it as .pptx from PowerPoint or LibreOffice."
    families = "presentationml", "ms-powerpoint"

    def _roles(self, package: Package) -> Roles:
        return Roles(map(package.root, package.parts("slide")))

    def _places(self, package: Package, finder: Finder) -> Iterator[Place]:
        done: set[str] = set()
        for number, slide in enumerate(_slides(package), 1):
            places = list(finder.drawing(package.root(slide), f"slide {number}"))
            for kind, noun in _ATTACHED.items():
                for part in package.reached_from(slide, kind):
                    if part not in done:
                        done.add(part)
                        places += _attached(package, part, finder, f"slide {number}, {noun}")
            yield from finder.unless(package.root(slide).get("show") in ("0", "false"), places)
        for part in package.parts(*_TEMPLATES):
            for shape in package.root(part).iter("{*}sp", "{*}graphicFrame", "{*}pic"):
                if not _is_prompt(shape):
                    yield from finder.drawing(shape, short_name(part), is_copy=True)

    def _hints(self, package: Package) -> Iterator[str]:
        yield from sheet_hints(package)
        frames = (frame for slide in _slides(package) for frame in package.root(slide).iter("{*}graphicFrame"))
        embedded = sum(frame.find(".//{*}oleObj") is not None for frame in frames)
        yield from left_alone(embedded, "embedded object", "translate it as a file of its own")

    def _finish(self, package: Package, rewritten: Sequence[Paragraph], target_lang: str) -> None:
        update_sheets(package, target_lang)


def _slides(package: Package) -> list[str]:
    """In the order of the show, which the names of the parts need not have."""
    main = package.parts("main")[0]
    targets = package.related(main)
    listed = (targets.get(reference_id(each)) for each in package.root(main).iter("{*}sldId"))
    return list(dict.fromkeys([*filter(None, listed), *package.parts("slide")]))


def _attached(package: Package, part: str, finder: Finder, location: str) -> Iterator[Place]:
    if package.kind(part) in CHARTS:
        yield from embedded_chart(package, part, finder, location)
        return
    yield from finder.drawing(package.root(part), location, is_copy=package.kind(part) == "diagramDrawing")
    yield from text_labels(package.root(part).iterfind("{*}cm/{*}text"), location)


def _is_prompt(shape: Element) -> bool:
    """ "Click to edit" and the like never show on a slide. A footer does."""
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return placeholder is not None and placeholder.get("type") not in ("ftr", "hdr")
