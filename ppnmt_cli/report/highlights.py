"""A sentence's two sides, cut into pieces wherever a change, a term or the subject of a finding begins or ends."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import regex

from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.report.changes import changes, sentence_edits
from ppnmt_cli.segments import Check, SentenceResult
from ppnmt_cli.thresholds import RISK

Role = Literal["", "tag", "term", "doubt", "flag"]
Kind = Literal["same", "old", "new", "guess"]
"""A guess is new wording that only a weak match is behind."""
_SUBJECT = regex.compile(r"“([^”]+)”")
_TAG = regex.compile(r"</?\w[^<>]{0,40}>")
_NUMBER = regex.compile(r"\d+(?:[.,:]\d+)*")


@dataclass(frozen=True)
class Piece:
    """A run of text that is displayed in one style."""

    text: str
    kind: Kind = "same"
    role: Role = ""


def source_pieces(sentence: SentenceResult) -> Iterator[Piece]:
    """A term is listed in its base form, so its ending in the source may differ."""
    roles = _tag_roles(sentence.source)
    _mark(roles, sentence.source, (use.source for use in sentence.terms if use.found), "term", ending=r"\p{L}{0,3}")
    _mark(roles, sentence.source, _subjects(sentence, sentence.source), "flag", ending=r"\p{L}{0,3}")
    return _runs(sentence.source, iter(roles), "same")


def target_pieces(sentence: SentenceResult) -> Iterator[Piece]:
    """The diff against the unadapted translation."""
    roles = _tag_roles(sentence.target)
    for _, start, end in sentence.doubtful_words if sentence.doubt >= RISK.risky else ():
        roles[start:end] = ["doubt"] * (end - start)
    _mark(roles, sentence.target, (use.found for use in sentence.terms if use.found), "term", in_words=True)
    _mark(roles, sentence.target, _subjects(sentence, sentence.target), "flag")
    remaining = iter(roles)
    changed = iter(changes(sentence))
    for edit in sentence_edits(sentence):
        if edit.old == edit.new:
            yield from _runs(edit.new, remaining, "same")
            continue
        if edit.old:
            yield Piece(edit.old, "old")
        yield from _runs(edit.new, remaining, "guess" if next(changed).is_guess else "new")


def _tag_roles(text: str) -> list[Role]:
    """Tags are toned down, so that the words stand out."""
    roles: list[Role] = [""] * len(text)
    for tag in _TAG.finditer(text):
        roles[tag.start() : tag.end()] = ["tag"] * len(tag[0])
    return roles


def _subjects(sentence: SentenceResult, text: str) -> Iterator[str]:
    """The words that the findings quote. One that is also quoted in its context is meant only there."""
    for finding in sentence.findings:
        quotes = [quoted.strip("… ") for quoted in _SUBJECT.findall(finding.message)]
        contexts = [quote for quote in quotes if quote in text]
        yield from (quote for quote in quotes if not any(quote != each and quote in each for each in contexts))
        if finding.check is Check.NUMBER:
            yield from _NUMBER.findall(finding.message)


def _mark(
    roles: list[Role], text: str, words: Iterable[str], role: Role, ending: str = "", in_words: bool = False
) -> None:
    """Whole words are preferred. Inside a word, as in a compound, `in_words` looks too, and so does Chinese."""
    for word in filter(None, set(words)):
        if word.lower() not in text.lower():
            continue
        pattern = regex.escape(word)
        found = list(regex.finditer(pattern if _TAG.fullmatch(word) else rf"(?<!\w){pattern}(?!\w)", text))
        if ending and len(word) > 3:
            found = list(regex.finditer(rf"(?i)(?<!\w){pattern}{ending}(?!\w)", text))
        if not found and (in_words or is_unspaced(word[0])):
            found = list(regex.finditer(pattern, text, regex.IGNORECASE))
        for each in found:
            roles[each.start() : each.end()] = [role] * len(each[0])


def _runs(text: str, roles: Iterator[Role], kind: Kind) -> Iterator[Piece]:
    for role, run in groupby(zip(text, roles, strict=False), lambda pair: pair[1]):
        yield Piece("".join(letter for letter, _ in run), kind, role)
