"""Where a draft has each term, or else the model's own words for it."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from ppnmt_cli.glossary.inject import places_in
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.verify import Found, find_terms
from ppnmt_cli.languages.conjugation import other_auxiliary
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import WORD, Word, WordClass
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Range, overlap
from ppnmt_cli.thresholds import ALIGNMENT

_WITHIN_PHRASE = re.compile(r"(?:['’]s?)?[ -]?(?:\w+[ '’-]){0,2}")


class Place(NamedTuple):
    """The model's own words for a term."""

    start: int
    end: int
    word_class: WordClass | None
    share: float
    before: str = ""
    after: str = ""
    """The parts of a compound that translate other words: the "Sicherheits" of "Sicherheitsventil"."""
    is_clear: bool = True
    """False for a compound that seems to translate more than the term."""
    rivals: tuple[Range, ...] = ()
    """The source's other words that it may translate too."""


def locate(writer: Writer, draft: Draft, matches: Sequence[TermMatch]) -> Task[dict[TermMatch, Found | Place]]:
    """A match is left out if nothing in the draft answers to it."""
    lang = writer.brief.target_lang
    copies = {
        match: found for match, found in zip(matches, find_terms(matches, draft.text, lang), strict=True) if found
    }
    if len(copies) == len(matches) or not draft.text or not language(lang).has_grammar:
        return dict(copies)
    alignment = yield from writer.align(draft.source, draft.text)
    in_source = zip(matches, places_in(draft.source, writer.sentence.text, matches), strict=True)
    spans = {match: span for match, span in in_source if span}
    located: dict[TermMatch, Found | Place] = {}
    for match, found in copies.items():
        # Of a term that the source has twice, the translation may hold either.
        alike = [other for other in spans if other.targets == match.targets and other not in located]
        located[max(alike, key=lambda other: alignment.share(found.core, spans[other]), default=match)] = found
    finder, taken = _Finder(writer, alignment), [found.core for found in copies.values()]
    for match, span in spans.items():
        if match not in located and (place := finder.place(span, match.word_class, taken)):
            located[match] = place._replace(rivals=finder.rivals(place, span))
            taken.append((place.start + len(place.before), place.end - len(place.after)))
    return located


class _Finder:
    def __init__(self, writer: Writer, alignment: WordAlignment) -> None:
        self._alignment, self._source, self._masks = alignment, alignment.source, writer.sentence.required
        self._language, source_lang = language(writer.brief.target_lang), writer.brief.source_lang
        self._words, tagged = tag(alignment.target, self._language.code), tag(self._source, source_lang)
        self._source_nouns = {(word.start, word.end) for word in tagged if word.word_class == "noun" or not word.tag}
        self._adjective_ends = {word.end for word in tagged if word.word_class == "adjective"}
        self._source_words = [
            word.span() for word in WORD.finditer(self._source) if not is_function_word(word[0], source_lang)
        ]

    def place(self, span: Range, word_class: WordClass | None, taken: Sequence[Range]) -> Place | None:
        """`span` is in the source that the draft was written from. What is in `taken` belongs to other terms."""
        places = {
            at: place
            for at, word in enumerate(self._words)
            if self._is_content(word)
            and not (word_class == "verb" and self._is_auxiliary(word))
            and (place := self._in_word(word, span, taken))
        }

        def merit(at: int) -> float:
            return places[at].share * (1.0 if places[at].word_class == word_class else ALIGNMENT.other_class)

        best = max(places, key=merit, default=None)
        if best is None or places[best].share < ALIGNMENT.translates:
            return None
        room = len(self._source[slice(*span)].replace("-", " ").split())
        may_be_phrase = word_class == "noun" and not self._language.forms_compounds
        if places[best].before or places[best].after or word_class == "verb" or (room == 1 and not may_be_phrase):
            return places[best]
        first, last = self._widened(best, -1, places, room), self._widened(best, 1, places, room)
        if room == 1:
            # "workplace" may be "milieu de travail", but an adjective beside it translates another word.
            first, last = (edge if abs(edge - best) == 2 else best for edge in (first, last))
        # The "neues" of "ein neues Arbeitspaket" attends to "work package" too, whose gender gives it its ending.
        first += first < best and places[first].word_class == "adjective" and span[0] - 1 in self._adjective_ends
        return places[best]._replace(start=self._words[first].start, end=self._words[last].end)

    def rivals(self, place: Place, span: Range) -> tuple[Range, ...]:
        own = place.start + len(place.before), place.end - len(place.after)
        others = (word for word in self._source_words if not overlap(word, span))
        shared = (word for word in others if self._alignment.share(own, word) > ALIGNMENT.shared)
        return tuple(word for word in shared if not self._is_answered(word, (place.start, place.end)))

    def _widened(self, at: int, step: int, places: dict[int, Place], room: int) -> int:
        """A term of several words may have become several, with an article or a preposition among them."""
        edge = at
        for index in range(at + step, at + step * (room + 2), step):
            if not 0 <= index < len(self._words) or not self._words[index].text[0].isalpha():
                break
            place = places.get(index)
            is_whole = place and place.is_clear and place.word_class != "verb" and not (place.before or place.after)
            if place and is_whole and place.share > ALIGNMENT.joins:
                edge = index
            elif self._is_content(self._words[index]):
                break
        return edge

    def _in_word(self, word: Word, span: Range, taken: Sequence[Range]) -> Place | None:
        """The word, less the parts of a compound that attend to other words."""
        share, whole = self._alignment.share, (word.start, word.end)
        if share(whole, span) < ALIGNMENT.translates / 5:
            return None
        is_compound = word.word_class == "noun" or "-" in word.text
        edges = [0, *(self._language.compound_cuts(word.text) if is_compound else ()), len(word.text)]
        partners = [each for each in self._partners(span) if edges[2:] and not self._is_answered(each, whole)]
        others = [other for other in self._source_words if not overlap(other, span)]
        parts, places = list(pairwise(word.start + edge for edge in edges)), []
        length = len(self._source[slice(*span)].split())
        for first, last in combinations(edges, 2):
            own = word.start + first, word.start + last
            outside = [part for part in ((word.start, own[0]), (own[1], word.end)) if part[0] < part[1]]
            is_more = (share(part, span) >= ALIGNMENT.keen * self._rival(part, partners) for part in outside)
            left_out = [share(part, span) for part in parts if not overlap(part, own)]
            # A term of several words mostly became as many parts.
            least = ALIGNMENT.translates if len(parts) - len(left_out) < length else ALIGNMENT.joins
            is_cut = length > 1 and max(left_out, default=0.0) > least
            if not any(overlap(own, each) for each in taken) and not any(is_more) and not is_cut:
                is_several = bool(edges[2:]) and not outside
                is_clear = not is_several or self._rival(own, others) < ALIGNMENT.rival
                before, after = word.text[:first], word.text[last:]
                places.append(Place(word.start, word.end, word.word_class, share(own, span), before, after, is_clear))
        return max(places, key=lambda place: place.share, default=None)

    def _partners(self, span: Range) -> list[Range]:
        """The source words that a compound can join to the term: "safety valve cover", "list of orders"."""
        before = [word for word in reversed(self._source_words) if word[1] <= span[0]]
        after = [word for word in self._source_words if word[0] >= span[1]]
        partners = []
        for side in before, after:
            edge = span
            for word in side:
                gap = self._source[min(edge[1], word[1]) : max(edge[0], word[0])]
                must_be_noun = WORD.search(gap) or (side is after and gap == " ")
                if not _WITHIN_PHRASE.fullmatch(gap) or (must_be_noun and word not in self._source_nouns):
                    break
                partners.append(edge := word)
        return partners

    def _is_answered(self, source_word: Range, own: Range) -> bool:
        """Whether a word beside those in `own` translates it."""
        others = (word for word in self._words if not overlap((word.start, word.end), own) and self._is_content(word))
        return any(self._alignment.share((word.start, word.end), source_word) > ALIGNMENT.joins for word in others)

    def _rival(self, stretch: Range, others: Sequence[Range]) -> float:
        """The largest share of any of these words of the source."""
        return max((self._alignment.share(stretch, word) for word in others), default=0.0)

    def _is_auxiliary(self, word: Word) -> bool:
        """The "avons" of "avons visité" attends to the source's verb as much as its participle does."""
        return bool(other_auxiliary(word.text, self._language.auxiliaries, self._language.code))

    def _is_content(self, word: Word) -> bool:
        return word.text[0].isalpha() and word.text not in self._masks and self._language.is_content(word)
