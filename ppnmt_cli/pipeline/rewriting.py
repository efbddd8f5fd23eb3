"""Rewriting a draft along given choices: the model picks, grammar follows, and what breaks the sentence is dropped."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.morphology import Choice, Placing, WordClass, agreeing, has_grammar, word_classes
from ppnmt_cli.pipeline.agreement import decide
from ppnmt_cli.pipeline.choice import choose
from ppnmt_cli.pipeline.enforcement import Terms
from ppnmt_cli.pipeline.weighing import BREAKS, Change, changes, weigh
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.rules.clauses import Word, split_words
from ppnmt_cli.rules.reading import Edits
from ppnmt_cli.rules.revision import slots_of
from ppnmt_cli.rules.word_classes import is_of_class
from ppnmt_cli.runtime.tasks import Task

_FUNCTION_WORD = 5e-4
"""A word's share of general text above which it is taken for grammar, which no article agrees with."""
_ROUNDS = 3


class Offer(NamedTuple):
    options: list[Edits]
    needs_agreement: bool = False
    """Whether it changes one word and leaves the rest of the grammar to us."""

    @property
    def places(self) -> set[int]:
        return set().union(*self.options)


class Rewritten(NamedTuple):
    draft: Draft
    refused: list[Offer]
    """Those that would have broken the sentence."""


def rewrite(terms: Terms, draft: Draft, offers: Sequence[Offer], keep_cost: float | None, lang: str) -> Task[Rewritten]:
    """A clause's changes stand or fall together, since a verb and its pronoun may come from different lines."""
    words, left = split_words(draft.text), list(offers)
    for _ in range(_ROUNDS):
        text = yield from _apply(terms, draft, left, keep_cost, lang)
        weighed = yield from weigh(terms.writer, draft.source, draft.text, text)
        broken = {at for change in weighed if change.harm > BREAKS for at in _clause_of(words, change)}
        if not broken:
            return Rewritten(replace(draft, text=text), [offer for offer in offers if offer not in left])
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
        swaps = [swap for offer in chosen if offer.needs_agreement for swap in _swaps(offer, draft.text, text)]
        text = yield from with_agreement(terms, draft, text, swaps, lang)
        if terms.faults(text) <= terms.faults(draft.text):
            return text
    return draft.text


def _swaps(offer: Offer, old: str, new: str) -> Iterator[Change]:
    """Where the option that was picked stands in `new`."""
    words = split_words(old)
    start, end = words[min(offer.places)].start, words[max(offer.places)].end
    shift = sum(len(range(*each.new)) - len(range(*each.old)) for each in changes(old, new) if each.old[1] <= start)
    for edits in offer.options:
        wording = " ".join(filter(None, (edits[at].text for at in sorted(edits))))
        if wording and (at := new.find(wording, max(start + shift - 2, 0))) >= 0:
            yield Change((start, end), (at, at + len(wording)))
            return


def with_agreement(terms: Terms, draft: Draft, text: str, swaps: Sequence[Change], lang: str) -> Task[str]:
    """`text`, which is the draft with some words swapped, with the articles, adjectives and verbs that they need."""
    choices = [each for swap in swaps if has_grammar(lang) for each in _agreeing(draft.text, text, swap, lang)]
    return (yield from decide(terms.writer, draft.source, text, choices)) if choices else text


def _agreeing(old: str, new: str, swap: Change, lang: str) -> list[Choice]:
    was, term = old[slice(*swap.old)], new[slice(*swap.new)]
    is_in_compound = "-" in new[swap.new[0] - 1 : swap.new[0]] + new[swap.new[1] : swap.new[1] + 1]
    if not (was and term) or is_in_compound or any(is_function_word(side.split()[0], lang) for side in (was, term)):
        return []
    words = split_words(old)
    last = next(at for at, word in enumerate(words) if word.end >= swap.old[1])
    if words[last].opens_sentence and "noun" not in word_classes(was, lang):
        return []
    kinds: tuple[WordClass, ...] = ("noun", "verb")
    for kind in kinds:
        is_loan = kind == "noun" and was[0].isupper() and not word_classes(term, lang)
        if is_of_class(words, last, kind, lang) and (kind in word_classes(term, lang) or is_loan):
            return agreeing(new, Placing(*swap.new, term, old=was), lang, kind)
    return []


def is_function_word(word: str, lang: str) -> bool:
    return word_frequencies(lang).get(word.casefold(), 0.0) > _FUNCTION_WORD and "noun" not in word_classes(word, lang)


def _clause_of(words: Sequence[Word], change: Change) -> range:
    breaks = [(at, word.start) for at, word in enumerate(words) if word.breaks_clause]
    first = max((at for at, start in breaks if start < change.old[0]), default=0)
    return range(first, min((at for at, start in breaks if start >= change.old[1]), default=len(words)))
