"""What a style offers for the words of one draft: their other forms, and a price for staying as they are."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.words import Token
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.styles.objections import LearnedStyle, objections
from ppnmt_cli.pipeline.styles.rewording import Rewording
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.styles.forms import in_letters_of
from ppnmt_cli.thresholds import STYLES


@dataclass(frozen=True)
class Offers:
    style: LearnedStyle
    draft: Draft
    lang: str
    excesses: Mapping[Token, float]
    """For each word, by how much the odds against it pass those from which the style acts."""
    barred: frozenset[str]
    """Words that must not be brought in."""

    @classmethod
    def of(
        cls, scorer: Scorer, style: LearnedStyle, draft: Draft, settled: int = 0, barred: frozenset[str] = frozenset()
    ) -> Task["Offers"]:
        """The first `settled` characters were given or typed, and stay as they are."""
        found = yield from objections(scorer, style.style, draft.source, draft.text)
        excesses = {}
        for word, odds in found.items():
            excess = odds - style.acts_from
            if _is_marked(style, word):
                excess = max(excess, STYLES.clear_objection)
            may_follow = excess > -STYLES.suspicion and not style.exchanges.markers.has_ending_of(word)
            if may_follow and style.exchanges.has_no_leader(draft.text, word):
                excess = -STYLES.suspicion  # It may still follow a change from afar.
            # Where the source opens without a capital, that of a first "Sie" is its own. That of a "Vous" is not.
            inner = word._replace(opens_sentence=False)
            key = inner if not word.start and draft.source[:1].islower() and _is_marked(style, inner) else word
            stays = word.start < settled or (word.text.islower() and style.exchanges.markers.needs_capital(word))
            excesses[key] = -math.inf if stays else excess
        return cls(style, draft, scorer.brief.target_lang, excesses, barred)

    @property
    def objected(self) -> list[Token]:
        return [word for word, excess in self.excesses.items() if excess > 0]

    @property
    def suspects(self) -> list[Token]:
        return [word for word, excess in self.excesses.items() if excess > -STYLES.suspicion]

    def forms(self, word: Token) -> list[Wording]:
        return [
            Wording(in_letters_of(self.draft.text, text, self.lang), STYLES.by_examples * cost)
            for text, cost, _ in self.style.exchanges.wordings(word, self.draft.source)
            if text not in self.barred
        ]

    def rewording(self, unshown: Mapping[Token, str]) -> Rewording:
        """`unshown` has a wording for some of the words that have no forms."""
        forms = {word: [Wording(unshown[word])] if word in unshown else self.forms(word) for word in self.suspects}
        offered = {word: [*own, self._staying(word)] for word, own in forms.items() if own}
        leading = frozenset(word for word in offered if self.style.exchanges.replaces(word.text))
        return Rewording(self.draft, list(self.excesses), offered, leading, self.lang, self.style.sure)

    def _staying(self, word: Token) -> Wording:
        """The word as it is, at the price of the objection. One objection vouches for another in its clause."""
        start, end = clause_at(self.draft.text, word.start, word.end, self.lang)
        objected, excess = [other for other in self.objected if start <= other.start < end], self.excesses[word]
        is_vouched_for = len(objected) > 1 or _is_marked(self.style, word)
        is_sure = excess > 0 and (is_vouched_for or self.style.exchanges.replaces(word.text))
        habit = STYLES.habit * min(excess / STYLES.clear_objection, 1.0) if is_sure else 0.0
        nats = STYLES.by_examples * excess + habit
        return Wording(word.text, nats * self.style.style.weight)


def _is_marked(style: LearnedStyle, word: Token) -> bool:
    return style.exchanges.markers.has(word) or style.exchanges.markers.has_ending_of(word)
