"""The one test of a translation against a style: which of its words are on the unwanted side?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ppnmt_cli.models.model import Brief, Classify, Style
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding, Range
from ppnmt_cli.styles.forms import ShownForms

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
    replaceable: frozenset[str]
    """The words that it may add or drop, in lower case."""
    irregular: frozenset[str]
    """Those and the words whose other form looks nothing like them."""
    forms: ShownForms
    leading: frozenset[str]
    """The words that a change of form needs in its clause, if there are any."""


def objections(scorer: Scorer, style: Style, source: str, target: str) -> Task[list[Objection]]:
    """One for each word, however slight."""
    if not scorer.model.fits(source, target):
        return []
    brief = Brief(scorer.brief.source_lang, scorer.brief.target_lang)
    (scores,) = yield [Classify(source, target, brief, replace(style, weight=1.0))]
    return list(map(Objection, scores.pieces, scores.log_probs))


def style_findings(styles: Sequence[LearnedStyle], scorer: Scorer, source: str, target: str) -> Task[list[Finding]]:
    found = yield from together(objections(scorer, each.style, source, target) for each in styles)
    findings = []
    for style, own in zip(styles, found, strict=True):
        if words := list(dict.fromkeys(target[slice(*span)] for span, odds in own if odds >= style.flags_from)):
            named = ", ".join(f"“{word}”" for word in words[:_NAMED_WORDS])
            findings.append(Finding(Check.STYLE, f"on the unwanted side of the style {style.name}: {named}"))
    return findings
