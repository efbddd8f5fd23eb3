"""Markdown, with the syntax of site generators."""

from ppnmt_cli.formats.markdown.markdown_file import Markdown

__all__ = ["Markdown"]
