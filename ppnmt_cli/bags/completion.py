"""What a bag leaves unsaid: the other forms of its words, and the words that only look like its pronouns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from ppnmt_cli.bags.patterns import GAP, Counterpart, Element, Rule
from ppnmt_cli.bags.registers import register_for, with_look_alikes
from ppnmt_cli.bags.sets import WordSet
from ppnmt_cli.bags.syntax import Bag, Entry
from ppnmt_cli.bags.word_classes import AS_VERB, NOT_AS_VERB
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import Language, language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.persons import PERSONS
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
    """An unwanted noun is unwanted in all its forms. Only a capital shows that it is one."""
    own, word = language(lang), entry.text
    is_noun = own.capitalises_nouns and word.isalpha() and word.istitle()
    if entry.weight < 0 and is_noun and not is_function_word(word, lang) and lemma(word, lang) == word:
        for form in own.forms_of(word)[1:]:
            if lemma(form, lang) in (word, form) and not own.is_listed_noun(form):
                yield replace(entry, text=form, rule=replace(entry.rule, pattern=(Element(WordSet([form])),)))


def _with_verb(rule: Rule, bag: Bag, lang: str) -> Iterator[Rule]:
    """A pair of two subject pronouns takes the verb along, from before the pronoun or after it."""
    persons = dict(zip(language(lang).subject_pronouns, PERSONS, strict=False))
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
    """A pair of nouns is not for a verb that is spelled alike. Where nouns have capitals, none is."""
    if language(lang).capitalises_nouns or not rule.listed_word or _shared_classes(rule, lang) != ["noun"]:
        return rule
    return replace(rule, pattern=(replace(rule.pattern[0], word_class=NOT_AS_VERB),))


def _shared_classes(rule: Rule, lang: str) -> list[WordClass]:
    shared = frozenset.intersection(*map(language(lang).word_classes, (rule.listed_word, *rule.new_words)))
    return [each for each in INFLECTING if each in shared]


def _in_other_forms(rule: Rule, lang: str) -> Iterator[Rule]:
    """A pair also finds its word's other forms. The pass that applies it puts the new word in that form."""
    own, old, new = language(lang), rule.listed_word, rule.new_words
    if not all(regex.fullmatch(r"[\p{L} *:-]+", each) for each in new):
        return
    if not (shared := _shared_classes(rule, lang)):
        return
    word_class = shared[0]
    forms = [form for form in own.forms_of(old) if form not in (old, *new) and form.isalpha()]
    if shared == ["noun"] and not own.has_tagger:
        forms = [form for form in forms if form in (own.in_number(old, True), own.in_number(old, False))]
    if word_class == "adjective" and lemma(old, lang) != old:
        return
    if word_class == "noun" and any(changes_number(old, each, lang) for each in new):
        forms = [form for form in forms if own.numbers_of(form) == own.numbers_of(old)]
    untagged = AS_VERB if word_class == "verb" else NOT_AS_VERB if shared == ["noun"] else ""
    needed = word_class if own.has_tagger else untagged
    if forms:
        yield replace(rule, pattern=(Element(WordSet(forms), word_class=needed),))
    if word_class == "verb" and (split := own.split_forms(old)):
        yield from _with_distant_particle(rule, split, own)


def _with_distant_particle(rule: Rule, forms: Sequence[tuple[str, str]], own: Language) -> Iterator[Rule]:
    """Only the verb is swapped here. Inflecting the new one moves or removes the particle."""
    verb = Element(WordSet(sorted({form for form, _ in forms})))
    particle = Element(WordSet(sorted({particle for _, particle in forms})))
    any_particle = Element(WordSet(sorted(own.particles | own.verb_prefixes)))
    joiners = Element(WordSet(["-", *own.conjunctions, *own.particle_joiners]), 1, 4)
    ends = Element(anchor="$"), Element(WordSet(list(own.conjunctions)))
    for end in ends:  # A verb that serves two particles stays.
        yield replace(rule, pattern=(verb, GAP, any_particle, joiners, any_particle, end), options=())
    options = tuple((*option, None, None, None) for option in rule.options)
    for end in ends:
        yield replace(rule, pattern=(verb, GAP, particle, end), options=options)


def changes_number(old: str, new: str, lang: str) -> bool:
    """Whether a pair leads from a plural to a singular, or back."""
    before, after = language(lang).numbers_of(old), language(lang).numbers_of(new)
    return bool(before and after) and before.isdisjoint(after)
