"""Pairs that no one wrote: an unwanted pronoun may give way to a wanted one, and its verb goes along."""

from collections.abc import Iterator, Sequence

import regex

from ppnmt_cli.bags.clauses import Word
from ppnmt_cli.bags.german_stand_ins import GermanClause
from ppnmt_cli.bags.patterns import Wording
from ppnmt_cli.bags.pronouns import BEFORE_FRENCH_VERBS, PRONOUNS, Person, owes_capital_to_place
from ppnmt_cli.bags.reading import Edits
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.conjugation import Cell, infinitive_of, verb_forms, verb_table
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import capitalised

_JOINERS = frozenset({"et", "ou", "mais"})
_BETWEEN = BEFORE_FRENCH_VERBS | {"-"}
_PREPOSITIONS = frozenset({"avec", "chez", "sur", "vers", "contre", "devant", "derrière", "selon"})
"""Those that no infinitive follows."""
_ORDERS = {1: 0, 3: 1, 4: 2}
"""A person's place among the imperative's forms."""
_BETTER_KNOWN = {"ton": "son", "ta": "sa", "Ton": "Son", "Ta": "Sa"}
"""The model is asked for a noun's gender in these."""
_VOWEL = regex.compile(r"(?i)[aeiouyhàâéèêîôœ]")


def stand_ins(
    words: Sequence[Word], place: int, wanted: Sequence[str], source: str, lang: str, taken: set[int]
) -> list[Edits]:
    """The grammatical ways to put one of the `wanted` words at `place`. Words in `taken` belong to another."""
    lang = base_language(lang)
    persons = PRONOUNS.get(lang, ())
    clause = GermanClause(words, place, source, taken) if lang == "de" else _FrenchClause(words, place, taken)
    options: list[dict[int, str]] = []
    for old in (each for each in persons if any(map(each.has, words[place].spellings(False)))):
        for new in (each for each in persons if each is not old and each.subject in wanted):
            options += clause.in_person(old, new)
    cased = (
        {at: capitalised(text) if owes_capital_to_place(words, at, source, lang) else text for at, text in each.items()}
        for each in options
    )
    return [{at: Wording(text, _BETTER_KNOWN.get(text, text)) for at, text in option.items()} for option in cased]


def like_words(words: Sequence[Word], places: Sequence[int], wanted: Sequence[str]) -> list[Edits]:
    """The `wanted` words that are capitalised as the words at `places` are, each in their stead."""
    is_capital = words[places[0]].text[0].isupper()
    rest = dict.fromkeys(places[1:], Wording("", ""))
    return [{places[0]: Wording(text, text)} | rest for text in wanted if text[0].isupper() == is_capital]


class _FrenchClause:
    def __init__(self, words: Sequence[Word], place: int, taken: set[int]) -> None:
        self._words, self._place, self._taken = words, place, taken
        ends = [at for at, word in enumerate(words) if word.breaks_clause or word.text in _JOINERS]
        self._start = max((at + 1 for at in ends if at < place), default=0)
        self._end = min((at for at in ends if at > place), default=len(words))

    def in_person(self, old: Person, new: Person) -> Iterator[dict[int, str]]:
        return (self._bare_orders(old, new) | option for option in self._with_pronoun(old, new))

    def _bare_orders(self, old: Person, new: Person) -> dict[int, str]:
        """They have no pronoun, so they change along with any in their sentence: "Entre ton nom"."""
        orders: dict[int, str] = {}
        for at, word in enumerate(self._words):
            before = [each for each in self._words[:at] if each.text.lower() not in ("ne", "n'")][-1:]
            opens = not before or before[0].breaks_clause or (orders and before[0].text in _JOINERS)
            is_bare = [each.text for each in self._words[at + 1 : at + 3]] != ["-", old.subject]
            if opens and is_bare and at not in self._taken and (order := _as_order(word.spellings(False)[0], old, new)):
                orders[at] = order
        return orders

    def _with_pronoun(self, old: Person, new: Person) -> Iterator[dict[int, str]]:
        place, spellings = self._place, set(self._words[self._place].spellings(False))
        if spellings & set(old.possessives):
            yield from ({place: form} for form in self._possessives(old, new))
            return
        is_joined = place > 0 and self._words[place - 1].text == "-"
        is_stressed = self._following(place) in ("et", "ou", "qui", "") or self._words[place - 1].text in _PREPOSITIONS
        may_be_subject = old.subject in spellings and not self._has_subject(old) and not is_stressed
        if verb := self._verb(old, new) if may_be_subject else None:
            at, form = verb
            if is_joined and not any(word.text == "?" for word in self._words[place:]):
                # In "Assurez-vous", the pronoun is no subject.
                yield {at: _as_order(self._words[at].spellings(False)[0], old, new) or form, place: new.objects[1]}
                return
            yield {at: form, place: new.subject} | self._reflexive(old, new) | self._joined_verb(old, new)
            if is_joined or self._words[place].opens_sentence:
                return
        if spellings & set(old.objects):
            is_stressed = is_stressed or is_joined or not self._following(place)[0].isalpha()
            yield {place: new.objects[1] if is_stressed else self._elided(new.objects[0], place)}
        elif old.subject in spellings and not verb:
            yield {place: new.subject}

    def _joined_verb(self, old: Person, new: Person) -> dict[int, str]:
        """A second verb of the same subject, as in "Vous mangez et partez"."""
        at = self._end + 1
        if at >= len(self._words) or self._words[self._end].text not in ("et", "ou") or at in self._taken:
            return {}
        end = _FrenchClause(self._words, at, self._taken)._end
        subjects = {each.subject for each in PRONOUNS["fr"]}
        form = _conjugated(self._words[at].text, old, new)
        return {at: form} if form and not any(word.text in subjects for word in self._words[at:end]) else {}

    def _has_subject(self, old: Person) -> bool:
        others = {each.subject for each in PRONOUNS["fr"] if each is not old and each.is_only_subject}
        return any(word.text.lower() in others for word in self._words[: self._place][-1:])

    def _verb(self, old: Person, new: Person) -> tuple[int, str] | None:
        """The verb beside the pronoun, with its form for the new person."""
        place = self._place
        after = next((at for at in range(place + 1, self._end) if self._words[at].text not in _BETWEEN), self._end)
        is_inverted = place and self._words[place - 1].text == "-"
        for at in [place - 2, after] if is_inverted else [after]:
            is_free = self._start <= at < self._end and at not in self._taken
            if is_free and (form := _conjugated(self._words[at].spellings(False)[0], old, new)):
                return at, form
        return None

    def _reflexive(self, old: Person, new: Person) -> dict[int, str]:
        nearby = range(self._place + 1, min(self._place + 4, self._end))
        at = next((at for at in nearby if self._words[at].text in old.reflexives), None)
        return {} if at is None else {at: self._elided(new.reflexives[0], at)}

    def _elided(self, form: str, at: int) -> str:
        return form[0] + "'" if form in ("te", "me") and _VOWEL.match(self._following(at)) else form

    def _possessives(self, old: Person, new: Person) -> list[str]:
        noun = self._following(self._place)
        if self._words[self._place].text.lower() == old.possessives[-1]:
            return [new.possessives[-1]]
        found = "m" if _VOWEL.match(noun) else language("fr").genders(noun) if noun.isalpha() else ""
        return list(dict.fromkeys(new.possessives["mf".index(gender)] for gender in found or "mf"))

    def _following(self, at: int) -> str:
        return self._words[at + 1].text if at + 1 < len(self._words) else ""


def _conjugated(word: str, old: Person, new: Person) -> str | None:
    rows = verb_forms(word, "fr") if word.islower() else ()
    return next((row[new.verb] for row in rows if row[old.verb] == word), None)


def _as_order(word: str, old: Person, new: Person) -> str | None:
    """A tu order looks like an il form, and "veuillez" has no counterpart, so these stay."""
    if old.subject != "vous" or new.verb not in _ORDERS or not word.endswith("ez") or word == "veuillez":
        return None
    table = verb_table(infinitive_of(word, "fr"), "fr")
    is_order = table.get(Cell("imperative", _ORDERS[old.verb])) == word
    return table.get(Cell("imperative", _ORDERS[new.verb])) if is_order else None
