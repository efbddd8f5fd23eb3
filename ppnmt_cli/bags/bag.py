"""A profile's bags together: how much each word is wanted in a sentence, and which unwanted ones a text holds."""

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ppnmt_cli.bags.completion import completed
from ppnmt_cli.bags.conditions import holds
from ppnmt_cli.bags.matching import Hit, match_bag
from ppnmt_cli.bags.patterns import Element, Rule
from ppnmt_cli.bags.registers import forms_of_address, register_for
from ppnmt_cli.bags.sets import WordSet
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.languages.codes import DEFAULT_SOURCE
from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.segments import Check, Finding
from ppnmt_cli.settings import BagRef
from ppnmt_cli.thresholds import BAGS


@dataclass(frozen=True, eq=False)
class WeightedBag:
    bag: Bag
    force: float
    """The profile's weight times the strength."""
    binding: bool

    @cached_property
    def has_pairs(self) -> bool:
        return any(rule.options for rule in self.bag.rules)

    @cached_property
    def wants_words(self) -> bool:
        return any(entry.weight * self.force > 0 for entry in self.bag.entries)

    @property
    def keep_cost(self) -> float | None:
        """What it costs the model to leave a word as it is. At full strength a binding bag does not let it."""
        force = abs(self.force)
        if not self.binding:
            return force * 2
        return BAGS.keep * force / (1 - force) if force < 1 else None


@lru_cache(maxsize=32)
def _with_pairs_of(bag: Bag, register: Bag, source_lang: str, lang: str) -> Bag:
    """The bag's name and exceptions, and the register's pairs."""
    keeps = [rule for rule in bag.rules if not rule.options]
    if register.foreign_conditions(source_lang):  # Nothing then tells a polite pronoun from one that opens a sentence.
        capitals = [word for words in forms_of_address(lang) for word in words if word.istitle()]
        keeps.append(Rule((Element(anchor="^^"), Element(WordSet(capitals))), (), register.rules[0].line))
    return replace(bag, entries=(), rules=(*keeps, *completed(register, source_lang, lang).rules))


def _parts(bag: Bag, ref: BagRef, strength: float) -> list[WeightedBag]:
    """The words under `@advisory` act as a bag of their own."""
    force = ref.weight * strength
    if not (advisory := tuple(entry for entry in bag.entries if entry.is_advisory)):
        return [WeightedBag(bag, force, ref.binding)]
    rest = tuple(entry for entry in bag.entries if not entry.is_advisory)
    keeps = tuple(rule for rule in bag.rules if not rule.options)
    return [
        WeightedBag(replace(bag, entries=rest), force, ref.binding),
        WeightedBag(replace(bag, entries=advisory, rules=keeps), force, binding=False),
    ]


class Bags:
    def __init__(self, refs: Sequence[BagRef], strength: float, lang: str, source_lang: str = DEFAULT_SOURCE) -> None:
        files = [completed(read_bag(ref.path), source_lang or DEFAULT_SOURCE, lang) for ref in refs]
        read = [part for bag, ref in zip(files, refs, strict=True) for part in _parts(bag, ref, strength)]
        self.lang, self.source_lang = lang, source_lang or DEFAULT_SOURCE
        self._hold([each for each in read if each.force])

    def without(self, others: Collection[WeightedBag]) -> "Bags":
        rest = copy(self)
        rest._hold([each for each in self.all if each not in others])
        return rest

    def _hold(self, bags: list[WeightedBag]) -> None:
        self.all = bags
        self.with_pairs = [each for each in self.all if each.force > 0 and each.has_pairs]
        self.binding = [each for each in self.all if each.binding]
        lists = [each for each in self.all if not each.has_pairs]
        self.preferences = [each for each in lists if not each.binding or each.wants_words]

    def weights(
        self,
        bags: Iterable[WeightedBag],
        source: str,
        scale: Callable[[WeightedBag, float], float],
        capitals: bool = True,
    ) -> tuple[tuple[str, float], ...]:
        """The entries that apply to `source`, also with `capitals`. `scale` turns a signed weight into nats."""
        weights: dict[str, float] = {}
        for each in bags:
            for entry in each.bag.entries:
                if "*" not in entry.text and holds(entry.condition, source):
                    for text in dict.fromkeys((entry.text, capitalised(entry.text) if capitals else entry.text)):
                        weights[text] = weights.get(text, 0.0) + scale(each, each.force * entry.weight)
        return tuple(weights.items())

    def hits(self, bags: Iterable[WeightedBag], source: str, text: str) -> list[tuple[WeightedBag, Hit]]:
        """The bags' words in `text`, each with its signed weight."""
        return [
            (each, hit._replace(weight=hit.weight * each.force))
            for each in bags
            for hit in match_bag(each.bag, source, text, self.lang, use_pairs=False).hits
        ]

    def unwanted(self, source: str, text: str) -> list[tuple[WeightedBag, Hit]]:
        hits = self.hits(self.binding, source, text)
        net: dict[tuple[int, int], float] = {}
        for _, hit in hits:
            net[hit.start, hit.end] = net.get((hit.start, hit.end), 0.0) + hit.weight
        return [(each, hit) for each, hit in hits if hit.weight < 0 and net[hit.start, hit.end] < 0]

    def has_own_register(self, each: WeightedBag) -> bool:
        """Whether its patterns deal with forms of address, so that it need not borrow any."""
        own = each.bag.pattern_words
        return bool(own) and any(own & words for words in forms_of_address(self.lang))

    def with_register(self, each: WeightedBag, source: str, text: str) -> list[WeightedBag]:
        """If a bare pair of pronouns acts on `text`: the grammar that it needs, then the bag's other pairs."""
        for rule in () if self.has_own_register(each) else match_bag(each.bag, source, text, self.lang).offered_by:
            if rule.listed_word and (register := register_for({rule.listed_word}, set(rule.new_words), self.lang)):
                rest = replace(each.bag, rules=tuple(other for other in each.bag.rules if other.line != rule.line))
                borrowed = _with_pairs_of(each.bag, register, self.source_lang, self.lang)
                return [replace(each, bag=borrowed), replace(each, bag=rest)]
        return [each]

    def register_of_lists(self, source: str, text: str) -> WeightedBag | None:
        """The grammar for an unwanted form of address, where a list wants the other pronoun."""
        for each, hit in self.unwanted(source, text):
            word = text[hit.start : hit.end]
            if register := register_for({word, word.lower()}, set(self.wanted(source)), self.lang):
                bag = _with_pairs_of(each.bag, register, self.source_lang, self.lang)
                return WeightedBag(bag, abs(each.force), binding=True)
        return None

    def wanted(self, source: str) -> list[str]:
        return [text for text, weight in self.weights(self.all, source, lambda _, weight: weight) if weight > 0]

    def findings(self, source: str, text: str) -> list[Finding]:
        words = dict.fromkeys((text[hit.start : hit.end], each.bag.name) for each, hit in self.unwanted(source, text))
        return [Finding(Check.REGISTER, f"“{word}” goes against the profile (listed in {bag})") for word, bag in words]
