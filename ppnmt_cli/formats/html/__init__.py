"""HTML pages, and the HTML inside Markdown."""

from ppnmt_cli.formats.html.html_file import Html

__all__ = ["Html"]
