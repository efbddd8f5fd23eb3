"""German nouns: gender, declension and compounds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

from ppnmt_cli.languages.conjugation import Cell, verb_table
from ppnmt_cli.languages.data_files import read_data, word_table
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known, word_forms
from ppnmt_cli.languages.words import HYPHENS

CASES = ("nom", "acc", "dat", "gen")
_SHORTEST_HEAD = 5
"""From this many letters, a noun at the end of a word is its head whatever comes before."""
_NO_HEADS = ("Schaft", "Kation", "Ion", "Dung", "Rist", "List")
"""Nouns that are spelled like a far commoner suffix."""
_COMMON = 3e-6
_PARTICIPLE = re.compile(r"([^\W\d]{3,60}(?:e|el|er)nd)e[mnr]?")
_INCLUSIVE = re.compile(r"([\w-]+[a-zß](?:[:*_/]-?i|I)n)(?:nen)?")
"""As in "Kund:in", "Kund*in" and "KundIn"."""
_DECLINED = 0.1
_PEOPLE = ("person", "personal", "mensch", "frau", "mann", "kind", "mitglied", "leute", "kundschaft", "belegschaft")
_FEMININE_FORM = 0.01
"""A noun whose form in -in has this share of its uses names a person: "Kundin", but not "Druckerin"."""


class Slot(NamedTuple):
    """A place in the declension table. All genders are one in the plural, which is written "p"."""

    case: str
    gender: str


SLOTS = tuple(Slot(case, gender) for gender in "mfnp" for case in CASES)


def by_slot(forms: str) -> dict[Slot, str]:
    """A table from its masculine, feminine, neuter and plural forms, each in the order of CASES."""
    return dict(zip(SLOTS, forms.replace(",", "").split(), strict=True))


STRONG = by_slot("er en em en, e e er er, es es em en, e e en er")
WEAK = by_slot("e en en en, e e en en, e e en en, en en en en")


@dataclass(frozen=True)
class Noun:
    lemma: str
    gender: str
    """Empty if it has no singular."""
    genitive: str
    accusative: str
    plural: str
    link: str = "?"
    """What joins it to the next part of a compound; "?" if no compound shows that."""

    @property
    def is_adjectival(self) -> bool:
        """Like "der Dritte", "ein Dritter"."""
        return self.genitive == "*"

    @property
    def is_foreign(self) -> bool:
        return self.plural == self.lemma + "s"

    def forms(self, slot: Slot, adjective_ending: str) -> tuple[str, ...]:
        """Its spellings in a slot; none if it has another gender, or lacks that number."""
        if slot.gender not in (self.gender, "p"):
            return ()
        if self.is_adjectival:
            return (self.lemma[: self.lemma.rindex("e")] + adjective_ending,)
        if slot.gender == "p":
            takes_n = slot.case == "dat" and self.plural.endswith(("e", "er", "el"))
            return (self.plural + "n" * takes_n,) if self.plural else ()
        if slot.case != "gen":
            return (self.lemma if slot.case == "nom" else self.accusative,)
        may_drop_e = self.genitive == self.lemma + "es" and not self.lemma.endswith(("s", "ß", "x", "z", "sch"))
        if may_drop_e and len(re.findall("(?i)[aeiouäöü]+", self.lemma)) > 1:
            return self.lemma + "s", self.genitive
        return (self.genitive, self.lemma + "s") if may_drop_e else (self.genitive,)

    def slots_of(self, word: str) -> set[Slot]:
        endings = (STRONG, WEAK) if self.is_adjectival else (STRONG,)
        return {slot for slot in SLOTS for each in endings if word in self.forms(slot, each[slot])}

    def respelled(self, old: str, new: str) -> "Noun":
        """With `new` in the place of `old` at the start of each form. Only a first letter's case may be lost."""

        def form(text: str) -> str:
            return new + text[len(old) :] if text not in ("", "*") else text

        forms = {name: form(getattr(self, name)) for name in ("lemma", "genitive", "accusative", "plural")}
        return replace(self, **forms)

    def after(self, start: str) -> "Noun":
        """As the head of a compound."""
        forms = (self.lemma, self.genitive, self.accusative, self.plural)
        recase = str if start[-1] in HYPHENS else str.lower
        lemma, *others = (start + recase(form) if form not in ("", "*") else form for form in forms)
        return Noun(lemma, self.gender, others[0], others[1], others[2], self.link)


@lru_cache(maxsize=16384)
def nouns_of(word: str) -> tuple[Noun, ...]:
    """The nouns that a word is a form of, the likeliest first. A compound declines like its last part."""
    if not word[:1].isupper() and not any(hyphen in word for hyphen in HYPHENS):
        return ()
    if found := listed(word):
        return found
    inclusive = _INCLUSIVE.fullmatch(word)
    if inclusive and (not word.isalpha() or _is_feminine_form(inclusive[1])):
        # Its short form takes the feminine article.
        return (Noun(inclusive[1], "f", inclusive[1], inclusive[1], inclusive[1] + "nen", "nen"),)
    if cut := max(word.rfind(hyphen) for hyphen in HYPHENS) + 1:
        return tuple(noun.after(word[:cut]) for noun in nouns_of(word[cut:]))
    if _is_infinitive(word):
        return (Noun(word, "n", word + "s", word, "", "s"),)
    if people := _from_participle(word) or _from_past_participle(word):
        return people
    splits = [(start, head) for start, head in _splits(word) if listed(head)[0].lemma not in _NO_HEADS]
    if doer := _from_verb(word, len(splits[0][0]) if splits else len(word)):
        return doer
    if splits:
        rivals = [(start, head) for start, head in splits if len(start) <= len(splits[0][0]) + 1]
        start, head = max(rivals, key=_is_plausible)
        return tuple(noun.after(start) for noun in listed(head))
    for suffix, model in read_data("de", "grammar")["suffixes"].items():
        for noun in listed(model):
            stem, ending, _ = word.rpartition(suffix)
            if ending and (like := noun.respelled(model.removesuffix(suffix), stem)).slots_of(word):
                return (like,)
    return _from_latin(word)


def _is_feminine_form(word: str) -> bool:
    """ "KundIn" is one, and "PlugIn" is not."""
    return word.endswith("erIn") or word.casefold() + "nen" in word_frequencies("de", "best")


def _from_latin(word: str) -> tuple[Noun, ...]:
    """ "Faktura" and "Fakturen", if running text has both."""
    for ending, gender in ("a", "f"), ("um", "n"):
        stem = word.removesuffix("en" if word.endswith("en") else ending)
        singular, plural = stem + ending, stem + "en"
        if word not in (singular, plural) or len(stem) <= 5 or singular.endswith("ma"):
            continue
        if all(form.casefold() in word_frequencies("de", "best") for form in (singular, plural)):
            return (Noun(singular, gender, singular + "s" * (gender == "n"), singular, plural),)
    return ()


def _is_infinitive(word: str) -> bool:
    """Any infinitive is a noun, as "das Programmieren" is. "Nachfragen" is a plural first."""
    is_verb = word.endswith(("en", "eln", "ern")) and word_forms("de").get(word.lower()) == word.lower()
    return is_verb and word_forms("de").get(word, word) in (word, word.lower())


def _from_verb(word: str, head_start: int) -> tuple[Noun, ...]:
    """What does a thing is masculine: a "Drucktaster" is no "Aster". It must begin before any listed head does."""
    lemma = word.removesuffix("n").removesuffix("s")
    if not (lemma.endswith("er") and word.isalpha()):
        return ()
    if word.lower() in word_forms("de"):
        return ()  # It may be no noun, as "Mehrfacher" at the head of a sentence.
    cuts = (cut for cut in range(min(head_start, len(lemma))) if _is_verb_stem(lemma[cut:-2]))
    if any(not cut or listed(lemma[:cut]) or _is_verb_stem(lemma[:cut]) for cut in cuts):
        return (Noun(lemma, "m", lemma + "s", lemma, lemma, ""),)
    return ()


def _from_participle(word: str) -> tuple[Noun, ...]:
    """ "Mitarbeitende" are people, and no "Ende". Unlike theirs, the form in -n of "Mietende" is seldom seen."""
    if not (found := _PARTICIPLE.fullmatch(word)):
        return ()
    stem = found[1].casefold()
    starts = [cut for cut in range(len(stem) - 5) if not cut or _is_first_part(word[:cut], False)]
    infinitives = (found[1][cut:-1].lower() for cut in starts)
    if not any(word_forms("de").get(verb) == verb for verb in infinitives):
        return ()
    declined, plain = (word_frequencies("de", "best").get(stem + ending, 0.0) for ending in ("en", "e"))
    if declined < _DECLINED * plain:
        return ()
    may_be_an_end = bool(listed(found[1].removesuffix("end")))
    if may_be_an_end and not (declined and is_person(found[1].removesuffix("nd") + "r")):
        return ()  # A "Drucker" is no person, so "Druckende" is the end of printing.
    return _adjectival(found[1])


def _from_past_participle(word: str) -> tuple[Noun, ...]:
    """An "Erkrankter" declines as the adjective that he is."""
    stem = re.sub("e[mnr]?$", "", word)
    infinitives = (word_forms("de").get(stem.lower() + ending, "") for ending in ("", "e"))
    participles = (verb_table(each, "de").get(Cell("past_participle")) for each in infinitives)
    return _adjectival(stem) if stem != word and stem.lower() in participles else ()


def _adjectival(stem: str) -> tuple[Noun, ...]:
    return Noun(stem + "er", "m", "*", "", "", "n"), Noun(stem + "e", "f", "*", "", "", "n")


def _is_plausible(split: tuple[str, str]) -> tuple[bool, bool]:
    """ "Krankheitstag" ends in "Tag", and "Patentrolle" in "Rolle", although "Stag" and "Trolle" are nouns too."""
    start, head = split
    return word_frequencies("de").get(head.casefold(), 0.0) > _COMMON, _is_first_part(start)


def _splits(word: str) -> Iterator[tuple[str, str]]:
    """Longest head first."""
    for cut in range(2, len(word) - 2) if word.isalpha() and len(word) < 80 else ():
        start, head = word[:cut], word[cut:].capitalize()
        is_rare = word_frequencies("de").get(head.casefold(), 0.0) < _COMMON  # An "Abgleich" is no "Leich".
        if (nouns := listed(head)) and (
            (cut > 2 and len(nouns[0].lemma) >= _SHORTEST_HEAD + is_rare)
            or _is_first_part(start, len(head) > 3 or _is_verb_stem(start))
        ):
            yield start, head


def _is_verb_stem(start: str) -> bool:
    """The "Sprüh" of "Sprüharm"."""
    infinitive = start.lower() + "en"
    return len(start) > 3 and word_forms("de").get(infinitive) == infinitive


def _is_first_part(start: str, may_be_any_word: bool = True) -> bool:
    bare = start.removesuffix("s")
    if len(start) > 3 and (nouns_of(start) or nouns_of(bare)):
        return True
    return (
        may_be_any_word and len(start) > 2 and (is_known(start.lower(), "de") or is_known(start.lower() + "en", "de"))
    )


@lru_cache(maxsize=65536)
def listed(word: str) -> tuple[Noun, ...]:
    """Those of the table itself."""
    table = word_table("de", "nouns")
    stems = [word, *_irregular_plurals().get(word, ()), *_irregular_plurals().get(word.removesuffix("n"), ())]
    stems += [word[:-length] for length in (1, 2, 3) if len(word) > length + 1]
    if "e" in word[-2:]:
        stems += [word[: word.rindex("e")] + ending for ending in ("er", "es")]
    nouns = (Noun(stem, *cells) for stem in dict.fromkeys(stems) for cells in table.get(stem, ()))
    return tuple(noun for noun in nouns if noun.slots_of(word))


@cache
def _irregular_plurals() -> dict[str, list[str]]:
    lemmas: dict[str, list[str]] = {}
    for lemma, rows in word_table("de", "nouns").items():
        for _, _, _, plural, _ in rows:
            if plural and not plural.startswith(lemma):
                lemmas.setdefault(plural, []).append(lemma)
    return lemmas


def is_person(word: str) -> bool:
    shares = word_frequencies("de", "best")
    # "Patrone" is a cartridge sooner than the plural of "Patron".
    for noun in [each for each in nouns_of(word) if each.lemma == word] or nouns_of(word):
        lemma = noun.lemma.lower()
        if noun.is_adjectival or lemma.endswith(_PEOPLE):
            return True
        for head in [lemma, *(head.lower() for start, head in _splits(noun.lemma) if _is_first_part(start, False))]:
            feminine = max(shares.get(stem.removesuffix("e") + "in", 0.0) for stem in language("de").stems(head))
            if noun.gender == "m" and feminine > _FEMININE_FORM * shares.get(head, 1.0):
                return True
    return False


def feminine_of(word: str) -> str | None:
    """The form in -in of a word for a man: "Kundin", "Ärztin", "Beamtin"."""
    men = [noun for noun in nouns_of(word) if noun.gender == "m"]
    if not (men and word.isalpha() and is_person(word)):
        return None
    stem = word.lower().removesuffix("r") if men[0].is_adjectival else word.lower()
    shares = word_frequencies("de", "best")
    forms = (each.removesuffix("e").capitalize() + "in" for each in language("de").stems(stem))
    attested = [form for form in forms if form.casefold() in shares]
    regular = word + "in" if stem.endswith("er") else None
    return max(attested, key=lambda form: shares[form.casefold()], default=regular)
