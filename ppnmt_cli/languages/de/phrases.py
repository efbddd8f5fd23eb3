"""A German noun phrase around a term: which words belong to it, and how it reads in each case."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from ppnmt_cli.edits import Edit, apply_cheapest
from ppnmt_cli.languages.data_files import word_list
from ppnmt_cli.languages.de.clauses import clause_around, is_relative_pronoun
from ppnmt_cli.languages.de.determiners import (
    CONTRACTIONS,
    PREPOSITIONS,
    Determiner,
    adjective_parts,
    determiner_of,
    with_ending,
)
from ppnmt_cli.languages.de.nouns import CASES, SLOTS, Noun, Slot, listed, nouns_of
from ppnmt_cli.languages.placings import cased_like, opens_sentence
from ppnmt_cli.languages.tagging import possible_tags
from ppnmt_cli.languages.words import Word, capitalised

_QUOTES = frozenset("\"„“”'‚‘’»«")
_CONTRACTED = {long: short for short, long in CONTRACTIONS.items()}
_ALWAYS_CONTRACTED = ("im", "am", "vom", "beim", "zum", "zur")
_DECADE = re.compile(r"\d+er")
_COUNTS = word_list("de", "counts")


@dataclass(frozen=True)
class NounTerm:
    """ "einstweilige Verfügung" is the adjectives before its head, the head, and whatever follows it."""

    before: tuple[str, ...]
    head: str
    after: str
    nouns: tuple[Noun, ...]
    """Empty for a head that no table knows."""

    @classmethod
    def of(cls, term: str) -> "NounTerm | None":
        words = term.split(" ")
        head = 0
        while head < len(words) - 1 and _is_modifier(words[head], words[head + 1]):
            head += 1
        if words[head].islower():
            return None
        # In a name such as "Green Leaf Systems", no word declines.
        is_name = (
            len(words) > head + 1 and words[head + 1].istitle() and not _is_modifier(*[*words, ""][head + 1 :][:2])
        )
        after = "".join(f" {word}" for word in words[head + 1 :])
        return cls(tuple(words[:head]), words[head], after, () if is_name else nouns_of(words[head]))

    def numbers(self) -> set[bool]:
        """Whether it is written as a singular (False) or a plural (True). "Benutzer" is both."""
        slots = {slot for noun in self.nouns for slot in noun.slots_of(self.head)}
        plain = {slot for slot in slots if slot.case == "nom"} or slots
        if self.before and (parts := adjective_parts(self.before[-1])):
            plain = {slot for slot in plain if Determiner("").adjective_ending(slot) == parts[1]} or plain
        return {slot.gender == "p" for slot in plain}

    def forms(self, noun: Noun, slot: Slot, ending: str) -> list[str]:
        before = [with_ending(word, ending) if word in self.adjectives else word for word in self.before]
        return [" ".join([*before, head]) + self.after for head in noun.forms(slot, ending)]

    @property
    def adjectives(self) -> list[str]:
        """Those of the words before the head that decline. The one next to it does, whatever else it looks like."""
        nearest = [word for word in self.before[-1:] if word.islower() and adjective_parts(word)]
        return [word for word in self.before if word in nearest or _declined(word)]


def _is_modifier(word: str, following: str) -> bool:
    if word.islower():
        return word not in PREPOSITIONS and not determiner_of(word)
    return bool(following[:1].isalpha() and _declined(word) and not (following.islower() and nouns_of(word)))


def _declined(word: str) -> tuple[str, str] | None:
    """A declined adjective's stem and ending."""
    parts = adjective_parts(word)
    if not parts or word.lower() in ("oder", *PREPOSITIONS):
        return None
    tags = possible_tags(word.lower(), "de")
    is_adjective = tags.get("ADJ(A)", -1000) > max(tags.values(), default=0) - 4
    is_noun = word.istitle() and any(noun.lemma == word and not noun.is_adjectival for noun in listed(word))
    return parts if is_adjective and not is_noun else None


@dataclass
class Phrase:
    """The words before a noun that decline with it, and the preposition that governs them."""

    text: str
    words: Sequence[Word]
    noun: int
    """The first word of the noun, or of the term."""
    first: int = 0
    determiner: Determiner = Determiner("")  # noqa: RUF009
    determiner_at: int | None = None
    adjectives: list[int] = field(default_factory=list)
    preposition: str = ""
    is_counted: bool = False

    def __post_init__(self) -> None:
        self.first = self.noun
        at = self._take_modifiers(self.noun - 1)
        if self._may_be_extended() and not self._opens(at) and (outer := self._outer_determiner(at)) is not None:
            at = outer
        if at < 0:
            return
        word = self.words[at].text
        if word.lower() in CONTRACTIONS:
            self.preposition = CONTRACTIONS[word.lower()].split()[0]
            self.determiner, self.determiner_at, self.first = Determiner("d"), at, at
            return
        if determiner := self._determiner(at):
            self.determiner, self.determiner_at, self.first = determiner, at, at
            at -= 1
        if at >= 0 and self.words[at].text.lower() in PREPOSITIONS and self.words[at].tag != "KOUI":
            is_conjunction = self.words[at].tag == "KOUS" or self._opens_infinitive(at)
            self.preposition = "" if is_conjunction else self.words[at].text.lower()
            self.first = at if self.preposition and self.determiner.stem == "d" else self.first

    @property
    def start(self) -> int:
        return self.words[self.first].start

    @property
    def follows_noun(self) -> bool:
        return self.first > 0 and self.words[self.first - 1].word_class == "noun" and not self.preposition

    def cases(self) -> frozenset[str]:
        return PREPOSITIONS.get(self.preposition, frozenset(CASES))

    def slots(self, strict: bool = False) -> set[Slot]:
        """The slots that its words fit as they stand. Failing that, unless `strict`, those of its determiner."""
        written, cases = self.written_determiner(), self.cases()
        # "wegen" is found with the dative too.
        cases |= {"dat"} if strict and cases == {"gen"} else set()
        fitting = {slot for slot in SLOTS if (self.determiner.form(slot) or "").lower() == written}
        fitting = {slot for slot in fitting if slot.case in cases}
        endings = {parts[1] for at in self.adjectives if (parts := adjective_parts(self.words[at].text))}
        agreeing = {slot for slot in fitting if endings <= {self.determiner.adjective_ending(slot)}}
        return agreeing if strict else agreeing or fitting

    def slots_for(self, noun: str) -> set[Slot]:
        """Those that the noun for which it was written fits too."""
        slots, term = self.slots(), NounTerm.of(noun) if noun else None
        own = {slot for each in term.nouns for slot in each.slots_of(term.head)} if term else set()
        return slots & own or slots

    def wordings(self, determiner: Determiner, slot: Slot, nouns: Sequence[str], start: int) -> Iterator[str]:
        """The phrase in a slot, with each of `nouns` from `start` on."""
        ending = determiner.adjective_ending(slot)
        adjectives = (self.words[at] for at in self.adjectives)
        edits = [Edit.fixed(word.start, word.end, with_ending(word.text, ending)) for word in adjectives]
        for opening, noun in product(self._openings(determiner, slot), nouns):
            wording = (apply_cheapest(self.text[:start], [*edits, *opening])[self.start :] + noun).lstrip(" ")
            is_first = opens_sentence(self.text, self.start) and self.text[self.start].isupper()
            yield capitalised(wording) if is_first and wording.split()[0].islower() else wording

    def _openings(self, determiner: Determiner, slot: Slot) -> Iterator[list[Edit]]:
        if self.determiner_at is None:
            yield []
            return
        word, form = self.words[self.determiner_at], determiner.form(slot) or ""
        was_contracted = word.text.lower() in CONTRACTIONS
        if not was_contracted and self.first == self.determiner_at:
            yield [Edit.fixed(word.start, word.end + (not form and self.text[word.end :][:1] == " "), form)]
            return
        long = f"{self.preposition} {form}"
        short = _CONTRACTED.get(long)
        is_new = form != self.written_determiner()
        if short and (was_contracted or (is_new and short in _ALWAYS_CONTRACTED)):
            yield [Edit.fixed(self.start, word.end, cased_like(self.words[self.first].text, short))]
        if not (short and was_contracted):
            yield [Edit.fixed(self.start, word.end, cased_like(self.words[self.first].text, long))]

    def written_determiner(self) -> str:
        word = "" if self.determiner_at is None else self.words[self.determiner_at].text.lower()
        return CONTRACTIONS.get(word, f" {word}").split(" ")[1]

    def _take_modifiers(self, at: int) -> int:
        """Walk left over adjectives and what stands among them. Returns the first word that is none of these."""
        while at >= 0:
            word, is_inside = self.words[at], bool(self.adjectives)
            before = self.words[at - 1] if at else word
            if self._opens(at):
                break
            if self._is_adjective(at):
                self.adjectives.append(at)
                self.first = at
            elif word.text.lower() in _COUNTS or (word.text.removesuffix("er").isdecimal() and word.text != "1"):
                self.is_counted = word.text.lower() in _COUNTS or len(word.text) < 4
            elif word.text in ("und", "oder", ",", "/"):
                if not (before.text.endswith("-") or (is_inside and at and self._is_adjective(at - 1))):
                    break
            elif not (word.text in _QUOTES or word.text.endswith("-") or (is_inside and _is_adverb(word))):
                break
            at -= 1
        return at

    def _is_adjective(self, at: int) -> bool:
        word = self.words[at]
        if not adjective_parts(word.text) or word.text.lower() in _COUNTS or _DECADE.fullmatch(word.text):
            return False
        if word.text.startswith(("solch", "beid")):
            return True
        if word.tag == "ADJ(A)":
            return word.text[0].islower() or bool(_declined(word.text))
        # The tagger stumbles where the endings do not agree yet.
        follows_determiner = at > 0 and self._opens(at - 1)
        is_plausible = word.tag == "PIAT" or (follows_determiner and word.text.islower())
        return is_plausible and bool(_declined(word.text) or word.text.startswith(("einig", "viel", "wenig", "ander")))

    def _opens(self, at: int) -> bool:
        word = self.words[at].text.lower() if at >= 0 else ""
        if word == "zu" and self._is_within_attribute(at):
            return False
        return word in CONTRACTIONS or word in PREPOSITIONS or bool(word and self._determiner(at))

    def _is_within_attribute(self, at: int) -> bool:
        """ "zu" is no preposition in "die zu zahlende Summe" or "ein zu hoher Preis"."""
        if not 0 < at < self.noun - 1 or not adjective_parts(following := self.words[at + 1].text):
            return False
        before = self.words[at - 1]
        is_gerundive = "nd" in following[-4:] and before.tag in ("ADJ(D)", "ADV", "ART", "PRELS", "PDS")
        return following.islower() and (is_gerundive or bool(self._determiner(at - 1)))

    def _determiner(self, at: int) -> Determiner | None:
        word = self.words[at]
        if word.tag.startswith("V") or (word.tag == "PPER" and word.text == "ihr"):
            return None
        if at and word.text.startswith(("solch", "beid")) and determiner_of(self.words[at - 1].text):
            return None  # In "ein solcher Vertrag" it is an adjective.
        is_article_like = word.text.lower().startswith("d") or word.tag.startswith("PREL")
        return None if is_article_like and is_relative_pronoun(self.words, at) else determiner_of(word.text)

    def _may_be_extended(self) -> bool:
        """Words of its own stand before a participle or an adjective like "erforderlich", but seldom before others."""
        stems = (parts[0] for at in self.adjectives if (parts := adjective_parts(self.words[at].text)))
        return any(stem.endswith(("t", "en", "nd", "lich", "ig", "bar")) for stem in stems)

    def _outer_determiner(self, at: int) -> int | None:
        """The article of "die von uns gelieferten Teile"."""
        for index in range(at, clause_around(self.words, self.noun).start, -1):
            if self.words[index].word_class == "verb":
                break
            opens = self._determiner(index - 1) or self.words[index - 1].text.lower() in CONTRACTIONS
            if opens and self.words[index].tag in ("APPR", "APPRART", "PROAV", "PPER"):
                return index - 1
        return None

    def _opens_infinitive(self, at: int) -> bool:
        """ "um" and "ohne" govern no case in "um den Kunden zu helfen"."""
        clause = clause_around(self.words, at)
        last = self.words[clause[-1]]
        ends_in_infinitive = last.tag.endswith("(IZU)") or self.words[clause[-1] - 1].text == "zu"
        return at == clause.start and self.words[at].text.lower() in ("um", "ohne", "statt") and ends_in_infinitive


def contracted(preposition: str, noun_phrase: str) -> str:
    article, _, rest = noun_phrase.partition(" ")
    short = _CONTRACTED.get(f"{preposition} {article}")
    return f"{short} {rest}" if short in _ALWAYS_CONTRACTED else f"{preposition} {noun_phrase}".lstrip()


def _is_adverb(word: Word) -> bool:
    return word.tag in ("ADJ(D)", "ADV", "PTKNEG", "PTKZU", "PTKA") or word.text == "zu"
