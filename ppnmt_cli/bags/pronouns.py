"""The personal pronouns of the languages whose verbs always have one."""

from collections.abc import Sequence
from typing import NamedTuple

from ppnmt_cli.bags.clauses import Word
from ppnmt_cli.languages.codes import base_language

BEFORE_FRENCH_VERBS = frozenset(
    {"ne", "n'", "me", "m'", "nous", "vous", "le", "la", "l'", "les", "lui", "leur", "y", "en"}
)
"""What may stand between any French subject and its verb."""


class Person(NamedTuple):
    """Within a language, forms in the same place of `objects` or `possessives` have the same grammar."""

    subject: str
    verb: int
    """Which of a verb's six forms it takes."""
    objects: tuple[str, ...]
    reflexives: tuple[str, ...]
    possessives: tuple[str, ...]

    @property
    def is_only_subject(self) -> bool:
        return self.subject not in self.objects and self.subject != "ihr"

    def has(self, word: str) -> bool:
        return word in (self.subject, *self.objects, *self.possessives)


def _german(subject: str, verb: int, objects: str, reflexives: str, possessive: str) -> Person:
    stem = possessive.replace("euer", "eur")
    possessives = (possessive, *(stem + ending for ending in ("e", "en", "em", "er", "es")))
    return Person(subject, verb, tuple(objects.split()), tuple(reflexives.split()), possessives)


PRONOUNS = {
    "de": (
        _german("ich", 0, "mich mir", "mich mir", "mein"),
        _german("du", 1, "dich dir", "dich dir", "dein"),
        _german("er", 2, "ihn ihm", "sich", "sein"),
        _german("wir", 3, "uns uns", "uns", "unser"),
        _german("ihr", 4, "euch euch", "euch", "euer"),
        _german("Sie", 5, "Sie Ihnen", "sich", "Ihr"),
    ),
    "fr": (
        Person("je", 0, ("me", "moi"), ("me",), ("mon", "ma", "mes")),
        Person("tu", 1, ("te", "toi"), ("te",), ("ton", "ta", "tes")),
        Person("il", 2, ("le", "lui"), ("se",), ("son", "sa", "ses")),
        Person("nous", 3, ("nous", "nous"), ("nous",), ("notre", "notre", "nos")),
        Person("vous", 4, ("vous", "vous"), ("vous",), ("votre", "votre", "vos")),
    ),
}


def owes_capital_to_place(words: Sequence[Word], at: int, source: str, lang: str) -> bool:
    """ "Sie" has a capital even at the head of a fragment, so there the source's first letter decides."""
    word = words[at]
    if not (word.opens_sentence and word.text[0].isupper()):
        return False
    is_always_capital = any(person.has(word.text) for person in PRONOUNS.get(base_language(lang), ()))
    return not (at == 0 and is_always_capital and source[:1].islower())
