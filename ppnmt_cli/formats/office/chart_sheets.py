"""The workbooks inside Word and PowerPoint files, from which a chart takes its names again once it is edited."""

from collections.abc import Iterator

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.archive import TooLarge
from ppnmt_cli.files.xml import parse_xml
from ppnmt_cli.formats.document import ReadOptions, left_alone
from ppnmt_cli.formats.office.charts import CHARTS, cached_names, chart_text
from ppnmt_cli.formats.office.package import Package, reference_id
from ppnmt_cli.formats.office.places import Finder, Place, text_labels
from ppnmt_cli.formats.office.workbook import Workbook
from ppnmt_cli.segments import Translation


def embedded_chart(package: Package, part: str, finder: Finder, location: str) -> Iterator[Place]:
    yield from chart_text(package, part, finder, location)
    yield from text_labels(cached_names(package.root(part)), location, is_copy=True)


def sheet_hints(package: Package) -> list[str]:
    linked = sum(package.root(chart).find(".//{*}externalData") is not None for chart in package.parts(*CHARTS))
    stale = linked - sum(len(charts) for _, _, charts in _workbooks(package))
    return left_alone(stale, "chart data sheet", "linked or unreadable, so editing the data brings the old names back")


def update_sheets(package: Package, target_lang: str) -> None:
    """Give the cells the names that their charts have now."""
    for part, workbook, charts in _workbooks(package):
        names: dict[str | None, str | None] = {}
        for chart in charts:
            before = cached_names(parse_xml(package.read(chart), package.name).getroot())
            names |= {old.text: new.text for old, new in zip(before, cached_names(package.root(chart)), strict=True)}
        translations = [Translation(each, names.get(each.text) or each.text) for each in workbook.segments]
        package.replace(part, workbook.write(translations, target_lang))


def _workbooks(package: Package) -> Iterator[tuple[str, Workbook, list[str]]]:
    """Each readable one with its charts. They count towards the file's size, and nothing inside them is opened."""
    users: dict[str, list[str]] = {}
    for chart in package.parts(*CHARTS):
        source = package.root(chart).find(".//{*}externalData")
        if source is not None and (part := package.related(chart).get(reference_id(source))):
            users.setdefault(part, []).append(chart)
    size = package.size
    for part, charts in users.items():
        try:
            workbook = Workbook(package.read(part), f"{package.name} ({part})", ReadOptions(), size)
        except TooLarge:
            raise
        except UserError:
            continue
        size += workbook.unpacked_size
        yield part, workbook, charts
