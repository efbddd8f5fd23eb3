"""SRT and WebVTT."""

from ppnmt_cli.formats.subtitles.reader import Subtitles

__all__ = ["Subtitles"]
