"""Forms of address. A bag that only names them borrows their grammar from the bundled bags of its language."""

from collections.abc import Set
from dataclasses import replace
from functools import cache
from itertools import permutations

from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.paths import bundled_dir


@cache
def _bundled(name: str) -> Bag | None:
    path = bundled_dir("bags") / f"{name}.txt"
    return read_bag(path) if path.exists() else None


def register_bags(lang: str) -> list[Bag]:
    """Each lists its forms of address, with the subject pronoun first."""
    found = (_bundled(f"{register}-{base_language(lang)}") for register in ("formal", "informal"))
    return [bag for bag in found if bag]


def forms_of_address(lang: str) -> list[set[str]]:
    return [bag.words for bag in register_bags(lang)]


def register_for(unwanted: Set[str], wanted: Set[str], lang: str) -> Bag | None:
    """The bundled bag whose pairs lead from an unwanted form of address to a wanted pronoun."""
    for old, new in permutations(register_bags(lang), 2):
        if unwanted & old.words and new.entries[0].text in wanted:
            return new
    return None


def with_look_alikes(bag: Bag, lang: str) -> Bag:
    """The bag behind the exceptions for words that only look like its pronouns, unless it has them or needs none."""
    if not (exceptions := _bundled(f"register/{base_language(lang)}-look-alikes")):
        return bag
    named = bag.words | {rule.listed_word for rule in bag.rules}
    lines = {rule.line.text for rule in bag.rules}
    if named.isdisjoint(exceptions.words) or any(rule.line.text in lines for rule in exceptions.rules):
        return bag
    return replace(bag, rules=(*exceptions.rules, *bag.rules))
