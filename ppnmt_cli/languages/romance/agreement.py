"""The forms that a French, Spanish or Italian noun or adjective may have, and those of the words that go with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.conjugation import in_number
from ppnmt_cli.languages.data_files import read_data, word_table
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.placings import DOUBTFUL, LIKELY, Placing, cased_like, dependent, opens_sentence
from ppnmt_cli.languages.romance.determiners import (
    SLOTS,
    Determiner,
    Slot,
    adjective_before,
    determiners_of,
    plain_adjective,
)
from ppnmt_cli.languages.romance.words import (
    PREPOSITIONS,
    adjective_forms,
    is_adjective,
    noun_genders,
    plain,
    plural_of,
    precedes_its_noun,
    singular_of,
)
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word

_CHANGE_BY_SOUND = ("le", "la", "ce", "cet", "mon", "ton", "son", "ma", "ta", "sa")
_LEADING = 4
"""Words before a phrase that may agree with it: "l'un ou l'autre des", "quels sont les"."""
_COUNT = re.compile(r"\d+|deux|trois|quatre|cinq|six|sept|huit|dix|douze")


@dataclass(frozen=True)
class RomanceTerm:
    """ "conditions générales de vente" is a head, the adjectives after it, and a rest that never changes."""

    lang: str
    singular: str
    is_plural: bool
    adjectives: tuple[str, ...]
    rest: tuple[str, ...]
    leading: str = ""
    """An adjective before the head: the "long" of "long métrage"."""

    @classmethod
    def of(cls, term: str, lang: str) -> "RomanceTerm":
        leading, (head, *others) = "", term.split(" ")
        if (
            lang == "fr"
            and others
            and precedes_its_noun(head)
            and singular_of(others[0], lang) in word_table("fr", "nouns")
        ):
            leading, (head, *others) = head, others
        count = next((at for at, word in enumerate(others) if not is_adjective(word, lang)), len(others))
        singular = singular_of(head, lang)
        return cls(lang, singular, singular != head, tuple(others[:count]), tuple(others[count:]), leading)

    def genders(self) -> str:
        genders = noun_genders(self.singular, self.lang)
        shown = [
            gender
            for gender in genders
            if all(adjective_forms(word, self.lang)[gender, self.is_plural] == word for word in self.adjectives)
        ]
        return "".join(shown) or genders

    def form(self, slot: Slot) -> str:
        head = plural_of(self.singular, self.lang) if slot[1] else self.singular
        keeps = slot[1] == self.is_plural
        adjectives = (word if keeps else adjective_forms(word, self.lang)[slot] for word in self.adjectives)
        leading = self.leading if keeps or not self.leading else adjective_before(self.leading, head, slot, self.lang)
        return " ".join([leading, head, *adjectives, *self.rest]).lstrip()


@dataclass
class _Opening:
    """The determiners and adjectives before a noun."""

    start: int
    parts: list[list[Determiner] | str] = field(default_factory=list)
    slots: set[Slot] = field(default_factory=lambda: set(SLOTS))
    first: int = 0

    @classmethod
    def before(cls, text: str, words: Sequence[Word], noun: int, lang: str) -> "_Opening":
        opening, at = cls(words[noun].start, first=noun), noun - 1
        adjectives: list[str] = []
        while at >= 0 and len(adjectives) < 2 and not _determiners(words, at, lang)[1]:
            is_count = adjectives and _COUNT.fullmatch(words[at].text)
            if not is_count and not is_adjective(plain_adjective(words[at].text, lang), lang):
                return opening
            adjectives.insert(0, words[at].text)
            at -= 1
        while at >= 0 and len(opening.parts) < 2 and (found := _determiners(words, at, lang))[1]:
            written, determiners = found
            slots = {slot for each in determiners for slot in each.slots_of(written)}
            if not slots & opening.slots or (opening.parts and written in ("de", "d'")):
                break
            at -= len(written.split())
            opening.parts.insert(0, determiners)
            opening.slots &= slots
            opening.start, opening.first = words[at + 1].start, at + 1
        opening.parts += adjectives if opening.parts else ()
        return opening

    def wordings(self, noun: str, slot: Slot, lang: str, apostrophe: str) -> Iterator[str]:
        for parts in product(*([part] if isinstance(part, str) else part for part in self.parts)):
            wording = noun
            for part in reversed(parts):
                if isinstance(part, Determiner):
                    wording = part.before(wording.split(" ")[0], slot).replace("'", apostrophe) + wording
                elif isinstance(part, str):
                    form = part if _COUNT.fullmatch(part) else adjective_before(part, wording, slot, lang)
                    wording = f"{form} {wording}"
            yield wording


def _determiners(words: Sequence[Word], at: int, lang: str) -> tuple[str, list[Determiner]]:
    """What ends at this word: "de la" before "la"."""
    for first in (at - 1, at) if at else (at,):
        written = " ".join(word.text for word in words[first : at + 1]).lower().replace("’", "'")
        if found := determiners_of(written, lang):
            return written, found
    return "", []


class NounSwap:
    """A noun in the place of another, or of its own copy."""

    def __init__(self, text: str, placing: Placing, lang: str) -> None:
        self.text, self.placing, self.lang, self.words = text, placing, lang, tag(text, lang)
        self.inside, self.term = (
            words_within(self.words, placing.start, placing.end),
            RomanceTerm.of(placing.term, lang),
        )
        self.apostrophe = "’" if "’" in text else "'"
        self.opening = _Opening.before(text, self.words, self.inside[0], lang)
        self.was = self.opening.slots & _slots_of(placing.old, lang) or self.opening.slots
        plural = self.term.is_plural if placing.plural is None else placing.plural
        if placing.plural is None and plural_of(self.term.singular, lang) == self.term.singular:
            plural = min(slot[1] for slot in self.was)
        genders = placing.gender if placing.gender in ("m", "f") else self.term.genders()
        # Where no table knows the gender, the sentence keeps its own.
        self.now = sorted(((gender, plural) for gender in genders), key=lambda slot: slot not in self.was)

    def own_phrase(self) -> Edit:
        start, wordings = self.opening.start, []
        takes_capital = self.opening.parts or opens_sentence(self.text, start)
        for slot in self.now:
            for wording in self.opening.wordings(self.term.form(slot), slot, self.lang, self.apostrophe):
                wording = cased_like(self.text[start:], wording) if takes_capital else wording
                wordings.append(Wording(wording, DOUBTFUL * (slot != self.now[0])))
        return Edit.of(start, self.placing.end, wordings)

    def dependents(self) -> Iterator[Edit]:
        """The words that show the old noun's gender or number, each with its form for the new one's."""
        now, last = self.now[0], self.inside[-1]
        if self.was == {now} or (self.placing.old and now in self.was):
            return
        singulars = {(gender, False) for gender, _ in self.was}
        is_part = now[1] and plain(self.words[self.opening.first]).startswith("d")
        for at in range(max(self.opening.first - _LEADING, 0), self.opening.first):
            if not self._has_noun(at):
                was, own = (singulars, (now[0], False)) if is_part else (self.was, now)
                yield from self._other_forms(at, was, own, LIKELY * is_part, "partitives")
        # What follows "l'état de la base" may describe either noun.
        before = self.words[max(self.opening.first - 1, 0) : self.opening.first + 1]
        prior = 0.0 if any(PREPOSITIONS.fullmatch(word.text) for word in before) else DOUBTFUL
        for at in range(last + 1, len(self.words)):
            if self._is_noun(at):
                prior = 0.0 if self.was & _slots_of(self.words[at].text, self.lang) else prior
            elif at + 1 == len(self.words) or not self._is_noun(at + 1):
                yield from self._other_forms(at, self.was, now, prior + LIKELY * (at == last + 1), "pronouns")

    def _has_noun(self, at: int) -> bool:
        """Whether one stands between a word and the phrase."""
        return any(
            self._is_noun(index) and not is_adjective(self.words[index].text, self.lang)
            for index in range(at + 1, self.opening.first)
        )

    def _is_noun(self, at: int) -> bool:
        word = singular_of(plain(self.words[at]), self.lang)
        is_listed = self.lang != "fr" or word in word_table("fr", "nouns")
        follows_determiner = at - 1 not in self.inside and bool(_determiners(self.words, at - 1, self.lang)[1])
        return is_listed and follows_determiner and word.isalpha() and not is_function_word(word, self.lang)

    def _other_forms(self, at: int, was: set[Slot], now: Slot, prior: float, kind: str) -> Iterator[Edit]:
        word = self.words[at]
        head, hyphen, last = word.text.rpartition("-")
        rows = [
            dict(zip(SLOTS, row.split(), strict=False)) for row in read_data(self.lang, "pronoun_forms").get(kind, ())
        ]
        if kind == "pronouns" and word.text.islower() and is_adjective(last, self.lang):
            rows.append(adjective_forms(last, self.lang))
        rows += [{slot: head + hyphen + form for slot, form in row.items()} for row in rows if hyphen]
        forms = [row[now] for row in rows if now in row and any(row.get(slot) == word.text.lower() for slot in was)]
        if not forms and {slot[1] for slot in was} == {not now[1]}:
            forms = list(filter(None, [in_number(word.text, now[1], self.lang)]))
        if forms and word.text.lower() not in forms:
            start = word.start
            if at and plain(self.words[at - 1]) in ("si", "s'") and forms[0].startswith(("il", "elle")):
                start = self.words[at - 1].start
                forms = [f"s{self.apostrophe}{form}" if form.startswith("il") else f"si {form}" for form in forms]
            yield dependent(self.text, start, word.end, [cased_like(self.text[start:], form) for form in forms], prior)


def _slots_of(noun: str, lang: str) -> set[Slot]:
    term = RomanceTerm.of(noun, lang) if noun else None
    return {(gender, term.is_plural) for gender in term.genders()} if term else set()


def discord(text: str, placing: Placing, lang: str) -> tuple[int, int] | None:
    """A noun with its determiner, if that has another gender or number. Only French has a table to be sure by."""
    words = tag(text, lang)
    inside = words_within(words, placing.start, placing.end)
    if lang != "fr" or not inside:
        return None
    term = RomanceTerm.of(text[placing.start : placing.end], lang)
    if not (placing.gender or term.singular.lower() in word_table("fr", "nouns")):
        return None
    opening = _Opening.before(text, words, inside[0], lang)
    numbers = {term.is_plural, plural_of(term.singular, lang) == term.singular or term.is_plural}
    slots = set(product(placing.gender or term.genders(), numbers))
    if not opening.parts or (opening.slots & slots and not _jars_with_noun(words, inside[0], slots)):
        return None
    return opening.start, placing.end


def _jars_with_noun(words: Sequence[Word], noun: int, slots: set[Slot]) -> bool:
    """ "mon commande" and "le outil" have a form that the noun's first sound rules out."""
    written, word = plain(words[noun - 1]), words[noun].text
    is_sure = word.islower() and not word.startswith(("h", "y", "onz", "oui", "un"))
    determiners = determiners_of(written, "fr") if is_sure and written in _CHANGE_BY_SOUND else []
    return any(all(each.before(word, slot) != f"{written} " for slot in slots) for each in determiners)


def adjective_edits(text: str, placing: Placing, lang: str) -> list[Edit]:
    """The form of the adjective that it replaces, or else whichever the model prefers."""
    old = text[placing.start : placing.end]
    forms = adjective_forms(placing.term, lang)
    slots = [slot for slot, form in adjective_forms(old, lang).items() if form == old] if placing.old else []
    if placing.old and _cannot_stand_there(text, placing, lang):
        return []
    options = [Wording(cased_like(old, forms[slot])) for slot in slots or SLOTS if forms]
    return [Edit.of(placing.start, placing.end, options)] if options else []


def _cannot_stand_there(text: str, placing: Placing, lang: str) -> bool:
    """Few French adjectives precede their noun, and the "nouveau" of "de nouveau" is none."""
    words = tag(text, lang)
    before = [plain(word) for word in words if word.end <= placing.start][-1:]
    if lang != "fr" or not before or not determiners_of(before[0], lang):
        return False
    after = [word.text for word in words if word.start >= placing.end][:1]
    precedes_noun = any(singular_of(word, lang) in word_table("fr", "nouns") for word in after)
    return not precedes_its_noun(placing.term) if precedes_noun else before == ["de"]
