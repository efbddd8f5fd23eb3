"""What a source sentence shows of whom its verbs are about."""

from typing import Literal, NamedTuple

Subject = Literal["I", "we", "you", "asked", "order", "third", "unsaid"]
"""The reader is "asked" in "I want you to stay"."""

AddressRole = Literal["order", "subject", "object", "joined-subject", "joined-object"]
"""The ways to address the reader. A joined one shares its verb with another subject, or its subject with a verb."""


class Predicate(NamedTuple):
    start: int
    subject: Subject
    verbs: frozenset[str]
    """The dictionary forms of its auxiliaries and its main verb."""
