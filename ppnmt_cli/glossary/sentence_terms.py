"""Terms that come with one sentence. Someone chose them for it, so they are looked for harder than a lexicon's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ppnmt_cli.glossary.entries import Entry, TermList
from ppnmt_cli.glossary.lexicon import Lexicon
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.matching import Tokenised, add_longest_first, closeness, distinct, occurrences
from ppnmt_cli.languages.compounds import is_seam, splits
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.tokens import key_of
from ppnmt_cli.languages.words import fold


def match_sentence_terms(sentence: Tokenised, terms: Sequence[tuple[str, str]]) -> list[TermMatch]:
    pairs = [(source.strip(), target.strip()) for source, target in terms if source.strip() and target.strip()]
    entries = [Entry(source, (target,)) for source, target in pairs]
    chosen: list[TermMatch] = []
    add_longest_first(chosen, sorted(occurrences(sentence, _lexicon(entries, sentence)), key=closeness))
    if missing := _missing(entries, chosen):
        add_longest_first(chosen, occurrences(sentence, _lexicon(missing, sentence), lenient=True))
        for entry in _missing(missing, chosen):
            add_longest_first(chosen, _inside_words(sentence, entry))
    return _one_target_each(sorted(chosen, key=lambda match: match.start), entries, sentence.source_lang)


def _lexicon(entries: list[Entry], sentence: Tokenised) -> Lexicon:
    return Lexicon.of(TermList(sentence.source_lang, sentence.target_lang, entries))


def _missing(entries: list[Entry], matches: list[TermMatch]) -> list[Entry]:
    found = {fold(match.headword) for match in matches}
    return [entry for entry in entries if fold(entry.source) not in found]


def _inside_words(sentence: Tokenised, entry: Entry) -> Iterator[TermMatch]:
    """The term as a part of "FileMenu", "homepage" or "reinstallation", or as the plural of a word that is there."""
    lang, term = sentence.source_lang, fold(entry.source)
    for token, forms in zip(sentence.tokens, sentence.forms, strict=True):
        word = token.text
        spans = [(0, len(word))] if not set(forms).isdisjoint(base_forms(entry.source, lang)) else []
        for left, right in splits(word, 1, 1) if len(word) < 60 else ():
            visible = is_seam(left, right)
            if visible and fold(left) == term:
                spans.append((0, len(left)))
            elif (visible or _can_precede(fold(left), term, lang)) and term in (fold(right), *base_forms(right, lang)):
                spans.append((len(left), len(word)))
        for start, end in spans:
            yield TermMatch(
                token.start + start, token.start + end, word[start:end], entry.source, entry.targets, how="lemma"
            )


def _can_precede(head: str, term: str, lang: str) -> bool:
    if head in language(lang).word_prefixes:
        return len(term) >= 6
    return min(len(head), len(term)) >= 4 and head in word_forms(lang)


def _one_target_each(matches: list[TermMatch], entries: list[Entry], lang: str) -> list[TermMatch]:
    """A term that is listed as often as it occurs gets its translations in that order."""
    for key in distinct(key_of(match.headword, lang) for match in matches):
        targets = [entry.targets for entry in entries if key_of(entry.source, lang) == key]
        places = [index for index, match in enumerate(matches) if key_of(match.headword, lang) == key]
        if len(targets) == len(places):
            for index, target in zip(places, targets, strict=True):
                matches[index] = replace(matches[index], targets=target)
    return matches
