"""The limits that an XLIFF unit sets on the length of its translation."""

from collections.abc import Iterator

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.document import too_long
from ppnmt_cli.formats.xliff.slots import MEMOQ, inherited
from ppnmt_cli.segments import Finding

_SIZES = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"


def size_findings(unit: Element, text: str) -> list[Finding]:
    sizes = {"characters": len(text), "bytes": len(text.encode(errors="replace"))}
    return [too_long(sizes[measure], measure, limit) for measure, limit in _limits(unit) if limit < sizes[measure]]


def max_length(unit: Element) -> int:
    """In characters, of which each takes a byte at least. 0 is no limit."""
    return min((limit for _, limit in _limits(unit)), default=0)


def _limits(unit: Element) -> list[tuple[str, int]]:
    stated = dict.fromkeys(_stated_limits(unit))
    return [(measure, int(limit)) for measure, limit in stated if limit.isdecimal() and len(limit) < 10 and int(limit)]


def _stated_limits(unit: Element) -> Iterator[tuple[str, str]]:
    """A width in pixels or points depends on the font, and is not checked."""
    # The standard's default is pixels, but the tools that leave the unit out count characters.
    size_unit = inherited(unit, "size-unit") or "char"
    if measure := {"char": "characters", "glyph": "characters", "col": "characters", "byte": "bytes"}.get(size_unit):
        yield measure, (inherited(unit, "maxwidth") or "").strip()
    yield "bytes", (inherited(unit, "maxbytes") or "").strip()
    yield "characters", unit.get(f"{MEMOQ}maxlengthchars", "")
    yield "characters", unit.get(f"{_SIZES}sizeRestriction", "").rpartition(",")[2].strip()
