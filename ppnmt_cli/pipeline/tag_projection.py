"""Where the stretches of the source that tags mark went in its translation."""

from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.words import WORD_OR_SIGN, is_alphanumeric
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.pipeline.marked_spans import ask_for_places
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Range
from ppnmt_cli.thresholds import ALIGNMENT


def project_tags(writer: Writer, text: str) -> Task[list[Range | None]]:
    """For each of the sentence's spans, its place in `text`."""
    source, spans = writer.sentence.text, writer.sentence.spans
    edges = {0: 0, len(source): len(text)}
    if not text or all(start in edges and end in edges for start, end in spans):
        return [(edges.get(start, 0), edges.get(end, 0)) for start, end in spans]
    alignment = _Projection(writer, text, (yield from writer.align(source, text)))
    asked: dict[Range, Range] | None = None
    if writer.model.is_prompted and not writer.model.can_align:
        inner = [(start, end) for start, end in spans if start < end and not (start in edges and end in edges)]
        asked = yield from ask_for_places(writer, text, inner)
    leans_forward = [tag.kind != "after" for tag in writer.sentence.tags]
    places: list[Range | None] = []
    for index, (start, end) in enumerate(spans):
        if start in edges and end in edges:
            places.append((edges[start], edges[end]))
        elif start < end:
            places.append(alignment.stretch((start, end)) if asked is None else asked.get((start, end)))
        else:
            places.append(alignment.point(start, leans_forward[index]))
    return places


def _has_letters(word: str) -> bool:
    return any(map(str.isalnum, word))


def _level(peak: float) -> float:
    """The share above which a word counts for a stretch, given that of the keenest."""
    return min(0.5, peak * 0.6)


class _Projection:
    def __init__(self, writer: Writer, text: str, alignment: WordAlignment) -> None:
        self._writer, self._source, self._text = writer, writer.sentence.text, text
        self._words = [word.span() for word in WORD_OR_SIGN.finditer(text)]
        self._alignment = alignment

    def stretch(self, span: Range) -> Range | None:
        """The run of words that attend to `span` more than to the rest."""
        shares = [self._alignment.share(word, span) for word in self._words]
        if all(map(_has_letters, WORD_OR_SIGN.findall(self._source, *span))):
            # A full stop looks at whatever might still be missing, so a sign never outweighs the words.
            texts = [self._text[start:end] for start, end in self._words]
            peak = max((share for share, text in zip(shares, texts, strict=True) if _has_letters(text)), default=0.0)
            shares = [
                share if _has_letters(text) else min(share, _level(peak))
                for share, text in zip(shares, texts, strict=True)
            ]
        if max(shares) < ALIGNMENT.has_place:
            return None
        level = _level(max(shares))
        best, total, first = (0.0, 0, 0), 0.0, 0
        for index, share in enumerate(shares):
            total, first = (total, first) if total > 0 else (0.0, index)
            total += share - level
            best = max(best, (total, first, index))
        _, first, last = best
        # An article looks ahead to its noun, so a run longer than its source loses articles and its fainter ends.
        while last - first >= len(WORD_OR_SIGN.findall(self._source, *span)) and first < last:
            if shares[first] < ALIGNMENT.clear_end * max(shares) or (span[0] and self._is_function_word(first)):
                first += 1
            elif shares[last] < ALIGNMENT.clear_end * max(shares):
                last -= 1
            else:
                break
        return self._with_punctuation(span, self._words[first][0], self._words[last][1])

    def point(self, position: int, leans_forward: bool) -> Range | None:
        """A code between words goes with the word that it clings to."""
        words = [word.span() for word in WORD_OR_SIGN.finditer(self._source)]
        before = [(start, end) for start, end in words if start < position]
        after = [(start, end) for start, end in words if end > position]
        leans_forward = bool(after) and (leans_forward or not before)
        if not (found := self.stretch(after[0] if leans_forward else before[-1])):
            return None
        start, end = found
        return (start, start) if leans_forward else (end, end)

    def _is_function_word(self, index: int) -> bool:
        word, lang = self._text[slice(*self._words[index])], self._writer.sentence.speller.lang
        return is_function_word(word, lang)

    def _with_punctuation(self, span: Range, start: int, end: int) -> Range:
        """Punctuation at an edge is inside only if it was inside in the source."""
        source, text = self._source[span[0] : span[1]].strip(), self._text
        if not (_has_letters(source) and _has_letters(text[start:end])):
            return start, end
        while is_alphanumeric(source[0]) and not is_alphanumeric(text[start]):
            start += 1
        while is_alphanumeric(source[-1]) and not is_alphanumeric(text[end - 1]):
            end -= 1
        return start, end + (not is_alphanumeric(source[-1]) and text.startswith(source[-1], end))
