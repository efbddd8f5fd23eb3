"""Bringing terms into a translation that the model has written, by changing as few of its words as will do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ppnmt_cli.glossary.inject import places_in
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.standing import in_order
from ppnmt_cli.glossary.verify import Found, find_terms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Choice
from ppnmt_cli.pipeline.agreement import decide, overlap
from ppnmt_cli.pipeline.terms.forms import Forms
from ppnmt_cli.pipeline.terms.places import Place, Places
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Range

_ROUNDS = 3
"""Two terms in one phrase are fitted one after the other."""


class Reading(NamedTuple):
    copies: dict[TermMatch, Found]
    places: dict[TermMatch, Place]


class Fitted(NamedTuple):
    draft: Draft
    is_clear: bool
    """Whether there is no doubt about the words that gave way."""


@dataclass(frozen=True)
class Fitter:
    writer: Writer
    matches: Sequence[TermMatch]
    """All the sentence's binding terms."""
    source_lang: str
    lang: str

    def read(self, draft: Draft) -> Task[Reading]:
        """Where the draft has each term, or else a word of its own for it."""
        found = dict(zip(self.matches, find_terms(self.matches, draft.text, self.lang), strict=True))
        copies = {match: each for match, each in found.items() if each}
        if len(copies) == len(found) or not draft.text or not language(self.lang).has_grammar:
            return Reading(in_order(copies), {})
        seen = yield from self.writer.align(draft.source, draft.text)
        places = Places(self.writer, draft, seen, self.source_lang, self.lang)
        in_source = zip(self.matches, places_in(draft.source, self.writer.sentence.text, self.matches), strict=True)
        spans = {match: span for match, span in in_source if span}
        copies = _by_attention(copies, spans, places)
        taken = [each.core for each in copies.values()]
        located = {}
        for match, span in spans.items():
            if match in copies:
                continue
            twins = [spans[other] for other in spans if other != match and other.targets == match.targets]
            place = places.of(span, match.word_class, taken)
            if not place and twins and (place := places.of(span, match.word_class, taken, twins)):
                place = place._replace(is_clear=False)
            if place:
                located[match] = place
                taken.append((place.start + len(place.before), place.end - len(place.after)))
        return Reading(copies, located)

    def fit(self, draft: Draft, copied: Sequence[TermMatch], with_terms: str) -> Task[Fitted]:
        """Missing terms replace the model's words for them, and those of `copied` that are there get their forms.

        Forms are judged by the source `with_terms`. By the plain one, the model would want its own word's article.
        """
        is_clear = True
        for _ in range(_ROUNDS):
            reading = yield from self.read(draft)
            forms = Forms(self.writer.sentence.text, draft.text, self.source_lang, self.lang)
            offers = {match: forms.in_place_of(place, match) for match, place in reading.places.items()}
            offers |= {match: forms.of_copy(each, match) for match, each in reading.copies.items() if match in copied}
            is_clear = is_clear and all(place.is_clear for place in reading.places.values())
            choices: list[Choice] = []
            waiting = []
            for match, own in offers.items():
                if any(overlap(each, other) for each in own for other in choices):
                    waiting.append(match)
                else:
                    choices += own
            text = yield from decide(self.writer, with_terms, draft.text, choices)
            draft, copied = replace(draft, text=text), waiting
            if not waiting:
                break
        return Fitted(draft, is_clear)


def _by_attention(
    copies: dict[TermMatch, Found], spans: dict[TermMatch, Range], places: Places
) -> dict[TermMatch, Found]:
    """Of a term that the source has twice, the translation may hold either."""
    owners: dict[TermMatch, Found] = {}
    for match, found in copies.items():
        alike = [other for other in spans if other.targets == match.targets and other not in owners]
        owner = max(alike, key=lambda other: places.share(found.core, spans[other]), default=match)
        owners[owner] = found
    return owners
