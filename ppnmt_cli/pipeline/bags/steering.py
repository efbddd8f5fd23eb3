"""The closed loop over one sentence: steer where the bags have something at stake, check, and try again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ppnmt_cli.bags.bag import Bags, WeightedBag
from ppnmt_cli.bags.matching import Matches, match_bag
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.models.model import Steering
from ppnmt_cli.pipeline.bags.banned_words import BannedWords
from ppnmt_cli.pipeline.bags.leftovers import mend_leftovers
from ppnmt_cli.pipeline.bags.pairs import Offer, rewrite
from ppnmt_cli.pipeline.bags.preference import preferred
from ppnmt_cli.pipeline.bags.search import SteeredSearch
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding

_ATTEMPTS = 3


def under_bags(writer: Writer, bags: Bags, strength: float) -> Writer:
    """The thesis's open loop steers every search of a sentence, where the closed loop goes back over a draft."""
    if not bags.all or writer.setup.settings.perturbation.closed_loop:
        return writer
    weights = bags.weights(bags.all, writer.sentence.text, lambda _, weight: weight, capitals=False)
    return replace(writer, steering=(Steering(weights, strength, is_open_loop=True),))


class BagSteering:
    def __init__(self, terms: Terms, bags: Bags) -> None:
        self._writer, self._terms, self._bags = terms.writer, terms, bags
        self._settings, self._source = terms.writer.setup.settings, terms.writer.sentence.text
        self._search = SteeredSearch(terms, bags)
        self._causes: list[Cause] = []
        self._refusals: dict[str, Finding] = {}

    def causes(self, final: Draft) -> list[Cause]:
        if not self._settings.perturbation.closed_loop:
            self._note(self._bags.all, replace(final, text=""), final)
        return self._causes

    def findings(self, final: Draft) -> tuple[Finding, ...]:
        """The words that a pair was refused for, and that still stand. The review reports a listed word itself."""
        listed = {final.text[hit.start : hit.end] for _, hit in self._bags.unwanted(self._source, final.text)}
        refusals = (
            finding
            for words, finding in self._refusals.items()
            if words in final.text and listed.isdisjoint(words.split())
        )
        return *refusals, *self._verbless(final)

    def _verbless(self, final: Draft) -> Iterator[Finding]:
        """A bag may find a pronoun and miss its verb."""
        brought_in = {word for cause in self._causes for word in cause.words}
        for word in language(self._bags.lang).pronouns_without_verb(tokenize(final.text, self._bags.lang)):
            if word.text in brought_in:
                words = " ".join(final.text[word.start :].split()[:4])
                yield Finding(Check.AGREEMENT, f"no verb agrees with “{word.text}” in “{words} …”")

    def revise(self, draft: Draft) -> Task[Draft]:
        for each in self._bags.with_pairs if self._settings.pairs else ():
            for part in self._bags.with_register(each, self._source, draft.text):
                draft = yield from self._apply_pairs(part, draft)
        return draft

    def _apply_pairs(self, each: WeightedBag, draft: Draft) -> Task[Draft]:
        reading = match_bag(each.bag, self._source, draft.text, self._bags.lang)
        if not (offers := list(map(Offer, reading.choices, reading.offered_by))):
            return draft
        revised, refused = yield from rewrite(self._terms, draft, offers, each.keep_cost, self._bags.lang)
        revised = yield from mend_leftovers(self._terms, each.bag, reading, draft, revised)
        for offer in refused if each.binding else ():
            self._note_refusal(offer, reading, draft.text)
        self._note([each], draft, revised)
        return revised

    def _note_refusal(self, offer: Offer, reading: Matches, text: str) -> None:
        assert offer.rule
        line = offer.rule.line
        words = text[reading.words[min(offer.places)].start : reading.words[max(offer.places)].end]
        message = f"“{words}” stays, because the change in {line.place} would break the sentence"
        self._refusals[words] = Finding(Check.REGISTER, message)

    def _note(self, bags: Sequence[WeightedBag], old: Draft, new: Draft) -> None:
        """Record what changed. Among several bags, each answers for its own words."""
        if old.text == new.text:
            return
        before, after = (Counter(word.text for word in tokenize(each.text)) for each in (old, new))
        changed = [*(before - after), *(after - before)]
        for each in bags:
            own = {
                word
                for text in (old.text, new.text)
                for _, hit in self._bags.hits([each] * (len(bags) > 1), self._source, text)
                for word in text[hit.start : hit.end].split()
            }
            if words := tuple(word for word in changed if len(bags) == 1 or word in own):
                self._causes.append(Cause("bag", each.bag.name, words))

    def prefer(self, draft: Draft) -> Task[Draft]:
        if not (self._bags.preferences and self._settings.perturbation.closed_loop):
            return draft
        new = yield from preferred(self._search, draft)
        self._note(self._bags.preferences, draft, new)
        return new

    def drive_out(self, draft: Draft) -> Task[Draft]:
        """Wanted words are tried in the unwanted ones' places. Then the search goes back to the start of a clause."""
        if not self._settings.perturbation.closed_loop:
            return draft
        banned, shift = BannedWords(self._search), self._settings.shift
        if shift:
            has_register = self._settings.pairs and any(map(self._bags.has_own_register, self._bags.with_pairs))
            if not has_register and (register := self._bags.register_of_lists(self._source, draft.text)):
                draft = yield from self._apply_pairs(register, draft)
            swapped = yield from banned.swap_words(draft)
            self._note(self._bags.binding, draft, swapped)
            draft = swapped
        for _ in range(_ATTEMPTS if self._settings.verify else 1):
            if not (unwanted := self._bags.unwanted(self._source, draft.text)):
                break
            force = max(abs(each.force) for each, _ in unwanted)
            if new := (yield from banned.search_again(draft, force, shift)):
                self._note(self._bags.binding, draft, new)
                draft = yield from self.revise(new)
            elif shift:  # The wanted words may have nothing to do with this place.
                shift = False
            else:  # Harder steering would only find words that are too dear.
                break
            if force < 1:  # A low strength asks for the easy changes alone.
                break
        return draft
