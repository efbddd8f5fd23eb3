"""OpenDocument's names, as lxml spells them."""

_OASIS = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}"
OFFICE, TEXT, TABLE, STYLE, DRAW, PRESENTATION, FO, SVG = map(
    _OASIS.format,
    ("office", "text", "table", "style", "drawing", "presentation", "xsl-fo-compatible", "svg-compatible"),
)
PARAGRAPHS = f"{TEXT}p", f"{TEXT}h"
