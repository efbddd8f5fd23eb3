"""English."""

import math
import re

from ppnmt_cli.languages.en import mentions, subjects, usage
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.language import Language
from ppnmt_cli.languages.lemmas import lemma, word_forms
from ppnmt_cli.languages.tagging import possible_tags
from ppnmt_cli.languages.words import fold

_PLURAL = re.compile(r"(?:[^s]s|men|children|people|[ml]ice|feet|teeth|geese|[aix]|ae)$")
# The lemmatiser gives "leaves" and "bases" one lemma each, and does not know most of a client's jargon.
_SECOND_SINGULARS = (("ves", "f"), ("ves", "fe"), ("ses", "sis"))
_SIBILANTS = ("s", "x", "z", "ch", "sh")
_REGULAR_SINGULARS = (("s", ""), ("ies", "y"), *((f"{end}es", end) for end in _SIBILANTS))
_USUAL_SPELLING = 3
_DOUBLED_L = re.compile(r"(\w*[aeiou]\w*[aeio]l)l(?:ed|ing)")
"""The lemmatiser takes "cancelled" for a form of "cancell"."""


class English(Language):
    def dictionary_forms(self, word: str) -> list[str]:
        is_acronym = word[:-1].isupper() and word[-1] == "s"
        word = fold(word)
        known = word in word_forms("en") and not is_acronym
        found = lemma(word, "en")
        if known and found == word:
            return []
        if british := _DOUBLED_L.fullmatch(word):
            return [found, british[1]]
        if _takes_es(word.removesuffix("es"), found):
            return [word.removesuffix("es"), found]
        rules = _SECOND_SINGULARS if known else _SECOND_SINGULARS + _REGULAR_SINGULARS
        return [found, *(word.removesuffix(plural) + singular for plural, singular in rules if word.endswith(plural))]

    def fits_a_noun(self, inflected: str) -> bool:
        return bool(_PLURAL.search(inflected))

    def verb_share(self, label: str) -> float:
        first = re.match(r"[a-z]+", label.lower())
        tags = possible_tags(first[0], "en") if first and first[0] != self.please.lower() else {}
        if first and first[0] == "don":
            return 1.0
        verbs = sum(math.exp(tags[each]) for each in ("VVB", "VVI", "VDB") if each in tags)
        return verbs and verbs / sum(map(math.exp, tags.values()))

    def is_past_form(self, term: str) -> bool:
        return " " not in term and term.endswith("ed") and bool(base_forms(term, "en"))

    address_starts = staticmethod(subjects.address_starts)
    predicates = staticmethod(subjects.predicates)
    person_at = staticmethod(mentions.person_at)
    things = staticmethod(mentions.things)
    usage_at = staticmethod(usage.usage_at)
    is_used_without_object = staticmethod(usage.is_used_without_object)
    particles_after_object = staticmethod(usage.particles_after_object)


def _takes_es(stem: str, listed: str) -> bool:
    """The dictionary gives "lenses" and "annexes" to the rare spellings "lense" and "annexe"."""
    if listed != stem + "e" or len(stem) < 3 or not stem.endswith(_SIBILANTS):
        return False
    shares = word_frequencies("en")
    return shares.get(stem, 0.0) > _USUAL_SPELLING * shares.get(listed, 0.0)
