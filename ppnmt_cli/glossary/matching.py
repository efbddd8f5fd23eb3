"""Where one lexicon's terms occur in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

from ppnmt_cli.glossary.entries import Entry
from ppnmt_cli.glossary.lexicon import Lexicon
from ppnmt_cli.glossary.matches import OTHER_SENSE, How, TermMatch, used_as
from ppnmt_cli.languages.inflection import base_forms, plural_guesses
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma, word_forms
from ppnmt_cli.languages.placings import Fit, Usage
from ppnmt_cli.languages.tokens import word_parts
from ppnmt_cli.languages.words import HYPHENS, Word, WordClass, fold

_CLOSENESS = {"exact": 0, "case": 1, "lemma": 2, "fuzzy": 3}


@dataclass
class Tokenised:
    text: str
    source_lang: str
    target_lang: str

    @cached_property
    def tokens(self) -> list[Word]:
        return word_parts(self.text, self.source_lang)

    @cached_property
    def forms(self) -> list[tuple[str, ...]]:
        return [(token.key, *base_forms(token.text, self.source_lang)) for token in self.tokens]

    def usage(self, tokens: Sequence[Word]) -> Usage:
        return language(self.source_lang).usage_at(self.text, tokens[0].start, tokens[-1].end)

    def is_hyphenated(self, start: int, end: int) -> bool:
        """Whether the span is only a part of a hyphenated word."""
        return any(0 <= index < len(self.text) and self.text[index] in HYPHENS for index in (start - 1, end))


def occurrences(sentence: Tokenised, lexicon: Lexicon, *, lenient: bool = False) -> Iterator[TermMatch]:
    """Every occurrence, overlapping or not. `lenient` takes any form of a word, in any case."""
    for first in range(len(sentence.tokens)):
        yield from _split_verbs(sentence, lexicon, first)
        for key, last in _keys_from(sentence, lexicon, first):
            tokens = sentence.tokens[first : last + 1]
            if not lenient and _follows_initial(sentence, first):
                continue
            entries = lexicon.entries(key)
            if key.rpartition(" ")[2] not in sentence.forms[last]:
                entries = entries if sentence.usage(tokens).word_class in ("noun", None) else []
                entries = [singular for entry in entries if (singular := _in_singular(entry, tokens[-1], sentence))]
            bare = language(sentence.target_lang).bare_term
            governed = {bare(term): term[len(bare(term)) + 1 :] for entry in entries for term in entry.targets}
            entries = [entry._replace(targets=tuple(map(bare, entry.targets))) for entry in entries]
            graded = [(_how(sentence, tokens, key, entry, lenient), entry) for entry in entries]
            fitting = [(how, entry) for how, entry in graded if how]
            if fitting and (match := _in_word_class(sentence, tokens, fitting, lexicon, lenient)):
                match = replace(match, governs=governed.get(match.targets[0], "")) if match.targets else match
                has_own_sense = lexicon.name and match.is_required and _has_own_sense(sentence, match)
                yield replace(match, withheld=OTHER_SENSE) if has_own_sense else match


def _split_verbs(sentence: Tokenised, lexicon: Lexicon, first: int) -> Iterator[TermMatch]:
    """Only the verb is matched. It has an object there, so "sich abmelden" is plain "abmelden"."""
    token, lang = sentence.tokens[first], sentence.target_lang
    verbs = [form for form in sentence.forms[first] if lexicon.binding and lexicon.probe(form)[1]]
    if not verbs or language(sentence.source_lang).particles.isdisjoint(
        later.key for later in sentence.tokens[first + 2 :]
    ):
        return
    usage = sentence.usage([token])
    if usage.word_class != "verb" and usage.is_sure:
        return
    for particle, verb in product(
        language(sentence.source_lang).particles_after_object(sentence.text, token.end), verbs
    ):
        for entry in lexicon.entries(f"{verb} {particle}"):
            targets = [term for term in entry.targets if language(lang).word_classes(term) == {"verb"}]
            if targets and entry.word_class in ("verb", None):
                transitive = entry._replace(
                    targets=tuple(language(lang).pattern("^(?&reflexive)").sub("", term) for term in targets)
                )
                how: How = "exact" if verb == token.key else "lemma"
                yield replace(
                    match_of(sentence, token.start, token.end, [(how, transitive)], lexicon), word_class="verb"
                )


def _has_own_sense(sentence: Tokenised, match: TermMatch) -> bool:
    is_inflected = fold(match.source) != fold(match.headword)
    return is_inflected and fold(match.source) in language(sentence.source_lang).plurals_with_own_sense


def _in_word_class(
    sentence: Tokenised, tokens: Sequence[Word], graded: Sequence[tuple[How, Entry]], lexicon: Lexicon, lenient: bool
) -> TermMatch | None:
    """The match with the translations that are for the word as the sentence uses it. Without any, it is withheld."""
    usage, lang = sentence.usage(tokens), sentence.target_lang
    if any(language(sentence.source_lang).is_past_form(entry.source) for _, entry in graded):
        usage = usage._replace(is_state=True)  # An entry such as "requested" is for the participle itself.

    def classes(entry: Entry, term: str) -> frozenset[WordClass]:
        if entry.word_class and not _is_kept(entry):
            return frozenset({entry.word_class})
        guess = language(lang).word_classes if lexicon.binding else language(lang).rough_classes
        return frozenset() if _is_kept(entry) else guess(term)

    def with_fit(entry: Entry, fits: Sequence[Fit]) -> Entry:
        targets = tuple(term for term in entry.targets if usage.fit(classes(entry, term)) in fits)
        forbidden = tuple(term for term in entry.forbidden if usage.fit(classes(entry, term)) != "no")
        return entry._replace(targets=targets, forbidden=forbidden)

    levels: list[list[Fit]] = [["yes"], ["doubtful", "no"]] if lenient else [["yes"], ["doubtful"], ["no"]]
    fits = next((each for each in levels if any(with_fit(entry, each).targets for _, entry in graded)), levels[0])
    if fits == ["no"] and not lexicon.binding:
        return None
    kept = [(how, with_fit(entry, fits)) for how, entry in graded]
    if not (kept := [(how, entry) for how, entry in kept if entry.targets or entry.forbidden]):
        return None
    match = match_of(sentence, tokens[0].start, tokens[-1].end, kept, lexicon)
    if not match.targets:
        return match
    if fits == ["no"] and usage.word_class:
        return replace(match, withheld=used_as(usage.word_class))
    entry = next(entry for _, entry in kept if match.targets[0] in entry.targets)
    possible = language(lang).word_classes(match.targets[0]) if lexicon.binding and not _is_kept(entry) else frozenset()
    if not possible and lexicon.binding and not _is_kept(entry) and usage.word_class == "noun":
        possible = frozenset({"noun"} if language(lang).genders(match.targets[0]) else ())  # No table has it.
    order: list[WordClass | None] = [entry.word_class, usage.word_class, "noun", "verb", "adjective"]
    word_class = next((each for each in order if each in possible), None)
    is_plural = _number(sentence, tokens, match) if word_class == "noun" else None
    may_be = usage.rival if "yes" in fits else usage.word_class
    is_chosen_for_it = not lexicon.name or not word_class or usage.is_guess
    may_be = None if is_chosen_for_it or may_be in possible else may_be
    gender = entry.gender if entry.targets[0] == match.targets[0] else ""
    return replace(match, word_class=word_class, is_plural=is_plural, gender=gender, may_be=may_be)


def _number(sentence: Tokenised, tokens: Sequence[Word], match: TermMatch) -> bool | None:
    """An entry whose two sides differ in number, such as "information" and "Informationen", is taken at its word."""
    lang = sentence.source_lang
    if language(lang).has_grammar:
        numbers = language(lang).numbers_of(match.source)
        is_plural = numbers == {True}
    else:
        follows_head = language(lang).pattern("(?&after_head)").fullmatch
        head = next((before for before, token in pairwise(tokens) if follows_head(token.key)), tokens[-1])
        is_plural = bool(base_forms(head.text, lang)) and language(lang).fits_a_noun(head.key)
    if is_plural and match.how == "lemma":
        return not language(sentence.target_lang).is_collective(match.targets[0])
    is_plural = is_plural or language(lang).is_collective(match.source)
    return is_plural if len(language(sentence.target_lang).numbers_of(match.targets[0])) > 1 else None


def _in_singular(entry: Entry, last: Word, sentence: Tokenised) -> Entry | None:
    """The entry "fittings, Armaturen" as "fitting, Armatur". None unless both its sides are plurals."""
    headword = word_parts(entry.source, sentence.source_lang)[-1]
    lang = sentence.target_lang
    if _is_kept(entry) or last.key not in base_forms(headword.text, sentence.source_lang):
        return None
    if entry.word_class not in (None, "noun") or (headword.text[0].isupper() and not last.text[0].isupper()):
        return None  # A defined term such as "Services" says nothing about a "service".
    if language(lang).has_grammar:
        plurals = [target for target in entry.targets if True in language(lang).numbers_of(target)]
        targets = tuple(filter(None, (language(lang).in_number(target, False) for target in plurals)))
    else:
        targets = tuple(lemma(target, lang) for target in entry.targets if base_forms(target, lang))
    return entry._replace(targets=targets, word_class="noun") if targets else None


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
    match = TermMatch(start, end, source, head.source, allowed, forbidden, binding, how, lexicon.name, head.line)
    return replace(match, is_protected=head.is_protected and binding and how != "lemma")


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
        plurals = [prefix + form for prefix in prefixes for form in plural_guesses(sentence.tokens[last].key)]
        keys, prefixes = [prefix + form for prefix in prefixes for form in sentence.forms[last]], []
        if lexicon.binding:
            yield from ((key, last) for key in plurals if lexicon.probe(key)[0])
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


def _how(sentence: Tokenised, tokens: Sequence[Word], key: str, entry: Entry, lenient: bool) -> How | None:
    if sentence.text[tokens[0].start : tokens[-1].end] == entry.source:
        return "exact"
    words = [word.text for word in word_parts(entry.source, sentence.source_lang)]
    pairs = list(zip(words, tokens, strict=True))
    inflected = [token.key for word, token in pairs if fold(word) != token.key]
    if not lenient:
        recased = [word for word, token in pairs if not _same_case(word, token.text)]
        if recased and (entry.case_sensitive or _is_acronym_and_word(entry.source, key, sentence.source_lang)):
            return None
        verbal = not all(map(language(sentence.source_lang).fits_a_noun, inflected))
        is_singular = key.rpartition(" ")[2] in plural_guesses(tokens[-1].key)
        if verbal and not is_singular and _is_no_verb(entry, sentence, entry.source[0].isupper()):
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
    if entry.word_class == "noun":
        return True
    terms = [term.lower() if ignore_case else term for term in entry.targets or entry.forbidden]
    return _is_kept(entry) or all(_is_no_infinitive(term, sentence.target_lang) for term in terms)


def _is_no_infinitive(term: str, lang: str) -> bool:
    """ "loyer" and "fichier" only end as infinitives do."""
    return language(lang).is_infinitive(term) is False or language(lang).word_classes(term) == {"noun"}
