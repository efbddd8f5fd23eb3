"""Proofreading what was written under a style. A perturbation finds the wanted words, and often misses their endings.

Each changed word, and each word that may depend on one, is offered in its other forms. The model without the style
chooses, and a choice that is close or stays unlikely gets a finding.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.words import WORD, capitalised
from ppnmt_cli.pipeline.edits import changes, weigh
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.styles.objections import LearnedStyle, Objection, objections
from ppnmt_cli.pipeline.thresholds import THRESHOLDS
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.replacements import replaced
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding, Range
from ppnmt_cli.styles.forms import counterparts, is_unheard_of, other_forms
from ppnmt_cli.styles.replacements import are_forms

_NAMED_WORDS = 4
_CONJUGATED = 3
"""How many forms of a verb are scored. The examples rank them well."""


class _Word(NamedTuple):
    """One of the new draft."""

    span: Range
    text: str
    was: str
    """The old draft's word for it. Empty if it was added."""
    old_span: Range
    is_changed: bool


@dataclass(frozen=True)
class Proofreader:
    plain: Writer
    styled: Scorer
    """The same model under the style."""
    style: LearnedStyle
    settled: int
    """The length of the opening that was given or typed."""

    @property
    def _lang(self) -> str:
        return self.plain.brief.target_lang

    def with_own_words(self, old: Draft, new: Draft) -> Draft:
        """Where the model could not write a word's form, and took another word or made one up, the form is put in."""
        edits = []
        for word in self._words(old, new):
            if word.span[1] <= self.settled:
                continue
            is_other = word.was and not are_forms(word.was, word.text, self._lang)
            is_lost = is_other and word.was.lower() not in self.style.replaceable
            if word.is_changed and (is_lost or is_unheard_of(word.was, word.text, self._lang)):
                forms = (form for form in self.style.forms.of(word.was) if are_forms(word.was, form, self._lang))
                edits += [(*word.span, _cased(form, word.text)) for form in list(forms)[:1]]
            elif word.is_changed and word.text.lower() in self.style.forms.small_words:
                is_inner = new.text[: word.span[0]].rstrip(", ")[-1:].isalpha()
                edits += [(*word.span, word.text.lower())] if is_inner else []  # "Ihr" lends "Dein" its capital.
        text = replaced(new.text, edits)
        return replace(new, text=capitalised(text) if old.text[:1].isupper() and not self.settled else text)

    def revised(self, old: Draft, found: Sequence[Objection], new: Draft) -> Task[Draft]:
        """`new` is `old` under the style, which had the objections `found` to it."""
        doubts: list[str] = []
        words, written = self._words(old, new), new.text
        for word in words:
            if word.is_changed and word.text.isalpha() and word.span[1] > self.settled:
                odds = max((each.odds for each in found if each.span == word.old_span), default=self.style.acts_from)
                follows, grown = (
                    self._is_beside(self.style.replaceable, written, word, words),
                    len(new.text) - len(written),
                )
                word = word._replace(span=(word.span[0] + grown, word.span[1] + grown))
                new = yield from self._changed_word(new, word, follows, odds, doubts)
        new = yield from self._neighbours(old, new, doubts)
        doubts += self._unexplained(old, new)
        if all(each.odds < self.style.flags_from for each in found):  # The draft may have been right as it was.
            doubts += [word.text for word in self._words(old, new) if word.is_changed]
        for change in (yield from weigh(self.plain, old, new)):
            if change.harm > THRESHOLDS.style_doubts:
                doubts += WORD.findall(new.text, *change.new)[-1:] or WORD.findall(new.text, change.new[0])[:1]
        return _with_doubts(new, doubts)

    def written_anew(self, draft: Draft) -> Task[Draft]:
        """With no draft to compare it with, only the style's own words are known to be at risk."""
        doubts: list[str] = []
        for number in range(len(WORD.findall(draft.text))):
            word = list(WORD.finditer(draft.text))[number]
            if word[0].lower() in self.style.forms.words & self.style.replaceable and word.end() > self.settled:
                costs = dict.fromkeys([word[0], *self._own_forms(word[0])[: THRESHOLDS.style_forms]], 0.0)
                draft, form, is_sure = yield from self._choose(self.plain, draft, word.span(), costs)
                doubts += [] if is_sure else [form]
        return _with_doubts(draft, doubts)

    def _changed_word(
        self, new: Draft, word: _Word, follows_new_word: bool, odds: float, doubts: list[str]
    ) -> Task[Draft]:
        """`odds` are the style's against the word that it replaces."""
        style, was = self.style, word.was
        if was.lower() == word.text.lower():
            return new
        is_inflected = bool(was) and are_forms(was, word.text, self._lang)
        is_own = not is_inflected and word.text.lower() in style.forms.words and was.lower() in {"", *style.replaceable}
        is_shown = is_own or (bool(was) and style.forms.is_shown(was, word.text))
        forms = [*(style.forms.of(was) if was else ()), *(self._own_forms(word.text) if is_own else ())]
        forms = list(dict.fromkeys(_cased(form, word.text) for form in (word.text, *forms)))
        costs = dict.fromkeys(forms[: THRESHOLDS.style_forms], 0.0)
        # A model that seldom writes "du" prefers "Du stimme" to "Du stimmst", so the style and its examples decide.
        is_conjugated = is_inflected and follows_new_word
        if is_conjugated:
            costs = {form: THRESHOLDS.by_examples * style.forms.rarity(was, form) for form in costs}
            costs = {form: costs[form] for form in (word.text, *sorted(costs, key=costs.__getitem__)[:_CONJUGATED])}
        if not is_shown:
            costs[word.text] = max(costs[word.text], THRESHOLDS.unshown)
        if was and odds < style.flags_from:  # The change may be a side effect.
            costs[was] = 0.0
        new, form, is_sure = yield from self._choose(
            self.styled if is_conjugated else self.plain, new, word.span, costs
        )
        is_vouched_for = is_shown or form.lower() == was.lower() or (is_inflected and form != word.text)
        doubts += [] if is_sure and is_vouched_for else [form]
        return new

    def _own_forms(self, word: str) -> list[str]:
        return [form for form in other_forms(word, self._lang) if form.lower() in self.style.forms.words]

    def _is_beside(self, sought: Container[str], text: str, word: _Word, words: Sequence[_Word]) -> bool:
        """Whether another changed word of its clause is one of those `sought`."""
        start, end = clause_at(text, *word.span, self._lang)
        others = (each for each in words if each.is_changed and each != word and start <= each.span[0] < end)
        return any(each.text.lower() in sought for each in others)

    def _unexplained(self, old: Draft, new: Draft) -> Iterator[str]:
        """Words beside which one was dropped, and forms that changed for nothing: "Verwendest deine Eltern"."""
        style, words = self.style, self._words(old, new)
        for word in words if style.leading else ():
            is_inflected = word.text.lower() not in {word.was.lower(), *style.replaceable}
            if word.is_changed and is_inflected and not self._is_beside(style.leading, new.text, word, words):
                yield word.text
        for change in changes(old.text, new.text):
            before, after = WORD.findall(old.text, *change.old), WORD.findall(new.text, *change.new)
            if len(before) > len(after):
                yield from after[:1] or WORD.findall(new.text, 0, change.new[0])[-1:] or WORD.findall(new.text)[:1]

    def _neighbours(self, old: Draft, new: Draft, doubts: list[str]) -> Task[Draft]:
        """The word before a change of form, and those that a change has made less likely."""
        before, after = yield from together(self.plain.score(each.source, each.text) for each in (old, new))
        words = self._words(old, new)
        for word, following in reversed(list(zip(words, [*words[1:], None], strict=True))):
            if word.is_changed or not word.text.isalpha() or word.span[1] <= self.settled:
                continue
            leads = following and following.is_changed and following.text.lower() not in self.style.replaceable
            if not leads and before.within(*word.old_span) - after.within(*word.span) <= THRESHOLDS.suspect:
                continue
            if not (forms := [word.text, *other_forms(word.text, self._lang)[: THRESHOLDS.wordings]])[1:]:
                continue
            kept, *others = yield from _merits(self.plain, new, word.span, forms)
            gain, form = max(zip((each - kept for each in others), forms[1:], strict=True))
            if gain <= 0:
                continue
            # What the model would have preferred without the changes too is its habit, and no matter of agreement.
            was, rival = yield from _merits(self.plain, old, word.old_span, [word.text, form])
            if gain - max(rival - was, 0.0) > THRESHOLDS.tie:
                is_sure = gain > 2 * THRESHOLDS.sure and rival < was and self.style.forms.is_shown(word.text, form)
                if is_sure and not (yield from self._is_objected(new, word.span, form)):
                    new = replace(new, text=replaced(new.text, [(*word.span, form)]))
                else:
                    doubts.append(word.text)
        return new

    def _choose(
        self, scorer: Scorer, draft: Draft, span: Range, costs: Mapping[str, float]
    ) -> Task[tuple[Draft, str, bool]]:
        """The draft with the best form that the style has no objection to, that form, and if it is clearly best."""
        own = draft.text[slice(*span)]
        costs = {_cased(form, own): cost for form, cost in costs.items() if form.isalpha()}
        if len(costs) < 2:
            return draft, own, True
        scores = yield from _merits(scorer, draft, span, list(costs))
        merits = {form: score - costs[form] for form, score in zip(costs, scores, strict=True)}
        close: list[str] = []
        for form in sorted(merits, key=merits.__getitem__, reverse=True):
            if close and merits[close[0]] - merits[form] >= THRESHOLDS.sure:
                break
            if form == own or not (yield from self._is_objected(draft, span, form)):
                close.append(form)
        best = own if own in close else close[0]
        return replace(draft, text=replaced(draft.text, [(*span, best)])), best, len(close) == 1

    def _is_objected(self, draft: Draft, span: Range, form: str) -> Task[bool]:
        found = yield from objections(self.plain, self.style.style, draft.source, draft.text[: span[0]] + form)
        return any(each.odds > self.style.acts_from for each in found[-1:])

    def _words(self, old: Draft, new: Draft) -> list[_Word]:
        return list(_aligned(old.text, new.text, self._lang))


def _aligned(old: str, new: str, lang: str) -> Iterator[_Word]:
    done = 0, 0
    ends = (len(old), len(old)), (len(new), len(new))
    for was, now in [*(change[:2] for change in changes(old, new)), ends]:
        for is_changed, spans in (False, ((done[0], was[0]), (done[1], now[0]))), (True, (was, now)):
            before, after = list(WORD.finditer(old, *spans[0])), list(WORD.finditer(new, *spans[1]))
            texts = [each[0] for each in before], [each[0] for each in after]
            places = counterparts(*texts, lang) if texts[0] != texts[1] else range(len(after))
            for word, at in zip(after, places, strict=True):
                text, span = ("", (0, 0)) if at is None else (before[at][0], before[at].span())
                yield _Word(word.span(), word[0], text, span, is_changed)
        done = was[1], now[1]


def _merits(scorer: Scorer, draft: Draft, span: Range, forms: Sequence[str]) -> Task[list[float]]:
    """The log-probability of each form with the next few words. Scoring the rest would cost more than it tells."""
    head, tail = draft.text[: span[0]], draft.text[span[1] :]
    tail = " ".join(tail.split(" ")[: THRESHOLDS.look_ahead + 2])
    scores = yield from together(scorer.score(draft.source, head + form + tail) for form in forms)
    return [sum(each.log_probs) for each in scores]


def _cased(form: str, like: str) -> str:
    return capitalised(form) if like[:1].isupper() else form[:1].lower() + form[1:]


def _with_doubts(draft: Draft, doubts: Sequence[str]) -> Draft:
    named = ", ".join(f"“{word}”" for word in list(dict.fromkeys(doubts))[:_NAMED_WORDS])
    findings = [Finding(Check.AGREEMENT, f"check the grammar around {named}")] if doubts else []
    return replace(draft, findings=(*draft.findings, *findings))
