"""Rewriting a draft along given choices: the model picks, grammar follows, and what breaks the sentence is dropped."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.bags.matching import Rewording
from ppnmt_cli.bags.patterns import Rule
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.persons import in_other_form
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import Token
from ppnmt_cli.pipeline.bags.inflection import Swap, fitted, loses_plural
from ppnmt_cli.pipeline.edits import Change, changes, choose_by_search, judge
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.replacements import replaced
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.thresholds import EDITS

_ROUNDS = 3


class Offer(NamedTuple):
    options: list[Rewording]
    rule: Rule | None = None

    @property
    def places(self) -> set[int]:
        return set().union(*self.options)


class Rewritten(NamedTuple):
    draft: Draft
    refused: list[Offer]
    """Those that would have broken the sentence."""


def rewrite(terms: Terms, draft: Draft, offers: Sequence[Offer], keep_cost: float | None, lang: str) -> Task[Rewritten]:
    """A clause's changes stand or fall together, since a verb and its pronoun may come from different lines."""
    words = tokenize(draft.text, lang)
    left = [offer for offer in offers if not _loses_plural(offer, draft.text, lang)]
    for _ in range(_ROUNDS):
        new = yield from _apply(terms, draft, left, keep_cost)
        verdict = yield from judge(terms.writer, draft, new)
        if misread := [each for each in verdict.changes if _is_misread_order(each, draft.text, new.text, lang)]:
            shown = replaced(new.text, ((*each.new, draft.text[slice(*each.old)]) for each in misread))
            verdict = yield from judge(terms.writer, draft, replace(new, text=shown))
        if verdict.is_accepted:
            idle = [
                offer
                for offer in left
                if keep_cost is None and _is_left_undone(offer, words, changes(draft.text, new.text))
            ]
            return Rewritten(new, [offer for offer in offers if offer not in left] + idle)
        broken = [clause_at(draft.text, *each.old, lang) for each in verdict.changes if each.harm > EDITS.breaks]
        if not broken:
            break
        in_broken = {at for at, word in enumerate(words) if any(start <= word.start < end for start, end in broken)}
        left = [offer for offer in left if not offer.places & in_broken]
    return Rewritten(draft, list(offers))


def _apply(terms: Terms, draft: Draft, offers: Sequence[Offer], keep_cost: float | None) -> Task[Draft]:
    """The glossary outranks the bags: if the revision costs a term, the offers that touch terms are left out."""
    words, taken = tokenize(draft.text), terms.places(draft.text)
    in_terms = {at for at, word in enumerate(words) if any(start <= word.start < end for start, end in taken)}
    for chosen in (offers, [offer for offer in offers if not offer.places & in_terms]):
        if not chosen:
            break
        edits = edits_of(draft.text, words, [offer.options for offer in chosen], keep_cost)
        text = yield from choose_by_search(terms.writer, draft.source, draft.text, edits)
        swaps = [
            swap for offer in chosen if offer.rule and offer.rule.is_plain for swap in _swaps(offer, draft.text, text)
        ]
        new = yield from fitted(terms.writer, replace(draft, text=text), swaps)
        if terms.faults(new.text) <= terms.faults(draft.text):
            return new
    return draft


def _is_misread_order(change: Change, old: str, new: str, lang: str) -> bool:
    """An informal order may be spelled like a commoner word, which the model reads on from. It is judged as it was."""
    was, now = tokenize(old[slice(*change.old)]), tokenize(new[slice(*change.new)])
    before = old[clause_at(old, *change.old, lang)[0] : change.old[0]]
    if change.harm <= EDITS.breaks or not (was and now) or any(map(str.isalnum, before)):
        return False
    return in_other_form(was[0].text.lower(), "polite-order", "order", lang) == now[0].text.lower()


def _is_left_undone(offer: Offer, words: Sequence[Token], made: Sequence[Change]) -> bool:
    """Grammar had no form of the new word for the place."""
    word = words[min(offer.places)]
    is_changed = any(change.old[0] <= word.end and word.start <= change.old[1] for change in made)
    return bool(offer.rule and offer.rule.listed_word) and not is_changed


def _loses_plural(offer: Offer, text: str, lang: str) -> bool:
    if not (offer.rule and offer.rule.listed_word):
        return False
    word = tokenize(text)[min(offer.places)]
    wordings = (each.text for edits in offer.options for each in edits.values())
    swap = Swap((word.start, word.end), word.text, offer.rule.listed_word)
    return all(loses_plural(text, swap, new, lang) for new in wordings)


def _swaps(offer: Offer, old: str, new: str) -> Iterator[Swap]:
    """Where the option that was picked stands in `new`."""
    words = tokenize(old)
    start, end = words[min(offer.places)].start, words[max(offer.places)].end
    earlier = [each for each in changes(old, new) if each.old[0] <= start]
    if not earlier or earlier[-1].old[1] <= start:  # The option was not taken.
        return
    for edits in offer.options:
        wording = " ".join(filter(None, (edits[at].text for at in sorted(edits))))
        if wording and (at := new.find(wording, *earlier[-1].new)) >= 0:
            listed = offer.rule.listed_word if offer.rule else ""
            yield Swap((at, at + len(wording)), old[start:end], listed or old[start:end])
            return
