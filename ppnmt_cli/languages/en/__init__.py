"""English."""

import re
from collections.abc import Sequence

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.language import Language
from ppnmt_cli.languages.lemmas import lemma, word_forms
from ppnmt_cli.languages.words import fold

_PLURAL = re.compile(r"(?:[^s]s|men|children|people|[ml]ice|feet|teeth|geese|[aix]|ae)$")
# The lemmatiser gives "leaves" and "bases" one lemma each, and does not know most of a client's jargon.
_SECOND_SINGULARS = (("ves", "f"), ("ves", "fe"), ("ses", "sis"))
_SIBILANTS = ("s", "x", "z", "ch", "sh")
_REGULAR_SINGULARS = (("s", ""), ("ies", "y"), *((f"{end}es", end) for end in _SIBILANTS))
_USUAL_SPELLING = 3
_DOUBLED_L = re.compile(r"(\w*[aeiou]\w*[aeio]l)l(?:ed|ing)")
"""The lemmatiser takes "cancelled" for a form of "cancell"."""
_SUBJECTS = frozenset({"i", "we", "they", "he", "she"})
_MODALS = frozenset({"can", "cannot", "could", "may", "might", "must", "shall", "should", "will", "would"})
_QUESTION_WORDS = frozenset({"how", "what", "when", "where", "which", "why", "nor", "only"})
_OBJECT_OPENERS = frozenset({"the", "your", "its", "their", "our", "my", "a", "an"})
_BEFORE_A_COMMAND = frozenset({"please", "then", "to", "not", "'t", "never", "always"})


class English(Language):
    always_capitalised = ("i",)
    clitic = "([A-Za-z]+)('[A-Za-z]+)"
    infinitive_mark = "to "
    endings = ("s", "es", "d", "ed", "ing")
    paradigms = (("y", "ies"),)
    collectives = ("staff", "personnel", "crew", "workforce")
    plurals_with_own_sense = frozenset(
        {"arms", "customs", "damages", "goods", "manners", "premises", "proceedings", "securities", "terms"}
    )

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

    def is_past_form(self, term: str) -> bool:
        return " " not in term and term.endswith("ed") and bool(base_forms(term, "en"))

    def is_used_as_verb(self, words: Sequence[str], index: int) -> bool:
        is_label = index and words[index][0].isupper()  # "Please Share"
        if is_label or not _can_be_verb(fold(words[index])):
            return False
        earlier, before, after = (
            fold(words[i]) if 0 <= i < len(words) else "" for i in (index - 2, index - 1, index + 1)
        )
        if before in _SUBJECTS:
            return before != "i" or earlier in ("", "and", "if", "when", "that", ",")  # not "type I error"
        if before in _MODALS:
            # In "How can access be granted?" the modal precedes the subject.
            return earlier.isalpha() and earlier not in _QUESTION_WORDS | _OBJECT_OPENERS and words[-1] != "?"
        return after in _OBJECT_OPENERS and (not before or before in _BEFORE_A_COMMAND)


def _can_be_verb(word: str) -> bool:
    known = word_forms("en")
    return any(stem + "ing" in known for stem in (word, word.removesuffix("e"), word + word[-1]))


def _takes_es(stem: str, listed: str) -> bool:
    """The dictionary gives "lenses" and "annexes" to the rare spellings "lense" and "annexe"."""
    if listed != stem + "e" or len(stem) < 3 or not stem.endswith(_SIBILANTS):
        return False
    shares = word_frequencies("en")
    return shares.get(stem, 0.0) > _USUAL_SPELLING * shares.get(listed, 0.0)
