"""Duplicates, conflicts and skipped rows in a glossary."""

from collections import defaultdict
from collections.abc import Iterator

from ppnmt_cli.glossary.entries import Entry, Problem, TermList
from ppnmt_cli.languages.tokens import key_of
from ppnmt_cli.languages.words import fold


def audit(terms: TermList) -> list[Problem]:
    """In the order of their lines."""
    problems = list(terms.skipped)
    earlier: dict[str, list[Entry]] = defaultdict(list)
    banned = {fold(term): entry.line for entry in terms.entries if not entry.source for term in entry.forbidden}
    for entry in terms.entries:
        rivals = earlier[key_of(entry.source, terms.source_lang or "en")]
        same = [other for other in rivals if _same_source(entry, other)] if entry.source else rivals
        problems += _repeats(entry, same)
        problems += _contradictions(entry, same, banned)
        rivals.append(entry)
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.line)


def _same_source(a: Entry, b: Entry) -> bool:
    if a.word_class and b.word_class and a.word_class != b.word_class:
        return False
    return a.source == b.source or not (a.case_sensitive or b.case_sensitive)


def _repeats(entry: Entry, earlier: list[Entry]) -> Iterator[Problem]:
    for other in earlier:
        if set(entry.targets) <= set(other.targets) and set(entry.forbidden) <= set(other.forbidden):
            name = entry.source or entry.forbidden[0]
            yield Problem(entry.line, "duplicate", f"{name!r} repeats line {other.line}")
            return
    first = next((other for other in earlier if other.targets), None) if entry.targets else None
    if first and set(first.targets).isdisjoint(entry.targets):
        message = f"{entry.source!r} is {entry.targets[0]!r} here and {first.targets[0]!r} on line {first.line}"
        yield Problem(entry.line, "conflict", f"{message}; either may be used")


def _contradictions(entry: Entry, earlier: list[Entry], banned: dict[str, int]) -> Iterator[Problem]:
    for term in entry.targets:
        if line := banned.get(fold(term)):
            message = f"{term!r} is forbidden everywhere on line {line}; it is still used for {entry.source!r}"
            yield Problem(entry.line, "conflict", message)
    for other in [entry, *earlier] if entry.source else ():
        for wants, bans in ((entry, other), (other, entry)):
            for term in set(wants.targets) & set(bans.forbidden):
                message = f"{term!r} is wanted on line {wants.line} and forbidden on line {bans.line}; the ban holds"
                yield Problem(entry.line, "conflict", message)
