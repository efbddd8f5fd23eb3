"""Grammar for the rest of the program: word classes, genders, forms, and what must change around a new word.

German, French, Spanish and Italian have it. For another language, each function answers that it does not know.
"""

from functools import lru_cache

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.conjugation import Cell, verb_forms, verb_table
from ppnmt_cli.languages.data_files import word_table
from ppnmt_cli.languages.de import agreement as german_agreement
from ppnmt_cli.languages.de import commands as german_commands
from ppnmt_cli.languages.de import concord as german_concord
from ppnmt_cli.languages.de import government as german_government
from ppnmt_cli.languages.de import references as german_references
from ppnmt_cli.languages.de import verbs as german_verbs
from ppnmt_cli.languages.de import word_classes as german_word_classes
from ppnmt_cli.languages.de.determiners import Determiner, declined_adjective
from ppnmt_cli.languages.de.nouns import SLOTS, STRONG, WEAK, Slot, feminine_of
from ppnmt_cli.languages.de.phrases import NounTerm
from ppnmt_cli.languages.fr import references as french_references
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known, lemma
from ppnmt_cli.languages.placings import Choice, Mentions, Option, Placing, apply_cheapest, choice
from ppnmt_cli.languages.romance import agreement as romance_agreement
from ppnmt_cli.languages.romance import verb_swaps as romance_verb_swaps
from ppnmt_cli.languages.romance.agreement import RomanceTerm
from ppnmt_cli.languages.romance.words import adjective_forms
from ppnmt_cli.languages.tagging import Word, WordClass, tag
from ppnmt_cli.languages.words import WORD

__all__ = [
    "Choice",
    "Option",
    "Placing",
    "Word",
    "WordClass",
    "agreeing",
    "apply_cheapest",
    "as_command",
    "discord",
    "for_a_woman",
    "forms_of",
    "genders",
    "governed",
    "has_grammar",
    "in_number",
    "is_collective",
    "lacks_passive",
    "lemma",
    "mending",
    "noun_after",
    "numbers_of",
    "participle_of",
    "pronoun_genders",
    "referring",
    "rough_classes",
    "split_forms",
    "tag",
    "verb_forms",
    "word_classes",
]

_ROMANCE = ("fr", "es", "it")
_PRONOUNS = {"de": {"er": "m", "ihn": "m", "sie": "f", "es": "n"}, "fr": {"il": "m", "elle": "f"}}
_DISCORD = 15.0
"""Nats against a phrase that does not agree."""
_OFFERED = 3
_SELDOM = 0.03


def has_grammar(lang: str) -> bool:
    return base_language(lang) in ("de", *_ROMANCE)


@lru_cache(maxsize=16384)
def word_classes(term: str, lang: str) -> frozenset[WordClass]:
    """What a term may be, going by its dictionary form alone: "Speichern" is a noun or a verb. Empty if unknown."""
    lang = base_language(lang)
    if lang == "de":
        return german_word_classes.classes_of(term)
    if lang not in _ROMANCE:
        is_verb = language(lang).is_infinitive(term) and is_known(term, lang) and lemma(term, lang) == term
        return frozenset({"verb"}) if is_verb else rough_classes(term, lang)
    is_infinitive = language(lang).is_infinitive(term.lower())
    head = term.lower().split(" ")[0]
    is_noun = head in word_table("fr", "nouns") if lang == "fr" else not is_infinitive
    found: set[WordClass] = {"noun"} if is_noun or RomanceTerm.of(term, lang).is_plural else set()
    if is_infinitive and (not is_noun or lemma(head.removesuffix("r"), lang) == head or head == "se"):
        found.add("verb")
    if head == term.lower() and adjective_forms(head, lang):
        found.add("adjective")
    return frozenset(found or ({"noun"} if " " in term else ()))


def rough_classes(term: str, lang: str) -> frozenset[WordClass]:
    """By the ending alone, which is quick and only rules verbs out."""
    is_infinitive = language(lang).is_infinitive(term.lower())
    return frozenset({"noun", "adjective", "adverb"} if is_infinitive is False else ())


def genders(noun: str, lang: str) -> str:
    """ "m", "f" or "n" for any form of a noun or a noun phrase; several letters, likeliest first; or none."""
    lang = base_language(lang)
    if lang in _ROMANCE:
        return RomanceTerm.of(noun, lang).genders()
    term = NounTerm.of(noun) if lang == "de" else None
    return "".join(dict.fromkeys(each.gender for each in term.nouns)) if term else ""


def numbers_of(noun: str, lang: str) -> set[bool]:
    """Whether a noun is written as a plural. "Benutzer" may be either, and an unknown word is neither."""
    lang = base_language(lang)
    if lang in _ROMANCE:
        return {RomanceTerm.of(noun, lang).is_plural}
    term = NounTerm.of(noun) if lang == "de" else None
    return term.numbers() if term else set()


def for_a_woman(noun: str, old: str, lang: str) -> str | None:
    """The feminine of a German word for a person, if `old` is such a feminine: "Bewerberin" for "Antragstellerin"."""
    is_feminine_form = base_language(lang) == "de" and old.endswith("in") and genders(old, lang) == "f"
    return feminine_of(noun) if is_feminine_form else None


def in_number(noun: str, plural: bool, lang: str) -> str | None:
    """A noun or a noun phrase as a glossary would list it in that number. None if it has no such form."""
    lang = base_language(lang)
    if lang in _ROMANCE:
        romance = RomanceTerm.of(noun, lang)
        return romance.form((romance.genders()[0], plural))
    term = NounTerm.of(noun) if lang == "de" else None
    for each in term.nouns if term else ():
        slot = Slot("nom", "p" if plural else each.gender)
        if term and slot in SLOTS and (forms := term.forms(each, slot, Determiner("").adjective_ending(slot))):
            return forms[0]
    return None


def is_collective(noun: str, lang: str) -> bool:
    """Whether its singular stands for many people, as "Kundschaft" does for "customers"."""
    if base_language(lang) != "de":
        return noun.lower() in language(lang).collectives
    term = NounTerm.of(noun)
    head = term.head.lower() if term else ""
    if not head.endswith(("schaft", "personal")):
        return False
    shares, plural = word_frequencies("de", "best"), in_number(head.capitalize(), True, "de") or ""
    return shares.get(plural.lower(), 0.0) < _SELDOM * shares.get(head, 0.0)


def participle_of(verb: str, lang: str) -> str | None:
    return verb_table(verb.removeprefix("sich ").lower(), lang).get(Cell("past_participle"))


@lru_cache(maxsize=4096)
def forms_of(term: str, lang: str) -> tuple[str, ...]:
    """The term, then its other forms. A German verb's are given with the particle joined: "anmeldet"."""
    lang, classes, forms = base_language(lang), word_classes(term, lang), [term]
    if "verb" in classes:
        forms += german_verbs.whole_forms(term) if lang == "de" else romance_verb_swaps.verb_term_forms(term, lang)
    if lang in _ROMANCE:
        forms += [in_number(term, plural, lang) or term for plural in (False, True) if "noun" in classes]
        forms += adjective_forms(term, lang).values() if "adjective" in classes else ()
    elif lang == "de" and "noun" in classes and (phrase := NounTerm.of(term)):
        endings = [(slot, table[slot]) for slot in SLOTS for table in (STRONG, WEAK)]
        forms += [
            form for noun in phrase.nouns for slot, ending in endings for form in phrase.forms(noun, slot, ending)
        ]
    elif "adjective" in classes:
        forms += [declined_adjective(term, ending) for ending in STRONG.values() if lang == "de"]
    return tuple(dict.fromkeys(forms))


@lru_cache(maxsize=4096)
def split_forms(term: str, lang: str) -> tuple[tuple[str, str], ...]:
    """The forms of a verb whose particle stands apart: ("melden", "an")."""
    is_verb = base_language(lang) == "de" and "verb" in word_classes(term, lang)
    return tuple(german_verbs.split_forms(term)) if is_verb else ()


def agreeing(text: str, placing: Placing, lang: str, word_class: WordClass = "noun") -> list[Choice]:
    """The stretches of `text` that must change for a term to stand in a place, each with its grammatical wordings.

    Only forms of the same words are offered. Empty where the grammar has nothing to say.
    """
    lang = base_language(lang)
    if lang == "de" and word_class == "verb":
        return german_verbs.verb_choices(text, placing)
    if lang == "de" and word_class == "noun":
        return german_agreement.noun_choices(text, placing)
    if lang == "de":
        return german_agreement.adjective_choices(text, placing)
    if lang in _ROMANCE and word_class == "verb":
        return romance_verb_swaps.verb_choices(text, placing, lang)
    if lang in _ROMANCE and word_class == "noun":
        return romance_agreement.noun_choices(text, placing, lang)
    return romance_agreement.adjective_choices(text, placing, lang) if lang in _ROMANCE else []


def noun_after(text: str, end: int, lang: str) -> Word | None:
    """The German noun that an adjective which ends there belongs to."""
    words = tag(text, "de") if base_language(lang) == "de" else ()
    at = german_agreement.past_adjectives(words, sum(word.start < end for word in words))
    return words[at] if at < len(words) and words[at].word_class == "noun" else None


def discord(text: str, placing: Placing, lang: str) -> tuple[int, int] | None:
    """The phrase around a noun that stands in `text`, if its words do not agree."""
    lang = base_language(lang)
    return german_concord.discord(text, placing) if lang == "de" else romance_agreement.discord(text, placing, lang)


def mending(text: str, placing: Placing, lang: str) -> list[Choice]:
    """The wordings that would end a `discord`. The model may insist on its own, if the grammar has misread it."""
    if not discord(text, placing, lang):
        return []
    own, *others = agreeing(text, placing, lang)
    keeping = Option(text[own.start : own.end], _DISCORD)
    options = [option for option in own.options if option.text != keeping.text]
    return [choice(own.start, own.end, [*options[:_OFFERED], keeping]), *others]


def as_command(text: str, placing: Placing, lang: str) -> list[Choice]:
    """For a verb that opens an order or a label in the source, and stands in `text` in its dictionary form."""
    return german_commands.command_choices(text, placing) if base_language(lang) == "de" else []


def governed(text: str, placing: Placing, lang: str) -> list[Choice]:
    """The object of a verb that stands in `text`, if it needs another case."""
    return german_government.object_choices(text, placing) if base_language(lang) == "de" else []


def lacks_passive(text: str, placing: Placing, lang: str) -> bool:
    return base_language(lang) == "de" and german_government.lacks_passive(text, placing)


def referring(text: str, placing: Placing, mentions: Mentions, lang: str) -> list[Choice]:
    """The words beyond a noun's own phrase that stand for it, and are in another gender."""
    if base_language(lang) == "fr":
        return french_references.reference_choices(text, placing, mentions)
    return german_references.reference_choices(text, placing, mentions) if base_language(lang) == "de" else []


def pronoun_genders(text: str, lang: str) -> set[str]:
    """Those of the personal pronouns in it that show one."""
    pronouns = _PRONOUNS.get(base_language(lang), {})
    return {pronouns[word] for word in WORD.findall(text) if word in pronouns}
