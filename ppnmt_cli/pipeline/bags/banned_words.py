"""Ways to be rid of a draft's unwanted words where no pair says how."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ppnmt_cli.bags.bag import PREFERENCE
from ppnmt_cli.bags.matching import Rewording
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.clauses import clause_words
from ppnmt_cli.languages.words import ClauseWord
from ppnmt_cli.models.model import Steering
from ppnmt_cli.pipeline.bags.search import SteeredSearch
from ppnmt_cli.pipeline.bags.swap_classes import is_grammar_word
from ppnmt_cli.pipeline.edits import Change, choose_by_search, judge, with_only
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task

# In nats, at a strength of 1.
_AVERSION = 6.0
_WANTED_PRICE = 7.0
"""How much less likely than an unwanted word a wanted one may be. Beyond it, the source does not call for it."""
_OTHER_PRICE = 2.0
"""The same for a word that no bag lists."""

_RERANKED = 4


class BannedWords:
    def __init__(self, search: SteeredSearch) -> None:
        self._search, self._soundness = search, search.soundness
        self._writer, self._bags, self._source = search.writer, search.bags, search.source

    def swap_words(self, draft: Draft) -> Task[Draft]:
        """Of the wanted words, the model picks the likeliest for each unwanted one's place. It may yet be refused."""
        wanted = [text for text in self._bags.wanted(self._source) if not is_grammar_word(text, self._bags.lang)]
        for each, hit in sorted(self._bags.unwanted(self._source, draft.text), key=lambda pair: -pair[1].start):
            if each.has_pairs or (each, hit) not in self._bags.unwanted(self._source, draft.text):
                continue
            words = clause_words(draft.text)
            places = [at for at, word in enumerate(words) if hit.start <= word.start < hit.end]
            if options := _like_words(words, places, wanted):
                text = yield from choose_by_search(
                    self._writer, draft.source, draft.text, edits_of(draft.text, words, [options])
                )
                if new := (yield from self._best(draft, [replace(draft, text=text)], abs(each.force))):
                    draft = new
        return draft

    def search_again(self, draft: Draft, force: float, shift: bool) -> Task[Draft | None]:
        """From the start of the clause that has the first unwanted word."""
        position = min(hit.start for _, hit in self._bags.unwanted(self._source, draft.text))
        tries = yield from self._search.write(draft, self._guide(force, shift), position, _RERANKED)
        return (yield from self._best(draft, tries, force))

    def _best(self, draft: Draft, tries: Sequence[Draft], force: float) -> Task[Draft | None]:
        """The first result that has fewer unwanted words, and that the model finds a fair translation."""
        count = len(self._bags.unwanted(self._source, draft.text))
        for found in sorted(tries, key=partial(self._rank, draft)):
            if len(self._bags.unwanted(self._source, found.text)) >= count or self._soundness.dodges(draft, found):
                continue
            if not self._writer.setup.settings.verify:
                return found
            needed = self._soundness.needed(draft, found)
            new = yield from self._search.agreed(draft, replace(found, text=with_only(needed, draft.text, found.text)))
            if len(self._bags.unwanted(self._source, new.text)) < count and self._search.is_sound(draft, new):
                verdict = yield from judge(self._writer, draft, new)
                if verdict.is_accepted and all(self._is_affordable(each, new.text, force) for each in verdict.changes):
                    return new
        return None

    def _is_affordable(self, change: Change, text: str, force: float) -> bool:
        hits = self._bags.hits(self._bags.binding, self._source, text)
        has_wanted = any(hit.weight > 0 and change.new[0] <= hit.start < change.new[1] for _, hit in hits)
        price = change.price + max(change.harm, 0.0)
        return price < (_WANTED_PRICE if has_wanted else _OTHER_PRICE) * max(force, 1.0)

    def _guide(self, force: float, shift: bool) -> Steering:
        weights = self._bags.weights(
            self._bags.binding,
            self._source,
            lambda _, weight: weight * (_AVERSION if weight < 0 else PREFERENCE[True]),
        )
        return Steering(weights, force, shift)

    def _rank(self, old: Draft, new: Draft) -> tuple[int, int, float]:
        """Steering proposes, and the model's own score decides: it knows which verb goes with the new pronoun."""
        left = len(self._bags.unwanted(self._source, new.text))
        return left, max(self._soundness.unanswered(old, new), 0), -new.log_prob


def _like_words(words: Sequence[ClauseWord], places: Sequence[int], wanted: Sequence[str]) -> list[Rewording]:
    """The `wanted` words that are capitalised as the words at `places` are, each in their stead."""
    is_capital = words[places[0]].text[0].isupper()
    rest = dict.fromkeys(places[1:], Wording(""))
    return [{places[0]: Wording(text)} | rest for text in wanted if text[0].isupper() == is_capital]
