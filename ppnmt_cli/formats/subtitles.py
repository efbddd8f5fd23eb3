"""SRT and WebVTT. Only the lines of text are rewritten, so everything else stays as it was."""

import codecs
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import decode_text
from ppnmt_cli.formats.captions import Caption, Cue, parse_cue, share_out
from ppnmt_cli.formats.document import Document, ReadOptions
from ppnmt_cli.formats.plain import split_lines
from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.segments import Code, Segment, Translation

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_LIKE_TIMING = re.compile(r"\s*\d+:\d+[:.]\d.*(?:>|\d:\d)|.*\d\s*-->|\s*-->\s*\d")
_VTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_ENDS_SENTENCE = re.compile(r"[.!?…。！？؟।♪♫\])][\"'”’»\s]*$")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St)\.$")
_NEW_SPEAKER = re.compile(r"[\[(♪♫]|[A-Z][A-Z .]+:")
_MAX_CUES, _MAX_PAUSE = 6, 3
"""A sentence runs over no more cues than this, and no longer pause, in seconds."""
_DEFAULT_OPTIONS = ReadOptions()


class Subtitles(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions = _DEFAULT_OPTIONS) -> None:
        text = decode_text(data, name, options.encoding)
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._is_vtt = text.lstrip().startswith("WEBVTT")
        self._lines = list(split_lines(text))
        cues = _cues([line for line, _ in self._lines], name, self._is_vtt)
        captions = [caption for cue, lines in cues for caption in parse_cue(cue, lines, self._is_vtt)]
        self._passages = list(_passages(captions))
        self.segments = [_segment(passage) for passage in self._passages]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        lines = list(self._lines)
        for passage, segment, translation in zip(self._passages, self.segments, translations, strict=True):
            if translation.text == segment.text:
                continue
            kept = passage[0].line_index
            for caption, text in zip(passage, share_out(translation, passage, self._is_vtt), strict=True):
                if text is None:
                    # A blank line would end the cue, so a line that is left with no words joins the one above.
                    lines[kept] = lines[kept][0] + caption.markup, lines[caption.line_index][1]
                    lines[caption.line_index] = "", ""
                else:
                    kept = caption.line_index
                    lines[kept] = text, lines[kept][1]
        return self._mark + "".join(line + ending for line, ending in lines).encode()


def _cues(lines: Sequence[str], name: str, is_vtt: bool) -> list[tuple[Cue, list[tuple[int, str]]]]:
    """Each cue with its lines of text and their indexes."""
    cues: list[tuple[Cue, list[tuple[int, str]]]] = []
    in_cue = in_note = False
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else ""
        if not line.strip():
            # Only an empty line ends a WebVTT cue: automatic captions begin with a line of one space.
            in_cue, in_note = in_cue and is_vtt and bool(line), False
        elif timing := _TIMING.fullmatch(line):
            cues.append((Cue(index, _seconds(*timing.groups()[:3]), _seconds(*timing.groups()[3:])), []))
            in_cue, in_note = True, False
        elif in_note or (is_vtt and not in_cue and _VTT_BLOCK.match(line.lstrip())):
            in_note = True
        elif _LIKE_TIMING.match(line[:100]):
            example = "00:01:02.500 --> 00:01:04.000" if is_vtt else "00:01:02,500 --> 00:01:04,000"
            raise UserError("the times cannot be read", mend=f"Write them as {example}.", file=name, line=index + 1)
        elif _LIKE_TIMING.match(following[:100]) and (line.strip().isdecimal() or not in_cue):
            continue
        elif in_cue or (cues and not is_vtt):
            cues[-1][1].append((index, line))
        else:
            mend = "Put a line of times above it, or pass --format text."
            raise UserError("this text belongs to no cue", mend=mend, file=name, line=index + 1)
    return cues


def _seconds(hours: str | None, minutes: str, seconds: str) -> int:
    return (int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)


def _passages(captions: Sequence[Caption]) -> Iterator[list[Caption]]:
    """Runs of lines that are translated together, because a sentence goes on from each to the next."""
    is_punctuated = sum(bool(_ENDS_SENTENCE.search(caption.words[-9:])) for caption in captions) * 5 > len(captions)
    passage: list[Caption] = []
    cues = 0
    for caption in captions:
        is_new_cue = not passage or passage[-1].cue != caption.cue
        if passage and (not _goes_on(passage[-1], caption, is_punctuated) or (is_new_cue and cues == _MAX_CUES)):
            yield passage
            passage, cues = [], 0
        cues += is_new_cue or not passage
        passage.append(caption)
    if passage:
        yield passage


def _goes_on(caption: Caption, following: Caption, is_punctuated: bool) -> bool:
    end = caption.words[-9:]
    if following.has_speaker or _NEW_SPEAKER.match(following.words):
        return False
    if not caption.cue.start <= following.cue.start <= max(caption.cue.start, caption.cue.end) + _MAX_PAUSE:
        return False
    if following.words[:1].islower() and not end.endswith(("?", "!", "♪", "♫")):
        return not _ENDS_SENTENCE.search(end) or end.endswith(("...", "…"))
    if _ENDS_SENTENCE.search(end):
        return bool(_TITLE.search(end))
    return caption.cue == following.cue or is_punctuated or end.endswith(",")


def _segment(passage: Sequence[Caption]) -> Segment:
    parts: list[str | Code] = list(passage[0].parts)
    for before, caption in pairwise(passage):
        parts += "" if is_unspaced(before.words[-1:]) and is_unspaced(caption.words) else " ", *caption.parts
    return Segment.build(parts, f"line {passage[0].line_index + 1}")
