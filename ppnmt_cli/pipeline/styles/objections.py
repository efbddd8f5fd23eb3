"""The one test of a translation against a style: which of its words are on the unwanted side?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.languages.words import ClauseWord
from ppnmt_cli.models.model import Brief, Classify, Style
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.thresholds import THRESHOLDS
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.styles.exchanges import Exchanges, whole_words
from ppnmt_cli.styles.scope import Scope

_NAMED_WORDS = 4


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

    def flags(self, word: ClauseWord, odds: float) -> bool:
        markers, is_suspect = self.exchanges.markers, odds > self.acts_from - THRESHOLDS.suspicion
        return odds >= self.flags_from or markers.has(word) or (is_suspect and markers.has_ending_of(word))


def objections(scorer: Scorer, style: Style, source: str, target: str) -> Task[dict[ClauseWord, float]]:
    """For each word, the log-odds that it is on the unwanted side. Empty for a text that is too long to be read."""
    if not scorer.model.fits(source, target):
        return {}
    brief = Brief(scorer.brief.source_lang, scorer.brief.target_lang)
    (scores,) = yield [Classify(source, target, brief, replace(style, weight=1.0))]
    odds = {start: each for (start, _), each in zip(scores.pieces, scores.log_probs, strict=True)}
    return {word: max(odds.get(at, -math.inf) for at in range(word.start, word.end)) for word in whole_words(target)}


def style_findings(styles: Sequence[LearnedStyle], scorer: Scorer, source: str, target: str) -> Task[list[Finding]]:
    styles = [each for each in styles if each.scope.includes(source)]
    found = yield from together(objections(scorer, each.style, source, target) for each in styles)
    findings = []
    for style, own in zip(styles, found, strict=True):
        words = [word.text for word, odds in own.items() if style.flags(word, odds)]
        if words := list(dict.fromkeys(words)):
            named = ", ".join(f"“{word}”" for word in words[:_NAMED_WORDS])
            findings.append(Finding(Check.STYLE, f"on the unwanted side of the style {style.name}: {named}"))
    return findings
