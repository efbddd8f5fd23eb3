"""Plain word lists tip close choices."""

from dataclasses import replace

from ppnmt_cli.bags.bag import Bags, WeightedBag
from ppnmt_cli.models.model import Steering
from ppnmt_cli.pipeline.bags.search import SteeredSearch
from ppnmt_cli.pipeline.edits import changes, with_only
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.thresholds import BAGS


def preferred(search: SteeredSearch, draft: Draft) -> Task[Draft]:
    """Of the steered search's result, only the lists' own words are taken."""
    bags = search.bags
    found = (yield from search.write(draft, Steering(bags.weights(bags.preferences, search.source, _preference))))[0]

    def gain(text: str) -> float:
        return _worth(bags, search.source, text) - _worth(bags, search.source, draft.text)

    if gain(found.text) <= 0:
        return draft
    swaps = [
        change
        for change in changes(draft.text, found.text)
        if change.is_swap and gain(with_only([change], draft.text, found.text)) > 0
    ]
    new = yield from search.agreed(draft, replace(found, text=with_only(swaps, draft.text, found.text)))
    if gain(new.text) <= 0:
        return draft
    verdict = yield from search.judge(draft, new, gain(new.text))
    return new if verdict.is_accepted else draft


def _worth(bags: Bags, source: str, text: str) -> float:
    """In nats. A wanted word counts once, so that repeating it gains nothing."""
    hits = bags.hits(bags.preferences, source, text)
    worth = [(text[hit.start : hit.end], _preference(each, hit.weight)) for each, hit in hits]
    return sum({word: nats for word, nats in worth if nats > 0}.values()) + sum(min(nats, 0) for _, nats in worth)


def _preference(each: WeightedBag, weight: float) -> float:
    """A binding bag's unwanted words are left to the stricter search that follows."""
    return max(weight, 0.0) * BAGS.binding if each.binding else weight * BAGS.listed
