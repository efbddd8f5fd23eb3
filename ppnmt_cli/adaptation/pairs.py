"""Revising a draft along a bag's contrasting pairs, so that a pronoun takes its verb with it."""

from dataclasses import replace

from ppnmt_cli.adaptation.tasks import Task
from ppnmt_cli.adaptation.terms import Terms
from ppnmt_cli.adaptation.writer import Draft, Writer
from ppnmt_cli.bags.reading import Reading
from ppnmt_cli.bags.revision import Variant, slots_of
from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.lattice import Lattice, Path

_BEAM = 8


def revise(
    writer: Writer, terms: Terms, draft: Draft, reading: Reading, force: float, keep_cost: float | None
) -> Task[Draft]:
    text = yield from _choose(writer, draft, slots_of(draft.text, reading.words, reading.choices, keep_cost), force)
    if terms.faults(text) > terms.faults(draft.text):  # The glossary outranks the bags.
        taken = terms.places(draft.text)
        in_terms = {at for at, word in enumerate(reading.words) if any(a <= word.start < b for a, b in taken)}
        choices = [choice for choice in reading.choices if not any(in_terms.intersection(each) for each in choice)]
        text = yield from _choose(writer, draft, slots_of(draft.text, reading.words, choices, keep_cost), force)
    return replace(draft, text=text) if terms.faults(text) <= terms.faults(draft.text) else draft


def _choose(writer: Writer, draft: Draft, slots: list[list[Variant]], force: float) -> Task[str]:
    chosen = [0] * len(slots)
    if any(len(variants) > 1 for variants in slots):
        vocabulary = writer.model.vocabulary
        # A slot that a pair empties still needs a token to be scored by.
        paths = [
            [Path(tuple(vocabulary.encode_target(each.judged_as)) or (vocabulary.unknown,), each.cost) for each in slot]
            for slot in slots
        ]
        lattice = Lattice(paths, vocabulary.eos, force, frozenset(vocabulary.encode_target(draft.text)))
        (results,) = yield [Job(writer.source_ids(draft.source), _BEAM, lattice)]
        picks = results[0].chosen[: len(slots)] if results else ()
        chosen[: len(picks)] = picks
    return " ".join(filter(None, (slot[index].text for slot, index in zip(slots, chosen, strict=True))))
