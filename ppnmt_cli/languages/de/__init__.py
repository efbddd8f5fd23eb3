"""German."""

import re

from ppnmt_cli.languages.language import Language

_PARTICLES = (
    "ab an auf aus bei bereit dar durch ein fest fort frei her herunter hinzu hoch mit nach um vor weiter zu zurück"
    " zusammen"
)
_LAST_BACK_VOWEL = re.compile(r"(au|[aou])(?=[^aeiouäöü]*(?:e[lnr])?$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}


class German(Language):
    capitalises_nouns = True
    participle_prefix = "ge"
    verb_prefixes = frozenset([*_PARTICLES.split(), "über", "unter", "wieder"])
    and_or = "und|oder"
    endings = ("e", "n", "s", "em", "en", "er", "es", "ern", "ns", "ens", "se", "sen", "ses", "nen")
    paradigms = (("e", "em", "en", "er", "es"), ("en", "e", "t", "st", "et", "te", "ten", "ter", "tes", "tem", "ete"))
    infinitive = r"(?:^| )[a-zäöü]\w+(?:e[lr]?n|tun)$"
    forms_compounds = True
    derivations = ("ion", "ung", "heit", "keit", "schaft", "ität")

    def stems(self, noun: str) -> set[str]:
        return {noun, _LAST_BACK_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], noun)}

    def adjective_forms(self, term: str) -> list[str]:
        is_adjective = term.islower() and term.isalpha() and not term.endswith(("n", "e"))
        return [term + ending for ending in ("e", "en", "er", "es", "em") if is_adjective]

    def particle_verbs(self, term: str) -> list[tuple[str, str]]:
        verb = term.removeprefix("sich ")
        if " " in verb or not verb.endswith("n"):
            return []
        particles = [part for part in _PARTICLES.split() if verb.startswith(part) and len(verb) > len(part) + 4]
        return [(particle, verb.removeprefix(particle)) for particle in particles]
