"""A profile's styles, as one model can use them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.second_reader import readable
from ppnmt_cli.pipeline.styles.objections import LearnedStyle, style_findings
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Pair, SentenceResult
from ppnmt_cli.styles.examples import for_a_prompt, telling_words


@dataclass(frozen=True)
class ShownStyle:
    """A style for a model that cannot learn, and is shown some of the examples in its prompt."""

    name: str
    examples: tuple[Pair, ...]
    words: frozenset[str]
    """Those that only wanted translations have."""

    @classmethod
    def of(cls, name: str, rows: Sequence[Contrast]) -> "ShownStyle":
        unwanted = {word for row in rows for word in WORD.findall(row.unwanted)}
        words = {word for row in rows for word in telling_words(row)} - unwanted
        return cls(name, tuple(Pair(row.source, row.wanted) for row in for_a_prompt(rows)), frozenset(words))


@dataclass(frozen=True)
class Styles:
    learned: Sequence[LearnedStyle] = ()
    shown: Sequence[ShownStyle] = ()

    @property
    def prompt_examples(self) -> tuple[Pair, ...]:
        return tuple(pair for style in self.shown for pair in style.examples)

    def prompt_causes(self, text: str) -> list[Cause]:
        found = ((style, tuple(word for word in WORD.findall(text) if word in style.words)) for style in self.shown)
        return [Cause("style", style.name, words) for style, words in found if words]

    def review(self, scorer: Scorer, result: SentenceResult) -> Task[SentenceResult]:
        """Someone else's translation, with a finding for each style on whose unwanted side it is."""
        if not self.learned:
            return result
        source, target = (
            readable(result.source, scorer.brief.source_lang),
            readable(result.target, scorer.brief.target_lang),
        )
        findings = yield from style_findings(self.learned, scorer, source, target)
        return replace(result, findings=(*result.findings, *findings))
