"""The one test of a translation against a style: which of its words are on the unwanted side?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ppnmt_cli.models.model import Brief, Classify, Style
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.thresholds import THRESHOLDS
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding, Range
from ppnmt_cli.styles.exchanges import Exchanges
from ppnmt_cli.styles.scope import Scope

_NAMED_WORDS = 4


class Objection(NamedTuple):
    span: Range
    odds: float
    """That the word is on the unwanted side, as a logarithm."""


@dataclass(frozen=True)
class LearnedStyle:
    name: str
    style: Style
    """With the weight that the profile gives it."""
    acts_from: float
    """The log-odds from which a sentence is written again. Few unwanted translations stay below."""
    flags_from: float
    """Those from which a word gets a finding. Few wanted translations reach them."""
    exchanges: Exchanges
    scope: Scope
    sure: float = THRESHOLDS.sure
    """Nats by which one form of a word must lead another, if the choice is to get no finding."""

    def flags(self, word: str, odds: float) -> bool:
        is_suspect = odds > self.acts_from - THRESHOLDS.suspicion
        return odds >= self.flags_from or (is_suspect and self.exchanges.always_change(word))


def objections(scorer: Scorer, style: Style, source: str, target: str) -> Task[list[Objection]]:
    """One for each word, however slight."""
    if not scorer.model.fits(source, target):
        return []
    brief = Brief(scorer.brief.source_lang, scorer.brief.target_lang)
    (scores,) = yield [Classify(source, target, brief, replace(style, weight=1.0))]
    return list(map(Objection, scores.pieces, scores.log_probs))


def style_findings(styles: Sequence[LearnedStyle], scorer: Scorer, source: str, target: str) -> Task[list[Finding]]:
    styles = [each for each in styles if each.scope.includes(source)]
    found = yield from together(objections(scorer, each.style, source, target) for each in styles)
    findings = []
    for style, own in zip(styles, found, strict=True):
        words = [target[slice(*span)] for span, odds in own if style.flags(target[slice(*span)], odds)]
        if words := list(dict.fromkeys(words)):
            named = ", ".join(f"“{word}”" for word in words[:_NAMED_WORDS])
            findings.append(Finding(Check.STYLE, f"on the unwanted side of the style {style.name}: {named}"))
    return findings
