"""Letting the model choose among given wordings."""

from collections.abc import Sequence

from ppnmt_cli.bags.revision import Variant
from ppnmt_cli.edits import Wording
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task


def choose(writer: Writer, source: str, slots: Sequence[Sequence[Variant]]) -> Task[str]:
    """One variant of each slot."""
    chosen = yield from writer.choose(source, [[Wording(each.judged_as, each.cost) for each in slot] for slot in slots])
    return " ".join(filter(None, (slot[index].text for slot, index in zip(slots, chosen, strict=True))))
