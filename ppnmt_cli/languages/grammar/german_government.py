"""The case of a German verb's object: "Wir helfen Ihnen", but "Wir unterstützen Sie"."""

from collections.abc import Sequence

from ppnmt_cli.languages.grammar.conjugation import infinitive_of
from ppnmt_cli.languages.grammar.german_agreement import written_slots
from ppnmt_cli.languages.grammar.german_clauses import clause_around, finite_verb, subject_pronoun
from ppnmt_cli.languages.grammar.german_nouns import Slot
from ppnmt_cli.languages.grammar.german_phrases import NounTerm, Phrase
from ppnmt_cli.languages.grammar.placings import Choice, Option, Placing, choice
from ppnmt_cli.languages.grammar.tagging import Word, lemma_as, tag, words_within

# No lexicon that we can ship records this, but the class is small and closed.
_DATIVE_VERBS = (
    "ähneln angehören antworten assistieren ausweichen begegnen beipflichten beistehen beitreten beiwohnen danken"
    " dienen drohen entgegenwirken entgehen entsprechen fehlen folgen gefallen gehorchen gehören gelingen genügen"
    " gleichen gratulieren helfen misstrauen nachgehen nachkommen nützen schaden standhalten trauen unterliegen"
    " vertrauen vorangehen vorausgehen vorbeugen widersprechen widerstehen zuhören zusehen zustimmen zuwiderhandeln"
)
_BEFORE_INFINITIVE = "befehlen empfehlen erlauben ermöglichen gestatten raten untersagen verbieten"
"""These put in the dative whoever is to do something."""
_DATIVES = {"mich": ("mir",), "dich": ("dir",), "ihn": ("ihm",), "sie": ("ihnen", "ihr"), "Sie": ("Ihnen",)}
_ACCUSATIVES = {dative: (accusative,) for accusative, datives in _DATIVES.items() for dative in datives}
_WRONG_CASE = 12.0
_UNLISTED = 6.0
"""Nats against keeping a dative after a verb that merely is not listed."""


def object_choices(text: str, placing: Placing) -> list[Choice]:
    """`placing` is a verb that stands in `text`. Its `old` is the word that it replaced, if any."""
    words = tag(text, "de")
    inside = words_within(words, placing.start, placing.end)
    if not inside or words[inside[-1]].word_class != "verb" or " " in placing.term:
        return []
    clause, verb = clause_around(words, inside[-1]), placing.term.lower()
    if _takes_dative(verb) or (verb in _BEFORE_INFINITIVE.split() and _precedes_infinitive(words, clause)):
        case, cost_of_keeping = "dat", _WRONG_CASE
    elif placing.old and _takes_dative(infinitive_of(placing.old, "de", "VV(FIN)")):
        case, cost_of_keeping = "acc", _UNLISTED
    else:
        return []
    at = None if _is_passive(words, clause, inside[-1]) else _object(text, words, clause)
    if at is None:
        return []
    phrase = Phrase(text, words, at)
    if words[at].word_class == "noun":
        start, forms = phrase.start, _in_case(phrase, case)
    else:
        start, forms = words[at].start, list((_DATIVES if case == "dat" else _ACCUSATIVES).get(words[at].text, ()))
    written = text[start : words[at].end]
    if not forms or written in forms:
        return []
    return [choice(start, words[at].end, [*map(Option, forms), Option(written, cost_of_keeping)])]


def lacks_passive(text: str, placing: Placing) -> bool:
    """Whether a verb of the dative has been given a subject in the passive: "Der Antrag wird zugestimmt"."""
    words = tag(text, "de")
    inside = words_within(words, placing.start, placing.end)
    if not inside or not _takes_dative(placing.term):
        return False
    clause = clause_around(words, inside[-1])
    phrases = [(Phrase(text, words, at), words[at].text) for at in clause if words[at].word_class == "noun"]
    cases = [{slot.case for slot in written_slots(*each)} for each in phrases if not each[0].preposition]
    return _is_passive(words, clause, inside[-1]) and bool(cases) and "dat" not in cases[0]


def _takes_dative(verb: str) -> bool:
    return verb.lower() in _DATIVE_VERBS.split()


def _precedes_infinitive(words: Sequence[Word], clause: range) -> bool:
    later = words[clause.stop :]
    return any(word.tag == "PTKZU" or word.tag.endswith("(IZU)") for word in later) and later[0].text == ","


def _is_passive(words: Sequence[Word], clause: range, verb: int) -> bool:
    auxiliaries = (lemma_as(words[at].text, words[at].tag, "de") for at in clause if words[at].tag.startswith("VA"))
    return words[verb].tag.endswith("(PP)") and "werden" in auxiliaries


def _object(text: str, words: Sequence[Word], clause: range) -> int | None:
    """The first noun or pronoun that is neither the subject, nor under a preposition, nor part of another's phrase."""
    found = []
    for at in clause:
        word, phrase = words[at], Phrase(text, words, at)
        is_pronoun = word.tag in ("PPER", "PRF", "PIS", "PDS", "PRELS") or word.text in _DATIVES | _ACCUSATIVES
        is_head = word.word_class == "noun" and not (at + 1 in clause and words[at + 1].tag == "NN")
        follows_noun = phrase.first > clause.start and words[phrase.first - 1].word_class == "noun"
        is_genitive = follows_noun and phrase.written_determiner() in ("des", "eines", "dieses")
        if (is_pronoun or is_head) and not phrase.preposition and not is_genitive:
            found.append(at)
    verb = finite_verb(words, clause)
    has_subject = verb is not None and not words[verb].tag.endswith("(IMP)") and not _shares_subject(words, clause)
    subject = subject_pronoun(words, clause) if verb is not None else None
    if subject is None and has_subject:
        subject = next(iter(found), None)
    return next((at for at in found if at != subject and words[at].text != "es"), None)


def _shares_subject(words: Sequence[Word], clause: range) -> bool:
    return clause.start > 0 and words[clause.start - 1].tag == "KON" and words[clause.start].word_class == "verb"


def _in_case(phrase: Phrase, case: str) -> list[str]:
    word = phrase.words[phrase.noun]
    term = NounTerm.of(word.text)
    forms: list[str] = []
    for gender in sorted({slot.gender for slot in written_slots(phrase, word.text)}):
        slot = Slot(case, gender)
        for noun in term.nouns if term else ():
            nouns = noun.forms(slot, phrase.determiner.adjective_ending(slot))[:1]
            forms += phrase.wordings(phrase.determiner, slot, nouns, word.start)
    return forms
