"""The grammar that French, Spanish and Italian share."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ppnmt_cli.edits import Edit
from ppnmt_cli.languages.conjugation import Cell, Paradigm, by_ending, verb_table
from ppnmt_cli.languages.data_files import word_list
from ppnmt_cli.languages.language import Language
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.mentions import Thing
from ppnmt_cli.languages.placings import PLAIN, Placing
from ppnmt_cli.languages.predicates import Predicate, Subject
from ppnmt_cli.languages.romance import agreement, pronouns, subjects, verb_swaps
from ppnmt_cli.languages.romance.agreement import RomanceTerm
from ppnmt_cli.languages.romance.determiners import determiners_of
from ppnmt_cli.languages.romance.words import adjective_forms, precedes_its_noun
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Token, Word, WordClass


class Romance(Language):
    has_grammar = True
    has_prepositions_in_terms = True

    def may_be_noun(self, term: str) -> bool:
        """`term` is in lower case."""
        return not (term in word_list(self.code, "personal_pronouns") or self.is_infinitive(term))

    @lru_cache(maxsize=16384)  # noqa: B019 (a language lives as long as the program)
    def word_classes(self, term: str) -> frozenset[WordClass]:
        head, is_noun = term.lower().split(" ")[0], self.may_be_noun(term.lower())
        found: set[WordClass] = {"noun"} if is_noun or RomanceTerm.of(term, self.code).is_plural else set()
        is_infinitive = self.is_infinitive(term.lower())
        finite = head.removesuffix("r"), verb_table(head, self.code).get(Cell("present", 4), "")
        if is_infinitive and (not is_noun or any(lemma(form, self.code) == head for form in finite) or head == "se"):
            found.add("verb")
        if head == term.lower() and adjective_forms(head, self.code):
            found.add("adjective")
        return frozenset(found or ({"noun"} if " " in term else ()))

    def genders(self, noun: str) -> str:
        return RomanceTerm.of(noun, self.code).genders()

    def numbers_of(self, noun: str) -> set[bool]:
        return {RomanceTerm.of(noun, self.code).is_plural}

    def in_number(self, noun: str, plural: bool) -> str | None:
        term = RomanceTerm.of(noun, self.code)
        return term.form((term.genders()[0], plural))

    def conjugated(self, infinitive: str) -> Paradigm:
        return by_ending(infinitive.lower(), self.code)

    def participle_of(self, verb: str) -> str | None:
        return verb_table(verb_swaps.REFLEXIVE.sub("", verb.lower()), self.code).get(Cell("past_participle"))

    @lru_cache(maxsize=4096)  # noqa: B019
    def forms_of(self, term: str) -> tuple[str, ...]:
        classes, forms = self.word_classes(term), [term]
        if "verb" in classes:
            forms += verb_swaps.verb_term_forms(term, self.code)
        if "noun" in classes:
            forms += [self.in_number(term, plural) or term for plural in (False, True)]
        if "adjective" in classes:
            forms += adjective_forms(term, self.code).values()
        return tuple(dict.fromkeys(forms))

    def stands_as_noun(self, adjective: str, before: str) -> bool:
        """As in "les employés" and "l'essentiel"."""
        return bool(determiners_of(before, self.code)) and not precedes_its_noun(adjective)

    def verb_subjects(self, words: Sequence[Token], placed: Iterable[tuple[float, Predicate]]) -> dict[int, Subject]:
        return subjects.subjects_of(words, placed, self.code)

    def is_content(self, word: Word) -> bool:
        is_elided = word.text.endswith(("'", "’"))
        return super().is_content(word) and not is_elided and not determiners_of(word.text.lower(), self.code)

    def agreeing(self, text: str, placing: Placing, word_class: WordClass = "noun") -> list[Edit]:
        if not words_within(tag(text, self.code), placing.start, placing.end):
            return []
        if word_class == "verb":
            return verb_swaps.verb_choices(text, placing, self.code)
        if word_class == "noun":
            return [agreement.NounSwap(text, placing, self.code).own_phrase()]
        return agreement.adjective_edits(text, placing, self.code)

    def dependents(self, text: str, placing: Placing, word_class: WordClass = "noun") -> list[Edit]:
        if word_class == "verb" and placing.governs:
            return verb_swaps.object_forms(text, placing, [placing.governs], PLAIN, self.code)
        is_noun = word_class == "noun" and words_within(tag(text, self.code), placing.start, placing.end)
        return list(agreement.NounSwap(text, placing, self.code).dependents()) if is_noun else []

    def referring(self, text: str, word: Word, noun: str, pronoun: Thing) -> list[Edit] | None:
        return pronouns.referring(text, word, noun, pronoun, self.code)

    def in_gender(self, word: str, gender: str) -> str | None:
        return pronouns.in_gender(word, gender, self.code)

    def constructions(self, text: str, placing: Placing) -> list[Edit]:
        prepositions = () if placing.governs else ("", *self.object_prepositions)
        objects = verb_swaps.object_forms(text, placing, prepositions, 0.0, self.code)
        return [*verb_swaps.auxiliary_forms(text, placing, self.code), *objects]

    def discord(self, text: str, placing: Placing) -> tuple[int, int] | None:
        return agreement.discord(text, placing, self.code)
