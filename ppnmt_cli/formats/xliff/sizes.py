"""The limits that an XLIFF unit sets on the length of its translation."""

from collections.abc import Iterator

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.xliff.slots import MEMOQ, inherited
from ppnmt_cli.segments import Check, Finding

_SIZES = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"


def size_findings(unit: Element, text: str) -> list[Finding]:
    sizes = {"characters": len(text), "bytes": len(text.encode(errors="replace"))}
    return [
        Finding(Check.TOO_LONG, f"{sizes[measure]} {measure}, where the file allows {limit}")
        for measure, limit in dict.fromkeys(_limits(unit))
        if limit.isdecimal() and len(limit) < 10 and 0 < int(limit) < sizes[measure]
    ]


def _limits(unit: Element) -> Iterator[tuple[str, str]]:
    """A width in pixels or points depends on the font, and is not checked."""
    # The standard's default is pixels, but the tools that leave the unit out count characters.
    size_unit = inherited(unit, "size-unit") or "char"
    if measure := {"char": "characters", "glyph": "characters", "col": "characters", "byte": "bytes"}.get(size_unit):
        yield measure, (inherited(unit, "maxwidth") or "").strip()
    yield "bytes", (inherited(unit, "maxbytes") or "").strip()
    yield "characters", unit.get(f"{MEMOQ}maxlengthchars", "")
    yield "characters", unit.get(f"{_SIZES}sizeRestriction", "").rpartition(",")[2].strip()
