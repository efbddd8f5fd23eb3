"""Revising a draft under one style, and deciding whether the result may stand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.words import WORD, Token
from ppnmt_cli.models.model import Revised
from ppnmt_cli.pipeline.edits import changed_words, damage, judge, lost_words, weigh
from ppnmt_cli.pipeline.forms import KeptWord, mend_kept_words
from ppnmt_cli.pipeline.styles.objections import LearnedStyle
from ppnmt_cli.pipeline.styles.offers import Offers
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding
from ppnmt_cli.styles.exchanges import counterparts
from ppnmt_cli.thresholds import EDITS, STYLES

_NAMED_WORDS = 4

_Revision = tuple[Draft, list[str]]
"""With the words that deserve a finding."""


@dataclass(frozen=True)
class Reviser:
    style: LearnedStyle
    plain: Writer
    perturbed: Writer
    settled: int
    """The length of the opening that was given or typed."""
    barred: frozenset[str]

    def revised(self, old: Draft) -> Task[Draft]:
        if not self.style.scope.includes(old.source) or not (offers := (yield from self._offers(old))).objected:
            return old
        if self.style.mistakes(old.source, offers.objected):
            return old
        revise = self._as_a_whole if self.style.exchanges.moves_words else self._word_by_word
        new, doubts = yield from revise(offers)
        if new.text == old.text or damage(self.plain, old, new, anew=True):
            return old
        # The plain model dislikes what follows a word of the style even where it is right, so harm refuses nothing.
        for change in (yield from weigh(self.plain, old, new)):
            if change.harm > EDITS.doubts:
                doubts += WORD.findall(new.text, *change.new)[-1:] or WORD.findall(new.text, change.new[0])[:1]
        named = ", ".join(f"“{word}”" for word in list(dict.fromkeys(doubts))[:_NAMED_WORDS])
        findings = [Finding(Check.AGREEMENT, f"check the grammar around {named}")] if doubts else []
        cause = Cause("style", self.style.name, changed_words(old, new))
        return replace(old, text=new.text, findings=(*old.findings, *findings), causes=(*old.causes, cause))

    def _offers(self, draft: Draft) -> Task[Offers]:
        return Offers.of(self.plain, self.style, draft, self.settled, self.barred)

    def _word_by_word(self, offers: Offers) -> Task[_Revision]:
        formless = [word for word in offers.objected if not offers.forms(word)]
        unshown = (yield from self._written_for(offers, formless)) if formless else {}
        text, doubts = yield from offers.rewording(unshown).chosen(self.perturbed, self.plain)
        new, left_behind = yield from self._followed(offers, replace(offers.draft, text=text))
        made = counterparts(offers.draft.text, text, offers.lang).items()
        guessed = (form for word, form in made if self.style.exchanges.guesses(word.text, form))
        return new, [*doubts, *(each for each in unshown.values() if each in text), *guessed, *left_behind]

    def _written_for(self, offers: Offers, words: Sequence[Token]) -> Task[dict[Token, str]]:
        """What the perturbed model writes for words of which the examples show no other form."""
        new = yield from self._written_again(offers)
        written = {word.start: text for word, text in counterparts(offers.draft.text, new.text, offers.lang).items()}
        found = ((word, written[word.start]) for word in words if word.start in written)
        return {word: text for word, text in found if self._allows(word.text, text)}

    def _allows(self, old: str, new: str) -> bool:
        return new.lower() != old.lower() and new not in self.barred and self.style.exchanges.allows(old, new)

    def _followed(self, offers: Offers, new: Draft) -> Task[_Revision]:
        """A word that was nearly suspect, or that some examples change, may have depended on one that is gone."""
        least, most = -2 * STYLES.suspicion, -STYLES.suspicion
        unsuspected = ((word, excess) for word, excess in offers.excesses.items() if -math.inf < excess <= most)
        shows = self.style.exchanges.shows
        words = {word.start: word for word, excess in unsuspected if excess > least or shows(word.text)}

        def forms_of(kept: KeptWord, _: Draft) -> list[Wording]:
            word = words.get(kept.old[0])
            return [each for each in offers.forms(word)[:1] if each.text] if word else []

        def may_take(_: KeptWord, draft: Draft, mended: Draft) -> Task[bool]:
            return (yield from judge(self.plain, draft, mended)).is_accepted

        return mend_kept_words(self.plain, offers.draft, new, forms_of, may_take)

    def _as_a_whole(self, offers: Offers) -> Task[_Revision]:
        """For a style that moves words. Nothing vouches for the new order, so every change deserves a finding."""
        old, new = offers.draft, (yield from self._written_again(offers))
        left = (yield from self._offers(new)).objected
        if len(left) >= len(offers.objected) or not self.style.exchanges.keeps_words(old.text, new.text):
            return old, []
        if (yield from lost_words(self.plain, old, new)):
            return old, []
        return new, [word for word in changed_words(old, new) if word in new.text]

    def _written_again(self, offers: Offers) -> Task[Draft]:
        """By the perturbed model, from the first suspect clause. It pays for changing a word that is not suspect."""
        draft, suspects = offers.draft, offers.suspects
        loose = tuple((word.start, word.end) for word in suspects if self.style.exchanges.replaces(word.text))
        inflected = tuple((word.start, word.end) for word in suspects if (word.start, word.end) not in loose)
        start = max(clause_at(draft.text, suspects[0].start, suspects[0].end, offers.lang)[0], self.settled)
        revised = Revised(draft.text, loose, inflected, STYLES.departure)
        written = yield from self.perturbed.write(draft.source, opening=draft.text[:start], revised=revised)
        return written[0] if written else draft
