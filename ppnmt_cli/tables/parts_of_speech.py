"""What glossaries call the word classes and genders."""

import re

from ppnmt_cli.languages.words import WordClass
from ppnmt_cli.tables.status import letters_of

_NAMES: dict[WordClass, str] = {
    "noun": "[nmfs]|n[mf]|s[mf]|pl|(?:proper)?noun(?:phrase)?|name|subst(?:antiv|antif)?|nomen|nom[e]?|s[ou]stantivo",
    "verb": "v[btir]?|verb[eo]?|(?:phrasal|transitive|intransitive)verb|verbphrase",
    "adjective": "adj|adjecti(?:ve|f)|adjektiv|adjetivo|agg(?:ettivo)?",
    "adverb": "adv|adverb(?:e|io)?|avv(?:erbio)?",
}
_GENDERS = {
    "m": "m|ma[sck]+(?:ulin(?:e|o|um)?|hile)?|männlich|der",
    "f": "f|w|f[eé]m(?:[ie]nin(?:e|o|um)?|minile)?|weiblich|die",
    "n": "n|nt|neut(?:er|rum|ral)?|sächlich|das",
}


def word_class_named(name: str) -> WordClass | None:
    """None also for a cell that names several, such as "noun, verb"."""
    letters = letters_of(name.partition("(")[0] or name)
    return next((word_class for word_class, names in _NAMES.items() if re.fullmatch(names, letters)), None)


def gender_named(name: str) -> str:
    """Empty for anything but one gender."""
    letters = letters_of(name)
    return next((gender for gender, names in _GENDERS.items() if re.fullmatch(names, letters)), "")
