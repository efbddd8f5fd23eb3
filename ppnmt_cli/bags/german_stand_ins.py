"""A German clause in another person.

A model that seldom writes "du" would rather read "Sie denken" as "dich denken" than as "du denkst". So the clause and
the English source settle a pronoun's role, and the model is asked only where both leave it open.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import regex

from ppnmt_cli.bags.clauses import Word, text_of
from ppnmt_cli.bags.conditions import FINDERS
from ppnmt_cli.bags.landmarks import place_in_translation
from ppnmt_cli.bags.pronouns import PRONOUNS, Person
from ppnmt_cli.bags.word_classes import is_of_class
from ppnmt_cli.languages.conjugation import Cell, infinitive_of, verb_forms, verb_table
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.tagging import possible_tags

_COORDINATORS = frozenset({"und", "oder"})
_SUBORDINATORS = frozenset({"dass", "wenn", "weil", "damit", "bevor", "ob", "falls", "sobald", "nachdem"})
_JOINERS = _COORDINATORS | _SUBORDINATORS | {"aber", "denn", "sondern"}
_BEFORE_LONE_SUBJECT = frozenset({"wie", "als", "auch", "nur"})
_WITH_ACCUSATIVE = frozenset({"für", "an", "auf", "über", "um", "gegen", "ohne", "durch", "in"})
_WITH_DATIVE = frozenset({"mit", "bei", "von", "zu", "nach", "aus", "vor", "seit"})
_LOOK_ALIKES = frozenset({"einen", "seinen", "denen", "deren", "bitte", "sieben", "wegen"})
_TIMES = frozenset({"Tag", "Woche", "Monat", "Jahr", "Abend", "Morgen", "Nacht", "Mal", "Minuten", "Stunden"})
_SOFTENERS = frozenset({"bitte", "dann", "also", "nun", "jetzt", "einfach"})
_HELPING = frozenset({"können", "müssen", "wollen", "sollen", "dürfen", "mögen", "werden", "haben", "sein"})
_STATING = frozenset({"finden", "erhalten", "erfahren", "bekommen", "sehen", "erreichen", "gelangen", "wissen"})
"""English orders "See the manual", where German states "Im Handbuch finden Sie"."""
_NEAR = 50
"""In letters."""
_LET_US = regex.compile(r"(?i)\blet(\W?s| us| me)\b")
_OTHERS_SELF = regex.compile(r"(?i)\b(him|her|it|one|them)sel(f|ves)\b")

Option = dict[int, str]


class GermanClause:
    def __init__(self, words: Sequence[Word], place: int, source: str, taken: set[int]) -> None:
        self._words, self._place, self._source, self._taken = words, place, source, taken
        self._texts = [word.spellings(False)[0] if word.text != "Sie" else "Sie" for word in words]
        self._start = max((at + 1 for at in range(place) if self._is_border(at)), default=0)
        self._end = self._end_from(place + 1)

    def in_person(self, old: Person, new: Person) -> Iterator[Option]:
        place, spellings = self._place, self._words[self._place].spellings(False)
        for form, other in zip(old.possessives, new.possessives, strict=True):
            if form in spellings:
                yield {place: other}
                return
        objects = [{place: other} for form, other in zip(old.objects, new.objects, strict=True) if form in spellings]
        if old.subject not in spellings or (objects and self._is_surely_object(old)):
            yield from objects
        elif (verb := self._verb(old)) is None:
            is_object = self._role(place) == "*object*" and self._texts[place - 1] not in ("wie", "als")
            if not (objects and is_object):
                yield {place: new.subject}
            if is_object or self._texts[place - 1] not in _BEFORE_LONE_SUBJECT:
                yield from objects
        elif objects and self._role(place) == "*object*" and self._has_room_for_subject(verb):
            yield from objects
        else:
            yield from self._as_subject(old, new, verb)

    def _has_room_for_subject(self, verb: int) -> bool:
        """Another subject would stand before the pronoun and its verb, or before the "und" that opens the clause."""
        before = self._texts[max(self._start - 1, 0) : min(verb, self._place)]
        has_room = any(text.isalpha() and text not in _SOFTENERS | _JOINERS - _COORDINATORS for text in before)
        return has_room and self._texts[self._place + 1 : self._place + 2] != ["sich"]

    def _role(self, place: int) -> str:
        """What the source has nearest to this place: "you" as a subject or an object, or an order."""
        text, start = text_of(self._words), self._words[place].start
        distances = [
            (abs(place_in_translation(at, self._source, text) - start), role)
            for role in ("*order*", "*subject*", "*object*")
            for at in FINDERS[role](self._source)
        ]
        distance, role = min(distances, default=(0.0, ""))
        return role if distance < _NEAR else ""

    def _is_surely_object(self, old: Person) -> bool:
        others = {each.subject for each in PRONOUNS["de"] if each is not old and each.is_only_subject} | {"man"}
        before = self._texts[self._start : self._place]
        if before[-1:] in (["wie"], ["als"]):
            return False
        is_governed = bool(before) and before[-1] in _WITH_ACCUSATIVE
        return is_governed or not others.isdisjoint(before) or self._follows_other_verb(old)

    def _follows_other_verb(self, old: Person) -> bool:
        """As in "Das macht Sie müde". A word such as "wie" may have opened a new clause since."""
        before = range(self._start, self._place)
        if any(self._texts[at] in ("wie", "als", "was", "wo") for at in before):
            return False
        third = next(each for each in PRONOUNS["de"] if each.subject == "er")
        is_own = bool(before) and bool(self._rows(before[-1], old))
        return not is_own and any(self._rows(at, third) and not self._rows(at, old) for at in before)

    def _verb(self, old: Person) -> int | None:
        """The verb beside the pronoun, or else the one that closes its clause."""
        place, end = self._place, self._end
        is_first = place == self._start or self._texts[place - 1] in _SOFTENERS
        if place > self._start and self._rows(place - 1, old):
            return place - 1
        if is_first and self._texts[place - 1] not in _SUBORDINATORS and self._rows(place + 1, old):
            return place + 1
        while not self._rows(end - 1, old) and end < len(self._words) and self._texts[end] in _COORDINATORS:
            end = self._end_from(end + 1)
        # A comparison or a phrase may trail the verb.
        last = next((at for at in reversed(range(place + 1, end)) if self._rows(at, old)), None)
        self._end = self._end if last is None else end
        return last

    def _rows(self, at: int, person: Person) -> list[tuple[str, ...]]:
        """If the word is a free verb in this person, its tenses."""
        if at >= len(self._words) or at in self._taken or not (word := self._texts[at]).islower():
            return []
        if (at and self._texts[at - 1] == "zu") or word in _LOOK_ALIKES or "IZU" in self._tag(at):
            return []
        rows = [row for row in verb_forms(word, "de") if row[person.verb] == word]
        if self._tag(at).startswith("V") or is_of_class(self._words, at, "verb", "de"):
            return rows
        # The tagger knows "bürsten" only as a noun. Before a pronoun, the dictionary will do.
        return [row for row in rows if at == self._place - 1 and word.endswith("n") and row[1] in word_forms("de")]

    def _as_subject(self, old: Person, new: Person, verb: int) -> Iterator[Option]:
        joined, is_order = self._joined_verb(old, verb), self._is_order(verb) and new.verb in (1, 4)
        verbs = [verb, *joined]
        # In "wenn Sie zahlen und gehen wollen", the first verb is an infinitive too.
        if joined and verb > self._place and self._infinitive(joined[0]) in _HELPING and joined[0] > self._end + 1:
            verbs = verbs if self._infinitive(verb) in _HELPING or verb == self._place + 1 else joined
        forms = {at: self._order(at, new) if is_order else self._rows(at, old)[0][new.verb] for at in verbs}
        places = self._reflexives(old)
        for reflexives in product(*(self._cases(at, new) for at in places)):
            yield forms | {self._place: "" if is_order else new.subject} | dict(zip(places, reflexives, strict=True))

    def _joined_verb(self, old: Person, verb: int) -> list[int]:
        """A second verb of the same subject, as in "Sie kommen und können bleiben"."""
        if (second := self._continuation()) is None:
            return []
        closes = verb == self._end - 1 and self._place < verb and not self._words[self._place].opens_sentence
        at = second[-1] if closes and self._rows(second[-1], old) else second[0]
        # "Sie können kommen und bleiben" joins two infinitives.
        joins_infinitives = verb != self._end - 1 and self._rows(self._end - 1, old)
        is_finite = self._rows(at, old) and (not joins_infinitives or self._infinitive(at) in _HELPING)
        return [at] if is_finite else []

    def _continuation(self) -> range | None:
        """The clause after "und", if it brings no subject of its own."""
        if self._end + 1 >= len(self._words) or self._texts[self._end] not in _COORDINATORS:
            return None
        second = range(self._end + 1, self._end_from(self._end + 1))
        return second if second and not self._has_pronoun(second) else None

    def _has_pronoun(self, places: range) -> bool:
        subjects = {each.subject for each in PRONOUNS["de"]} | {"sie", "man"}
        return any(self._texts[at] in subjects for at in places)

    def _is_order(self, verb: int) -> bool:
        """It has its verb first, or after a phrase that sets the scene."""
        ending = next((text for text in self._texts[verb:] if text in ".?!"), "")
        infinitive = self._infinitive(verb)
        if verb != self._place - 1:
            return False
        if self._texts[verb] == "seien" or (infinitive == "lassen" and _LET_US.search(self._source)):
            return True
        role, fronted = self._role(verb), [text for text in self._texts[self._start : verb] if text.isalnum()]
        if ending == "?" or infinitive in _HELPING:
            return ending != "?" and self._texts[verb] == "haben" and role == "*order*" and not fronted
        if "bitte" in self._texts[self._start : self._end]:
            return True
        if set(fronted) <= _SOFTENERS:
            return role == "*order*" or (role != "*subject*" and _SUBORDINATORS.isdisjoint(self._texts[:verb]))
        return role == "*order*" and fronted[0] in _WITH_ACCUSATIVE | _WITH_DATIVE and infinitive not in _STATING

    def _order(self, at: int, new: Person) -> str:
        infinitive = self._infinitive(at)
        order = verb_table(infinitive, "de").get(Cell("imperative", new.verb // 3), self._texts[at])
        is_plain = infinitive == order + "en" and order + "e" in word_forms("de") and len(order) > 4
        return f"{order}e" if is_plain else order

    def _reflexives(self, old: Person) -> list[int]:
        """In the clause, in one that shares its subject, and in an infinitive clause after it."""
        places = [*range(self._place + 1, self._end), *(self._continuation() or ())]
        if self._texts[self._end : self._end + 1] == [","]:
            following = range(self._end + 1, self._end_from(self._end + 1))
            is_infinitive = any(self._texts[at] == "zu" or "IZU" in self._tag(at) for at in following[-2:])
            places += following if is_infinitive and not self._has_pronoun(following) else ()
        if _OTHERS_SELF.search(self._source):
            places = places[:3]
        return [at for at in places if self._texts[at] in old.reflexives and at not in self._taken]

    def _cases(self, at: int, new: Person) -> Sequence[str]:
        """A reflexive is dative beside another object."""
        accusative, dative = new.reflexives[0], new.reflexives[-1]
        if self._texts[at - 1] in _WITH_DATIVE | _WITH_ACCUSATIVE and not self._words[at - 2].breaks_clause:
            return [dative if self._texts[at - 1] in _WITH_DATIVE else accusative]
        if self._texts[at + 1 : at + 3] == ["vor", ","] and "stellen" in self._texts[:at]:
            return [dative]  # The clause that follows is the object of "sich vorstellen".
        for later in range(at + 1, self._end_from(at)):
            text = self._texts[later]
            if self._tag(later).startswith(("APPR", "KOKOM")) or text in _TIMES:
                break
            if (text[0].isupper() and text not in ("Ihre", "Ihr", "Ihren")) or text in ("das", "etwas", "nichts"):
                return [dative]
        return list(dict.fromkeys(new.reflexives))

    def _tag(self, at: int) -> str:
        return next(iter(possible_tags(self._texts[at], "de")), "")

    def _infinitive(self, at: int) -> str:
        return infinitive_of(self._texts[at], "de")

    def _is_border(self, at: int) -> bool:
        return self._words[at].breaks_clause or self._texts[at] in _JOINERS

    def _end_from(self, start: int) -> int:
        return next((at for at in range(start, len(self._words)) if self._is_border(at)), len(self._words))
