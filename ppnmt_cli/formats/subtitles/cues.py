"""The cues of an SRT or WebVTT file: their times, and which lines are their text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ppnmt_cli.errors import UserError

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_LIKE_TIMING = re.compile(r"\s*\d+:\d+[:.]\d.*(?:>|\d:\d)|.*\d\s*-->|\s*-->\s*\d")
_VTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")


@dataclass(eq=False)
class Cue:
    start: float
    end: float
    """In seconds."""
    lines: dict[int, str] = field(default_factory=dict)
    """The lines of text, by their index in the file."""
    is_rolling: bool = False
    """Whether its file's captions roll up."""
    repeats: dict[int, tuple["Cue", int]] = field(default_factory=dict)
    """The lines that have rolled up from an earlier cue, each with where it first stood. They are not in `lines`."""


def read_cues(lines: Sequence[str], name: str, is_vtt: bool) -> list[Cue]:
    cues: list[Cue] = []
    in_cue = in_note = False
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else ""
        if not line.strip():
            # Only an empty line ends a WebVTT cue: automatic captions begin with a line of one space.
            in_cue, in_note = in_cue and is_vtt and bool(line), False
        elif timing := _TIMING.fullmatch(line):
            cues.append(Cue(_seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])))
            in_cue, in_note = True, False
        elif in_note or (is_vtt and not in_cue and _VTT_BLOCK.match(line.lstrip())):
            in_note = True
        elif _LIKE_TIMING.match(line[:100]):
            example = "00:01:02.500 --> 00:01:04.000" if is_vtt else "00:01:02,500 --> 00:01:04,000"
            raise UserError("the times cannot be read", mend=f"Write them as {example}.", file=name, line=index + 1)
        elif _LIKE_TIMING.match(following[:100]) and (line.strip().isdecimal() or not in_cue):
            continue
        elif in_cue or (cues and not is_vtt):
            cues[-1].lines[index] = line
        else:
            mend = "Put a line of times above it, or pass --format text."
            raise UserError("this text belongs to no cue", mend=mend, file=name, line=index + 1)
    return cues


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return (int(hours or 0) * 60 + int(minutes)) * 60 + float(f"{seconds}.{fraction or 0}")
