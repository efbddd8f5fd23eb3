"""Sharing a translation out among the captions that it came from, and breaking a cue's lines evenly."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.subtitles.captions import TAGS, Caption
from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.segments import Code, Translation

_PAUSES = ",;:.!?…，。；：！？、"
NO_WORDS = "…"
_ENTITY = re.compile(r"&#?\w{1,8};")


def share_out(translation: Translation, passage: Sequence[Caption], is_vtt: bool) -> Iterator[str]:
    """Each caption's new text, in proportion to its old length. A later line of a cue may get no words.

    Where the translator has broken a cue's lines, its first caption gets them all.
    """
    cues = [list(lines) for _, lines in groupby(passage, key=lambda caption: caption.cue)]
    weights = [sum(len(caption.words) for caption in lines) for lines in cues]
    opened: list[Code] = []
    text = "\n".join(filter(None, (line.strip(" ") for line in translation.text.splitlines())))
    for lines, share in zip(cues, _divide(text, weights), strict=True):
        is_broken = "\n" in share
        pieces = [share, *[""] * (len(lines) - 1)] if is_broken else _divide(share, [len(each.words) for each in lines])
        for caption, piece in zip(lines, pieces, strict=True):
            if piece or caption is lines[0]:
                yield _render(_with_fixed_tags(translation, piece or NO_WORDS, caption.fixed), opened, is_vtt)
            else:
                yield "".join(tag for _, tag in caption.fixed)


def visible(line: str) -> str:
    return html.unescape(TAGS.sub("", line)).strip()


def rebalanced(lines: Sequence[str], limit: int) -> list[str]:
    """The same text on as many lines, or on two for one, if that shortens a line that is over the limit."""
    longest = max(len(visible(line)) for line in lines)
    if not limit or longest <= limit:
        return list(lines)
    text = lines[0].rstrip()
    for line in lines[1:]:
        is_tight = is_unspaced(visible(text)[-1:]) and is_unspaced(visible(line))
        text += ("" if is_tight else " ") + line.strip()
    # Where each character that a viewer sees ends in the text.
    ends = [found.end() for found in re.finditer(rf"({TAGS.pattern})|{_ENTITY.pattern}|.", text) if not found[1]]
    seen = "".join(text[end - 1] for end in ends)
    cuts = _cuts(seen, [1] * max(len(lines), 2), limit)
    positions = [ends[cut] - 1 if seen[cut] == " " else ends[cut - 1] for cut in cuts if cut < len(seen)]
    broken = [text[start:end].strip(" ") for start, end in pairwise([0, *positions, len(text)])]
    return broken if max(len(visible(line)) for line in broken) < longest else list(lines)


def _divide(text: str, weights: Sequence[int]) -> list[str]:
    """With too few words, the last shares are empty."""
    return [text[start:end].strip(" \n") for start, end in pairwise([0, *_cuts(text, weights), len(text)])]


def _cuts(text: str, weights: Sequence[int], limit: int = 0) -> list[int]:
    """Cut between words, at punctuation where some is near, and so that no share is over `limit` if that can be."""
    gaps, cuts = _gaps(text), [0]
    total, taken = sum(weights), 0
    for done, weight in enumerate(accumulate(weights[:-1])):
        ideal, left = len(text) * weight / total, len(weights) - 1 - done
        last = max(len(gaps) - left + 1, taken + 1)
        costs = {
            index: (
                max(gap - cuts[-1] - limit, (len(text) - gap - 1) / left - limit, 0) if limit else 0,
                abs(gap - ideal) - len(text) / len(weights) / 3 * (text[gap - 1] in _PAUSES or text[gap] == "\n"),
            )
            for index, gap in enumerate(gaps[taken : min(last, taken + 2000)], taken)
        }
        taken = min(costs, key=costs.__getitem__, default=len(gaps)) + 1
        cuts.append(gaps[taken - 1] if costs else len(text))
    return cuts[1:]


def _gaps(text: str) -> list[int]:
    return [
        index
        for index, (before, char) in enumerate(pairwise(text.rstrip()), 1)
        if before != " "
        and (text[index + 1 : index + 2] not in "!?:;»♪♫" if char in " \n" else is_unspaced(before) and char.isalpha())
    ]


def _with_fixed_tags(translation: Translation, text: str, fixed: Sequence[tuple[float, str]]) -> list[Part]:
    parts: list[Part] = []
    done = 0
    for share, tag in fixed:
        ideal = round(share * len(text))
        edges = text.rfind(" ", 0, ideal) + 1, text.find(" ", ideal) + 1 or len(text)
        nearest = ideal if is_unspaced(text[ideal : ideal + 1]) else min(edges, key=lambda edge: abs(edge - ideal))
        position = max(nearest, done)
        parts += *translation.segment.parts(text[done:position]), Code(tag)
        done = position
    return [*parts, *translation.segment.parts(text[done:])]


def _render(parts: Sequence[Part], opened: list[Code], is_vtt: bool) -> str:
    """A pair that reaches past the line's end is closed there, and opened again on the next line."""
    pieces = [code.display for code in opened]
    for part in parts:
        if isinstance(part, str):
            pieces.append(html.escape(part, quote=False) if is_vtt else part)
            continue
        pieces.append(part.display)
        if part.kind == "open":
            opened.append(part)
        elif part.kind == "close":
            opened.pop()
    return "".join([*pieces, *(str(code.payload) for code in reversed(opened))])
