"""A German term's word classes, genders and forms, going by its dictionary form alone."""

from functools import lru_cache

from ppnmt_cli.languages.conjugation import Cell, verb_table
from ppnmt_cli.languages.de import verbs
from ppnmt_cli.languages.de.determiners import Determiner, declined_adjective
from ppnmt_cli.languages.de.nouns import SLOTS, STRONG, WEAK, Slot, feminine_of, nouns_of
from ppnmt_cli.languages.de.phrases import NounTerm
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known, lemma, word_forms
from ppnmt_cli.languages.tagging import possible_tags
from ppnmt_cli.languages.words import WordClass, word_class_of_tag

_OFTEN_DECLINED = 0.03
_MOSTLY_DECLINED = 1.0
_SELDOM = 0.03
_RARE_AS_VERB = 0.01
_ADJECTIVE_SUFFIXES = ("bar", "haft", "ig", "isch", "lich", "los", "sam")


@lru_cache(maxsize=16384)
def word_classes(term: str) -> frozenset[WordClass]:
    last = term.split(" ")[-1]
    if last.islower():
        declined = _declined_share(term)
        is_verb = (_is_tagged_as_infinitive(last) and declined <= _OFTEN_DECLINED) or _is_conjugated(last)
        if is_verb and declined < _MOSTLY_DECLINED:
            return frozenset({"verb", "adjective"} if declined > _OFTEN_DECLINED else {"verb"})
        if last == term:
            return frozenset({"adjective", "adverb"} if _is_modifier(term) else ())
    elif last == term:
        # "Speichern" may be a button's label, but "Daten" and "Rahmen" are nouns.
        plain = (noun for noun in nouns_of(term) if term in (noun.lemma, noun.plural))
        is_verb = _is_tagged_as_infinitive(term) and all(noun.gender == "n" and noun.lemma == term for noun in plain)
        return frozenset({"noun", "verb"} if is_verb else {"noun"})
    return frozenset({"noun"} if NounTerm.of(term) else ())


def genders(noun: str) -> str:
    term = NounTerm.of(noun)
    return "".join(dict.fromkeys(each.gender for each in term.nouns)) if term else ""


def numbers_of(noun: str) -> set[bool]:
    term = NounTerm.of(noun)
    return term.numbers() if term else set()


def for_a_woman(noun: str, old: str) -> str | None:
    return feminine_of(noun) if old.endswith("in") and genders(old) == "f" else None


def in_number(noun: str, plural: bool) -> str | None:
    term = NounTerm.of(noun)
    for each in term.nouns if term else ():
        slot = Slot("nom", "p" if plural else each.gender)
        if term and slot in SLOTS and (forms := term.forms(each, slot, Determiner("").adjective_ending(slot))):
            return forms[0]
    return None


def is_collective(noun: str) -> bool:
    term = NounTerm.of(noun)
    head = term.head.lower() if term else ""
    if not head.endswith(("schaft", "personal")):
        return False
    shares, plural = word_frequencies("de", "best"), in_number(head.capitalize(), True) or ""
    return shares.get(plural.lower(), 0.0) < _SELDOM * shares.get(head, 0.0)


@lru_cache(maxsize=4096)
def forms_of(term: str) -> tuple[str, ...]:
    classes, forms = word_classes(term), [term]
    if "verb" in classes:
        forms += verbs.whole_forms(term)
    if "noun" in classes and (phrase := NounTerm.of(term)):
        endings = [(slot, table[slot]) for slot in SLOTS for table in (STRONG, WEAK)]
        forms += [
            form for noun in phrase.nouns for slot, ending in endings for form in phrase.forms(noun, slot, ending)
        ]
    elif "adjective" in classes:
        forms += [declined_adjective(term, ending) for ending in STRONG.values()]
    return tuple(dict.fromkeys(forms))


@lru_cache(maxsize=4096)
def split_forms(term: str) -> tuple[tuple[str, str], ...]:
    return tuple(verbs.split_forms(term)) if "verb" in word_classes(term) else ()


def _likeliest_tag(word: str) -> str:
    return next(iter(possible_tags(word.lower(), "de")), "") if word.isalpha() else ""


def _is_tagged_as_infinitive(word: str) -> bool:
    likeliest, is_new_word = _likeliest_tag(word), word.islower() and not is_known(word, "de")
    if not language("de").is_infinitive(word.lower()) or not (likeliest.startswith("V") or is_new_word):
        return False
    return not likeliest.endswith("(PP)") or lemma(word.lower(), "de") == word.lower()


def _is_modifier(word: str) -> bool:
    likeliest = _likeliest_tag(word)
    if word_class_of_tag(likeliest) in ("adjective", "adverb") or likeliest.endswith("(PP)"):
        return True
    return word_forms("de").get(declined_adjective(word, "em")) == word or word.endswith(_ADJECTIVE_SUFFIXES)


def _is_conjugated(word: str) -> bool:
    """The tagger knows "anzeigen" only as a noun. Yet "daten" is likelier a noun that was typed in lower case."""
    table, shares = verb_table(word, "de"), word_frequencies("de", "best")
    if not any(word_forms("de").get(form) == word for form in table.values() if form != word):
        return False
    is_noun_too = any(noun.plural == word.capitalize() or noun.gender == "m" for noun in nouns_of(word.capitalize()))
    participle = table[Cell("past_participle")].casefold()
    return not is_noun_too or shares.get(participle, 0.0) > _RARE_AS_VERB * shares.get(word.casefold(), 0.0)


def _declined_share(word: str) -> float:
    """ "verschieden" and "erfahren" can be read as infinitives, but "verschiedene" and "erfahrene" are common."""
    shares = word_frequencies("de", "best")
    return shares.get(word.casefold() + "e", 0.0) / shares.get(word.casefold(), 1.0)
