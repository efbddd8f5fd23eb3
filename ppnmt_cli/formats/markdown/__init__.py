"""Markdown, with the syntax of site generators."""

from ppnmt_cli.formats.markdown.reader import Markdown

__all__ = ["Markdown"]
