"""Cutting a translated segment into sentences, and joining edited sentences again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from ppnmt_cli.formats.inline import has_words, pair_up
from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.protect.masked_text import mask_items
from ppnmt_cli.protect.sentences import loses_its_space, split_sentences, trim
from ppnmt_cli.segments import FIRST_MARKER, MARKER, Code, Range, Segment, SentenceResult, Translation

_BREAK = re.compile(r"(?<!\s)\s*[\n\t]\s*")


@dataclass(frozen=True)
class Stretch:
    """One sentence's place in a segment's text and in its translation."""

    source: Range
    target: Range
    results: tuple[SentenceResult, ...]
    """Several where the model was given a long sentence in clauses."""

    def through(self, last: "Stretch") -> "Stretch":
        return Stretch((self.source[0], last.source[1]), (self.target[0], last.target[1]), self.results + last.results)


def has_content(text: str) -> bool:
    """Whether a translator may have to touch it. A number alone counts, and a row of stars does not."""
    return any(map(str.isalnum, text))


def sentence_ranges(segment: Segment, lang: str) -> Iterator[Range]:
    """The sentences in the segment's text, without list markers and the tags around them. It needs no model."""
    outlined = mask_items(segment.text, segment, lang)
    done = position = 0
    for span in split_sentences(outlined.text, lang):
        first, last = trim(outlined, *span)
        if has_words([outlined.text[first:last]]):
            start = position + len(outlined.expand(done, first))
            done, position = last, start + len(outlined.expand(first, last))
            yield start, position


def by_sentence(translation: Translation, lang: str) -> Iterator[Translation]:
    """A translation for each sentence, as a memory stores it."""
    for stretch in _sentences(translation, lang):
        source, target = translation.segment.text[slice(*stretch.source)], translation.text[slice(*stretch.target)]
        segment, text = detached(translation.segment, source), _renumbered(target, source)
        origin = "memory" if is_remembered(translation, stretch) else translation.origin
        yield Translation(segment, text, stretch.results, origin)


def is_remembered(translation: Translation, stretch: Stretch) -> bool:
    """A memory may have supplied one sentence of a paragraph, and the model the others."""
    return translation.origin == "memory" or (bool(stretch.results) and all(map(is_exact_match, stretch.results)))


def is_exact_match(result: SentenceResult) -> bool:
    return any(cause.kind == "memory" and (not cause.match or cause.match.similarity == 1) for cause in result.causes)


def tiles(translation: Translation, lang: str) -> list[Stretch]:
    """The sentences, widened until only white space is left between them, so that `glue` restores the whole."""
    segment, text = translation.segment, translation.text
    whole = replace(_whole(translation), results=())
    first, *rest = _sentences(translation, lang)
    found = []
    current = whole.through(first)
    for following in rest:
        source_end, source_start = _white_space(segment, segment.text, current.source[1], following.source[0])
        target_end, target_start = _white_space(segment, text, current.target[1], following.target[0])
        left = Stretch((current.source[0], source_end), (current.target[0], target_end), current.results)
        right = Stretch((source_start, following.source[1]), (target_start, following.target[1]), following.results)
        sources = segment.text[slice(*left.source)], segment.text[slice(*right.source)]
        targets = text[slice(*left.target)], text[slice(*right.target)]
        if glue(segment.text[source_end:source_start], sources, targets) == text[target_end:target_start]:
            found.append(left)
            current = right
        else:
            current = current.through(following)
    return [*found, current.through(whole)]


def glue(gap: str, sources: tuple[str, str], targets: tuple[str, str]) -> str:
    """What stands between two translated sentences, where `gap` stands between their sources."""
    source, next_source, target, next_target = (MARKER.sub("", text) for text in (*sources, *targets))
    if gap == " " and loses_its_space(source, target):
        return ""
    # The source's space may lie inside a tag, or its script may need none.
    is_apart = source[-1:].isspace() or next_source[:1].isspace() or is_unspaced(source[-1:])
    runs_together = not (target[-1:].isspace() or next_target[:1].isspace() or is_unspaced(target[-1:]))
    return " " if not gap and is_apart and runs_together else gap


def _sentences(translation: Translation, lang: str) -> list[Stretch]:
    """The whole segment where its sentences are not side by side, as in an ICU message."""
    segment, results = translation.segment, translation.sentences
    sources = _locate((result.source for result in results), segment, segment.text)
    targets = _locate((result.target for result in results), segment, translation.text)
    if not results or len(sources) != len(results) or len(targets) != len(results):
        return [_whole(translation)]
    stretches = [Stretch(*each) for each in zip(sources, targets, ((result,) for result in results), strict=True)]
    if any(_markers(segment.text, each.source) != _markers(translation.text, each.target) for each in stretches):
        return [_whole(translation)]
    starts = {start for start, _ in sentence_ranges(segment, lang)} if len(stretches) > 1 else set()
    found = stretches[:1]
    for before, stretch in pairwise(stretches):
        if starts.isdisjoint(range(before.source[1], stretch.source[0] + 1)):
            found[-1] = found[-1].through(stretch)
        else:
            found.append(stretch)
    return found


def _whole(translation: Translation) -> Stretch:
    source, target = (
        (len(text) - len(text.lstrip()), len(text.rstrip())) for text in (translation.segment.text, translation.text)
    )
    return Stretch(source, target, translation.sentences)


def _locate(pieces: Iterable[str], segment: Segment, text: str) -> list[Range]:
    """Where the displayed pieces stand in `text`, in order, as far as they are found."""
    shown = segment.display(text)
    widths = (len(segment.code(char).display) if MARKER.match(char) else 1 for char in text)
    offsets = (
        {shown_at: index for index, shown_at in enumerate(accumulate(widths, initial=0))} if segment.codes else None
    )
    found, end = [], 0
    for piece in pieces:
        start = shown.find(piece, end)
        end = start + len(piece)
        if start < 0 or not piece or (offsets and not (start in offsets and end in offsets)):
            break
        found.append((offsets[start], offsets[end]) if offsets else (start, end))
    return found


def _markers(text: str, span: Range) -> set[str]:
    return set(MARKER.findall(text, *span))


def _white_space(segment: Segment, text: str, start: int, end: int) -> Range:
    """Where the gap between two sentences is cut: closing tags go with the first, a list marker with the second."""
    if breaks := list(_BREAK.finditer(text, start, end)):
        return breaks[-1].span()
    cut = start
    for index in range(start, end):
        kind = segment.code(text[index]).kind if MARKER.match(text[index]) else None
        if text[index].isspace():
            continue
        if kind == "open" or (index > cut and kind != "close"):
            break
        cut = index + 1
    return cut, end - len(text[cut:end].lstrip())


def detached(segment: Segment, source: str) -> Segment:
    """A part of the segment's text as a segment of its own. Half a pair becomes a code by itself."""
    codes = [part for part in pair_up(segment.parts(source), lambda code: None) if isinstance(part, Code)]
    return replace(segment, text=_renumbered(source, source), codes=tuple(codes))


def _renumbered(text: str, source: str) -> str:
    return text.translate({ord(marker): FIRST_MARKER + index for index, marker in enumerate(MARKER.findall(source))})
