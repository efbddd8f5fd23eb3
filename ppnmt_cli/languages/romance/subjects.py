"""The subjects that Spanish and Italian leave unwritten, read off the source.

Both texts tell their clauses in much the same order, so the translation's verbs are matched with the source's, in
order. Every verb takes part: "tengo" uses up an "I", and so keeps it from the "tiene" beside it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ppnmt_cli.languages.data_files import read_data, word_list
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.persons import ORDERS, readings
from ppnmt_cli.languages.predicates import Predicate, Subject
from ppnmt_cli.languages.romance.clitics import splits
from ppnmt_cli.languages.words import Token

_FORMS: dict[Subject, set[str]] = {
    "I": {"1sg"},
    "we": {"1pl"},
    "you": {"2sg", "3sg", "2pl"},
    "asked": {"2sg", "3sg"},
    "order": {"order", "polite-order"},
    "third": {"3sg", "3pl"},
    "unsaid": {"1sg", "2sg", "3sg"},
}

# What a match is worth. It loses 1 for each letter between the verb and the place that the source points to.
_SURE_VERB = 36.0
_DOUBTFUL_VERB = 10.0
_LIKE_MEANING = 25.0
_LONE_COPULA = 15.0
_OTHER_SENTENCE = 25.0

_OFTEN_REFLEXIVE = 0.03


class _Verb(NamedTuple):
    place: int
    readings: set[tuple[str, str]]
    worth: float
    is_led_in: bool
    """Whether it opens a clause, or follows a word that verbs follow."""
    is_impersonal: bool
    """ "Se entra por aquí" translates a "you" that is anyone."""


def subjects_of(words: Sequence[Token], placed: Iterable[tuple[float, Predicate]], lang: str) -> dict[int, Subject]:
    """By the verb's place. One whose subject neither text shows is "unsaid"."""
    if not word_list(lang, "before_verb"):
        return {}
    verbs = [verb for place in range(len(words)) if (verb := _verb_at(words, place, lang))]
    # best[n] is the best matching of the predicates so far with the first n verbs.
    best: list[tuple[float, dict[int, Subject]]] = [(0.0, {})] * (len(verbs) + 1)
    for at, predicate in placed:
        row = best[:1]
        for count, verb in enumerate(verbs):
            options = [row[-1], best[count + 1]]
            if (worth := _worth(predicate, at, verb, words, lang)) > 0:
                subject = "third" if verb.is_impersonal else predicate.subject
                options.append((best[count][0] + worth, best[count][1] | {verb.place: subject}))
            row.append(max(options, key=lambda option: option[0]))
        best = row
    unsaid: dict[int, Subject] = {verb.place: "unsaid" for verb in verbs if _has_no_subject(verb, words, lang)}
    return unsaid | {place: subject for place, subject in best[-1][1].items() if subject != "unsaid"}


def _has_no_subject(verb: _Verb, words: Sequence[Token], lang: str) -> bool:
    """It opens its clause. A copula's subject is mostly "it", and that of a verb like "gusta" comes after it."""
    at = verb.place
    if verb.is_impersonal or any(infinitive in word_list(lang, "bare_copulas") for infinitive, _ in verb.readings):
        return False
    while at and words[at - 1].text.lower() in ("no", "non", *word_list(lang, "reflexive")):
        at -= 1
    return not at or words[at - 1].breaks_clause or words[at - 1].text.lower() in word_list(lang, "conjunctions")


def _readings(word: str, lang: str) -> set[tuple[str, str]]:
    orders = {each for verb, _ in splits(word, lang) for each in readings(verb, lang) if each[1] in ORDERS}
    return readings(word, lang) | orders


def _verb_at(words: Sequence[Token], place: int, lang: str) -> _Verb | None:
    word = words[place].spellings(False)[0]
    before = words[place - 1].text.lower() if place else ""
    if not word.islower() or word in word_list(lang, "look_alikes") or before in word_list(lang, "before_noun"):
        return None
    if not (found := _readings(word, lang)):
        return None
    opens_clause = not place or words[place - 1].breaks_clause or words[place].opens_sentence
    is_led_in = opens_clause or before in word_list(lang, "before_verb")
    is_sure = is_led_in or language(lang).is_infinitive(lemma(word, lang))
    follows_reflexive = before in word_list(lang, "reflexive")
    is_impersonal = follows_reflexive and not any(may_be_reflexive(verb, lang) for verb, _ in found)
    return _Verb(place, found, _SURE_VERB if is_sure else _DOUBTFUL_VERB, is_led_in, is_impersonal)


def _worth(predicate: Predicate, at: float, verb: _Verb, words: Sequence[Token], lang: str) -> float:
    start = words[verb.place].start
    if abs(start - at) > _SURE_VERB + _LIKE_MEANING:
        return 0.0
    forms = _FORMS[predicate.subject]
    if not (infinitives := {infinitive for infinitive, form in verb.readings if form in forms}):
        return 0.0
    worth = verb.worth - abs(start - at)
    if any(word.text in ".?!" and min(start, at) < word.start < max(start, at) - 2 for word in words):
        worth -= _OTHER_SENTENCE
    if any(_translates(infinitive, english, lang) for infinitive in infinitives for english in predicate.verbs):
        return worth + _LIKE_MEANING
    if predicate.subject == "order" and not verb.is_led_in:
        return 0.0
    return worth - _LONE_COPULA if infinitives & word_list(lang, "bare_copulas") else worth


def may_be_reflexive(infinitive: str, lang: str) -> bool:
    """By how often its infinitive has the pronoun joined on: "sentirse" is common, and "entrarse" is not."""
    shares = word_frequencies(lang, "best")
    reflexive = infinitive.removesuffix("e") + read_data(lang, "grammar")["reflexive"]
    is_common = shares.get(reflexive, 0.0) > _OFTEN_REFLEXIVE * shares.get(infinitive, 0.0)
    return is_common or infinitive in word_list(lang, "helpers")


def _translates(infinitive: str, english: str, lang: str) -> bool:
    listed = read_data(lang, "grammar")["translations"].items()
    return any(english in given.split() and infinitive in own.split() for given, own in listed)
