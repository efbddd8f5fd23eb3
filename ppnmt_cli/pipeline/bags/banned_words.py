"""Ways to be rid of a draft's unwanted words where no pair says how."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ppnmt_cli.bags.matching import Rewording
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import Token
from ppnmt_cli.models.model import Steering
from ppnmt_cli.pipeline.bags.search import SteeredSearch
from ppnmt_cli.pipeline.bags.swap_classes import is_grammar_word
from ppnmt_cli.pipeline.edits import Change, changes, choose_by_search, with_only
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.thresholds import BAGS

_RERANKED = 4


class BannedWords:
    def __init__(self, search: SteeredSearch) -> None:
        self._search = search
        self._writer, self._bags, self._source = search.writer, search.bags, search.source

    def swap_words(self, draft: Draft) -> Task[Draft]:
        """Of the wanted words, the model picks the likeliest for each unwanted one's place. It may yet be refused."""
        wanted = [text for text in self._bags.wanted(self._source) if not is_grammar_word(text, self._bags.lang)]
        for each, hit in sorted(self._bags.unwanted(self._source, draft.text), key=lambda pair: -pair[1].start):
            if each.has_pairs or (each, hit) not in self._bags.unwanted(self._source, draft.text):
                continue
            words = tokenize(draft.text)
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
            if len(self._bags.unwanted(self._source, found.text)) >= count or self._dodges(draft, found):
                continue
            if not self._writer.setup.settings.verify:
                return found
            needed = self._needed(draft, found)
            new = yield from self._search.agreed(draft, replace(found, text=with_only(needed, draft.text, found.text)))
            if len(self._bags.unwanted(self._source, new.text)) < count:
                verdict = yield from self._search.judge(draft, new)
                if verdict.is_accepted and all(self._is_affordable(each, new.text, force) for each in verdict.changes):
                    return new
        return None

    def _is_affordable(self, change: Change, text: str, force: float) -> bool:
        hits = self._bags.hits(self._bags.binding, self._source, text)
        has_wanted = any(hit.weight > 0 and change.new[0] <= hit.start < change.new[1] for _, hit in hits)
        price = change.price + max(change.harm, 0.0)
        return price < (BAGS.wanted_price if has_wanted else BAGS.other_price) * max(force, 1.0)

    def _guide(self, force: float, shift: bool) -> Steering:
        weights = self._bags.weights(
            self._bags.binding,
            self._source,
            lambda _, weight: weight * (BAGS.aversion if weight < 0 else BAGS.binding),
        )
        return Steering(weights, force, shift)

    def _rank(self, old: Draft, new: Draft) -> tuple[int, int, float]:
        """Steering proposes, and the model's own score decides: it knows which verb goes with the new pronoun."""
        left = len(self._bags.unwanted(self._source, new.text))
        return left, max(self._unanswered(old, new), 0), -new.log_prob

    def _needed(self, old: Draft, new: Draft) -> list[Change]:
        """The changes that replace an unwanted word, or give a word another form. The rest is the search's whim."""
        unwanted = [hit for _, hit in self._bags.unwanted(self._source, old.text)]

        # A change of register gives the words around a pronoun another form, and loses none of them.
        is_contrast = any(each.has_pairs for each, _ in self._bags.unwanted(self._source, old.text))

        def lemmas(text: str) -> set[str]:
            return {lemma(word.text.lower(), self._bags.lang) for word in tokenize(text)}

        def is_needed(change: Change) -> bool:
            was, now = old.text[slice(*change.old)], new.text[slice(*change.new)]
            replaced = sum(change.old[0] <= hit.start < change.old[1] for hit in unwanted)
            if replaced:
                is_short = max(len(was.split()), len(now.split())) <= 3 * replaced
                return is_short and (not is_contrast or len(lemmas(was) - lemmas(now)) <= replaced)
            return lemma(was, self._bags.lang) == lemma(now, self._bags.lang) and " " not in was

        return [change for change in changes(old.text, new.text) if change.is_swap and is_needed(change)]

    def _dodges(self, old: Draft, new: Draft) -> bool:
        """A word that merely vanishes leaves a hole. A plain list's word may give way to any other, but a bag with
        pairs is one side of a contrast, and only the other side will do."""
        if self._disguises(old, new):
            return True
        if self._unanswered(old, new) <= 0:
            return False
        is_contrast = any(each.has_pairs for each, _ in self._bags.unwanted(self._source, old.text))
        return is_contrast or len(tokenize(new.text)) < len(tokenize(old.text))

    def _unanswered(self, old: Draft, new: Draft) -> int:
        """How many unwanted words went with no wanted one in their place."""
        before, after = (
            sum(1 for _, hit in self._bags.hits(self._bags.binding, self._source, each.text) if hit.weight > 0)
            + len(self._bags.unwanted(self._source, each.text))
            for each in (old, new)
        )
        return before - after

    def _disguises(self, old: Draft, new: Draft) -> bool:
        """The cheapest way round a ban is the same word in another case or with another ending."""
        banned = {old.text[hit.start : hit.end] for _, hit in self._bags.unwanted(self._source, old.text)}
        added = Counter(word.text for word in tokenize(new.text)) - Counter(word.text for word in tokenize(old.text))
        return any(_is_alike(word.lower(), each.lower()) for word in added for each in banned)


def _is_alike(word: str, banned: str) -> bool:
    shorter, longer = sorted((word, banned), key=len)
    return word == banned or (len(shorter) > 3 and shorter in longer and len(longer) - len(shorter) < 3)


def _like_words(words: Sequence[Token], places: Sequence[int], wanted: Sequence[str]) -> list[Rewording]:
    """The `wanted` words that are capitalised as the words at `places` are, each in their stead."""
    is_capital = words[places[0]].text[0].isupper()
    rest = dict.fromkeys(places[1:], Wording(""))
    return [{places[0]: Wording(text)} | rest for text in wanted if text[0].isupper() == is_capital]
