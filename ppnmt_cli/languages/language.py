"""The interface to a language, with the plain defaults that a language with no folder gets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import regex

from ppnmt_cli.edits import Edit
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.data_files import FOLDER, entries, read_data
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.lemmas import is_known, lemma
from ppnmt_cli.languages.mentions import Person, Thing
from ppnmt_cli.languages.placings import Placing, Usage
from ppnmt_cli.languages.predicates import AddressRole, Predicate, Subject
from ppnmt_cli.languages.words import Token, Word, WordClass

_SLOT = re.compile(r"\(\?&(\w+)\)")


class Language:
    """What the program asks of a language. The folder `CODE/` beside this file states what differs.

    `CODE/language.toml` sets attributes by name. For a tuple or a set it gives a string of entries between spaces, or
    an array. `CODE/patterns.toml` has the words that `pattern` fills in. `CODE/__init__.py` holds a subclass, if
    methods differ too. Any of the three may be left out.
    """

    is_unspaced = False
    length = 1.0
    """Of its texts, in parts of their English translations."""
    omits_question_mark = False
    """Whether a question may well end without one."""
    has_dotless_i = False
    keeps_names = False
    """Whether names can be compared in it: it neither declines nor respells them, and its words are listed."""
    translated_names: frozenset[str] = frozenset()
    """Its names for places, other than countries, that have other names abroad."""
    is_spell_checked = False
    """Whether its dictionary is known to be full enough to find misspellings by."""
    capitalises_nouns = False
    always_capitalised: tuple[str, ...] = ()
    title_case_endings: tuple[str, ...] = ()
    """In a language that gives every word of a heading a capital, those of the participle in "Trigger-Based"."""
    tagger = ""
    """The file name of HanTa's model for it."""
    has_grammar = False
    """Whether a subclass knows its genders and forms, and how words agree."""

    endings: tuple[str, ...] = ("s", "es")
    """Regular ones. They cover jargon that the lemmatiser does not know, and usually spare loading it."""
    paradigms: tuple[tuple[str, ...], ...] = ()
    """Endings that stand for one another on one stem."""
    plurals_with_own_sense: frozenset[str] = frozenset()
    """Mostly not their singular's plural: "terms" are conditions, where a "term" is a period."""
    collectives: tuple[str, ...] = ()
    """Nouns whose singular stands for many people."""
    feminine_endings: tuple[str, ...] = ()
    """They make a word for a man one for a woman."""
    participle_prefix = ""
    particles: frozenset[str] = frozenset()
    """They belong to a verb, and may stand apart from it: the "off" of "switch the device off"."""
    ergative_verbs: frozenset[str] = frozenset()
    """Their object may be their subject instead: "we increased prices", "prices increased". Most languages need two."""
    object_prepositions: tuple[str, ...] = ()
    """Those with which a verb may take its object."""
    auxiliaries: tuple[str, ...] = ()
    """The two verbs that make a perfect tense."""
    verb_prefixes: frozenset[str] = frozenset()
    """Like the particles, they make another verb: "überprüfen" is not "prüfen"."""
    infinitive = ""
    """A pattern that finds a verb as a glossary lists it."""
    infinitive_mark = ""
    has_infinitive_labels = False
    """Whether a button has its verb in the infinitive, and `as_label` can put it there."""
    please = ""
    """What makes an order of the word after it, whatever else that word might be."""

    subject_pronouns: tuple[str, ...] = ()
    """One for each of a verb's six persons, in a language whose verbs always have one."""
    polite_pronouns: tuple[str, ...] = ()
    """Those that are written with a capital wherever they stand."""
    tenses: tuple[str, ...] = ()
    """Those of one word, commonest first, if `conjugation` has tables for the language. They name its columns."""
    literary_tenses: frozenset[str] = frozenset()
    """Their forms yield to any other verb's: "führen" is seldom from "fahren", or "vis" from "voir"."""
    polite_order: tuple[Any, ...] = ()
    """The tense and the index of the form that gives a polite order."""
    conjunctions: tuple[str, ...] = ()
    particle_joiners: tuple[str, ...] = ()
    """What else may stand between two particles that share a verb: "off and then on"."""

    forms_compounds = False
    compound_links = ("", "s", "n", "en", "es", "e")
    derivations: tuple[str, ...] = ()
    """Suffixes that make another word of a noun: a "Produktion" is no "Produkt"."""
    word_prefixes: frozenset[str] = frozenset({"de", "in", "non", "anti"})
    """They are no words of their own, and change a word's sense: "ungültig" is not a compound of "gültig"."""
    has_prepositions_in_terms = False

    before_nouns: frozenset[str] = frozenset()
    """Articles and possessives that no heading ends in."""
    dangling_words: frozenset[str] = frozenset()
    """No sentence ends with them: conjunctions, and articles and prepositions that are nothing else. Case counts."""
    has_negative_concord = False
    """Whether the negators of a clause are one negation, as in "no vi nada"."""
    affirmatives: Mapping[str, str] = {}
    """A negator's pattern, with what is left of it when the sentence says yes: "with" for "without"."""

    number_words: Mapping[str, str] = {}
    """Values, with a pattern for the words that may mean them and that CLDR lacks: "2" with "both|twice"."""
    number_homonyms: frozenset[str] = frozenset()
    """Numerals that are also everyday words: "neuf" is "new"."""
    ordinal_examples: Mapping[str, str] = {}
    """Each ending of an ordinal, with a number that takes it."""
    scale_words: Mapping[str, int] = {}
    """Words such as "million" that CLDR lacks, with their factors."""
    unit_names: Mapping[str, str] = {}
    """Everyday names that CLDR lacks, each with its unit in units.py."""
    other_locales: tuple[str, ...] = ()
    """Their names for units count too."""
    counts_twelve_hours = False
    """Whether "at seven" may be in the evening, even in a region that writes 19:00."""
    clock_phrases: tuple[tuple[str, str, int], ...] = ()
    """Patterns for what stands before and after an hour, and the minutes that it adds: "half past ", "", 30."""

    quotes = ""
    """The outer and the inner pair, then after spaces other valid outer pairs. Babel leaves out CLDR's."""
    pads_guillemets = False
    spaced_marks = ""
    """The punctuation that takes a no-break space before it."""
    keycaps: Mapping[str, str] = {}
    """English names of keys, in lower case and without spaces, with what this language's keyboards show."""

    def __init__(self, code: str) -> None:
        self.code = code
        for trait, codes in read_data("", "traits").items():
            setattr(self, trait, code in entries(codes))
        for name, value in read_data(code, "language").items():
            default = getattr(Language, name)
            is_list = isinstance(default, tuple | frozenset)
            setattr(self, name, type(default)(entries(value)) if is_list else value)

    @property
    def has_tagger(self) -> bool:
        return bool(self.tagger)

    def pattern(self, template: str) -> regex.Pattern[str]:
        """A regular expression in which each `(?&NAME)` is this language's words of that name.

        `patterns.toml` beside this file lists the names. Where a language has no such words, nothing matches there.
        """
        return _compiled(template, self.code)

    def has_words(self, name: str) -> bool:
        """Whether its own `patterns.toml` has words of that name."""
        return bool(read_data(self.code, "patterns").get(name))

    def mended_tags(self, words: Sequence[str], tags: Sequence[str]) -> list[str]:
        """A sentence's tags, without the mistakes that the tagger is known to make."""
        return list(tags)

    # A word's forms

    def dictionary_forms(self, word: str) -> list[str]:
        forms = [word, word.capitalize()] if word.isupper() else [word]
        return [lemma(form, self.code) for form in forms]

    def stems(self, noun: str) -> set[str]:
        """What a noun's endings may be added to."""
        return {noun}

    def adjective_forms(self, term: str) -> list[str]:
        """The inflected forms of a term that looks like an adjective, whether or not a dictionary knows it."""
        return []

    def particle_verbs(self, term: str) -> list[tuple[str, str]]:
        """The ways to read an infinitive as a particle and a verb that may stand apart."""
        return []

    def is_infinitive(self, term: str) -> bool | None:
        """None where that cannot be told."""
        return bool(re.search(self.infinitive, term)) if self.infinitive else None

    def fits_a_noun(self, inflected: str) -> bool:
        """False for a form that no noun has."""
        return True

    def is_past_form(self, term: str) -> bool:
        return False

    def bare_term(self, term: str) -> str:
        """A glossary's verb without its preposition, which goes wherever the object stands: "teilnehmen an"."""
        verb, _, last = term.rpartition(" ")
        return verb if verb and last in self.object_prepositions and "verb" in self.word_classes(verb) else term

    def word_classes(self, term: str) -> frozenset[WordClass]:
        """What a term may be, going by its dictionary form alone: "Speichern" is a noun or a verb. Empty if unknown."""
        is_verb = self.is_infinitive(term) and is_known(term, self.code) and lemma(term, self.code) == term
        return frozenset({"verb"}) if is_verb else self.rough_classes(term)

    def rough_classes(self, term: str) -> frozenset[WordClass]:
        """The same by the ending alone, which is quick and only rules verbs out."""
        return frozenset({"noun", "adjective", "adverb"} if self.is_infinitive(term.lower()) is False else ())

    def genders(self, noun: str) -> str:
        """The gender of a noun or a noun phrase in any form: "m", "f" or "n"; several, likeliest first; or none."""
        return ""

    def numbers_of(self, noun: str) -> set[bool]:
        """Whether a noun is written as a plural. "Benutzer" may be either, and an unknown word is neither."""
        return set()

    def is_only_plural(self, noun: str) -> bool:
        """Whether it is a plural in whatever case it stands. "Kunden" may be one customer."""
        return self.numbers_of(noun) == {True}

    def in_number(self, noun: str, plural: bool) -> str | None:
        """A noun or a noun phrase as a glossary would list it in that number. None if it has no such form."""
        return None

    def for_a_woman(self, noun: str, old: str) -> str | None:
        """The feminine of a word for a person, if `old` is such a feminine: "Bewerberin" for "Antragstellerin"."""
        return None

    def is_listed_noun(self, word: str) -> bool:
        """Whether it is a noun's dictionary form, whatever other noun it may be a form of."""
        return False

    def is_collective(self, noun: str) -> bool:
        """Whether its singular stands for many people, as "Kundschaft" does for "customers"."""
        return noun.lower() in self.collectives

    def conjugated(self, infinitive: str) -> dict[str, list[str]]:
        """Each tense's forms. Empty if the word is no infinitive."""
        return {}

    def guessed_infinitive(self, form: str, tag: str) -> str:
        """For a verb's form whose lemma is not its infinitive. A feminine participle's is the masculine one."""
        return lemma(lemma(form, self.code), self.code)

    def participle_of(self, verb: str) -> str | None:
        return None

    def forms_of(self, term: str) -> tuple[str, ...]:
        """The term, then all its other forms. A verb's are given with the particle joined: "anmeldet"."""
        return (term,)

    def in_front_of(self, word: str, following: str) -> str:
        """A word as it is written before another, in a language where that depends on the other's first sound."""
        return word

    def split_forms(self, term: str) -> tuple[tuple[str, str], ...]:
        """The forms of a verb whose particle stands apart: ("melden", "an")."""
        return ()

    # What a source sentence shows of a term that stands from `start` to `end`

    def usage_at(self, text: str, start: int, end: int) -> Usage:
        return Usage()

    def particles_after_object(self, text: str, verb_end: int) -> Iterable[str]:
        """The particles that may belong to the verb which ends there."""
        return ()

    def is_used_without_object(self, text: str, start: int, end: int) -> bool:
        """Whether one of the `ergative_verbs` says what happens to its subject."""
        return False

    # What context decides

    def person_at(self, text: str, offset: int) -> Person:
        """Whom a word of a source names or describes."""
        return Person()

    def things(self, text: str) -> list[Thing]:
        """A source's nouns that a pronoun may stand for, and the pronouns that may stand for one, in their order."""
        return []

    def referring(self, text: str, word: Word, noun: str, pronoun: Thing) -> list[Edit] | None:
        """What must change for a pronoun of a translation to stand for a noun: itself, and what agrees with it.

        `pronoun` is the source's. None if the word is no such pronoun, or has no form for the noun.
        """
        return None

    def in_gender(self, word: str, gender: str) -> str | None:
        """A word that agrees with a pronoun from afar, such as a participle, in a gender. None for other words."""
        return None

    def verb_share(self, label: str) -> float:
        """How often the first word of a source is a verb as an order has it, from 0 to 1."""
        return 0.0

    def as_label(self, order: str) -> str | None:
        """An order as a button or a heading words it. One that is worded so stays. None if it is neither."""
        return None

    # Who is addressed, and the persons of verbs

    def address_starts(self, source: str, role: AddressRole) -> tuple[int, ...]:
        """Where a source addresses the reader in this way."""
        return ()

    def predicates(self, source: str) -> tuple[Predicate, ...]:
        return ()

    def verb_subjects(self, words: Sequence[Token], placed: Iterable[tuple[float, Predicate]]) -> dict[int, Subject]:
        """Whom a translation's verbs are about, by their places, in a language that leaves subjects unwritten.

        `placed` are the source's predicates, each with its rough offset in the translation.
        """
        return {}

    def joined_order(self, word: str, old: str, new: str) -> str | None:
        """An order with pronouns joined to it, from the form `old` into `new`: "order" or "polite-order"."""
        return None

    def stands_as_noun(self, adjective: str, before: str) -> bool:
        """Whether the word before an adjective makes a noun of it, in a language with no tagger."""
        return False

    def follows_subject(self, before: Sequence[str]) -> bool:
        """Whether the two words before one show it to be a verb, in a language with no tagger."""
        return False

    def pronouns_without_verb(self, words: Sequence[Token]) -> list[Token]:
        """The informal subject pronouns that no verb agrees with."""
        return []

    # What must change around a term in a translation

    def is_content(self, word: Word) -> bool:
        """Whether a term could take this word's place, as it could not an article's or an auxiliary's."""
        return not is_function_word(word.text, self.code)

    def compound_cuts(self, word: str) -> list[int]:
        """Where a compound's parts meet."""
        return []

    def agreeing(self, text: str, placing: Placing, word_class: WordClass = "noun") -> list[Edit]:
        """What must change for a term to stand in a place: its own phrase, in each wording that is grammatical.

        Only forms of the same words are offered. Empty where the term cannot stand there.
        """
        return []

    def dependents(self, text: str, placing: Placing, word_class: WordClass = "noun") -> list[Edit]:
        """The other words that may have been written for the old word, each made by `placings.dependent`.

        Too many do no harm, since a model decides which of them follow the term.
        """
        return []

    def constructions(self, text: str, placing: Placing) -> list[Edit]:
        """Like `dependents`, for a verb whose ways only a model can know: its object in each frame, its auxiliary."""
        return []

    def discord(self, text: str, placing: Placing) -> tuple[int, int] | None:
        """The phrase around a noun that stands in `text`, if its words do not agree."""
        return None


@cache
def language(tag: str) -> Language:
    """The language of a code such as "de" or "de-CH". Its folder is read on first use."""
    if tag != (code := base_language(tag)):
        return language(code)
    if not (code.isalpha() and (FOLDER / code / "__init__.py").is_file()):
        return Language(code)
    package = import_module(f"{__package__}.{code}")
    classes = (each for each in vars(package).values() if isinstance(each, type) and issubclass(each, Language))
    return next((each for each in classes if each.__module__ == package.__name__), Language)(code)


@cache
def _compiled(template: str, code: str) -> regex.Pattern[str]:
    def words(slot: re.Match[str]) -> str:
        shared, own = read_data("", "patterns")[slot[1]], read_data(code, "patterns").get(slot[1], [])
        return f"(?:{'|'.join([*own, *shared]) or '(?!)'})"

    return regex.compile(_SLOT.sub(words, template))
