"""Whom and what a source sentence speaks of."""

from typing import NamedTuple

from ppnmt_cli.languages.data_files import word_table


class Person(NamedTuple):
    """What one sentence shows of somebody. All of it may be empty."""

    role: str = ""
    """The noun with the words that describe it: "new director"."""
    name: str = ""
    gender: str = ""
    """ "m" or "f", where a pronoun, a title or a word such as "sister" states it."""
    is_known: bool = False
    """Whether the sentence takes the reader to know who it is, as with a name or "the author"."""
    is_subject: bool = False


class Thing(NamedTuple):
    """A noun that a pronoun may stand for, or such a pronoun."""

    start: int
    end: int
    is_plural: bool | None
    """None for a pronoun that may stand for either, as "one" does."""
    prominence: int = 0
    """Of a noun: the higher, the likelier it is meant."""
    is_pronoun: bool = False
    is_subject: bool = False


def gender_of_name(first_name: str) -> str:
    """Empty for a name that is unknown, or that both women and men have."""
    rows = word_table("", "first_names").get(first_name)
    return rows[0][0] if rows else ""
