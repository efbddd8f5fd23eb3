"""The interface to a language, with the plain defaults that a language with no folder gets."""

import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.data_files import FOLDER, entries, read_data
from ppnmt_cli.languages.lemmas import lemma

# Languages of which only one thing is known need no module yet.
_UNSPACED = {"zh", "cmn", "yue", "ja", "th", "lo", "km", "my"}
_COMPOUNDING = {"af", "da", "et", "fi", "hu", "is", "nb", "nn", "no", "sv"}
_SINGLE_FACTS: dict[str, dict[str, object]] = {
    **{code: {"is_unspaced": True} for code in _UNSPACED},
    **{code: {"forms_compounds": True} for code in _COMPOUNDING},
    **{code: {"has_dotless_i": True} for code in ("tr", "az")},
    "lb": {"capitalises_nouns": True},
    "ca": {"has_prepositions_in_terms": True},
    "pl": {"infinitive": r"^\w+ć\b"},
    "ru": {"infinitive": r"^\w+(?:ть|ти|чь)(?:ся)?\b"},
}


class Language:
    """What the program asks of a language. The folder `CODE/` beside this file states what differs.

    `CODE/language.toml` sets attributes by name. For a tuple or a set it gives a string of entries between spaces, or
    an array. `CODE/__init__.py` holds a subclass, if methods differ too. Either file may be left out.
    """

    is_unspaced = False
    has_dotless_i = False
    capitalises_nouns = False
    always_capitalised: tuple[str, ...] = ()
    clitic = "(?!)"
    """A pattern with a group for a word and one for what clings to it, as in "it's"."""

    endings: tuple[str, ...] = ("s", "es")
    """Regular ones. They cover jargon that the lemmatiser does not know, and usually spare loading it."""
    paradigms: tuple[tuple[str, ...], ...] = ()
    """Endings that stand for one another on one stem."""
    plurals_with_own_sense: frozenset[str] = frozenset()
    """Mostly not their singular's plural: "terms" are conditions, where a "term" is a period."""
    collectives: tuple[str, ...] = ()
    """Nouns whose singular stands for many people."""
    participle_prefix = ""
    verb_prefixes: frozenset[str] = frozenset()
    """They make another verb: "überprüfen" is not "prüfen"."""
    infinitive = ""
    """A pattern that finds a verb as a glossary lists it."""
    infinitive_mark = ""
    and_or = "(?!)"

    forms_compounds = False
    compound_links = ("", "s", "n", "en", "es", "e")
    derivations: tuple[str, ...] = ()
    """Suffixes that make another word of a noun: a "Produktion" is no "Produkt"."""
    has_prepositions_in_terms = False

    def __init__(self, code: str) -> None:
        self.code = code
        vars(self).update(_SINGLE_FACTS.get(code, {}))
        for name, value in read_data(code, "language").items():
            default = getattr(Language, name)
            is_list = isinstance(default, tuple | frozenset)
            setattr(self, name, type(default)(entries(value)) if is_list else value)

    def dictionary_forms(self, word: str) -> list[str]:
        forms = [word, word.capitalize()] if word.isupper() else [word]
        return [lemma(form, self.code) for form in forms]

    def stems(self, noun: str) -> set[str]:
        """What a noun's endings may be added to."""
        return {noun}

    def adjective_forms(self, term: str) -> list[str]:
        """The inflected forms of a term that looks like an adjective, whether or not a dictionary knows it."""
        return []

    def particle_verbs(self, term: str) -> list[tuple[str, str]]:
        """The ways to read an infinitive as a particle and a verb that may stand apart."""
        return []

    def is_infinitive(self, term: str) -> bool | None:
        """None where that cannot be told."""
        return bool(re.search(self.infinitive, term)) if self.infinitive else None

    def fits_a_noun(self, inflected: str) -> bool:
        """False for a form that no noun has."""
        return True

    def is_past_form(self, term: str) -> bool:
        return False

    def is_used_as_verb(self, words: Sequence[str], index: int) -> bool:
        """Whether `words[index]` is plainly a verb in its sentence. False where there is any doubt."""
        return False


@cache
def language(tag: str) -> Language:
    """The language of a code such as "de" or "de-CH". Its folder is read on first use."""
    code = base_language(tag)
    if not (code.isalpha() and (FOLDER / code / "__init__.py").is_file()):
        return Language(code)
    package = import_module(f"{__package__}.{code}")
    classes = (each for each in vars(package).values() if isinstance(each, type) and issubclass(each, Language))
    return next((each for each in classes if each.__module__ == package.__name__), Language)(code)
