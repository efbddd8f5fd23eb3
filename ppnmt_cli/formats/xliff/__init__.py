"""XLIFF 1.2 and 2.x, with the dialects of Trados, memoQ and Phrase."""

from ppnmt_cli.formats.xliff.reader import Xliff

__all__ = ["Xliff"]
