"""The forms that a German noun or adjective may have in a sentence, and those of the words that go with it.

Tables list what is grammatical. Which case is meant, and which words depend on the noun, is for a model to say.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.conjugation import in_number
from ppnmt_cli.languages.data_files import read_data
from ppnmt_cli.languages.de.clauses import clause_around, has_copula, is_finite, is_relative_pronoun, subject_pronoun
from ppnmt_cli.languages.de.compounds import attached, first_parts
from ppnmt_cli.languages.de.determiners import adjective_parts, declined_adjective, determiner_of
from ppnmt_cli.languages.de.nouns import CASES, SLOTS, Noun, Slot, nouns_of
from ppnmt_cli.languages.de.phrases import NounTerm, Phrase
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.placings import DOUBTFUL, LIKELY, PLAIN, Placing, cased_like, dependent, opens_sentence
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import HYPHENS, Word, capitalised, fold

_COMMON = 1e-6
"""A share of running text."""
_PRONOUN_TAGS = ("PPER", "PREL", "PDS", "PIS", "PWS")
_MAY_BE_EMPTY = ("es", "das")
"""These often stand for no noun: "es regnet"."""
_MAY_STAND_APART = re.compile(r", d|\b(?:ihr|anderen?) $")


class NounSwap:
    """A noun in the place of another, or of its own copy."""

    def __init__(self, text: str, placing: Placing, term: NounTerm, inside: Sequence[int]) -> None:
        self.text, self.placing, self.term, self.last = text, placing, term, inside[-1]
        self.phrase = Phrase(text, tag(text, "de"), inside[0])
        self.was = self.phrase.slots_for(placing.old)
        self.nouns = self._readings()
        self.is_plural = self._is_plural()

    @classmethod
    def of(cls, text: str, placing: Placing) -> "NounSwap | None":
        """None where the term is not the head of its word."""
        inside = words_within(tag(text, "de"), placing.start, placing.end)
        if placing.after or placing.old.endswith("-") or text[placing.end :].startswith(tuple(HYPHENS)):
            return None
        term = NounTerm.of(attached(placing.before, placing.term) if placing.before else placing.term)
        return cls(text, placing, term, inside) if term and inside else None

    def _readings(self) -> dict[Noun, float]:
        """The nouns that the term may be, each with its cost."""
        placing, guesses = self.placing, self._as_it_stands()
        if placing.gender:
            stated = [noun for noun in self.term.nouns if noun.gender in (placing.gender, "")]
            return dict.fromkeys(stated or guesses, 0.0)
        nouns = [noun for noun in self.term.nouns if placing.is_loan and noun.is_foreign] or self.term.nouns
        first = next((noun.gender for noun in nouns if noun.gender), "")
        if self.term.head.endswith("e") and all(noun.is_adjectival for noun in nouns):
            # "Beschäftigte" is as much a man as a woman, so the sentence's own gender stays.
            first = "m" if any(slot.gender == "m" for slot in self.was) else "f"
        return {noun: LIKELY * (noun.gender not in (first, "")) for noun in nouns} or dict.fromkeys(guesses, 0.0)

    def _as_it_stands(self) -> tuple[Noun, ...]:
        """For a noun that no table knows, the model gives the gender. As a loan word, its plural is in -s."""
        head, written = self.term.head, self.text[self.placing.start : self.placing.end].split(" ")[-1]
        takes_s = head.istitle() and head[-1].isalpha() and not head.endswith(("s", "er", "en", "x", "z"))
        plural = written if written.startswith(head) and written != head else head + "s" * takes_s
        genitive = written if written == head + "s" else head
        shown = [gender for gender in "mnf" if any(slot.gender == gender for slot in self.was)]
        genders = self.placing.gender or dict.fromkeys([*shown, *"mnf"])
        return tuple(Noun(head, gender, head if gender == "f" else genitive, head, plural) for gender in genders)

    def _is_plural(self) -> bool:
        possible = {False for noun in self.nouns if noun.gender}
        possible |= {True for noun in self.nouns if noun.plural or noun.is_adjectival}
        wanted = {self.placing.plural} if self.placing.plural is not None else self.term.numbers() or {False}
        needs_plural = self.phrase.is_counted or self.phrase.determiner.form(Slot("nom", "f")) is None
        if needs_plural and True in possible and (self.placing.plural is not None or not self.placing.old):
            return True
        numbers = wanted & possible or possible
        return min(numbers & {slot.gender == "p" for slot in self.was} or numbers)

    def _cases(self) -> dict[str, float]:
        """Around a noun that it knows, the model has shown the case. Around a copy, it has guessed."""
        allowed = self.phrase.cases()
        shown = {slot.case for slot in self.was} or allowed
        costs = {case: _case_cost(self.phrase, case, shown) for case in shown}
        is_known = bool(nouns_of(self.placing.old.split(" ")[-1]))
        return {case: costs.get(case, LIKELY) for case in CASES if case in (shown if is_known else allowed)}

    def own_phrase(self) -> Edit:
        """Its determiner, adjectives and noun in each case that they may be in."""
        phrase, placing, wordings = self.phrase, self.placing, []
        for (noun, rarity), (case, cost) in product(self.nouns.items(), self._cases().items()):
            slot = Slot(case, "p" if self.is_plural else noun.gender)
            if slot not in SLOTS:
                continue
            determiner = phrase.determiner
            determiner = determiner.in_other_number() if determiner.form(slot) is None else determiner
            forms = self.term.forms(noun, slot, determiner.adjective_ending(slot))[:1]
            wordings += [
                Wording(each, cost + rarity) for each in phrase.wordings(determiner, slot, forms, placing.start)
            ]
        return Edit.of(
            phrase.start, placing.end, wordings or [Wording(self.text[phrase.start : placing.start] + placing.term)]
        )

    def dependents(self) -> Iterator[Edit]:
        """The words that show the old noun's gender or number, each with the forms for the new one's."""
        words, old_nouns = self.phrase.words, nouns_of(self.placing.old.split(" ")[-1])
        gender = next((noun.gender for noun in self.nouns if noun.gender), "")
        was, now = {slot.gender for slot in self.was}, "p" if self.is_plural else gender
        if self.is_plural and self.phrase.first and (own := {noun.gender for noun in old_nouns}):
            yield from self._pronoun(self.phrase.first - 1, own, gender, PLAIN, "partitives")
        if now in was or not (self.term.nouns or self.placing.gender):
            return
        following = words[self.last + 1 : self.last + 3]
        is_joined = len(following) == 2 and following[0].text in ("und", "oder") and following[1].word_class == "noun"
        if is_joined and self.phrase.determiner.stem and "p" not in was:
            joiner, second = following
            # "jede Datei oder Mappe" cannot become "jeder Ordner oder Mappe": the determiner is said again.
            yield dependent(self.text, joiner.end, second.start, [f" {self.phrase.written_determiner()} "], DOUBTFUL)
        prior = PLAIN if self.placing.old else DOUBTFUL  # Around a copy, the model may have guessed each word apart.
        for at, word in enumerate(words):
            if is_finite(word) and (now == "p" or "p" in was):
                form = in_number(word.text, now == "p", "de")
                if form and form != word.text.lower() and not self.phrase.preposition:
                    is_next = at in (self.last + 1, self.phrase.first - 1)
                    yield dependent(self.text, word.start, word.end, [cased_like(word.text, form)], DOUBTFUL * is_next)
            elif at <= self.last:
                continue
            elif word.word_class == "noun" and (was | {"p"} if "f" in was else was) & {
                s.gender for s in Phrase(self.text, words, at).slots_for(word.text)
            }:
                prior = 0.0  # What follows may stand for this noun.
            elif is_relative_pronoun(words, at) or (word.tag.startswith(_PRONOUN_TAGS) and word.text.islower()):
                is_next = words[self.last + 1].text == "," and at <= self.last + 3 and word.tag != "PPER"
                own_prior = prior if is_next else 0.0 if word.text in _MAY_BE_EMPTY else min(prior, LIKELY)
                yield from self._pronoun(at, was, now, own_prior, "pronouns")
            elif word.tag == "PPOSAT" and (found := determiner_of(word.text)):
                yield from self._pronoun(at, was, now, min(prior, DOUBTFUL), "possessives", found.stem)

    def _pronoun(self, at: int, was: set[str], now: str, prior: float, kind: str, stem: str = "") -> Iterator[Edit]:
        word = self.phrase.words[at]
        written = stem or word.text.lower()
        rows = [dict(zip("mfnp", row.split(), strict=False)) for row in read_data("de", "pronoun_forms")[kind]]
        forms = [row[now] for row in rows if now in row and any(row.get(gender) == written for gender in was)]
        if forms and written not in forms:
            forms = [cased_like(word.text, form) for form in forms]
            yield dependent(self.text, word.start, word.start + len(written), forms, prior)


def _case_cost(phrase: Phrase, case: str, shown: Collection[str]) -> float:
    """What a phrase's place in its clause says against one of the cases that its words allow."""
    clause = clause_around(phrase.words, phrase.noun)
    if phrase.preposition:
        return 0.0
    if not phrase.first and not any(word.word_class == "verb" for word in phrase.words):
        return 2 * PLAIN * (case != "nom")  # A label.
    if case == "nom" and subject_pronoun(phrase.words, clause) is not None and not has_copula(phrase.words, clause):
        return PLAIN
    if phrase.follows_noun and "gen" in shown and phrase.determiner.stem:
        return DOUBTFUL * (case != "gen")
    return DOUBTFUL * (case != "nom" and not phrase.first) + LIKELY * (case == "gen")


def noun_edits(text: str, placing: Placing) -> list[Edit]:
    # The term may be a compound itself, with one of the parts that were to stay.
    if fold(placing.term).startswith(fold(placing.before).rstrip("-")):
        placing = replace(placing, before="")
    if any(fold(placing.term).endswith(fold(placing.after[:cut])) for cut in (None, -1, -2) if placing.after[3:]):
        placing = replace(placing, after="")
    if " " in placing.term and (placing.before or placing.after):
        return []
    if placing.is_loan and placing.before.isalpha():
        placing = replace(placing, before=f"{placing.before}-")
    if swap := NounSwap.of(text, placing):
        return [swap.own_phrase()]
    # As in "Einsatz- und Fehlerstatus".
    is_first_part = placing.after or placing.old.endswith("-") or text[placing.end :].startswith(tuple(HYPHENS))
    starts = first_parts(placing.term) if is_first_part and not placing.is_loan else [placing.term]
    if placing.after:
        starts = [attached(start + "-" * placing.is_loan, placing.after) for start in starts]
    else:
        starts = [start.removesuffix("-") + "-" * placing.old.endswith("-") for start in starts]
    words = (attached(placing.before, start) if placing.before else start for start in starts)
    return [Edit.of(placing.start, placing.end, (Wording(word, DOUBTFUL * at) for at, word in enumerate(words)))]


def discord(text: str, placing: Placing) -> tuple[int, int] | None:
    """The phrase around a noun, if there is no case in which all its words fit. None also where in doubt."""
    words, written = tag(text, "de"), NounTerm.of(text[placing.start : placing.end])
    inside = words_within(words, placing.start, placing.end)
    if not (inside and written and written.nouns) or placing.is_loan or written.head.isupper():
        return None
    phrase, following = Phrase(text, words, inside[0]), words[inside[-1] + 1 :][:1]
    may_be_modifier = any(word.text[0].isupper() or word.text in "-/" or word.tag == "ADJ(A)" for word in following)
    at = phrase.determiner_at
    # As in "Kunden, die Probleme haben" and "der anderen Daten geben".
    opening = text[: placing.start][max(phrase.start - 4, 0) :]
    may_be_pronoun = bool(at) and not phrase.preposition and bool(_MAY_STAND_APART.search(opening))
    if may_be_modifier or may_be_pronoun or (at is None and not phrase.preposition):
        return None
    nouns = [replace(noun, gender=placing.gender or noun.gender) for noun in written.nouns]
    endings = {parts[1] for word in written.adjectives if (parts := adjective_parts(word))}
    for noun, slot in product(nouns, phrase.slots(strict=True)):
        ending = phrase.determiner.adjective_ending(slot)
        # A bare noun may stay undeclined, and "im Sinne" keeps an old ending.
        spellings = (
            (noun.lemma + "e", noun.lemma * (at is None or noun.is_foreign)) if slot.gender == noun.gender else ()
        )
        if endings <= {ending} and written.head in (*noun.forms(slot, ending), *spellings):
            return None
    return phrase.start, placing.end


def adjective_edits(text: str, placing: Placing) -> list[Edit]:
    """Before a noun an adjective takes the ending that its phrase calls for, and elsewhere none."""
    if placing.before:
        return []
    if placing.after:
        return _out_of_compound(text, placing)
    words = tag(text, "de")
    at = next((at for at, word in enumerate(words) if word.end > placing.start), len(words) - 1)
    noun = _past_adjectives(words, sum(word.start < placing.end for word in words))
    written = text[placing.start : placing.end]
    term = cased_like(written, placing.term) if opens_sentence(text, placing.start) else placing.term
    endings = {"": 0.0}
    if noun < len(words) and words[noun].text[0].isupper() and words[noun].tag.startswith(("NN", "NE", "TRUNC", "FM")):
        phrase = Phrase(text, words, at)
        slots = phrase.slots_for(words[noun].text)
        shown = {slot.case for slot in slots}
        costs = sorted(
            (_case_cost(phrase, slot.case, shown), phrase.determiner.adjective_ending(slot)) for slot in slots
        )
        endings = {ending: cost for cost, ending in reversed(costs)}
        if (parts := adjective_parts(written)) and written != term and (parts[1] in endings or not endings):
            endings = {parts[1]: 0.0}
        elif placing.old and words[at].tag in ("ADV", "ADJ(D)"):
            endings[""] = DOUBTFUL
    is_comparative = set(endings) == {""} and placing.old.endswith("er") and lemma(placing.old, "de") != placing.old
    # "gratis" is common, and "gratisen" unheard of.
    takes_none = frequency(term, "de", "best") > _COMMON and not frequency(declined_adjective(term, "en"), "de", "best")
    if is_comparative or is_finite(words[at]) or (placing.old and set(endings) != {""} and takes_none):
        return []
    forms = [
        Wording(declined_adjective(term, ending), cost) for ending, cost in sorted((endings or {"e": 0.0}).items())
    ]
    return [Edit.of(placing.start, placing.end, forms)]


def _out_of_compound(text: str, placing: Placing) -> list[Edit]:
    """The compound "Geschäftspartner" becomes "geschäftliche Partner"."""
    term = capitalised(placing.term) if opens_sentence(text, placing.start) else placing.term
    noun = capitalised(placing.after)
    apart = f"{text[: placing.start]}{term} {noun}{text[placing.end :]}"
    edits = adjective_edits(apart, Placing(placing.start, placing.start + len(term), placing.term))
    wordings = [Wording(f"{each.text} {noun}", each.cost) for edit in edits for each in edit.wordings]
    return [Edit.of(placing.start, placing.end, wordings)] if wordings else []


def _past_adjectives(words: Sequence[Word], at: int) -> int:
    """The first word from `at` on that is no declined adjective, nor joins two."""
    while at < len(words):
        step = 2 if words[at].text in ("und", "oder", ",", "bis") and at + 1 < len(words) else 1
        if words[at + step - 1].tag != "ADJ(A)" or not words[at + step - 1].text.islower():
            break
        at += step
    return at
