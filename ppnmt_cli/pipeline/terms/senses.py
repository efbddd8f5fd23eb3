"""What the model's own draft shows about the matches: that a word has another use, or that a term only seems there."""

from collections.abc import Sequence
from dataclasses import replace

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.verify import LONGEST_ENDING, find_terms
from ppnmt_cli.languages.language import language
from ppnmt_cli.pipeline.terms.fitting import Fitter
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task


def other_uses(fitter: Fitter, draft: Draft, missed: Sequence[TermMatch]) -> Task[list[TermMatch]]:
    """Where the tagger doubted that a word is in its entry's class, the model's own word for it decides."""
    if not any(match.may_be for match in missed):
        return []
    others = []
    for match, place in (yield from fitter.read(draft)).places.items():
        word = draft.text[place.start : place.end]
        is_verb_too = match.word_class == "verb" and "verb" in language(fitter.lang).word_classes(word)
        if match.may_be and place.word_class == match.may_be and word != match.source and not is_verb_too:
            others.append(match)
    return others


def seeming_copies(fitter: Fitter, draft: Draft) -> Task[list[TermMatch]]:
    """Those whose target only begins a compound that translates other words, while the model has its own word for them.

    "Dieses Abkommen bindet die Vertragsparteien" does not call the agreement a "Vertrag".
    """
    present = zip(fitter.matches, find_terms(fitter.matches, draft.text, fitter.lang), strict=True)
    suspects = {match: found for match, found in present if found and found.end - found.core[1] > LONGEST_ENDING}
    if not suspects:
        return []
    strict = [replace(match, is_head=match in suspects) for match in fitter.matches]
    places = (yield from replace(fitter, matches=strict).read(draft)).places
    seeming = []
    for match, found in suspects.items():
        place = places.get(replace(match, is_head=True))
        is_elsewhere = place is not None and (place.end <= found.start or found.end <= place.start)
        if place and is_elsewhere and place.word_class == match.word_class == "noun" and not place.after:
            seeming.append(match)
    return seeming
