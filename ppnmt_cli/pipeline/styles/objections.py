"""The one test of a translation against a style: which of its words are on the unwanted side?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.languages.words import Token
from ppnmt_cli.models.model import Brief, Classify, Style
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.styles.exchanges import Exchanges, whole_words
from ppnmt_cli.styles.scope import Scope
from ppnmt_cli.thresholds import FORMS, STYLES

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
    sure: float = FORMS.sure
    """Nats by which one form of a word must lead another, if the choice is to get no finding."""

    def flagged(self, source: str, odds: Mapping[Token, float]) -> list[str]:
        """The words of a translation that deserve a finding."""
        markers, least = self.exchanges.markers, self.acts_from - STYLES.suspicion
        marked = [word for word in odds if markers.has(word) or (odds[word] > least and markers.has_ending_of(word))]
        found = [word for word in odds if odds[word] >= self.flags_from or word in marked]
        if not found or self.mistakes(source, found):
            return []
        words = [word.text for word in found]
        # With neither a "you" in the source nor a "Sie" here, a "haben" is somebody else's.
        is_stray = self.exchanges.lacks_cue(source) and not marked and not any(map(self.exchanges.replaces, words))
        return [] if is_stray else list(dict.fromkeys(words))

    def mistakes(self, source: str, objected: Sequence[Token]) -> bool:
        """Whether the source shows that these words only look unwanted, as a first "Sie" for "they" does."""
        exchanges = self.exchanges
        alike = [word for word in objected if exchanges.markers.needs_capital(word) and exchanges.replaces(word.text)]
        is_ambiguous = bool(alike) and all(word.opens_sentence for word in alike)
        if is_ambiguous and exchanges.lacks_all_forms_of_cue(source) and self.scope.speaks_of_others(source):
            return True
        return self.scope.is_about_a_thing(source, [word.text for word in objected])


def objections(scorer: Scorer, style: Style, source: str, target: str) -> Task[dict[Token, float]]:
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
        if words := style.flagged(source, own):
            named = ", ".join(f"“{word}”" for word in words[:_NAMED_WORDS])
            findings.append(Finding(Check.STYLE, f"on the unwanted side of the style {style.name}: {named}"))
    return findings
