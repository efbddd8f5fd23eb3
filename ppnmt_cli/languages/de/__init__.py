"""German."""

import re

from ppnmt_cli.languages.conjugation import Cell, verb_table
from ppnmt_cli.languages.de import agreement, clauses, commands, concord, forms, frames, government, references, verbs
from ppnmt_cli.languages.de.nouns import listed
from ppnmt_cli.languages.de.pronouns import pronouns_without_verb
from ppnmt_cli.languages.language import Language
from ppnmt_cli.languages.placings import Choice, Placing, Usage
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import Word, WordClass

_LAST_BACK_VOWEL = re.compile(r"(au|[aou])(?=[^aeiouäöü]*(?:e[lnr])?$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}


class German(Language):
    mended_tags = staticmethod(clauses.with_attributes_mended)
    bare_term = staticmethod(frames.without_own_preposition)

    word_classes = staticmethod(forms.word_classes)
    genders = staticmethod(forms.genders)
    numbers_of = staticmethod(forms.numbers_of)
    in_number = staticmethod(forms.in_number)
    for_a_woman = staticmethod(forms.for_a_woman)
    is_collective = staticmethod(forms.is_collective)
    forms_of = staticmethod(forms.forms_of)
    split_forms = staticmethod(forms.split_forms)

    pronouns_without_verb = staticmethod(pronouns_without_verb)

    discord = staticmethod(concord.discord)
    as_command = staticmethod(commands.command_choices)
    governed = staticmethod(government.object_choices)
    lacks_passive = staticmethod(government.lacks_passive)
    referring = staticmethod(references.reference_choices)

    def is_listed_noun(self, word: str) -> bool:
        return any(noun.lemma == word for noun in listed(word))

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

    def participle_of(self, verb: str) -> str | None:
        return verb_table(verb.removeprefix("sich ").lower(), self.code).get(Cell("past_participle"))

    def usage_at(self, text: str, start: int, end: int) -> Usage:
        words = (word for word in tag(text, "de") if (word.start, word.end) == (start, end))
        return next((Usage(word.word_class) for word in words), Usage())

    def agreeing(self, text: str, placing: Placing, word_class: WordClass = "noun") -> list[Choice]:
        if word_class == "verb":
            return verbs.verb_choices(text, placing)
        if word_class == "noun":
            return agreement.noun_choices(text, placing)
        return agreement.adjective_choices(text, placing)

    def noun_after(self, text: str, end: int) -> Word | None:
        words = tag(text, "de")
        at = agreement.past_adjectives(words, sum(word.start < end for word in words))
        return words[at] if at < len(words) and words[at].word_class == "noun" else None
