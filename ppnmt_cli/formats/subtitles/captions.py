"""A cue's lines as captions: the words to translate, apart from the labels, brackets, notes and tags around them."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import regex

from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.subtitles.cues import Cue
from ppnmt_cli.formats.subtitles.speaker_labels import LABEL, speaker_names
from ppnmt_cli.segments import Code, Range

_TAG = r"</?(?i:[biucv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}"
TAGS = re.compile(_TAG)
_MARGIN = re.compile(rf"{_TAG}|\s")
_NAME = re.compile(r"</?([A-Za-z]+)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_NOTE = r"(?:[♪♫♬♩🎵🎶]\ufe0f?|(?<![^\s>}])#(?![^\s<]))"
_DASH = r"[-–—](?![\d-])|(?:>|&gt;){2}"
_LEAD = re.compile(rf"(?:\s|{_TAG}|{_DASH}|{_NOTE}|:)*+")
_TAIL = regex.compile(rf"(?r)(?:\s|{_TAG}|{_NOTE})*+")
_NEW_TURN = re.compile(_DASH)
_HAS_NOTE = re.compile(_NOTE)
_NOTE_AFTER_WORD = re.compile(rf"(?<=[\w.,!?…]) ?(?:{_NOTE})++(?= )")
_STOP = regex.compile(rf"(?<=[.!?…。！？][\"”’»]?(?:{_TAG})*)\s+")
_SPEAKER_CHANGE = re.compile(rf"(?:{_TAG})*+(?:[-–—] ?(?=[^\W\d])|>>|&gt;&gt;)")
_SOUND = re.compile(r"\[[^\[\]]*+(?:\]|$)|\([^()]*+(?:\)|$)")
_CLOSERS = {"[": "]", "(": ")"}

Kind = Literal["speech", "sound", "lyric"]


@dataclass(frozen=True, eq=False)
class Caption:
    """A line of a cue, or a stretch of one that has its own speaker or describes a sound."""

    cue: Cue
    line_index: int
    span: Range
    """Where its text stands in the line. What lies outside any caption stays as it is."""
    parts: list[Part]
    """The text, with the tags that enclose some of its words."""
    fixed: list[tuple[float, str]]
    """Timestamps and lone tags, which must not leave the line, and how far along it each stands."""
    words: str
    kind: Kind = "speech"
    starts_turn: bool = False
    """Whether a dash, label, voice tag or bracket sets it off from what went before."""
    speaker: str = ""
    continues: bool = False
    """Whether it begins with dots, to say that it goes on from the cue before."""


def read_captions(cues: Sequence[Cue], is_vtt: bool) -> tuple[list[Caption], set[str]]:
    """All captions in order, and the names that are speaker labels."""
    lines = [line for cue in cues for line in cue.lines.values()]
    names = speaker_names(line[_lead_end(line, start) :] for line in lines for start in _sentence_starts(line))
    return [caption for cue in cues for caption in _CueReader(cue, names, is_vtt).captions()], names


def _sentence_starts(line: str) -> list[int]:
    return [0, *(stop.end() for stop in _STOP.finditer(line))]


def _lead_end(line: str, start: int) -> int:
    lead = _LEAD.match(line, start)
    return lead.end() if lead else start


class _CueReader:
    """A speaker, a song or an open bracket carries over from one line of a cue to the next."""

    def __init__(self, cue: Cue, names: set[str], is_vtt: bool) -> None:
        self._cue, self._names, self._is_vtt = cue, names, is_vtt
        self._speaker, self._closer = "", ""
        self._is_singing = self._starts_turn = self._is_mid_sentence = False

    def captions(self) -> Iterator[Caption]:
        previous: Caption | None = None
        for index, line in self._cue.lines.items():
            for start, end in pairwise([0, *self._cuts(line), len(line)]):
                for span, kind in self._stretches(line[:end], start):
                    caption = _caption(self._cue, index, span, self._is_vtt)
                    if not caption.words:
                        continue
                    goes_on = previous is not None and previous.line_index < index
                    previous = replace(
                        caption,
                        kind=kind,
                        starts_turn=self._starts_turn or (previous is not None and not goes_on),
                        speaker=self._speaker,
                    )
                    self._starts_turn = False
                    yield previous

    def _cuts(self, line: str) -> list[int]:
        """Where another speaker or a sound begins within the line."""
        first = _lead_end(line, 0)
        cuts = {voice.start() for voice in _VOICE.finditer(line, first)}
        for start in _sentence_starts(line)[1:]:
            lead = _lead_end(line, start)
            is_turn = _SPEAKER_CHANGE.match(line, start) and _NEW_TURN.search(TAGS.sub("", line[:first]))
            is_sung = _HAS_NOTE.search(line, start, lead) and lead < len(line) and not _HAS_NOTE.search(line, 0, first)
            if is_turn or is_sung or self._label(line, lead) or _SOUND.match(line, lead):
                cuts.add(start)
        if _HAS_NOTE.search(line, 0, first):
            # A note between the words ends a verse.
            cuts.update(note.end() for note in _NOTE_AFTER_WORD.finditer(line, first))
        # "DR. SMITH:" is one label.
        label = self._label(line, first)
        return sorted(cut for cut in cuts if cut > (label.end() if label else first))

    def _label(self, line: str, start: int) -> regex.Match[str] | None:
        label = LABEL.match(line, start)
        return label if label and label["name"] in self._names else None

    def _stretches(self, line: str, start: int) -> Iterator[tuple[Range, Kind]]:
        """Labels and sounds may come first, in any order, and then the words."""
        if self._closer:
            end = line.find(self._closer, start)
            self._closer = self._closer if end < 0 else ""
            yield _trimmed(line, start, len(line) if end < 0 else end), "sound"
            start = len(line) if end < 0 else end + 1
        while (start := self._skip_lead(line, start)) < len(line):
            if label := self._label(line, start):
                self._begin_turn(label["name"])
                start = label.end()
            elif sound := self._sound(line, start):
                self._starts_turn, start = True, sound.end()
                is_closed = sound[0].endswith(_CLOSERS[sound[0][0]])
                self._closer = "" if is_closed else _CLOSERS[sound[0][0]]
                yield _trimmed(line, sound.start() + 1, sound.end() - is_closed), "sound"
            else:
                yield from self._words(line, start)
                return

    def _words(self, line: str, start: int) -> Iterator[tuple[Range, Kind]]:
        start, end = _trimmed(line, start, len(line))
        ends_song = bool(_HAS_NOTE.search(line, end))
        kind: Kind = "lyric" if self._is_singing or ends_song else "speech"
        self._is_singing &= not ends_song
        self._is_mid_sentence = line[end - 1 : end].isalnum() or line[end - 1 : end] == ","
        bracket = line.rfind("[", start, end)
        if bracket > start and line.find("]", bracket) == end - 1:
            yield _trimmed(line, start, bracket), kind
            yield _trimmed(line, bracket + 1, end - 1), "sound"
        else:
            yield (start, end), kind

    def _sound(self, line: str, start: int) -> re.Match[str] | None:
        """Round brackets within a sentence are part of it."""
        is_in_sentence = line[start] == "(" and self._is_mid_sentence and not self._starts_turn
        return None if is_in_sentence else _SOUND.match(line, start)

    def _skip_lead(self, line: str, start: int) -> int:
        end = _lead_end(line, start)
        lead = line[start:end]
        if voice := _VOICE.search(lead):
            self._begin_turn(html.unescape(voice[1].strip()))
        elif _NEW_TURN.search(TAGS.sub("", lead)):
            self._begin_turn("")
        self._is_singing |= end < len(line) and bool(_HAS_NOTE.search(lead))
        return end

    def _begin_turn(self, speaker: str) -> None:
        self._speaker, self._starts_turn, self._is_singing = speaker, True, False


def _trimmed(line: str, start: int, end: int) -> Range:
    while margin := _MARGIN.match(line, start, end):
        start = margin.end()
    tail = _TAIL.match(line, start, end)
    return start, tail.start() if tail else end


def _caption(cue: Cue, line_index: int, span: Range, is_vtt: bool) -> Caption:
    line = cue.lines[line_index]
    tags = list(TAGS.finditer(line))
    partners = _pair(tags)
    if cue.is_rolling:
        # A bare <c> only holds a word for its timestamp, so it stays with that and does not follow the word.
        partners = {one: other for one, other in partners.items() if "<c>" not in (tags[one][0], tags[other][0])}
    start, end = _with_edge_tags(line, span, tags, partners)
    parts: list[Part] = []
    fixed, done = [], start
    for number, tag in enumerate(tags):
        if not start <= tag.start() < end:
            continue
        parts.append(line[done : tag.start()])
        done = tag.end()
        if number in partners and start <= tags[partners[number]].start() < end:
            kind: Literal["open", "close"] = "open" if partners[number] > number else "close"
            parts.append(Code(tag[0], kind, payload=tags[partners[number]][0]))
        else:
            fixed.append(((tag.start() - start) / (end - start), tag[0]))
    parts.append(line[done:end])
    parts = [html.unescape(part) if is_vtt and isinstance(part, str) else part for part in parts]
    words = "".join(part for part in parts if isinstance(part, str)).strip()
    return Caption(cue, line_index, (start, end), parts, fixed, words)


def _pair(tags: Sequence[re.Match[str]]) -> dict[int, int]:
    partners: dict[int, int] = {}
    opened: list[tuple[int, str]] = []
    for number, tag in enumerate(tags):
        if not (name := _NAME.match(tag[0])):
            continue
        if not tag[0].startswith("</"):
            opened.append((number, name[1].lower()))
        elif opened and opened[-1][1] == name[1].lower():
            partners[number] = opened.pop()[0]
    return partners | {other: one for one, other in partners.items()}


def _with_edge_tags(line: str, span: Range, tags: Sequence[re.Match[str]], partners: dict[int, int]) -> Range:
    """A tag at the edge whose partner is among the words moves with them, unless a label or the like is in the way."""
    start, end = span
    for tag in (tags[one] for one, other in partners.items() if span[0] <= tags[other].start() < span[1]):
        between = line[tag.end() : span[0]] if tag.start() < span[0] else line[span[1] : tag.start()]
        if not TAGS.sub("", between).strip():
            start, end = min(start, tag.start()), max(end, tag.end())
    return start, end
