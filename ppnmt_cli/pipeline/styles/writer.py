"""Writing under styles: the model drafts as usual, and a draft that a style objects to is revised under it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from ppnmt_cli.models.model import Banned, Steering
from ppnmt_cli.pipeline.styles.objections import LearnedStyle
from ppnmt_cli.pipeline.styles.revision import Reviser
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together


def styled(writer: Writer, styles: Sequence[LearnedStyle]) -> Writer:
    return StyledWriter(**_fields(writer), styles=styles) if styles else writer


def _fields(writer: Writer) -> dict[str, Any]:
    return {each.name: getattr(writer, each.name) for each in fields(Writer)}


@dataclass(frozen=True)
class StyledWriter(Writer):
    """Every pass writes through its sentence's writer, so terms, memories, bags and repairs all keep the styles."""

    styles: Sequence[LearnedStyle] = ()

    def write(self, source: str, *steering: Steering, **options: Any) -> Task[list[Draft]]:
        plain, typed = Writer(**_fields(self)), self.setup.typed
        drafts = yield from plain.write(source, *steering, **options)
        # Runners-up are revised only for a caller that looks through them.
        drafts = drafts if options.get("required") else drafts[: options.get("count", 1)]
        settled = max(len(options.get("opening", "")), len(typed.opening))
        barred = frozenset((*options.get("banned", Banned()).words, *typed.avoided))
        for style in self.styles:
            perturbed = replace(plain, brief=replace(plain.brief, styles=(style.style,)))
            drafts = yield from together(map(Reviser(style, plain, perturbed, settled, barred).revised, drafts))
        return drafts
