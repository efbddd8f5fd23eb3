"""Taking the indentation of an XML file out of a target."""

import re

from ppnmt_cli.formats.jobs.reader import JOINT
from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.segments import MARKER, Segment

_LINE_END = re.compile(r"(?<![ \t\r\n])[ \t\r]*\n[ \t\r\n]*")
_JUNCTION = re.compile(f"(?:[ {JOINT}]|{MARKER.pattern})+")
_CLINGS_LEFT = re.compile(r"[.,;:!?…)\]}”’]|[-/']\w|“(?!\w)")
_CLINGS_RIGHT = re.compile(r"(?:[(\[{„‚¿¡/'’]|\w-|(?<!\S)“)$")


def without_layout(target: str, source: str, segment: Segment, takes_line_breaks: bool = False) -> str:
    """A line end is the XML's own unless the source has one. Beside a tag, it may or may not stand for a space.

    In a format that `takes_line_breaks`, one with no indentation after it is the translator's.
    """
    target = target.strip(f" \t\r\n{JOINT}")
    if "\n" not in source:
        target = _LINE_END.sub(lambda end: "\n" if takes_line_breaks and end[0].endswith("\n") else JOINT, target)
    if JOINT not in target:
        return target
    in_words = {
        marker
        for found in _JUNCTION.finditer(source)
        if " " not in found[0] and source[: found.start()][-1:].isalnum() and source[found.end() :][:1].isalnum()
        for marker in found[0]
    }

    def resolve(found: re.Match[str]) -> str:
        before, after = target[max(found.start() - 2, 0) : found.start()], target[found.end() : found.end() + 2]
        # A code that takes a word's place has a junction on either side.
        pieces = [""]
        for char in found[0]:
            if MARKER.match(char) and segment.code(char).kind == "standalone" and segment.code(char).is_word:
                pieces += char, ""
            else:
                pieces[-1] += char
        for index in range(0, len(pieces), 2):
            following = segment.display(pieces[index + 1]) if index + 1 < len(pieces) else after
            is_spaced = _are_apart("x" if index else before, following)
            pieces[index] = _junction(pieces[index], is_spaced and in_words.isdisjoint(pieces[index]), segment)
        return "".join(pieces)

    return _JUNCTION.sub(resolve, target)


def _are_apart(before: str, after: str) -> bool:
    if not before[-1:].strip() or not after[:1].strip() or is_unspaced(before[-1]) or is_unspaced(after[0]):
        return False
    return not _CLINGS_RIGHT.search(before) and not _CLINGS_LEFT.match(after)


def _junction(text: str, is_spaced: bool, segment: Segment) -> str:
    """The space goes after the closing tags, and before the opening ones."""
    bare = text.replace(JOINT, "")
    if bare == text or " " in bare or not is_spaced:
        return bare
    at = next((index for index, marker in enumerate(bare) if segment.code(marker).kind == "open"), len(bare))
    return f"{bare[:at]} {bare[at:]}"
