"""Letting the model choose among given wordings."""

from collections.abc import Sequence

from ppnmt_cli.bags.revision import Variant
from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.lattice import Lattice, Path
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task

_BEAM = 8


def choose(writer: Writer, source: str, slots: Sequence[Sequence[Variant]]) -> Task[str]:
    """One variant of each slot."""
    chosen = [0] * len(slots)
    if any(len(variants) > 1 for variants in slots):
        vocabulary = writer.model.vocabulary
        # A slot that a pair empties still needs a token to be scored by.
        paths = [
            [Path(tuple(vocabulary.encode_target(each.judged_as)) or (vocabulary.unknown,), each.cost) for each in slot]
            for slot in slots
        ]
        lattice = Lattice(paths, vocabulary.eos)
        (results,) = yield [Job(writer.source_ids(source), _BEAM, lattice, settings=writer.model.settings)]
        picks = results[0].chosen[: len(slots)] if results else ()
        chosen[: len(picks)] = picks
    return " ".join(filter(None, (slot[index].text for slot, index in zip(slots, chosen, strict=True))))
