"""The nouns beside a term, which German joins to it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import takewhile

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.de.compounds import joined, linked
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import Word, fold


def with_neighbours(placing: Placing, match: TermMatch, source: str, text: str, langs: tuple[str, str]) -> Placing:
    """ "safety Absperrorgan" comes back as two nouns side by side, which German writes as one."""
    source_lang, lang = langs
    if not language(lang).capitalises_nouns or " " in placing.term:
        return placing
    before, after = nouns_beside(source, match.start, match.end, source_lang)
    left, right = nouns_beside(text, placing.start, placing.end, lang)
    # A noun that the model set beside its own word is a label, as in "die Spalte Arbeitsplatz".
    left = _joining(left, before, only_copies=bool(placing.old))
    was_left = fold(placing.old) == fold(match.source) and not any(word in source for word in right)
    right = _joining(right, after, only_copies=bool(placing.old) and not was_left)
    # "the page Settings" names a page, where "the page ID" is a compound.
    is_named = match.source.islower() and any(word.istitle() for word in after)
    right = [] if match.is_plural or is_named else right
    if not (left or right):
        return placing
    start, end = placing.start - len(" ".join([*left, ""])), placing.end + len(" ".join(["", *right]))
    if placing.is_loan or not {*map(fold, before + after)}.isdisjoint(map(fold, left + right)):
        own = linked(placing.term) if right and not placing.is_loan else placing.term
        term = "-".join([*reversed(left), own, *right])
    else:
        term = reduce(joined, [*reversed(left), placing.term, *right])
    if right:
        return Placing(start, end, term)
    return replace(placing, start=start, term=term, old=placing.old and f"{left[0]}-{placing.old}")


def _joining(neighbours: Sequence[str], in_source: Sequence[str], only_copies: bool) -> list[str]:
    """The words that the model left in the source language, or else the nearest one."""
    pairs = zip(neighbours, in_source, strict=False)
    copies = [word for word, _ in takewhile(lambda pair: fold(pair[0]) == fold(pair[1]), pairs)]
    return copies or ([] if only_copies or not in_source else list(neighbours[:1]))


def nouns_beside(text: str, start: int, end: int, lang: str) -> tuple[list[str], list[str]]:
    """On each side, the nouns that only spaces part from the span, the nearest first."""
    words = tag(text, lang)
    nouns = [word for word in words if _may_be_noun(word, is_first=word is words[0])]
    before: list[str] = []
    after: list[str] = []
    for word in reversed(nouns):
        if text[word.end : start] == " ":
            before.append(word.text)
            start = word.start
    for word in nouns:
        if text[end : word.start] == " ":
            after.append(word.text)
            end = word.end
    return before, after


def _may_be_noun(word: Word, is_first: bool) -> bool:
    """The tagger takes the words of a name or a label for verbs, adjectives or foreign words."""
    is_odd = word.word_class is not None or word.tag in ("FM", "XY", "UNC") or word.text[1:].isupper()
    return word.text.isalpha() and (word.word_class == "noun" or (is_odd and word.text[0].isupper() and not is_first))
