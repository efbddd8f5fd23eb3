"""Captions that roll up: each cue shows the last lines of the one before it again, above its own."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ppnmt_cli.formats.subtitles.cues import Cue
from ppnmt_cli.formats.subtitles.sharing import visible

_LONGEST_GAP = 0.25
"""In seconds, between two cues of one roll."""
_WORD_TIMING = re.compile(r"<\d[\d:.]*>|</?c>")


def take_out_repeats(cues: Sequence[Cue]) -> None:
    """Move each cue's repeated lines from its `lines` to its `repeats`."""
    shown = {cue: {index: visible(line) for index, line in cue.lines.items()} for cue in cues}
    overlaps = {cue: _overlap(before, cue, shown) for before, cue in pairwise(cues)}
    # One that says all of the last cue again and no more is a roll only in a file that has others.
    if not any(0 < count < len(shown[cue]) for cue, count in overlaps.items()):
        return
    for cue in cues:
        cue.is_rolling = True
    for before, cue in pairwise(cues):
        earlier = list(shown[before])[len(shown[before]) - overlaps[cue] :]
        for index, original in zip(shown[cue], earlier, strict=False):
            cue.repeats[index] = before.repeats.get(original, (before, original))
            del cue.lines[index]


def as_repeated(line: str) -> str:
    """Its words have been spoken already, so they have no times."""
    return " ".join(_WORD_TIMING.sub("", line).split())


def _overlap(before: Cue, cue: Cue, shown: dict[Cue, dict[int, str]]) -> int:
    """How many lines end the one cue and begin the other."""
    if not before.start <= cue.start <= before.end + _LONGEST_GAP:
        return 0
    old, new = list(shown[before].values()), list(shown[cue].values())
    return next((count for count in range(min(len(old), len(new), 3), 0, -1) if old[-count:] == new[:count]), 0)
