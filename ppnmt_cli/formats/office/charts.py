"""Charts: titles, and the series and category names that they copy from a sheet."""

from collections.abc import Iterator

from ppnmt_cli.files.xml import Element, local_name
from ppnmt_cli.formats.office.package import Package
from ppnmt_cli.formats.office.places import Finder, Place, text_labels

CHARTS = ("chart", "chartex")
_CACHES = ("{*}strCache", "{*}multiLvlStrCache", "{*}dlblRangeCache", "{*}strDim", "{*}txData")


def chart_text(package: Package, part: str, finder: Finder, location: str) -> Iterator[Place]:
    """What is typed into the chart itself."""
    root = package.root(part)
    yield from finder.drawing(root, location)
    paths = ".//{*}strLit//{*}v", ".//{*}tx/{*}v", ".//{*}trendline/{*}name"
    yield from text_labels((each for path in paths for each in root.iterfind(path)), location, is_copy=True)
    for shapes in package.reached_from(part, "chartshapes"):
        yield from finder.drawing(package.root(shapes), location)


def cached_names(root: Element) -> list[Element]:
    """The elements whose text is a copy of a cell's."""
    values = (value for cache in root.iter(*_CACHES) for value in cache.iter("{*}v", "{*}pt"))
    return [value for value in values if local_name(value) == "v" or not len(value)]
