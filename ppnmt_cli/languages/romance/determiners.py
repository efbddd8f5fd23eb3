"""French, Spanish and Italian determiners, with the elisions and contractions that they undergo."""

import re
from functools import cache
from typing import NamedTuple

from ppnmt_cli.languages.data_files import read_data, word_list
from ppnmt_cli.languages.romance.words import BEFORE_VOWELS, adjective_forms

_VOWEL = re.compile(r"(?i)h?[aeiouàâéèêëîïôœùû]")
_IMPURE = re.compile(r"(?i)s[^aeiouàèéìòù]|[zxy]|gn|ps|pn")
_ASPIRATED = re.compile(r"(?i)h(?:a[cilmnru]|as[ah]|âte|éros|o[luc]|on[gt]|ors|ub|uit|iérarch)")

Slot = tuple[str, bool]
"""A gender, and whether it is plural."""
SLOTS: tuple[Slot, ...] = (("m", False), ("f", False), ("m", True), ("f", True))


class Determiner(NamedTuple):
    lang: str
    cells: tuple[tuple[str, ...], ...]

    def slots_of(self, written: str) -> set[Slot]:
        return {slot for slot, forms in zip(SLOTS, self.cells, strict=True) if written in forms}

    def before(self, word: str, slot: Slot) -> str:
        """Its form, with the space that follows unless it is elided."""
        if slot == ("f", False) and word.lower() in word_list(self.lang, "stressed_a"):
            slot = ("m", False) if self.cells[0][0] in ("el", "un", "del", "al") else slot
        forms = self.cells[SLOTS.index(slot)]
        index = 1 if opens_with_vowel(word, self.lang) else 2 if self.lang == "it" and _IMPURE.match(word) else 0
        form = forms[index] if index < len(forms) else forms[0]
        return form if form.endswith("'") else f"{form} "


def adjective_before(adjective: str, word: str, slot: Slot, lang: str) -> str:
    """ "un nouvel outil", but "un nouveau projet"."""
    form = adjective_forms(plain_adjective(adjective, lang), lang)[slot]
    is_liaison = lang == "fr" and not slot[1] and opens_with_vowel(word, lang)
    return BEFORE_VOWELS.get(form, form) if is_liaison else form


def plain_adjective(word: str, lang: str) -> str:
    return next((plain for plain, form in BEFORE_VOWELS.items() if form == word and lang == "fr"), word)


def opens_with_vowel(word: str, lang: str) -> bool:
    return bool(_VOWEL.match(word)) and not (lang == "fr" and _ASPIRATED.match(word))


def determiners_of(written: str, lang: str) -> list[Determiner]:
    """`written` is in lower case, with a plain apostrophe."""
    return [each for each in _determiners(lang) if each.slots_of(written)]


@cache
def _determiners(lang: str) -> list[Determiner]:
    rows = (row.split() for row in read_data(lang, "grammar").get("determiners", ()))
    return [Determiner(lang, tuple(tuple(cell.replace("_", " ").split("/")) for cell in row)) for row in rows]
