"""Cutting a masked text into sentences and clauses, and trimming what the model need not see."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import regex
import sentencex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.language import language
from ppnmt_cli.protect.masked_text import MaskedText, mask_items
from ppnmt_cli.protect.placeholders import AS_WORD, BREAK, CLOSE, OPEN, POINT, WRAP
from ppnmt_cli.segments import Range, Segment

_WINDOW = 4000
_WIDE_STOPS = tuple("。！？，；")
_STOP = regex.compile(
    rf"(?P<stop>[\p{{STerm}}…]++)(?P<closers>[\"'”’“»«)\]」』）{CLOSE}{POINT}]*+(?: [»](?=\s))?)(?P<gap>\s*+)"
)
_ABBREVIATION = r"(?i)(?<=\b(?&inner_abbreviation)\.)|(?<=\b(?&short_word)\.)(?=\s+(?-i:[\p{Ll}\d\ufffc]))"
_NEXT_LETTER = regex.compile(r"[^\p{L}\p{N}\ufffc]{0,12}+(.)")
# The splitter never cuts inside quotes, but models drop the later sentences of a long quotation.
_FOR_SPLITTER = str.maketrans(
    dict.fromkeys(f"\"“”„«»‘’'「」『』{OPEN}{CLOSE}{POINT}{WRAP}", " ") | {AS_WORD: "0", "…": "."}
)
# The splitter sees an initial or an abbreviation in "don't.", "'a'." and "5 g.", until they are made one word.
_FALSE_ABBREVIATION = regex.compile(
    r"(?<=\p{L})['’\"”](?=\p{L}?\.)"
    r"|(?:(?<=\d)(?<!\b(?:1[89]|20)\d\d)\s(?=[AVW]\.)|(?<=\d)\s(?=(?:[ghlmst]|[ckm]m|kg|lbs?|oz|hrs?)\.)"
    r"|(?<=\p{L})/(?=\p{L}\.))(?=\p{L}+\.\s+\p{Lu}(?!\.))"
)
_ORNAMENT = r"[*#=~_|<>•◦▪■□●○‣⁃·→←⇒►▶»«]"
_LEADING = regex.compile(rf"(?:[\s{OPEN}{CLOSE}{POINT}]|(?:(?![«»<>]\s){_ORNAMENT}|[>–—-])++(?=\s)|[•◦▪●‣])*+")
_TRAILING = regex.compile(rf"(?r)(?:[\s{OPEN}{CLOSE}{POINT}]|(?<=\s)(?:(?![«»]){_ORNAMENT})++)*+")
_LIST_MARKER = (
    r"(?:\(?(?:\d{1,3}|[A-Za-z]|[ivx]{2,5})\)|\[(?:[ xX]|\d{1,3})\]|(?:[a-h]|[ivx]{2,5})\.(?!\s+\p{L}\.)"
    r"|\d{1,3}(?:\.\d{1,2})*\.(?!\s+(?&after_ordinal)\b)"
    r"|\d{1,2}(?:\.\d{1,2})+(?=\s+(?![MBT]r?illi)\p{Lu}\p{Ll}{3}))(?=\s)"
)

Spare = Callable[[str], Iterable[Range]]
"""Finds the terms in a text, which are neither masked nor cut."""

_CUTS = [
    regex.compile(rf"(?:{pattern}){CLOSE}*+\s*+")
    for pattern in (
        rf"[;:؛](?=[\s{CLOSE}])|[；：]|\s[–—-](?=\s)|(?<=\p{{Ll}}{{3}})[.!?](?=\s)",
        rf"[,،](?=[\s{CLOSE}])|[，、]",
        r"\s",
        r"\P{M}(?!\p{M})",
    )
]


def split_sentences(text: str, lang: str) -> Iterator[Range]:
    """Ranges that cover the masked `text`, apart from its breaks."""
    for line in regex.finditer(f"[^{BREAK}]+", text):
        cuts = [line.start() + cut for cut in _sentence_starts(line[0], base_language(lang))]
        yield from pairwise([line.start(), *cuts, line.end()])


def _sentence_starts(line: str, lang: str) -> Iterator[int]:
    stops = [stop for stop in _STOP.finditer(line) if stop.end() < len(line) and _may_end(stop, line, lang)]
    ends = _proposed_ends(line, lang) if stops else set()
    for stop in stops:
        if not ends.isdisjoint(range(stop.start() + 1, stop.end("closers") + 1)):
            # Without a gap, an opening quote after the stop belongs to the next sentence.
            yield stop.end() - (not stop["gap"] and stop["closers"].endswith("“"))


def _may_end(stop: regex.Match[str], line: str, lang: str) -> bool:
    if not stop["gap"] and (stop["stop"].isascii() or "…" in stop["stop"]):
        return False
    if language(lang).pattern(_ABBREVIATION).match(line, stop.end("stop")):
        return False
    following = _NEXT_LETTER.match(line, stop.end())
    # "Is it?" he asked.
    runs_on = stop["closers"].strip(CLOSE + POINT) or stop["stop"].endswith(("..", "…"))
    return not (runs_on and following and following[1].islower())


def _proposed_ends(line: str, lang: str) -> set[int]:
    """The splitter sees overlapping windows, because its time is not linear in all texts."""
    shown = _FALSE_ABBREVIATION.sub("x", line).translate(_FOR_SPLITTER).encode(errors="replace").decode()
    ends = set()
    for start in range(0, len(shown), _WINDOW):
        offset = max(start - 100, 0)
        window, done = shown[offset : start + _WINDOW + 100], 0
        for sentence in map(str.strip, sentencex.segment(lang, window)):
            done = max(window.find(sentence, done), done) + len(sentence)
            if start < offset + done <= start + _WINDOW:
                ends.add(offset + done)
    return ends


def loses_its_space(source: str, target: str) -> bool:
    """Whether the space after a sentence goes in translation, as Chinese and Japanese put none between sentences."""
    return target.endswith(_WIDE_STOPS) and not source.endswith(_WIDE_STOPS)


def trim(masked: MaskedText, start: int, end: int) -> Range:
    """Leave out spaces, list markers, ornaments, and tags that enclose no part of the sentence alone."""
    text = masked.text
    first = _skip(_LEADING, text, start, end)
    if marker := language(masked.lang).pattern(_LIST_MARKER).match(text, first, end):
        first = _skip(_LEADING, text, marker.end(), end)
    trailing = _TRAILING.match(text, first, end)
    last = trailing.start() if trailing else end
    if not masked.partners:
        return first, last
    inside = range(first, last)
    opening = (at for at in range(start, first) if masked.partners.get(at, -1) in inside)
    closing = (at + 1 for at in reversed(range(last, end)) if masked.partners.get(at, -1) in inside)
    return next(opening, first), next(closing, last)


def _skip(pattern: regex.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start


def join_at_terms(text: str, sentences: Iterable[Range], spare: Spare | None) -> list[Range]:
    """A term's full stop, as in "the net wt. of the box", only ends the sentence if a capital follows."""
    spans = list(sentences)
    terms = [(start, end) for start, end in spare(text) if "." in text[start:end]] if spare and spans[1:] else []
    joined = spans[:1]
    for cut, end in spans[1:]:
        stop = len(text[:cut].rstrip()) if terms else cut
        runs_on = not text[cut].isupper()
        if joined[-1][1] == cut and any(first < cut < last or (last == stop and runs_on) for first, last in terms):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((cut, end))
    return joined


def sentence_pieces(segment: Segment, lang: str) -> Iterator[tuple[str, bool]]:
    """Pieces that add up to the segment's own text, and whether each is a sentence."""
    masked = mask_items(segment.text, segment, lang)
    done = 0
    for span in split_sentences(masked.text, lang):
        start, end = trim(masked, *span)
        if any(map(str.isalpha, masked.text[start:end])):
            yield masked.expand(done, start), False
            yield masked.expand(start, end), True
            done = end
    yield masked.expand(done, len(masked.text)), False


def sentence_starts(segment: Segment, text: str, lang: str) -> list[int]:
    """Where the sentences of a translation begin, each with the codes and the list marker before it."""
    pieces = list(sentence_pieces(replace(segment, text=text), lang))
    ends = list(accumulate(len(piece) for piece, _ in pieces))
    gaps = [(end, pieces[at + 1][0]) for at, end in enumerate(ends) if pieces[at][1]][:-1]
    return [0, *(end + (space.end() if (space := regex.search(r"\s+", gap)) else 0) for end, gap in gaps)]


def count_clauses(text: str, start: int, end: int) -> int:
    return 1 + sum(cut.end() < end for pattern in _CUTS[:2] for cut in pattern.finditer(text, start, end))


def best_cut(text: str, start: int, end: int, *, clauses_only: bool = False) -> int | None:
    """Where to cut a sentence that is too long. Near the middle: a semicolon, else a comma, a space, or anywhere."""
    middle = (start + end) // 2
    reach = min((end - start) * 2 // 5, 400)
    for pattern in _CUTS[:2] if clauses_only else _CUTS:
        cuts = [cut.end() for cut in pattern.finditer(text, middle - reach, min(middle + reach + 1, end))]
        if cuts := [cut for cut in cuts if start < cut < end]:
            return min(cuts, key=lambda cut: abs(cut - middle))
    return None if clauses_only or middle == start else middle
