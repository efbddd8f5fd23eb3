"""German."""

import re
from dataclasses import replace

from ppnmt_cli.edits import Edit
from ppnmt_cli.languages.conjugation import Cell, Paradigm, by_ending, verb_table
from ppnmt_cli.languages.data_files import word_table
from ppnmt_cli.languages.de import agreement, clauses, compounds, forms, government, labels, verbs
from ppnmt_cli.languages.de.nouns import listed, nouns_of
from ppnmt_cli.languages.de.pronouns import pronouns_without_verb, referring
from ppnmt_cli.languages.language import Language
from ppnmt_cli.languages.placings import Placing, Usage
from ppnmt_cli.languages.tagging import lemma_as, tag
from ppnmt_cli.languages.words import Word, WordClass, capitalised

_LAST_BACK_VOWEL = re.compile(r"(au|[aou])(?=[^aeiouäöü]*(?:e[lnr])?$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}


class German(Language):
    mended_tags = staticmethod(clauses.with_attributes_mended)

    word_classes = staticmethod(forms.word_classes)
    genders = staticmethod(forms.genders)
    numbers_of = staticmethod(forms.numbers_of)
    in_number = staticmethod(forms.in_number)
    for_a_woman = staticmethod(forms.for_a_woman)
    is_collective = staticmethod(forms.is_collective)
    forms_of = staticmethod(forms.forms_of)
    split_forms = staticmethod(forms.split_forms)

    pronouns_without_verb = staticmethod(pronouns_without_verb)
    referring = staticmethod(referring)
    as_label = staticmethod(labels.as_label)

    compound_cuts = staticmethod(compounds.compound_cuts)
    discord = staticmethod(agreement.discord)

    def is_listed_noun(self, word: str) -> bool:
        return any(noun.lemma == word for noun in listed(word))

    def is_only_plural(self, noun: str) -> bool:
        genders = {slot.gender for each in nouns_of(noun) for slot in each.slots_of(noun)}
        return super().is_only_plural(noun) and genders <= {"p"}

    def stems(self, noun: str) -> set[str]:
        return {noun, _LAST_BACK_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], noun)}

    def adjective_forms(self, term: str) -> list[str]:
        is_adjective = term.islower() and term.isalpha() and not term.endswith(("n", "e"))
        return [term + ending for ending in ("e", "en", "er", "es", "em") if is_adjective]

    def particle_verbs(self, term: str) -> list[tuple[str, str]]:
        verb = term.removeprefix("sich ")
        if " " in verb or not verb.endswith("n"):
            return []
        particles = [part for part in sorted(self.particles) if verb.startswith(part) and len(verb) > len(part) + 4]
        return [(particle, verb.removeprefix(particle)) for particle in particles]

    def conjugated(self, infinitive: str) -> Paradigm:
        """Also "zur Verfügung stellen". The longest listed beginning gives the particle, and any "ge"."""
        words, gap, verb = infinitive.rpartition(" ")
        beginnings, word = word_table("verbs", "de-beginnings"), f"{verb.lower()}$"
        keys = (word[:end] for end in range(len(word), 0, -1))
        particle, ge = next((beginnings[key][0] for key in keys if key in beginnings), ("", "ge"))
        if not (rows := by_ending(verb.lower().removeprefix(particle), "de", drops_prefix=ge != "ge")):
            return {}
        if particle:
            rows["zu_infinitive"] = [f"zu{rows['infinitive'][0]}"]
        lead = words + gap + particle
        for tense, row in rows.items():
            if tense in (*self.tenses, "imperative"):
                rows[tense] = [form and f"{form} {lead}".strip() for form in row]
            else:
                rows[tense] = [form and lead + form for form in row]
        return rows

    def guessed_infinitive(self, form: str, tag: str) -> str:
        return lemma_as(form, tag, "de")

    def participle_of(self, verb: str) -> str | None:
        return verb_table(verb.removeprefix("sich ").lower(), self.code).get(Cell("past_participle"))

    def usage_at(self, text: str, start: int, end: int) -> Usage:
        words = (word for word in tag(text, "de") if (word.start, word.end) == (start, end))
        return next((Usage(word.word_class) for word in words), Usage())

    def is_content(self, word: Word) -> bool:
        return (word.word_class is not None and not word.tag.startswith(("VA", "VM"))) or word.tag == "FM"

    def agreeing(self, text: str, placing: Placing, word_class: WordClass = "noun") -> list[Edit]:
        if word_class == "noun":
            return agreement.noun_edits(text, placing)
        if word_class != "verb":
            return agreement.adjective_edits(text, placing)
        if placing.before or placing.after:
            return []
        if (edits := verbs.verb_choices(text, placing)) or not (placing.old.istitle() and placing.term.isalpha()):
            return edits
        # Every infinitive is a noun too: "die Übernahme von" becomes "das Übertragen von".
        return agreement.noun_edits(text, replace(placing, term=capitalised(placing.term), gender="n"))

    def dependents(self, text: str, placing: Placing, word_class: WordClass = "noun") -> list[Edit]:
        if word_class == "verb":
            verb = government.VerbSwap.of(text, placing)
            return list(verb.dependents()) if verb else []
        swap = agreement.NounSwap.of(text, placing) if word_class == "noun" else None
        return list(swap.dependents()) if swap else []

    def constructions(self, text: str, placing: Placing) -> list[Edit]:
        verb = government.VerbSwap.of(text, placing)
        return list(verb.constructions()) if verb else []
