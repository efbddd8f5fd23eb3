"""Revising a draft along a bag's contrasting pairs, so that a pronoun takes its verb with it."""

from dataclasses import replace

from ppnmt_cli.pipeline.choice import choose
from ppnmt_cli.pipeline.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.rules.reading import Reading
from ppnmt_cli.rules.revision import slots_of
from ppnmt_cli.runtime.tasks import Task


def revise(terms: Terms, draft: Draft, reading: Reading, force: float, keep_cost: float | None) -> Task[Draft]:
    """The glossary outranks the bags: if the revision costs a term, the choices that touch terms are left out."""
    taken = terms.places(draft.text)
    in_terms = {at for at, word in enumerate(reading.words) if any(start <= word.start < end for start, end in taken)}
    harmless = [choice for choice in reading.choices if not any(in_terms.intersection(edits) for edits in choice)]
    for choices in (reading.choices, harmless):
        slots = slots_of(draft.text, reading.words, choices, keep_cost)
        text = yield from choose(terms.writer, draft.source, draft.text, slots, force)
        if terms.faults(text) <= terms.faults(draft.text):
            return replace(draft, text=text)
    return draft
