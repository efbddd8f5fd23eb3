"""SRT and WebVTT."""

from ppnmt_cli.formats.subtitles.subtitle_file import Subtitles

__all__ = ["Subtitles"]
