"""What a user's bag leaves unsaid: the other forms of its words, and the words that only look like its pronouns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from ppnmt_cli.bags.patterns import GAP, Counterpart, Element, Rule
from ppnmt_cli.bags.registers import register_for, with_look_alikes
from ppnmt_cli.bags.sets import WordSet
from ppnmt_cli.bags.syntax import Bag, Entry
from ppnmt_cli.bags.word_classes import AS_VERB, NOT_AS_VERB
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.de.nouns import listed
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.persons import PERSONS, SUBJECT_PRONOUNS
from ppnmt_cli.languages.words import WordClass

INFLECTING: tuple[WordClass, ...] = ("noun", "verb", "adjective")


def completed(bag: Bag, source_lang: str, lang: str) -> Bag:
    """The bag as it acts on a translation from `source_lang`. Its own lines outrank the forms that are added."""
    lang = base_language(lang)
    if language(lang).has_grammar:
        bag = with_look_alikes(bag, lang)
        others = [other for rule in bag.rules if rule.listed_word for other in _in_other_forms(rule, lang)]
        banned = [other for entry in bag.entries for other in _banned_forms(entry, lang) if other.text not in bag.words]
        own = [each for rule in bag.rules for each in (*_with_verb(rule, bag, lang), _as_noun(rule, lang))]
        bag = replace(bag, rules=(*own, *others), entries=(*bag.entries, *banned))
    return bag.for_source(source_lang)


def _banned_forms(entry: Entry, lang: str) -> Iterator[Entry]:
    """Whoever bans "Auto" does not want "Autos". Only a German noun's capital shows that it is one."""
    is_noun = lang == "de" and entry.text.isalpha() and entry.text.istitle() and lemma(entry.text, lang) == entry.text
    if entry.weight < 0 and is_noun:
        for form in language(lang).forms_of(entry.text)[1:]:
            is_other_noun = any(noun.lemma == form for noun in listed(form))  # "Reis" and "Reise"
            if lemma(form, lang) in (entry.text, form) and not is_other_noun:
                yield replace(entry, text=form, rule=replace(entry.rule, pattern=(Element(WordSet([form])),)))


def _with_verb(rule: Rule, bag: Bag, lang: str) -> Iterator[Rule]:
    """A pair of two subject pronouns takes the verb along, from before the pronoun or after it."""
    persons = dict(zip(SUBJECT_PRONOUNS.get(lang, ()), PERSONS, strict=False))
    old, new = rule.listed_word, " ".join(rule.new_words)
    if old not in persons or new not in persons:
        return
    if old not in bag.pattern_words and not register_for({old}, {new}, lang):
        forms = WordSet(conjugations=[(persons[old], persons[new])])
        verb, pronoun, wording = Element(forms, word_class="verb"), rule.pattern[0], rule.options[0][0]
        hyphen = Element(WordSet(["-"]), least=0)
        yield Rule((verb, hyphen, pronoun), ((Counterpart(forms), None, wording),), rule.line, rule.condition)
        yield Rule((pronoun, GAP, verb), ((wording, None, Counterpart(forms)),), rule.line, rule.condition)


def _as_noun(rule: Rule, lang: str) -> Rule:
    """`produit -> article` is not for "l'usine produit"."""
    if lang != "fr" or not rule.listed_word or _shared_classes(rule, lang) != ["noun"]:
        return rule
    return replace(rule, pattern=(replace(rule.pattern[0], word_class=NOT_AS_VERB),))


def _shared_classes(rule: Rule, lang: str) -> list[WordClass]:
    shared = (
        language(lang)
        .word_classes(rule.listed_word)
        .intersection(*(language(lang).word_classes(each) for each in rule.new_words))
    )
    return [each for each in INFLECTING if each in shared]


def _in_other_forms(rule: Rule, lang: str) -> Iterator[Rule]:
    """`Team -> Mannschaft` also finds "des Teams". The pass that applies it puts the new word in that form."""
    old, new = rule.listed_word, rule.new_words
    if not all(
        regex.fullmatch(r"[\p{L} -]+", each) or (lang == "de" and language(lang).numbers_of(each)) for each in new
    ):
        return
    if not (shared := _shared_classes(rule, lang)):
        return
    word_class = shared[0]
    forms = [form for form in language(lang).forms_of(old) if form not in (old, *new) and form.isalpha()]
    if shared == ["noun"] and not language(lang).has_tagger:
        forms = [
            form
            for form in forms
            if form in (language(lang).in_number(old, True), language(lang).in_number(old, False))
        ]
    if word_class == "adjective" and lemma(old, lang) != old:
        return
    if word_class == "noun" and any(changes_number(old, each, lang) for each in new):
        forms = [form for form in forms if language(lang).numbers_of(form) == language(lang).numbers_of(old)]
    untagged = AS_VERB if word_class == "verb" else NOT_AS_VERB if shared == ["noun"] else ""
    needed = word_class if language(lang).has_tagger else untagged
    if forms:
        yield replace(rule, pattern=(Element(WordSet(forms), word_class=needed),))
    if word_class == "verb" and (split := language(lang).split_forms(old)):
        yield from _with_distant_particle(rule, split)


def _with_distant_particle(rule: Rule, forms: Sequence[tuple[str, str]]) -> Iterator[Rule]:
    """Only the "schalten" of "schalten Sie es aus" is swapped here. Fitting the new verb removes the particle."""
    verb = Element(WordSet(sorted({form for form, _ in forms})))
    particle = Element(WordSet(sorted({particle for _, particle in forms})))
    # In "ein- oder ausschalten" and "aus und wieder ein", the verb serves two particles.
    any_particle, joiner = Element(WordSet(sorted(language("de").verb_prefixes))), Element(WordSet(["und", "oder"]))
    filler = Element(WordSet(["-", "wieder", "dann"]), 0, 2)
    both = verb, GAP, any_particle, filler, joiner, filler, any_particle
    for end in Element(anchor="$"), joiner:
        yield replace(rule, pattern=(*both, end), options=())
    options = tuple((*option, None, None, None) for option in rule.options)
    for end in Element(anchor="$"), joiner:
        yield replace(rule, pattern=(verb, GAP, particle, end), options=options)


def changes_number(old: str, new: str, lang: str) -> bool:
    """As `Kunden -> Kundschaft` does."""
    before, after = language(lang).numbers_of(old), language(lang).numbers_of(new)
    return bool(before and after) and before.isdisjoint(after)
