"""Words outside a German noun's phrase that take its gender: pronouns, possessives and shared determiners.

Each is changed only if no other noun can be the one that it stands for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ppnmt_cli.languages.de.agreement import relative_choices, relative_pronoun_after, written_slots
from ppnmt_cli.languages.de.clauses import clause_around
from ppnmt_cli.languages.de.concord import slots_as_written
from ppnmt_cli.languages.de.determiners import RELATIVES, Determiner, determiner_of
from ppnmt_cli.languages.de.nouns import CASES, SLOTS, Slot, is_person, nouns_of
from ppnmt_cli.languages.de.phrases import NounTerm, Phrase
from ppnmt_cli.languages.placings import Choice, Mentions, Option, Placing, choice, fixed, paired
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word

_PRONOUNS = {"er": "m", "ihn": "m", "ihm": "mn", "sie": "f", "es": "n"}
_GOVERNED = _PRONOUNS | {"ihr": "f"}
_TAKE_DA = ("an", "auf", "aus", "bei", "durch", "für", "gegen", "hinter", "in", "mit", "neben", "über", "unter", "von")
_SUBJECT = {"m": "er", "f": "sie", "n": "es", "p": "sie"}
_OBJECT = _SUBJECT | {"m": "ihn"}
_DATIVE = {"m": "ihm", "f": "ihr", "n": "ihm", "p": "ihnen"}
_POSSESSIVES = {"sein": "mn", "ihr": "fp"}
_SHARED = ("jed", "welch", "kein", "dies", "ihr", "sein", "unser", "dein", "mein")
# In nats against keeping a word.
_SURELY_WRONG = 12.0
_LIKELY_WRONG = 4.0


class _Noun(NamedTuple):
    at: int
    genders: set[str]
    is_attribute: bool


def reference_choices(text: str, placing: Placing, mentions: Mentions) -> list[Choice]:
    """`placing` is a noun that fits its own phrase. Its `old` is the word that it replaced, if any."""
    words, written = tag(text, "de"), NounTerm.of(text[placing.start : placing.end])
    inside = words_within(words, placing.start, placing.end)
    if not (inside and written and written.nouns):
        return []
    phrase = Phrase(text, words, inside[0])
    slots = slots_as_written(phrase, written, placing)
    if placing.plural is not None:
        slots = {slot for slot in slots if (slot.gender == "p") == placing.plural} or slots
    if len({slot.gender for slot in slots}) != 1:
        return []
    term = _Antecedent(phrase, inside[-1], written, slots, placing, mentions)
    pronouns = [*term.relative(), *term.pronouns(), *term.governed_pronouns()]
    return [*pronouns, *term.possessives(), *term.partitive(), *term.shared_determiner()]


@dataclass(frozen=True)
class _Antecedent:
    phrase: Phrase
    last: int
    written: NounTerm
    slots: set[Slot]
    placing: Placing
    mentions: Mentions

    @property
    def _words(self) -> Sequence[Word]:
        return self.phrase.words

    @property
    def _gender(self) -> str:
        return next(iter(self.slots)).gender

    @property
    def _old_genders(self) -> set[str]:
        old = self.placing.old.split(" ")[-1]
        return {slot.gender for noun in nouns_of(old) for slot in noun.slots_of(old)}

    def relative(self) -> Iterator[Choice]:
        at = relative_pronoun_after(self._words, self.last + 1, may_skip_verbs=True)
        if at is None:
            return
        was = {slot for slot, form in RELATIVES.items() if form == self._words[at].text}
        genders = {slot.gender for slot in was}
        rivals = self._other_nouns(clause_around(self._words, self.last).start, at)
        if self._gender in genders or (self._words[at].text == "das" and not self.mentions.has_clause):
            return
        has_rival = any(noun.genders & genders for noun in rivals)
        if not has_rival or (self.mentions.has_clause and not _is_attribute(self.phrase)):
            cost = 2 * _LIKELY_WRONG if has_rival else _SURELY_WRONG
            yield from relative_choices(self._words, at, self._gender, was, cost, self.placing.role)

    def pronouns(self) -> Iterator[Choice]:
        words = self._words
        places = [at for at in self._later() if words[at].text in _PRONOUNS and words[at - 1].tag != "APPR"]
        places = [at for at in places if not _is_idiom(words, at)]
        mentions = self.mentions.pronouns
        if set(mentions) == {"person"} and {words[at].text for at in places} <= {"er", "ihn", "ihm"}:
            mentions = mentions[:1] * len(places)  # "before leaving" has a pronoun in German.
        for at, mention in paired(places, mentions):
            word, genders = words[at], set(_PRONOUNS[words[at].text])
            end = clause_around(words, at).start
            if mention == "person" and "m" in genders and self._is_feminine_for_a_man(at):
                yield fixed(word.start, word.end, _DATIVE["f"] if word.text == "ihm" else "sie")
            if mention not in ("subject", "object") or self._gender in {*genders, "p"} or end <= self.last:
                continue
            things = (noun for noun in self._other_nouns(0, end) if not is_person(words[noun.at].text))
            # Nothing refers to the bare "Teil" of "ist Teil der Anlage".
            rivals = [noun for noun in things if words[noun.at - 1].text not in ("ist", "sind")]
            was_its = bool(genders & self._old_genders)
            if was_its and not _is_attribute(self.phrase):
                rivals = [noun for noun in rivals if not noun.is_attribute or noun.at > self.last]
            if any(noun.genders & genders for noun in rivals) or self._names_a_person():
                continue
            if was_its or self._stands_out_among(rivals):
                forms = _DATIVE if word.text == "ihm" else _SUBJECT if mention == "subject" else _OBJECT
                may_be_empty = word.text == "es" and mention == "subject" and not was_its
                keeping = Option(word.text, _LIKELY_WRONG if may_be_empty else _SURELY_WRONG)
                yield choice(word.start, word.end, [Option(forms[self._gender]), keeping])

    def governed_pronouns(self) -> Iterator[Choice]:
        """ "daneben" is right for a thing of any gender, where "neben ihm" may no longer be."""
        has_adverb = any(word.tag == "PROAV" for word in self._words[self.last :])
        if not self.mentions.has_governed_it or has_adverb or self._names_a_person():
            return
        for at in self._later():
            preposition, word = self._words[at - 1], self._words[at]
            genders = set(_GOVERNED.get(word.text, "")) if word.tag == "PPER" else set()
            if preposition.text in _TAKE_DA and genders & self._old_genders and self._gender not in genders:
                start = "dar" if preposition.text[0] in "aiuü" else "da"
                yield fixed(preposition.start, word.end, start + preposition.text)

    def possessives(self) -> Iterator[Choice]:
        words = self._words
        places = [at for at in self._later() if _possessive_stem(words, at)]
        for at, mention in paired(places, self.mentions.possessives):
            stem = _possessive_stem(words, at)
            genders = set(_POSSESSIVES[stem]) - ({"p"} if mention == "thing" else set())
            if self._gender in _POSSESSIVES[stem] or (mention == "thing" and self.placing.plural):
                continue
            rivals = self._other_nouns(self.last if self.placing.role.is_subject else 0, at)
            if mention == "thing" and self.placing.role.is_subject:
                rivals = [noun for noun in rivals if not is_person(words[noun.at].text)]
            elif mention == "person" and stem == "sein" and self._is_feminine_for_a_man(at):
                yield fixed(words[at].start, words[at].start + len(stem), "ihr")
                continue
            if any(noun.genders & genders for noun in rivals):
                continue
            is_owner = self.placing.role.is_subject or self._stands_out_among(rivals)
            if is_owner and (mention == "thing" or (genders & self._old_genders and not self._follows_pronoun())):
                other = "ihr" if stem == "sein" else "sein"
                yield fixed(words[at].start, words[at].start + len(stem), other)

    def partitive(self) -> Iterator[Choice]:
        """ "eine der Dateien" becomes "eines der Dokumente"."""
        genders = {noun.gender for noun in self.written.nouns if noun.plural} - {""}
        gender = self.placing.gender or (genders.pop() if len(genders) == 1 else "")
        if not (gender and self.phrase.first and self.phrase.determiner.stem and Slot("gen", "p") in self.slots):
            return
        word, following = self._words[self.phrase.first - 1], self._words[self.last + 1 :][:1]
        found = determiner_of(word.text)
        if not found or found.stem.lower() not in ("ein", "jed") or any(each.tag == "ADJ(A)" for each in following):
            return
        pronoun = Determiner(found.stem)
        cases = [slot.case for slot in SLOTS if pronoun.form(slot) == word.text and slot.case != "gen"]
        forms = [pronoun.form(Slot(case, gender)) or word.text for case in CASES if case in cases]
        if forms and word.text not in forms:
            yield choice(word.start, word.end, map(Option, forms))

    def shared_determiner(self) -> Iterator[Choice]:
        """ "jede Datei oder Mappe" cannot become "jede Datei oder Ordner": the determiner is said again."""
        words, text = self._words, self.phrase.text
        for first, second in (self.last, self.last + 2), (self.phrase.noun - 2, self.phrase.noun):
            if first < 0 or second >= len(words) or words[first + 1].text not in ("und", "oder"):
                continue
            opening, noun = Phrase(text, words, first), words[second].text
            is_modifier = any(word.text[0].isupper() for word in words[second + 1 :][:1])
            if opening.determiner.stem.lower() not in _SHARED or opening.adjectives or is_modifier:
                continue
            cases = {slot.case for slot in written_slots(opening, words[first].text) if slot.gender != "p"}
            own = {slot for each in nouns_of(noun) for slot in each.slots_of(noun) if slot.case in cases}
            forms = [opening.determiner.form(slot) or "" for slot in SLOTS if slot in own and slot.gender != "p"]
            is_polite = opening.determiner.stem == "Ihr" and bool(opening.determiner_at)
            if forms and opening.written_determiner() not in map(str.lower, forms):
                options = (Option(f"{form if is_polite else form.lower()} {noun}") for form in forms)
                yield choice(words[second].start, words[second].end, options)

    def _later(self) -> range:
        return range(self.last + 1, len(self._words))

    def _other_nouns(self, start: int, end: int) -> list[_Noun]:
        nouns = []
        for at in range(start, end):
            word = self._words[at]
            if word.word_class == "noun" and not self.phrase.noun <= at <= self.last and not word.text.endswith("-"):
                phrase = Phrase(self.phrase.text, self._words, at)
                genders = {slot.gender for slot in written_slots(phrase, word.text)}
                nouns.append(_Noun(at, genders, _is_attribute(phrase)))
        return nouns

    def _stands_out_among(self, rivals: Sequence[_Noun]) -> bool:
        """A subject or an object is taken up before an attribute is, and a near one before a far one."""
        own = not _is_attribute(self.phrase), self.last
        return all(own > (not noun.is_attribute, noun.at) for noun in rivals if noun.genders != {"p"})

    def _is_feminine_for_a_man(self, pronoun: int) -> bool:
        """Whether "der Mieter" has become "die Mietpartei", and no other man is there for the pronoun."""
        men = (noun for noun in self._other_nouns(0, pronoun) if "m" in noun.genders)
        is_alone = not any(is_person(self._words[noun.at].text) for noun in men)
        may_be_subject = Slot("nom", "f") in self.slots and not self._follows_pronoun()
        return may_be_subject and is_alone and ("m" in self._old_genders or is_person(self.written.head))

    def _follows_pronoun(self) -> bool:
        """In "Er zeigt der Mietpartei seine Wohnung", the flat may be his."""
        return any(word.text.lower() in ("er", "sie") for word in self._words[: self.phrase.noun])

    def _names_a_person(self) -> bool:
        return is_person(self.written.head) or is_person(self.placing.old.split(" ")[-1])


def _is_idiom(words: Sequence[Word], at: int) -> bool:
    nearby = " ".join(word.text for word in words[at - 1 : at + 3])
    return words[at].text == "es" and ("es sei denn" in nearby or "es gibt" in nearby or "gibt es" in nearby)


def _possessive_stem(words: Sequence[Word], at: int) -> str:
    found = determiner_of(words[at].text)
    following = words[at + 1 :][:1]
    opens_phrase = any(word.text[0].isupper() or word.tag == "ADJ(A)" for word in following)
    return found.stem if found and found.stem in _POSSESSIVES and opens_phrase and words[at].tag != "PPER" else ""


def _is_attribute(phrase: Phrase) -> bool:
    return bool(phrase.preposition) or (phrase.follows_noun and phrase.written_determiner().endswith(("er", "es")))
