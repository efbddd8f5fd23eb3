"""What a German term may be, going by its dictionary form alone."""

from ppnmt_cli.languages.conjugation import Cell, verb_table
from ppnmt_cli.languages.de.determiners import declined_adjective
from ppnmt_cli.languages.de.nouns import nouns_of
from ppnmt_cli.languages.de.phrases import NounTerm
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known, lemma, word_forms
from ppnmt_cli.languages.tagging import WordClass, possible_tags, word_class_of_tag

_OFTEN_DECLINED = 0.03
_MOSTLY_DECLINED = 1.0
_RARE_AS_VERB = 0.01
_ADJECTIVE_SUFFIXES = ("bar", "haft", "ig", "isch", "lich", "los", "sam")


def classes_of(term: str) -> frozenset[WordClass]:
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
    is_declined = word.endswith("n") and _declined_share(word) > _OFTEN_DECLINED
    is_listed = word_forms("de").get(declined_adjective(word, "em")) == word
    return is_declined or is_listed or word.endswith(_ADJECTIVE_SUFFIXES)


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
