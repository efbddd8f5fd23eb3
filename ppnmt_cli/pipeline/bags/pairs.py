"""Rewriting a draft along given choices: the model picks, grammar follows, and what breaks the sentence is dropped."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.bags.matching import Rewording
from ppnmt_cli.bags.patterns import Rule
from ppnmt_cli.bags.revision import slots_of
from ppnmt_cli.languages.clauses import Word, split_words
from ppnmt_cli.languages.persons import in_other_form
from ppnmt_cli.languages.placings import opens_sentence
from ppnmt_cli.pipeline.bags.inflection import Swap, fitted, loses_plural
from ppnmt_cli.pipeline.choice import choose
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.weighing import BREAKS, Change, changes, weigh
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task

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
    words, left = split_words(draft.text), [offer for offer in offers if not _loses_plural(offer, draft.text, lang)]
    for _ in range(_ROUNDS):
        text = yield from _apply(terms, draft, left, keep_cost, lang)
        weighed = yield from weigh(terms.writer, draft.source, draft.text, text)
        harmful = (change for change in weighed if change.harm > BREAKS)
        doubted = (change for change in harmful if not _is_same_order(change, draft.text, text, lang))
        broken = {at for change in doubted for at in _clause_of(words, change)}
        if not broken:
            idle = [offer for offer in left if keep_cost is None and _is_left_undone(offer, words, weighed)]
            return Rewritten(replace(draft, text=text), [offer for offer in offers if offer not in left] + idle)
        left = [offer for offer in left if not offer.places & broken]
    return Rewritten(draft, list(offers))


def _apply(terms: Terms, draft: Draft, offers: Sequence[Offer], keep_cost: float | None, lang: str) -> Task[str]:
    """The glossary outranks the bags: if the revision costs a term, the offers that touch terms are left out."""
    words, taken = split_words(draft.text), terms.places(draft.text)
    in_terms = {at for at, word in enumerate(words) if any(start <= word.start < end for start, end in taken)}
    for chosen in (offers, [offer for offer in offers if not offer.places & in_terms]):
        if not chosen:
            break
        slots = slots_of(draft.text, words, [offer.options for offer in chosen], keep_cost)
        text = yield from choose(terms.writer, draft.source, slots)
        swaps = [
            swap for offer in chosen if offer.rule and offer.rule.is_plain for swap in _swaps(offer, draft.text, text)
        ]
        text = yield from fitted(terms.writer, draft.source, text, swaps, (terms.source_lang, lang))
        if terms.faults(text) <= terms.faults(draft.text):
            return text
    return draft.text


def _is_same_order(change: Change, old: str, new: str, lang: str) -> bool:
    """An order to one person may be spelled like a commoner word, and the model reads on from that: "Entre", "Pass"."""
    was, now = split_words(old[slice(*change.old)]), split_words(new[slice(*change.new)])
    if not (was and now) or not opens_sentence(old, change.old[0]):
        return False
    return in_other_form(was[0].text.lower(), "polite-order", "order", lang) == now[0].text.lower()


def _is_left_undone(offer: Offer, words: Sequence[Word], made: Sequence[Change]) -> bool:
    """Grammar had no form of the new word for the place."""
    word = words[min(offer.places)]
    is_changed = any(change.old[0] <= word.end and word.start <= change.old[1] for change in made)
    return bool(offer.rule and offer.rule.listed_word) and not is_changed


def _loses_plural(offer: Offer, text: str, lang: str) -> bool:
    if not (offer.rule and offer.rule.listed_word):
        return False
    word = split_words(text)[min(offer.places)]
    wordings = (each.text for edits in offer.options for each in edits.values())
    swap = Swap((word.start, word.end), word.text, offer.rule.listed_word)
    return all(loses_plural(text, swap, new, lang) for new in wordings)


def _swaps(offer: Offer, old: str, new: str) -> Iterator[Swap]:
    """Where the option that was picked stands in `new`."""
    words = split_words(old)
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


def _clause_of(words: Sequence[Word], change: Change) -> range:
    breaks = [(at, word.start) for at, word in enumerate(words) if word.breaks_clause]
    first = max((at for at, start in breaks if start < change.old[0]), default=0)
    return range(first, min((at for at, start in breaks if start >= change.old[1]), default=len(words)))
