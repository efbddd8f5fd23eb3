"""SRT and WebVTT. Only the lines of text are rewritten, so everything else stays as it was."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ppnmt_cli.files.text import byte_order_mark, decode_text
from ppnmt_cli.formats.document import DEFAULT_READING, Document, ReadOptions
from ppnmt_cli.formats.plain import split_lines
from ppnmt_cli.formats.subtitles.captions import Caption, read_captions
from ppnmt_cli.formats.subtitles.cues import Cue, read_cues
from ppnmt_cli.formats.subtitles.joining import join_captions, segment_of, without_continuation_dots
from ppnmt_cli.formats.subtitles.rolling import as_repeated, take_out_repeats
from ppnmt_cli.formats.subtitles.sharing import NO_WORDS, rebalanced, share_out, visible
from ppnmt_cli.segments import Check, Finding, Translation

_MAX_NAMED = 12


class Subtitles(Document):
    takes_line_breaks = True

    def __init__(self, data: bytes, name: str, options: ReadOptions = DEFAULT_READING) -> None:
        text = decode_text(data, name, options.encoding, languages=[options.source_lang])
        self._options = options
        self._mark = byte_order_mark(data)
        self._is_vtt = text.lstrip().startswith("WEBVTT")
        self._lines = list(split_lines(text))
        self._cues = read_cues([line for line, _ in self._lines], name, self._is_vtt)
        if options.edition > 1:
            take_out_repeats(self._cues)
        captions, labels = read_captions(self._cues, self._is_vtt)
        captions = without_continuation_dots(captions) if options.edition > 1 else captions
        self._passages = list(join_captions(captions, options.source_lang))
        self.segments = [segment_of(passage) for passage in self._passages]
        self._numbers = {caption: number for number, passage in enumerate(self._passages) for caption in passage}
        self._captions: defaultdict[Cue, list[Caption]] = defaultdict(list)
        for caption in captions:
            self._captions[caption.cue].append(caption)
        if labels:
            more = ", …" if len(labels) > _MAX_NAMED else ""
            self.hints = [f"Speaker labels stay as they are: {', '.join(sorted(labels)[:_MAX_NAMED])}{more}"]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        lines = [line + ending for line, ending in self._lines]
        for cue in self._captions:
            texts = self._translated(cue, translations)
            if texts == list(cue.lines.values()):
                continue
            first, last = min(cue.lines), max(cue.lines)
            # The line of times, above the first, always has an ending.
            text = self._lines[first - 1][1].join(texts) + self._lines[last][1]
            lines[first : last + 1] = [text, *[""] * (last - first)]
        for cue in self._cues:
            for index, (origin, original) in cue.repeats.items():
                if (text := self._translated_lines(origin, translations)[original]) != origin.lines[original]:
                    lines[index] = (as_repeated(text) or NO_WORDS) + self._lines[index][1]
        return self._mark + "".join(lines).encode()

    def check(self, translations: Sequence[Translation]) -> Sequence[Finding]:
        """A cue is judged with the last segment that writes into it."""
        number = len(translations) - 1
        cues = dict.fromkeys(caption.cue for caption in self._passages[number])
        complete = [cue for cue in cues if self._numbers[self._captions[cue][-1]] == number]
        return [finding for cue in complete for finding in self._findings(cue, self._translated(cue, translations))]

    def _findings(self, cue: Cue, lines: Sequence[str]) -> Iterator[Finding]:
        lengths = [len(visible(line)) for line in lines]
        limit, fastest = self._options.line_length, self._options.reading_speed
        place = f"the cue at {int(cue.start // 3600):02}:{int(cue.start // 60 % 60):02}:{int(cue.start % 60):02}"
        if limit and max(lengths) > limit:
            yield Finding(Check.TOO_LONG, f"{place} has a line of {max(lengths)} characters; the limit is {limit}")
        speed = round(sum(lengths) / (cue.end - cue.start), 1) if cue.end > cue.start else 0
        if fastest and speed > fastest:
            yield Finding(Check.READING_SPEED, f"{place} has {speed:g} characters a second; the limit is {fastest:g}")

    def _translated(self, cue: Cue, translations: Sequence[Translation]) -> list[str]:
        """The cue's lines of text."""
        lines = self._translated_lines(cue, translations)
        if lines == cue.lines:
            return list(lines.values())
        kept = _without_empty_lines(lines, {caption.line_index for caption in self._captions[cue]})
        if any("\n" in text for text in kept):
            return [line for text in kept for line in text.split("\n") if line]
        return rebalanced(kept, self._options.line_length) if self._may_be_rebroken(cue) else kept

    def _translated_lines(self, cue: Cue, translations: Sequence[Translation]) -> dict[int, str]:
        captions = self._captions.get(cue, [])
        texts: dict[Caption, str] = {}
        for number in {self._numbers[caption] for caption in captions}:
            if translations[number].text != self.segments[number].text:
                passage = self._passages[number]
                texts |= dict(zip(passage, share_out(translations[number], passage, self._is_vtt), strict=True))
        lines = dict(cue.lines)
        for caption in reversed(captions):
            if caption in texts:
                line, (start, end) = lines[caption.line_index], caption.span
                lines[caption.line_index] = line[:start] + texts[caption] + line[end:]
        return lines

    def _may_be_rebroken(self, cue: Cue) -> bool:
        """Not where a line is a speaker's, a sound's or a verse's own, or will roll up."""
        captions = self._captions[cue]
        if cue.is_rolling or {caption.line_index for caption in captions} != set(cue.lines):
            return False
        return all(
            not following.starts_turn and following.kind == caption.kind != "lyric"
            for caption, following in pairwise(captions)
            if caption.line_index != following.line_index
        )


def _without_empty_lines(lines: dict[int, str], had_words: set[int]) -> list[str]:
    """A blank line would end the cue, so the tags of a line that is left with no words join the one above."""
    kept: list[str] = []
    for index, line in lines.items():
        if index in had_words and not visible(line):
            kept[-1] += line.strip()
        else:
            kept.append(line)
    return kept
