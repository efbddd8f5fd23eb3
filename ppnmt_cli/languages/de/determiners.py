"""German articles and the words that decline like them, adjective endings, and the cases that prepositions take."""

import re
from typing import NamedTuple

from ppnmt_cli.languages.data_files import read_data
from ppnmt_cli.languages.de.nouns import STRONG, WEAK, Slot, by_slot
from ppnmt_cli.languages.placings import cased_like

_ARTICLES = by_slot("der den dem des, die die der der, das das dem des, die die den der")
_ENDINGS = STRONG | {Slot("gen", "m"): "es", Slot("gen", "n"): "es"}
_BARE = {Slot("nom", "m"), Slot("nom", "n"), Slot("acc", "n")}
_LIKE_DIESER = re.compile(r"(dies|jed|jen|jeglich|welch|solch|manch|all|sämtlich|beid)e[mnrs]?")
_LIKE_EIN = re.compile(r"((?:irgend|k|m|d|s)?ein|ihr|unser|euer|eur)(?:e[mnrs]?)?")
_ADJECTIVE = re.compile(r"(.{2,}?)(e[mnrs]?)")

CONTRACTIONS: dict[str, str] = read_data("de", "grammar")["contractions"]
_GOVERNED: dict[str, str] = read_data("de", "grammar")["prepositions"]
PREPOSITIONS = {word: frozenset(cases.split()) for cases, words in _GOVERNED.items() for word in words.split()}


class Determiner(NamedTuple):
    stem: str
    """ "d" for the definite article, and empty where there is no determiner."""
    is_like_ein: bool = False

    def form(self, slot: Slot) -> str | None:
        """None where it lacks the number."""
        lacking = ("ein", "jed") if slot.gender == "p" else ("all", "beid")
        if self.stem.lower() in lacking:
            return None
        if self.stem.lower() in ("d", ""):
            return self.stem and cased_like(self.stem, _ARTICLES[slot])
        if self.is_like_ein and slot in _BARE:
            return self.stem.replace("ur", "uer")
        return self.stem + _ENDINGS[slot]

    def adjective_ending(self, slot: Slot) -> str:
        return STRONG[slot] if not self.stem or (self.is_like_ein and slot in _BARE) else WEAK[slot]

    def in_other_number(self) -> "Determiner":
        other = {"ein": "", "jed": "all", "all": "jed", "beid": "d"}[self.stem.lower()]
        return Determiner(cased_like(self.stem, other))


def determiner_of(word: str) -> Determiner | None:
    lower = word.lower()
    if lower in _ARTICLES.values():
        return Determiner(word[0])
    if found := _LIKE_DIESER.fullmatch(lower):
        return Determiner(word[: found.end(1)])
    if found := _LIKE_EIN.fullmatch(lower):
        return Determiner(word[: found.end(1)].replace("uer", "ur"), True)
    return None


def adjective_parts(word: str) -> tuple[str, str] | None:
    """The stem and the ending of what may be a declined adjective."""
    found = _ADJECTIVE.fullmatch(word)
    return (found[1], found[2]) if found else None


def with_ending(declined: str, ending: str) -> str:
    parts = adjective_parts(declined)
    return parts[0] + ending if parts else declined


def declined_adjective(adjective: str, ending: str) -> str:
    """ "variabel" gives "variable", "teuer" "teure", and "leise" "leiser"."""
    stem = re.sub(r"(?<=[bkpd])e(?=l$)|(?<=[ae]u)e(?=r$)|(?<=^ho)c(?=h$)|e$", "", adjective)
    return stem + ending if ending else adjective
