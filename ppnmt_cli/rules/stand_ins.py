"""Pairs that no one wrote: an unwanted pronoun may give way to a wanted one, and its verb goes along."""

from collections.abc import Iterator, Sequence

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.grammar.conjugation import Cell, infinitive_of, verb_table
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.morphology import genders, verb_forms
from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.rules.clauses import Word
from ppnmt_cli.rules.orders import order_starts
from ppnmt_cli.rules.patterns import Wording
from ppnmt_cli.rules.pronouns import PRONOUNS, Person
from ppnmt_cli.rules.reading import Edits
from ppnmt_cli.rules.word_classes import is_of_class

_JOINERS = frozenset({"und", "oder", "aber", "dass", "wenn", "weil", "et", "ou", "mais"})
_COORDINATORS = frozenset({"und", "oder", "et", "ou"})
_BETWEEN = frozenset({"-", "ne", "n'", "me", "m'", "nous", "vous", "le", "la", "l'", "les", "lui", "leur", "y", "en"})
"""What may stand between a French subject and its verb."""
_VOWEL = regex.compile(r"(?i)[aeiouyhàâéèêîôœ]")


def stand_ins(
    words: Sequence[Word], place: int, wanted: Sequence[str], source: str, lang: str, taken: set[int]
) -> list[Edits]:
    """The grammatical ways to put one of the `wanted` words at `place`. Words in `taken` belong to another."""
    lang = base_language(lang)
    persons = PRONOUNS.get(lang, ())
    clause = _Clause(words, place, lang, taken)
    options: list[dict[int, str]] = []
    for old in (each for each in persons if any(map(each.has, words[place].spellings(False)))):
        for new in (each for each in persons if each is not old and each.subject in wanted):
            options += clause.in_person(old, new, bool(order_starts(source)))
    cased = ({at: _cased(words, at, text) for at, text in option.items()} for option in options)
    return [{at: Wording(text, text) for at, text in option.items()} for option in cased]


def like_words(words: Sequence[Word], places: Sequence[int], wanted: Sequence[str]) -> list[Edits]:
    """The `wanted` words that are capitalised as the words at `places` are, each in their stead."""
    is_capital = words[places[0]].text[0].isupper()
    rest = dict.fromkeys(places[1:], Wording("", ""))
    return [{places[0]: Wording(text, text)} | rest for text in wanted if text[0].isupper() == is_capital]


def _cased(words: Sequence[Word], at: int, text: str) -> str:
    return capitalised(text) if words[at].opens_sentence and words[at].text[0].isupper() else text


class _Clause:
    def __init__(self, words: Sequence[Word], place: int, lang: str, taken: set[int]) -> None:
        self._words, self._place, self._lang, self._taken = words, place, lang, taken
        ends = [at for at, word in enumerate(words) if word.breaks_clause or word.text in _JOINERS]
        self._start = max((at + 1 for at in ends if at < place), default=0)
        self._end = min((at for at in ends if at > place), default=len(words))

    def in_person(self, old: Person, new: Person, is_order: bool) -> Iterator[dict[int, str]]:
        place, spellings = self._place, set(self._words[self._place].spellings(False))
        if spellings & set(old.possessives):
            yield from ({place: form} for form in self._possessives(old, new))
            return
        verbs = list(self._verbs(old, new)) if old.subject in spellings and not self._has_subject(old) else []
        for at, forms in verbs:
            for reflexive in self._reflexives(old, new):
                if is_order and (order := self._order(at, new)):
                    yield {at: order, place: ""} | reflexive
                else:
                    rest = reflexive | self._joined_verb(old, new, at)
                    yield from ({at: form, place: new.subject} | rest for form in forms)
        if verbs and self._is_surely_subject(verbs[0][0]):
            return
        for case, form in enumerate(old.objects):
            if form in spellings:
                yield {place: self._elided(new.objects[case])}
        if old.subject in spellings and not verbs:
            yield {place: new.subject}

    def _is_surely_subject(self, verb: int) -> bool:
        follows_first_verb = self._lang == "de" and verb == self._start == self._place - 1
        is_joined = verb > 0 and self._words[verb - 1].text in _JOINERS  # "Wir kommen und holen Sie."
        opens = abs(verb - self._place) <= 2 and self._words[self._place].opens_sentence
        return opens or (follows_first_verb and not is_joined)

    def _joined_verb(self, old: Person, new: Person, verb: int) -> dict[int, str]:
        """A second verb of the same subject, as in "Sie kommen und können bleiben"."""
        if self._end >= len(self._words) - 1 or self._words[self._end].text not in _COORDINATORS:
            return {}
        second = _Clause(self._words, self._end + 1, self._lang, self._taken)
        subjects = {each.subject for each in PRONOUNS[self._lang]} | {"sie"}
        if any(word.text in subjects for word in self._words[second._start : second._end]):
            return {}
        at = second._end - 1 if verb > self._place + 1 and self._lang == "de" else second._start
        form = self._conjugated(self._words[at].text, old, new)
        # "Sie können kommen und bleiben" joins two infinitives.
        last = self._end - 1
        is_infinitive = self._lang == "de" and self._words[last].text.islower() and self._words[last].text.endswith("n")
        joins_infinitives = is_infinitive and last != verb
        return {at: form} if form is not None and at not in self._taken and not joins_infinitives else {}

    def _has_subject(self, old: Person) -> bool:
        others = {each.subject for each in PRONOUNS[self._lang] if each is not old and each.is_only_subject}
        before = self._words[self._start : self._place] if self._lang == "de" else self._words[: self._place][-1:]
        return any(word.text.lower() in others for word in before)

    def _verbs(self, old: Person, new: Person) -> Iterator[tuple[int, list[str]]]:
        """The verb beside the pronoun, or else the one that closes its clause, with its forms for the new person."""
        place = self._place
        after = next((at for at in range(place + 1, self._end) if self._words[at].text not in _BETWEEN), self._end)
        before = place - 2 if place and self._words[place - 1].text == "-" else place - 1
        places = [before, after, self._end - 1] if self._lang == "de" else [before, after][before == place - 1 :]
        for at in places:
            if self._start <= at < self._end and at != place and at not in self._taken:
                form = self._conjugated(self._words[at].spellings(False)[0], old, new)
                if form is not None and (self._lang != "de" or at != after or self._is_verb_second(at)):
                    yield at, [form]
                    return

    def _conjugated(self, word: str, old: Person, new: Person) -> str | None:
        """If `word` is a verb in the old person, its form in the new one."""
        rows = verb_forms(word, self._lang) if word.islower() else ()
        return next((row[new.verb] for row in rows if row[old.verb] == word), None)

    def _is_verb_second(self, at: int) -> bool:
        return at == self._end - 1 or (self._place == self._start and is_of_class(self._words, at, "verb", "de"))

    def _order(self, at: int, new: Person) -> str | None:
        """A German order has its verb first, and loses its pronoun."""
        leads = all(
            word.text.lower() in ("bitte", "dann") or not word.text.isalnum() for word in self._words[self._start : at]
        )
        if self._lang != "de" or at != self._place - 1 or not leads or self._words[self._end - 1 :][-1].text == "?":
            return None
        infinitive = infinitive_of(self._words[at].text, "de")
        order = verb_table(infinitive, "de").get(Cell("imperative", new.verb // 3)) if new.verb in (1, 4) else None
        is_plain = order and infinitive == order + "en" and order + "e" in word_forms("de") and len(order) > 4
        return f"{order}e" if is_plain else order

    def _reflexives(self, old: Person, new: Person) -> list[dict[int, str]]:
        nearby = range(self._place + 1, min(self._place + 4, self._end))
        at = next((at for at in nearby if self._words[at].text in old.reflexives), None)
        return [{}] if at is None else [{at: self._elided(form, at)} for form in new.reflexives]

    def _elided(self, form: str, at: int | None = None) -> str:
        following = self._following(self._place if at is None else at)
        return form[0] + "'" if self._lang == "fr" and form in ("te", "me") and _VOWEL.match(following) else form

    def _possessives(self, old: Person, new: Person) -> list[str]:
        word = self._words[self._place].text
        index = old.possessives.index(word if word in old.possessives else word.lower())
        if self._lang != "fr" or index == len(old.possessives) - 1:
            return [new.possessives[index]]
        noun = self._following(self._place)
        found = "m" if _VOWEL.match(noun) else genders(noun, "fr") if noun.isalpha() else ""
        return list(dict.fromkeys(new.possessives["mf".index(gender)] for gender in found or "mf"))

    def _following(self, at: int) -> str:
        return self._words[at + 1].text if at + 1 < len(self._words) else ""
