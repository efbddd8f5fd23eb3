"""Trados's tags, which travel as unnumbered words and are filled in again from left to right."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ppnmt_cli.formats.inline import Part, pair_up
from ppnmt_cli.segments import MARKER, Code, Segment, Translation
from ppnmt_cli.server.placeholder_roles import with_roles

Translate = Callable[..., Awaitable[list[Translation]]]
"""Is given a list of segments, and perhaps a number of `alternatives`."""

_PLACEHOLDER, _START, _END = "PLACEHOLDER", "TAGPAIRSTART", "TAGPAIREND"
# The plugin adds a space on each side.
_TAG = re.compile(rf" ?\b({_PLACEHOLDER}|{_START}|{_END})\b ?")
_ALTERNATIVES = 4


def read(text: str) -> Segment:
    return Segment.build(with_roles(pair_up(list(_parts(text)), lambda code: None)))


def _parts(text: str) -> Iterator[Part]:
    for index, piece in enumerate(_TAG.split(text)):
        if index % 2 == 0:
            yield piece
        elif piece == _PLACEHOLDER:
            yield Code(f"<x{index}/>", payload=piece)
        elif piece == _START:
            yield Code(f"<g{index}>", "open", piece)
        else:
            yield Code(f"</g{index}>", "close", piece)


def write(segment: Segment, text: str) -> str:
    """The plugin finds a tag only as a whole word, and keeps any space but that between a pair's tag and a word."""
    written = ""
    parts = segment.parts(text)
    for previous, part in pairwise(["", *parts]):
        piece = part if isinstance(part, str) else str(part.payload or part.display)
        is_at_a_tag = _is_tag(previous) or _is_tag(part)
        written += " " + piece if is_at_a_tag and re.fullmatch(r"\w\w", written[-1:] + piece[:1]) else piece
    return written


def without_tags(segment: Segment, text: str) -> str:
    """A placeholder may stand for a line break, so the words on its two sides stay apart."""
    unpaired = "".join(
        part if isinstance(part, str) else str(part.payload or part.display)
        for part in segment.parts(text)
        if isinstance(part, str) or part.payload not in (_START, _END)
    )
    parted = re.sub(rf"(?<=\w)(?:{_PLACEHOLDER})+(?=\w)", " ", unpaired)
    return re.sub("  +", " ", parted.replace(_PLACEHOLDER, "")).strip(" ")


def _is_tag(part: Part) -> bool:
    return isinstance(part, Code) and part.payload is not None


async def translated_in_order(segment: Segment, translate: Translate) -> str:
    """Prefers a wording in which no two tags of a kind have changed places, since Trados would swap them."""
    (translation,) = await translate([segment])
    if _keeps_order(segment, translation.text):
        return translation.text
    (translation,) = await translate([segment], alternatives=_ALTERNATIVES)
    for wording in _other_wordings(translation):
        if _keeps_order(segment, wording):
            return wording
    # Cutting harms the grammar, which a translator sees. That is better than swapped values, but not than swapped bold.
    cut = _cut_between_tags(segment)
    if cut is None or _keeps_order(segment, translation.text, [_PLACEHOLDER]):
        return translation.text
    halves = replace(segment, text=segment.text[:cut]), replace(segment, text=segment.text[cut:])
    return "".join([await translated_in_order(half, translate) for half in halves])


def _keeps_order(segment: Segment, text: str, words: Sequence[str] = (_PLACEHOLDER, _START)) -> bool:
    def markers(text: str, word: str) -> list[str]:
        return [marker for marker in MARKER.findall(text) if segment.code(marker).payload == word]

    return all(markers(text, word) == markers(segment.text, word) for word in words)


def _other_wordings(translation: Translation) -> Iterator[str]:
    """The segment's translation with one of its sentences replaced by an alternative."""
    segment = translation.segment
    for sentence in translation.sentences:
        for alternative in sentence.alternatives:
            text = translation.target.replace(sentence.target, alternative, 1)
            for marker in MARKER.findall(segment.text):
                text = text.replace(segment.code(marker).display, marker, 1)
            if sorted(MARKER.findall(text)) == sorted(MARKER.findall(segment.text)):
                yield text


def _cut_between_tags(segment: Segment) -> int | None:
    """Just after a tag, outside all pairs, and near the middle of the tags."""
    ends = [found.end() for found in MARKER.finditer(segment.text)]
    cuts = [end for end in ends[:-1] if segment.has_whole_pairs(segment.text[:end])]
    return cuts[(len(cuts) - 1) // 2] if cuts else None
