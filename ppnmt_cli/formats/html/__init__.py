"""HTML pages, and the HTML inside Markdown."""

from ppnmt_cli.formats.html.reader import Html

__all__ = ["Html"]
