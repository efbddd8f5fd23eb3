"""Fitting a noun into a German sentence: its case, and the article, adjectives, verb and pronoun that go with it."""

from collections.abc import Iterator, Sequence
from itertools import product

from ppnmt_cli.languages.conjugation import in_number
from ppnmt_cli.languages.de.clauses import (
    clause_around,
    finite_verb,
    has_copula,
    is_finite,
    is_relative_pronoun,
    subject_pronoun,
)
from ppnmt_cli.languages.de.determiners import RELATIVES, adjective_parts, declined_adjective, determiner_of
from ppnmt_cli.languages.de.nouns import CASES, SLOTS, Noun, Slot, nouns_of
from ppnmt_cli.languages.de.phrases import NounTerm, Phrase
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.placings import (
    Choice,
    Option,
    Placing,
    Role,
    cased_like,
    choice,
    fixed,
    opens_sentence,
)
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word

# All in nats.
_RARER_GENDER = 4.0
_OTHER_CASE = 3.0
_CHANGE = 0.5
_DOUBTFUL = 2.0
_PLAINLY_WRONG = 8.0
_COMMON = 1e-6
"""A share of running text."""
_AMONG_VERBS = ("PTKVZ", "PTKZU", "KON")


def noun_choices(text: str, placing: Placing) -> list[Choice]:
    words = tag(text, "de")
    inside = words_within(words, placing.start, placing.end)
    term = NounTerm.of(placing.term)
    if not (term and inside):
        return []
    phrase = Phrase(text, words, inside[0])
    was = written_slots(phrase, placing.old)
    nouns = _readings(term, phrase, was, placing)
    plural = _number(term, list(nouns), phrase, was, placing)
    # "Der Empfangspartei zahlt" is a subject whose gender the model got wrong, and no dative.
    is_attribute = phrase.follows_noun and bool(placing.old) and any(slot.case == "gen" for slot in was)
    is_subject = placing.role.is_subject and not is_attribute and any(slot.case == "nom" for slot in phrase.slots())
    costs = _case_costs(phrase, was, is_sure=not is_subject and bool(nouns_of(placing.old.split(" ")[-1])))
    if is_subject and "nom" in costs:
        costs = {case: (cost + _PLAINLY_WRONG) * (case != "nom") for case, cost in costs.items()}
    elif placing.role.is_object and "nom" in costs and "acc" in costs:
        costs["nom"] += _OTHER_CASE
    options = []
    for (noun, rarity), (case, cost) in product(nouns.items(), costs.items()):
        slot = Slot(case, "p" if plural else noun.gender)
        is_guess = noun not in term.nouns and not (placing.old or placing.gender or plural)
        if slot not in SLOTS or (is_guess and slot not in was):
            continue
        determiner = phrase.determiner
        determiner = determiner.in_other_number() if determiner.form(slot) is None else determiner
        forms = term.forms(noun, slot, determiner.adjective_ending(slot))
        for wording in phrase.wordings(determiner, slot, forms, placing.start):
            is_change = wording != text[phrase.start : placing.end]
            is_long_genitive = len(forms) > 1 and wording.endswith(forms[1])
            options.append(Option(wording, cost + rarity + _CHANGE * is_change + _DOUBTFUL * is_long_genitive))
    if not options:
        return [fixed(placing.start, placing.end, placing.term)]
    is_known = bool(placing.old)
    gender = "p" if plural else next(noun.gender for noun in nouns if noun.gender)
    may_be_subject = placing.role.is_subject or not _follows_subject(phrase)
    others = [*_verb_choices(phrase, inside[-1], costs, was, plural, is_known)] if may_be_subject else []
    pronoun = relative_pronoun_after(words, inside[-1] + 1, may_skip_verbs=is_known)
    if pronoun is not None and (term.nouns or placing.gender):
        # It may belong to an earlier noun.
        cost = _PLAINLY_WRONG if is_known and words[inside[-1] + 1].text == "," else _DOUBTFUL
        others += relative_choices(words, pronoun, gender, was if is_known else set(), cost, placing.role)
    return [choice(phrase.start, placing.end, options), *others]


def written_slots(phrase: Phrase, old: str) -> set[Slot]:
    """What the phrase was written as."""
    slots = phrase.slots()
    term = NounTerm.of(old) if old else None
    own = {slot for noun in term.nouns for slot in noun.slots_of(term.head)} if term else set()
    return slots & own or slots


def _readings(term: NounTerm, phrase: Phrase, was: set[Slot], placing: Placing) -> dict[Noun, float]:
    """The nouns that the term may be, each with its cost."""
    guesses = _as_it_stands(term, phrase, was, placing)
    if placing.gender:
        stated = [noun for noun in term.nouns if noun.gender in (placing.gender, "")]
        return dict.fromkeys(stated or guesses, 0.0)
    nouns = [noun for noun in term.nouns if placing.is_loan and noun.is_foreign] or term.nouns
    # "Daten" has no gender, though it is a form of "Datum" too.
    first = next((noun.gender for noun in nouns if noun.gender), "")
    if term.head.endswith("e") and all(noun.is_adjectival for noun in nouns):
        # "Beschäftigte" is as much a man as a woman, so the sentence's own gender stays.
        first = "m" if any(slot.gender == "m" for slot in was) else "f"
    known = {noun: _RARER_GENDER * (noun.gender not in (first, "")) for noun in nouns}
    is_suspect = placing.is_loan and all(noun.accusative != noun.lemma for noun in known)
    return known | {noun: 0.0 for noun in guesses if not known or (is_suspect and noun not in known)}


def _as_it_stands(term: NounTerm, phrase: Phrase, was: set[Slot], placing: Placing) -> tuple[Noun, ...]:
    """A noun that no table knows keeps the gender that the model gave it. As a loan word, its plural is in -s."""
    head, written = term.head, phrase.text[placing.start : placing.end].split(" ")[-1]
    takes_s = head.istitle() and head.isalpha() and not term.after and not head.endswith(("s", "er", "en", "x", "z"))
    plural = written if written.startswith(head) and written != head else head + "s" * takes_s
    genitive = written if written == head + "s" else head
    shown = [gender for gender in "mnf" if any(slot.gender == gender for slot in was)]
    genders = placing.gender or dict.fromkeys([*shown, *"mnf"] if placing.old or not shown else shown)
    return tuple(Noun(head, gender, head if gender == "f" else genitive, head, plural) for gender in genders)


def _number(term: NounTerm, nouns: Sequence[Noun], phrase: Phrase, was: set[Slot], placing: Placing) -> bool:
    possible = {False for noun in nouns if noun.gender} | {True for noun in nouns if noun.plural or noun.is_adjectival}
    wanted = {placing.plural} if placing.plural is not None else term.numbers() or {False}
    needs_plural = phrase.is_counted or phrase.determiner.form(Slot("nom", "f")) is None
    if needs_plural and True in possible and (placing.plural is not None or not placing.old):
        return True
    numbers = wanted & possible or possible
    return min(numbers & {slot.gender == "p" for slot in was} or numbers)


def _case_costs(phrase: Phrase, was: set[Slot], is_sure: bool) -> dict[str, float]:
    """The cases that the phrase may be in. `is_sure` says that it was written for a noun that the model knows."""
    words, allowed = phrase.words, set(phrase.cases())
    before = words[phrase.first - 1] if phrase.first else None
    clause = clause_around(words, phrase.noun)
    is_compared = before is not None and before.text.lower() in ("als", "wie")
    follows_noun = phrase.follows_noun
    is_label = follows_noun and not phrase.determiner.stem
    if subject_pronoun(words, clause) is not None and not (is_compared or is_label or has_copula(words, clause)):
        allowed.discard("nom")
    shown = {slot.case for slot in was} & allowed
    if not (follows_noun or phrase.preposition or (before and before.text in ("und", "oder", ",", "sowie"))):
        shown = shown - {"gen"} or shown
    costs = {case: 0.0 if case in shown or not shown else _OTHER_CASE for case in CASES if case in allowed}
    if follows_noun and "gen" in shown and phrase.determiner.stem:
        costs = {case: cost + _DOUBTFUL * (case != "gen") for case, cost in costs.items()}
    is_second = phrase.first > 1 and words[phrase.first - 1].text in ("und", "oder", "sowie")
    if is_second and not phrase.determiner.stem and not (is_sure and len(shown) == 1):
        # "mit einem Ventil oder einstweiliger Verfügung": a bare second noun mostly shares the case of the first.
        other = Phrase(phrase.text, words, phrase.first - 2)
        if words[other.noun].word_class == "noun" and (other.preposition or other.determiner.stem):
            shared = {slot.case for slot in written_slots(other, words[other.noun].text)}
            price = _PLAINLY_WRONG if other.preposition and len(shared) == 1 else _OTHER_CASE
            return {case: price * (case not in shared) for case in CASES}
    if not phrase.first and "nom" in costs:
        costs = {case: cost + _DOUBTFUL * (case != "nom") for case, cost in costs.items()}
    return {case: cost for case, cost in costs.items() if case in shown} if is_sure and shown else costs


def _verb_choices(
    phrase: Phrase, last: int, costs: dict[str, float], was: set[Slot], plural: bool, is_known: bool
) -> Iterator[Choice]:
    """If the phrase may be the subject, its verb may need the other number."""
    words, clause = phrase.words, clause_around(phrase.words, phrase.noun)
    kept_number = is_known and {slot.gender == "p" for slot in was} == {plural}
    neighbours = {words[at].text for at in (phrase.first - 1, last + 1) if 0 <= at < len(words)}
    if costs.get("nom", 1.0) or kept_number or neighbours & {"und", "oder", "sowie", "als", "wie"}:
        return
    verb = _verb_of(words, clause)
    if verb is None:
        return
    earlier = [words[at] for at in range(clause.start, phrase.first)]
    is_first = all(word.tag in ("KOUS", "KON") or not word.text.isalnum() for word in earlier)
    if any(word.word_class == "noun" or word.tag in ("PPER", "PDS", "PRELS") for word in earlier) and verb > last:
        return
    is_joined = any(words[at].text == "und" for at in range(last, min(verb, clause.stop)))
    if (is_first or verb == phrase.first - 1) and not (is_joined and not plural):
        is_sure = is_first and (is_known or verb == last + 1)
        for each in verb, *_joined_verbs(words, verb):
            yield from _in_number(words[each], plural, _PLAINLY_WRONG if is_sure else _DOUBTFUL * is_known)


def _follows_subject(phrase: Phrase) -> bool:
    """Whether its clause opens with another phrase that can be a nominative."""
    words = phrase.words
    earlier = range(clause_around(words, phrase.noun).start, phrase.first)
    first = next((at for at in earlier if words[at].word_class == "noun"), None)
    slots = set() if first is None else written_slots(Phrase(phrase.text, words, first), words[first].text)
    return any(slot.case == "nom" for slot in slots)


def _joined_verbs(words: Sequence[Word], verb: int) -> list[int]:
    """The "ist" of "Die Miete steigt und ist jetzt fällig"."""
    at = clause_around(words, verb).stop + 1
    return [at] if at < len(words) and words[at - 1].text in ("und", "oder") and is_finite(words[at]) else []


def _verb_of(words: Sequence[Word], clause: range) -> int | None:
    """A relative clause may stand between the subject and its verb."""
    verb = finite_verb(words, clause)
    verbs = [at for at in clause if words[at].word_class == "verb"]
    if verb is None and not clause.start and len(verbs) == 1 and words[verbs[0]].tag.endswith("(INF)"):
        # The tagger takes the last word of "Die Kunden warten." for an infinitive.
        is_statement = words[0].tag in ("ART", "PPOSAT", "PDAT") and words[clause.stop :][:1] and words[-1].text == "."
        return verbs[0] if is_statement and words[verbs[0] - 1].text != "zu" else None
    if verb is None and clause.stop < len(words) - 1 and words[clause.stop].text == ",":
        resumed = clause_around(words, clause.stop + 1).stop + 1
        return resumed if resumed < len(words) and is_finite(words[resumed]) else None
    return verb


def _in_number(verb: Word, plural: bool, cost_of_keeping: float) -> Iterator[Choice]:
    form = in_number(verb.text, plural, "de")
    if form and form != verb.text.lower():
        options = [Option(verb.text, cost_of_keeping), Option(cased_like(verb.text, form), _CHANGE)]
        yield choice(verb.start, verb.end, options)


def relative_pronoun_after(words: Sequence[Word], at: int, may_skip_verbs: bool) -> int | None:
    """Verbs stand before it in "Er hat das Ventil geprüft, das ..."."""
    while may_skip_verbs and at < len(words) and (words[at].word_class == "verb" or words[at].tag in _AMONG_VERBS):
        at += 1
    if at + 2 >= len(words) or words[at].text not in ",(":
        return None
    is_bracketed = words[at].text == "("
    at += 2 if words[at + 1].tag == "APPR" else 1
    if words[at].text not in RELATIVES.values():
        return None
    # In brackets, only a second determiner shows that the first is a pronoun.
    return at if is_relative_pronoun(words, at) or (is_bracketed and determiner_of(words[at + 1].text)) else None


def relative_choices(
    words: Sequence[Word], at: int, gender: str, was: set[Slot], cost_of_keeping: float, role: Role
) -> Iterator[Choice]:
    """A relative pronoun in another gender, and its clause's verb. `was` is empty if the old noun is not known."""
    pronoun = words[at]
    slots = [slot for slot, form in RELATIVES.items() if form == pronoun.text]
    own = [slot for slot in slots if slot.gender in {each.gender for each in was}]
    if was and not own:
        return
    clause = clause_around(words, at)
    cases = [case for case in CASES if any(slot.case == case for slot in own or slots)]
    if role.clause_has_subject or subject_pronoun(words, clause) is not None or words[at - 1].tag == "APPR":
        cases = [case for case in cases if case != "nom"] or cases
    forms = [RELATIVES[Slot(case, gender)] for case in cases]
    if pronoun.text not in forms:
        yield choice(pronoun.start, pronoun.end, [*map(Option, forms), Option(pronoun.text, cost_of_keeping)])
    if "nom" in cases and own and (gender == "p") not in {slot.gender == "p" for slot in own}:
        yield from _in_number(words[clause[-1]], gender == "p", _DOUBTFUL)


def past_adjectives(words: Sequence[Word], at: int) -> int:
    """The first word from `at` on that is no declined adjective, nor joins two."""
    while at < len(words):
        step = 2 if words[at].text in ("und", "oder", ",", "bis") and at + 1 < len(words) else 1
        if words[at + step - 1].tag != "ADJ(A)" or not words[at + step - 1].text.islower():
            break
        at += step
    return at


def adjective_choices(text: str, placing: Placing) -> list[Choice]:
    """Before a noun an adjective takes the ending that its phrase calls for, and elsewhere none."""
    words = tag(text, "de")
    at = next((at for at, word in enumerate(words) if word.end > placing.start), len(words))
    noun = next((index for index in range(at + 1, len(words)) if words[index].start >= placing.end), len(words))
    noun = past_adjectives(words, noun)
    written = text[placing.start : placing.end]
    term = cased_like(written, placing.term) if opens_sentence(text, placing.start) else placing.term
    endings = {""}
    if noun < len(words) and words[noun].text[0].isupper() and words[noun].tag.startswith(("NN", "NE", "TRUNC", "FM")):
        phrase = Phrase(text, words, at)
        slots = written_slots(phrase, words[noun].text)
        endings = {phrase.determiner.adjective_ending(slot) for slot in slots}
        if (parts := adjective_parts(written)) and written != term and (parts[1] in endings or not endings):
            endings = {parts[1]}
        elif not phrase.determiner.stem and words[at + 1].text not in ("und", "oder", ","):
            endings.add("")
    is_comparative = endings == {""} and placing.old.endswith("er") and lemma(placing.old, "de") != placing.old
    if is_comparative or (placing.old and endings != {""} and _takes_no_ending(placing.term)):
        return []
    forms = [declined_adjective(term, ending) for ending in sorted(endings or {"e"}, key=lambda each: (not each, each))]
    return [choice(placing.start, placing.end, map(Option, forms))]


def _takes_no_ending(adjective: str) -> bool:
    """ "gratis" is common, and "gratisen" unheard of."""
    shares, word = word_frequencies("de", "best"), adjective.casefold()
    return shares.get(word, 0.0) > _COMMON and declined_adjective(word, "en") not in shares
