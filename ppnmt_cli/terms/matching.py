"""Where one lexicon's terms occur in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ppnmt_cli.languages.facts import language
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.tokens import Token, tokenize
from ppnmt_cli.languages.words import HYPHENS, fold
from ppnmt_cli.terms.lexicon import Lexicon
from ppnmt_cli.terms.matches import How, TermMatch
from ppnmt_cli.wordlists.entries import Entry

_CLOSENESS = {"exact": 0, "case": 1, "lemma": 2, "fuzzy": 3}


@dataclass
class Tokenised:
    text: str
    source_lang: str
    target_lang: str

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text, self.source_lang)

    @cached_property
    def forms(self) -> list[tuple[str, ...]]:
        return [(token.key, *base_forms(token.text, self.source_lang)) for token in self.tokens]

    def is_verb_at(self, index: int) -> bool:
        """Where a word is plainly a verb, the noun's translation does not apply: "Monitor your pulse"."""
        return language(self.source_lang).is_used_as_verb([token.text for token in self.tokens], index)

    def is_hyphenated(self, start: int, end: int) -> bool:
        """Whether the span is only a part of a hyphenated word."""
        return any(0 <= index < len(self.text) and self.text[index] in HYPHENS for index in (start - 1, end))


def occurrences(sentence: Tokenised, lexicon: Lexicon, *, lenient: bool = False) -> Iterator[TermMatch]:
    """Every occurrence, overlapping or not. `lenient` takes any form of a word, in any case."""
    for first in range(len(sentence.tokens)):
        for key, last in _keys_from(sentence, lexicon, first):
            tokens = sentence.tokens[first : last + 1]
            if not lenient and _follows_initial(sentence, first):
                continue
            entries = lexicon.entries(key)
            if not lenient and first == last and sentence.is_verb_at(first):
                entries = [entry for entry in entries if _is_kept(entry) or not _is_no_verb(entry, sentence, True)]
            graded = [(_how(sentence, tokens, key, entry, lenient), entry) for entry in entries]
            if fitting := [(how, entry) for how, entry in graded if how]:
                yield match_of(sentence, tokens[0].start, tokens[-1].end, fitting, lexicon)


def match_of(
    sentence: Tokenised, start: int, end: int, entries: Sequence[tuple[How, Entry]], lexicon: Lexicon
) -> TermMatch:
    """The closest entries give the translations ("Polish" or "polish"), and all of them the bans."""
    how, head = min(entries, key=lambda graded: (not graded[1].targets, _CLOSENESS[graded[0]]))
    forbidden = distinct(term for _, entry in entries for term in entry.forbidden)
    targets = distinct(target for grade, entry in entries if grade == how for target in entry.targets)
    allowed = without(targets, forbidden)
    binding = lexicon.binding and how != "fuzzy"
    source = sentence.text[start:end]
    return TermMatch(start, end, source, head.source, allowed, forbidden, binding, how, lexicon.name, head.line)


def closeness(match: TermMatch) -> int:
    return _CLOSENESS[match.how]


def add_longest_first(chosen: list[TermMatch], candidates: Iterable[TermMatch]) -> None:
    """Add the candidates that overlap nothing chosen. Of two for one span, the first is taken."""
    taken = {index for match in chosen for index in range(match.start, match.end)}
    for match in sorted(candidates, key=lambda match: (match.start - match.end, match.start)):
        if taken.isdisjoint(span := range(match.start, match.end)):
            taken.update(span)
            chosen.append(match)


def distinct(terms: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(terms))


def without(terms: Sequence[str], unwanted: Sequence[str]) -> tuple[str, ...]:
    return tuple(term for term in terms if term not in unwanted)


def _keys_from(sentence: Tokenised, lexicon: Lexicon, first: int) -> Iterator[tuple[str, int]]:
    """The keys of the terms that begin at token `first`, each with its last token."""
    prefixes = [""]
    for last in range(first, len(sentence.tokens)):
        keys, prefixes = [prefix + form for prefix in prefixes for form in sentence.forms[last]], []
        for key in keys:
            present, continues = lexicon.probe(key)
            if present and key:
                yield key, last
            if continues:
                prefixes.append(key + " ")
        if not prefixes:
            return


def _follows_initial(sentence: Tokenised, index: int) -> bool:
    """The "mail" of "e-mail" and the "ray" of "X-ray" are not words of their own."""
    if index == 0:
        return False
    before, token = sentence.tokens[index - 1 : index + 1]
    return len(before.text) == 1 and before.text.isalpha() and sentence.text[token.start - 1] in HYPHENS


def _how(sentence: Tokenised, tokens: Sequence[Token], key: str, entry: Entry, lenient: bool) -> How | None:
    if sentence.text[tokens[0].start : tokens[-1].end] == entry.source:
        return "exact"
    words = [word.text for word in tokenize(entry.source, sentence.source_lang)]
    pairs = list(zip(words, tokens, strict=True))
    inflected = [token.key for word, token in pairs if fold(word) != token.key]
    if not lenient:
        recased = [word for word, token in pairs if not _same_case(word, token.text)]
        if recased and (entry.case_sensitive or _is_acronym_and_word(entry.source, key, sentence.source_lang)):
            return None
        verbal = not all(map(language(sentence.source_lang).fits_a_noun, inflected))
        if verbal and _is_no_verb(entry, sentence, entry.source[0].isupper()):
            return None
    if inflected:
        return "lemma"
    return "exact" if all(word == token.text for word, token in pairs) else "case"


def _same_case(headword: str, word: str) -> bool:
    return all(a == b or a.lower() != b.lower() for a, b in zip(headword, word, strict=False))


def _is_acronym_and_word(headword: str, key: str, lang: str) -> bool:
    """ "IT" and "AIDS" are not "it" and "aids". A longer word in capitals is only a way of typing a glossary."""
    return headword.isupper() and len(headword) <= 4 and key in word_forms(lang)


def _is_kept(entry: Entry) -> bool:
    return entry.targets == (entry.source,)


def _is_no_verb(entry: Entry, sentence: Tokenised, ignore_case: bool) -> bool:
    """A capital marks a German noun, but not on a button's label: "Save", "Speichern"."""
    terms = [term.lower() if ignore_case else term for term in entry.targets or entry.forbidden]
    return _is_kept(entry) or all(language(sentence.target_lang).is_infinitive(term) is False for term in terms)
