"""Which words of a translation stand for a term's source words, read from the model's attention."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.de.compounds import compound_cuts
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.romance.determiners import determiners_of
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import WORD, Word, WordClass
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.segments import Range

_FUNCTION_WORD = 1e-3
_CLEAR = 0.3
"""The share of a word's attention that must rest on a term before the word is taken to translate it."""
_JOINS = 0.5
"""The same for a further word beside that one."""
_RIVAL = 0.25
_KEEN = 2.0
"""A compound's part stays unless it attends this many times more to the term than to a word beside the term."""
_WITHIN_PHRASE = re.compile(r"(?:['’]s?)?[ -]?(?:\w+[ '’-]){0,2}")


class Place(NamedTuple):
    start: int
    end: int
    word_class: WordClass | None
    share: float
    before: str = ""
    after: str = ""
    """The parts of a compound that translate other words: the "Sicherheits" of "Sicherheitsventil"."""
    is_clear: bool = True
    """False if the words seem to translate more than the term."""


class Places:
    def __init__(self, writer: Writer, draft: Draft, alignment: WordAlignment, source_lang: str, lang: str) -> None:
        self._writer, self._draft, self._lang = writer, draft, lang
        self._words = tag(draft.text, lang)
        self._alignment = alignment
        tagged = tag(draft.source, source_lang)
        self._source_nouns = {(word.start, word.end) for word in tagged if word.word_class == "noun" or not word.tag}
        self._adjective_ends = {word.end for word in tagged if word.word_class == "adjective" or word.text == "own"}
        common = word_frequencies(source_lang)
        words = (word for word in WORD.finditer(draft.source) if common.get(word[0].lower(), 0.0) < _FUNCTION_WORD)
        self._source_words = {word.span(): [word.span()] for word in words}

    def of(
        self, span: Range, word_class: WordClass | None, taken: Sequence[Range], twins: Sequence[Range] = ()
    ) -> Place | None:
        """`span` is in the source that the draft was written from. What is in `taken` belongs to other terms.

        `twins` are the term's other places there, among which a model may spread its attention.
        """
        positions = [span, *twins]
        partners = self._partners(span)
        places = {
            at: place
            for at, word in enumerate(self._words)
            if self._is_content(word) and (place := self._in_word(word, positions, partners, taken))
        }

        def merit(at: int) -> float:
            return places[at].share * (1.0 if places[at].word_class == word_class else 0.6)

        best = max(places, key=merit, default=None)
        if best is None or places[best].share < _CLEAR:
            return None
        room = len(self._draft.source[span[0] : span[1]].replace("-", " ").split())
        may_be_phrase = word_class == "noun" and not language(self._lang).forms_compounds
        if places[best].before or places[best].after or word_class == "verb" or (room == 1 and not may_be_phrase):
            return places[best]
        first, last = self._widened(best, -1, places, room), self._widened(best, 1, places, room)
        if room == 1:
            # "workplace" may be "milieu de travail", but an adjective beside it translates another word.
            first, last = (edge if abs(edge - best) == 2 else best for edge in (first, last))
        # The "mise" of "mise à jour" is no adjective, since a preposition follows it.
        if first < best and self._is_content(self._words[first + 1]) and self._translates_attribute(first, span):
            first += 1
        return places[best]._replace(start=self._words[first].start, end=self._words[last].end)

    def share(self, stretch: Range, span: Range) -> float:
        """How much of the attention of a stretch of the draft rests on a span of its source."""
        return self._alignment.share(stretch, span)

    def _widened(self, at: int, step: int, places: dict[int, Place], room: int) -> int:
        """A term of several words may have become several, with an article or a preposition among them."""
        edge = at
        for index in range(at + step, at + step * (room + 2), step):
            if not 0 <= index < len(self._words) or not self._words[index].text[0].isalpha():
                break
            place = places.get(index)
            if place and place.share > _JOINS and place.word_class != "verb" and not (place.before or place.after):
                edge = index
            elif self._is_content(self._words[index]):
                break
        return edge

    def _translates_attribute(self, at: int, span: Range) -> bool:
        """The "neues" of "ein neues Arbeitspaket" attends to "work package" too, whose gender gives it its ending."""
        adjectives = [self._is_attribute(word) for word in self._words[max(at - 1, 0) : at + 1]]
        return adjectives[-1] and adjectives.count(True) == 1 and span[0] - 1 in self._adjective_ends

    def _is_attribute(self, word: Word) -> bool:
        return word.tag == "ADJ(A)" if word.tag else "adjective" in language(self._lang).word_classes(word.text)

    def _partners(self, span: Range) -> list[Range]:
        """The source words that a compound can join to the term: "safety valve cover", "list of orders"."""
        before = [word for word in reversed(self._source_words) if word[1] <= span[0]]
        after = [word for word in self._source_words if word[0] >= span[1]]
        partners = []
        for side in before, after:
            edge = span
            for word in side:
                gap = self._draft.source[min(edge[1], word[1]) : max(edge[0], word[0])]
                if not _WITHIN_PHRASE.fullmatch(gap) or (WORD.search(gap) and word not in self._source_nouns):
                    break
                partners.append(edge := word)
        return partners

    def _in_word(
        self, word: Word, positions: Sequence[Range], partners: Sequence[Range], taken: Sequence[Range]
    ) -> Place | None:
        """The word, less the parts of a compound that attend to other words."""
        if self._share(word.start, word.end, positions) < _CLEAR / 5:
            return None
        is_compound = (word.word_class == "noun" or "-" in word.text) and language(self._lang).capitalises_nouns
        edges = [0, *(compound_cuts(word.text) if is_compound else ()), len(word.text)]
        unanswered = [each for each in partners if edges[2:] and not self._is_answered(each, word)]
        best = None
        for first, last in combinations(edges, 2):
            start, end = word.start + first, word.start + last
            outside = [part for part in ((word.start, start), (end, word.end)) if part[0] < part[1]]
            is_own = (self._share(*part, positions) >= _KEEN * self._rival(*part, unanswered) for part in outside)
            if _overlaps(start, end, taken) or any(is_own):
                continue
            share = self._share(start, end, positions)
            if not best or share > best.share:
                others = [other for other in self._source_words if not _overlaps(*other, positions)]
                is_clear = self._rival(start, end, others) < _RIVAL
                before, after = word.text[:first], word.text[last:]
                best = Place(word.start, word.end, word.word_class, share, before, after, is_clear)
        return best

    def _is_answered(self, source_word: Range, compound: Word) -> bool:
        """Whether another word than the compound translates it."""
        others = (word for word in self._words if word != compound and self._is_content(word))
        return any(self._share(word.start, word.end, self._source_words[source_word]) > _JOINS for word in others)

    def _rival(self, start: int, end: int, others: Sequence[Range]) -> float:
        """The largest share of any of these words of the source."""
        return max((self._share(start, end, self._source_words[word]) for word in others), default=0.0)

    def _share(self, start: int, end: int, positions: Sequence[Range]) -> float:
        return self._alignment.share((start, end), *positions)

    def _is_content(self, word: Word) -> bool:
        is_elided = word.text.endswith(("'", "’"))
        if not word.text[0].isalpha() or is_elided or word.text in self._writer.sentence.required:
            return False
        if word.tag:
            return (word.word_class is not None and not word.tag.startswith(("VA", "VM"))) or word.tag == "FM"
        is_common = word_frequencies(self._lang).get(word.text.casefold(), 0.0) >= _FUNCTION_WORD
        return not is_common and not determiners_of(word.text.lower(), base_language(self._lang))


def _overlaps(start: int, end: int, spans: Sequence[Range]) -> bool:
    return any(start < last and first < end for first, last in spans)
