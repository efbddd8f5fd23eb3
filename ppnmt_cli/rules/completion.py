"""What a user's bag leaves unsaid: the other forms of its words, and the words that only look like its pronouns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.grammar.tagging import has_tagger
from ppnmt_cli.languages.morphology import (
    WordClass,
    forms_of,
    has_grammar,
    lemma,
    numbers_of,
    split_forms,
    word_classes,
)
from ppnmt_cli.paths import bundled_dir
from ppnmt_cli.rules.patterns import GAP, Element, Rule, Wording
from ppnmt_cli.rules.sets import WordSet
from ppnmt_cli.rules.syntax import Bag, Entry, is_bundled, read_bag

INFLECTING: tuple[WordClass, ...] = ("noun", "verb", "adjective")
_HAVE_LOOK_ALIKES = {"de": {"Sie", "Ihnen", "Ihr", "Ihre"}, "fr": {"vous", "ton"}}


def completed(bag: Bag, source_lang: str, lang: str) -> Bag:
    """The bag as it acts on a translation from `source_lang`. Its own lines outrank the forms that are added."""
    lang = base_language(lang)
    if has_grammar(lang) and not any(map(is_bundled, bag.files[:1])):
        named = {*(entry.text for entry in bag.entries), *(rule.listed_word for rule in bag.rules)}
        is_bare = not any(map(is_bundled, bag.files))
        keeps = _look_alikes(lang) if is_bare and named & _HAVE_LOOK_ALIKES.get(lang, set()) else ()
        others = [other for rule in bag.rules if rule.listed_word for other in _in_other_forms(rule, lang)]
        banned = [other for entry in bag.entries for other in _banned_forms(entry, lang) if other.text not in named]
        bag = replace(bag, rules=(*keeps, *bag.rules, *others), entries=(*bag.entries, *banned))
    return bag.for_source(source_lang)


@cache
def _look_alikes(lang: str) -> tuple[Rule, ...]:
    return read_bag(bundled_dir("bags") / "register" / f"{lang}-look-alikes.txt").rules


def forms_of_address(lang: str) -> list[set[str]]:
    """The words of each register that has a bundled bag."""
    paths = (bundled_dir("bags") / f"{register}-{base_language(lang)}.txt" for register in ("formal", "informal"))
    return [{entry.text for entry in read_bag(path).entries} for path in paths if path.exists()]


def _banned_forms(entry: Entry, lang: str) -> Iterator[Entry]:
    """Whoever bans "Auto" does not want "Autos". Only a German noun's capital shows that it is one."""
    is_noun = lang == "de" and entry.text.isalpha() and entry.text.istitle() and lemma(entry.text, lang) == entry.text
    if entry.weight < 0 and is_noun and not is_bundled(entry.rule.line.file):
        for form in forms_of(entry.text, lang)[1:]:
            if lemma(form, lang) in (entry.text, form) and form.istitle():
                yield replace(entry, text=form, rule=replace(entry.rule, pattern=(Element(WordSet([form])),)))


def _in_other_forms(rule: Rule, lang: str) -> Iterator[Rule]:
    """`Team -> Mannschaft` also finds "des Teams". The pass that applies it puts the new word in that form."""
    old = rule.listed_word
    new = [wording.text for (wording,) in rule.options if isinstance(wording, Wording)]
    if not all(regex.fullmatch(r"[\p{L} -]+", each) or (lang == "de" and numbers_of(each, lang)) for each in new):
        return
    shared = word_classes(old, lang).intersection(*(word_classes(each, lang) for each in new))
    if not (word_class := next((each for each in INFLECTING if each in shared), None)):
        return
    forms = [form for form in forms_of(old, lang) if form not in (old, *new) and form.isalpha()]
    if word_class == "adjective" and lemma(old, lang) != old:
        return
    if word_class == "noun" and any(changes_number(old, each, lang) for each in new):
        forms = [form for form in forms if numbers_of(form, lang) == numbers_of(old, lang)]
    # With no tagger, a noun's plural is easily taken for a verb.
    needed = word_class if has_tagger(lang) or word_class == "verb" else ""
    if forms:
        yield replace(rule, pattern=(Element(WordSet(forms), word_class=needed),))
    if word_class == "verb" and (split := split_forms(old, lang)):
        yield from _with_distant_particle(rule, split)


def _with_distant_particle(rule: Rule, forms: Sequence[tuple[str, str]]) -> Iterator[Rule]:
    """Only the "schalten" of "schalten Sie es aus" is swapped here. Fitting the new verb removes the particle."""
    verb = Element(WordSet(sorted({form for form, _ in forms})))
    particle = Element(WordSet(sorted({particle for _, particle in forms})))
    options = tuple((*option, None, None, None) for option in rule.options)
    for end in Element(anchor="$"), Element(WordSet(["und", "oder"])):
        yield replace(rule, pattern=(verb, GAP, particle, end), options=options)


def changes_number(old: str, new: str, lang: str) -> bool:
    """As `Kunden -> Kundschaft` does."""
    before, after = numbers_of(old, lang), numbers_of(new, lang)
    return bool(before and after) and before.isdisjoint(after)
