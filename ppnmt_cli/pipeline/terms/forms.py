"""Giving terms their forms: those that the model copied into a translation, and those that replace its own words."""

import re
from dataclasses import dataclass, replace

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.standing import placing_of, target_in
from ppnmt_cli.glossary.verify import LONGEST_ENDING, Found
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.de.clauses import is_finite
from ppnmt_cli.languages.de.compounds import attached, joined, linked
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known
from ppnmt_cli.languages.placings import Choice, Option, Placing, fixed, opens_sentence
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import HYPHENS, WordClass, capitalised, fold
from ppnmt_cli.pipeline.terms.misfits import is_foreign
from ppnmt_cli.pipeline.terms.negation import own_negator, removal_of
from ppnmt_cli.pipeline.terms.neighbours import nouns_beside, with_neighbours
from ppnmt_cli.pipeline.terms.places import Place

_GIVE_WAY: dict[WordClass | None, tuple[WordClass | None, ...]] = {
    "noun": ("noun", None),
    "verb": ("verb", "adjective", "noun", None),
    "adjective": ("adjective", "adverb", "verb", None),
    "adverb": ("adjective", "adverb", None),
    None: ("noun", "adjective", "adverb", None),
}
"""For a term's class, those of the words that it can replace. Participles and verbal nouns cross the lines."""
_HYPHENATED = re.compile(rf"[{HYPHENS}](\w[\w-]*)")
_NAMES_A_WOMAN = re.compile(r"(?i)\b(?<!\bor )(?:she|her|herself|mrs|ms|miss|woman|female)\b(?! or\b)")
_BEFORE_GENITIVE = re.compile(" (?:von|der|des) ")
_ATTRIBUTES = ("adjective", "adverb", "noun")
_OF_A_MASS = ("any", "all", "some", "such", "further")
_OFTEN_PLURAL = 0.15
_STILL_FOREIGN = 8
"""So "Produkt-Page", but "Startdatum"."""


@dataclass(frozen=True)
class Forms:
    """The wordings that a term may have in one translation of `source`."""

    source: str
    text: str
    source_lang: str
    lang: str

    def in_place_of(self, place: Place, match: TermMatch) -> list[Choice]:
        """Empty if the words there cannot give way to the term, as a noun cannot to a verb."""
        placing = placing_of(match, place.start, place.end, match.targets[0], self.text[place.start : place.end])
        choices = self._swapped(place, placing, match)
        negator = own_negator(placing, match, self.source, self.text, (self.source_lang, self.lang))
        if not (choices and negator):
            return choices
        removal = removal_of(negator, placing)
        return [*choices, removal] if removal else []

    def _swapped(self, place: Place, placing: Placing, match: TermMatch) -> list[Choice]:
        if placing.old.endswith("-") and not place.after and match.word_class == "noun":
            first = linked(placing.term)  # As in "Einsatz- und Fehlerstatus".
            return [fixed(place.start, place.end, f"{attached(place.before, first) if place.before else first}-")]
        # The term may be a compound itself, with one of the parts that were to stay.
        before = "" if fold(placing.term).startswith(fold(place.before).rstrip("-")) else place.before
        has_ending = any(fold(form).endswith(fold(place.after)) for form in language(self.lang).forms_of(placing.term))
        after = "" if has_ending else place.after
        if before or after:
            return self._in_compound(placing, before, after, match)
        if place.word_class not in _GIVE_WAY[match.word_class]:
            return []
        if match.word_class == "adjective" and _is_finite_verb(self.text, place, self.lang):
            return []  # The "steht" of "steht zur Verfügung" holds its sentence together.
        if match.word_class == "verb" and placing.old == match.source:
            return []  # A word that the model left untranslated shows no form to follow.
        if match.word_class == "verb" and place.word_class == "noun" and self._is_attribute(match):
            return []  # "Stornierungen" stands for all of "cancelled orders".
        if self._opens_command(match) and self.source.endswith(".") and _BEFORE_GENITIVE.match(self.text, place.end):
            return []  # "Entsorgen von ..." is a heading, and no order.
        if not match.word_class:
            return [fixed(place.start, place.end, placing.term)]
        if match.word_class == "noun":
            placing = self._with_neighbours(self._like_old_word(placing, match), match)
        choices = self._agreeing(placing, match)
        is_verbal_noun = match.word_class == "verb" and place.word_class == "noun" and not match.source.endswith("s")
        if not choices and is_verbal_noun and placing.term.isalpha():
            # Every German infinitive is a noun too: "die Übernahme von" becomes "das Übertragen von".
            return language(self.lang).agreeing(self.text, replace(placing, term=capitalised(placing.term), gender="n"))
        return choices

    def of_copy(self, found: Found, match: TermMatch) -> list[Choice]:
        """A model copies an injected term as it stands, and guesses its gender."""
        term = target_in(found, match)
        if not language(self.lang).has_grammar:
            forms = (found.text, *common_forms(term, self.lang)) if found.text == term else ()
            return [Choice(found.start, found.end, tuple(map(Option, forms)))] if forms[1:] else []
        rest = _HYPHENATED.match(self.text, found.end)
        participle = self._is_attribute(match) and language(self.lang).participle_of(term)
        is_participle = participle and fold(found.text) == fold(participle)
        if is_participle and (rest or language(self.lang).noun_after(self.text, found.end)):
            term, match = found.text.lower(), replace(match, word_class="adjective")
        placing = placing_of(match, found.start, found.end, term)
        if rest and match.word_class == "adjective":
            return self._in_compound(replace(placing, end=rest.end()), "", rest[1], match)
        if self.text[found.end :].startswith(tuple(HYPHENS)):
            needs_link = language(self.lang).capitalises_nouns and found.text == term and linked(term).startswith(term)
            return [fixed(found.start, found.end, linked(term))] if needs_link else []
        if not match.word_class:
            return []
        if self._opens_command(match) and (choices := language(self.lang).as_command(self.text, placing)):
            return choices
        if match.word_class != "noun":
            return self._agreeing(placing, match) if fold(found.text) == fold(term) else []
        if found.end - found.core[1] > LONGEST_ENDING:
            return []
        if found.start < found.core[0]:
            return self._in_compound(placing, self.text[found.start : found.core[0]], "", match)
        return language(self.lang).agreeing(self.text, self._with_neighbours(placing, match))

    def _like_old_word(self, placing: Placing, match: TermMatch) -> Placing:
        """A woman stays one, and "employee complaints" and "further action" are as many as the model made them."""
        feminine = language(self.lang).for_a_woman(placing.term, placing.old) if not placing.gender else None
        if feminine and _NAMES_A_WOMAN.search(self.source):
            return replace(placing, term=feminine)
        was_plural = is_known(placing.old, self.lang) and language(self.lang).numbers_of(placing.old) == {True}
        if not was_plural or language(self.lang).is_collective(placing.term):
            return placing
        if not (plural := language(self.lang).in_number(placing.term, True)):
            return placing
        if self._precedes_noun(match) or (self._is_uncounted(match) and _is_in_use(plural, placing.term, self.lang)):
            return replace(placing, plural=True)
        return placing

    def _is_uncounted(self, match: TermMatch) -> bool:
        """An English singular with no article, or with "any", names a mass."""
        if base_language(self.source_lang) != "en":
            return False
        earlier = [word for word in tag(self.source, self.source_lang) if word.end <= match.start]
        opener = next((word for word in reversed(earlier) if word.word_class not in _ATTRIBUTES), None)
        return (
            not opener
            or opener.text.lower() in _OF_A_MASS
            or opener.tag.startswith(("PRP", "PRF", "VVB", "VVI", "VVZ"))
        )

    def _is_attribute(self, match: TermMatch) -> bool:
        """Whether a verb serves as an adjective, as in "cancelled orders"."""
        if match.word_class != "verb" or not language(self.source_lang).is_past_form(match.source):
            return False
        earlier = [word for word in tag(self.source, self.source_lang) if word.end <= match.start]
        has_subject = bool(earlier) and (earlier[-1].word_class == "noun" or earlier[-1].tag.startswith(("PN", "V")))
        return not has_subject and self._precedes_noun(match)

    def _opens_command(self, match: TermMatch) -> bool:
        has_more_words = bool(self.source[match.end :].strip(" .!:"))
        return match.word_class == "verb" and match.how != "lemma" and match.source[0].isupper() and has_more_words

    def _agreeing(self, placing: Placing, match: TermMatch) -> list[Choice]:
        """An adjective that stands before a noun in both languages is no adverb, and so needs an ending."""
        choices = language(self.lang).agreeing(self.text, placing, match.word_class or "noun")
        if match.word_class not in ("adjective", "adverb") or not language(self.lang).capitalises_nouns:
            return choices
        if not self._precedes_noun(match):
            return choices
        declined = (tuple(one for one in each.options if fold(one.text) != fold(placing.term)) for each in choices)
        return [each._replace(options=own or each.options) for each, own in zip(choices, declined, strict=True)]

    def _in_compound(self, placing: Placing, before: str, after: str, match: TermMatch) -> list[Choice]:
        if match.word_class == "adjective" and not before:
            # "Geschäftspartner" becomes "geschäftliche Partner".
            term = capitalised(placing.term) if opens_sentence(self.text, placing.start) else placing.term
            text = f"{self.text[: placing.start]}{term} {capitalised(after)}{self.text[placing.end :]}"
            alone = Placing(placing.start, placing.start + len(placing.term), placing.term)
            options = [
                each for choice in language(self.lang).agreeing(text, alone, "adjective") for each in choice.options
            ]
            declined = [each for each in options if each.text != term] or options
            wordings = (Option(f"{each.text} {capitalised(after)}", each.cost) for each in declined)
            return [Choice(placing.start, placing.end, tuple(wordings))]
        if " " in placing.term or match.word_class not in ("noun", None):
            return []
        takes_hyphen = placing.is_loan and is_foreign(placing.term, self.source_lang, self.lang, _STILL_FOREIGN)
        if takes_hyphen and before and not before.endswith(tuple(HYPHENS)):
            before += "-"
        if after:
            compound = f"{placing.term}-{capitalised(after)}" if takes_hyphen else joined(placing.term, after)
            return [fixed(placing.start, placing.end, attached(before, compound) if before else compound)]
        return language(self.lang).agreeing(self.text, replace(placing, term=attached(before, placing.term)))

    def _with_neighbours(self, placing: Placing, match: TermMatch) -> Placing:
        return with_neighbours(placing, match, self.source, self.text, (self.source_lang, self.lang))

    def _precedes_noun(self, match: TermMatch) -> bool:
        return bool(nouns_beside(self.source, match.start, match.end, self.source_lang)[1])


def _is_in_use(plural: str, singular: str, lang: str) -> bool:
    """ "Aktionen" is, and "Mehrarbeiten" is not."""
    shares = word_frequencies(lang, "best")
    return shares.get(plural.casefold(), 0.0) > _OFTEN_PLURAL * shares.get(singular.casefold(), 0.0)


def _is_finite_verb(text: str, place: Place, lang: str) -> bool:
    return any(word.start == place.start and is_finite(word) for word in tag(text, lang))
