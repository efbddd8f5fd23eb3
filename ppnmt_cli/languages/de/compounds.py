"""Taking German compounds apart, and building new ones."""

import re
from functools import lru_cache

from ppnmt_cli.languages.de.determiners import PREPOSITIONS
from ppnmt_cli.languages.de.nouns import Slot, listed, nouns_of
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.words import HYPHENS, capitalised

_LINKS = ("", "s", "es", "n", "en")
_TAKE_S = ("ung", "heit", "keit", "schaft", "ion", "tät", "ling", "tum")
_RARE = 1e-7
_COMMON = 1e-5
_LONGEST_START = 18
"""After more letters than this, a hyphen helps the reader."""


def compound_cuts(word: str) -> list[int]:
    """Where a compound's parts meet, a link or hyphen going with the part before it."""
    cuts, offset = [], 0
    for part in re.split(f"[{HYPHENS}]", word):
        inner = _best_parts(part.lower())[1] if len(part) < 80 else ()
        cuts += [offset + cut + _is_link(part, cut) for cut in inner]
        offset += len(part) + 1
        cuts += [offset] if offset < len(word) else []
    return cuts


def _is_link(word: str, cut: int) -> bool:
    """ "Geschäftseinsicht" could be spelled with "sein", but "Geschäft" takes an s."""
    first = capitalised(word[:cut])
    return word[cut] == "s" and first_parts(first)[0] == first + "s"


@lru_cache(maxsize=16384)
def _best_parts(word: str) -> tuple[float, tuple[int, ...]]:
    """The commonest words that spell it, as the product of their frequencies and the cuts between them."""
    best: tuple[float, tuple[int, ...]] = 0.0, ()
    for cut in range(3, len(word) - 2):
        if first := _as_first_part(word[:cut]):
            share, cuts = _best_parts(word[cut:])
            is_ending = len(word[cut:]) == 3 and (word[cut:] == "ung" or _frequency(word[cut:]) < _COMMON)
            whole = _frequency(word[cut:]) if _is_noun(word[cut:]) and not is_ending else 0.0
            inner = cuts if share and len(word) - cut > 8 else ()
            best = max(best, (first * max(share, whole), (cut, *(cut + each for each in inner))))
    return best if best[0] else (0.0, ())


def _as_first_part(part: str) -> float:
    if part in PREPOSITIONS:
        return 0.0  # "Beihilfe" and "Vorgang" are words of their own.
    stems = [part.removesuffix(link) for link in _LINKS if part.endswith(link)]
    nouns = [stem for stem in stems if len(stem) > 2 and _is_noun(stem)]
    if nouns:
        return max(map(_frequency, nouns))
    share = max(_frequency(part), _frequency(part + "en"), _frequency(part + "n") * part.endswith(("er", "el")))
    return share / 10 if len(part) > 3 and share > _COMMON else 0.0


def _is_noun(part: str) -> bool:
    """The table lacks many nouns that are derived by rule, such as "Zuweisung"."""
    is_derived = part.removesuffix("en").endswith(_TAKE_S) and part.capitalize() in word_forms("de")
    return is_derived or bool(listed(part.capitalize()))


def _frequency(word: str) -> float:
    return word_frequencies("de").get(word.casefold(), _RARE)


def first_parts(noun: str) -> list[str]:
    """The ways in which a noun may begin a compound, likeliest first: "Sicherheits". An unknown one takes a hyphen."""
    if not (found := next(iter(nouns_of(noun)), None)):
        return [f"{noun}-"]
    if found.is_adjectival:
        return [found.forms(Slot("gen", "p"), "en")[0]]
    if found.link != "?":
        return [found.lemma + found.link]
    if found.lemma.endswith(_TAKE_S):
        return [found.lemma + "s"]
    if found.gender == "f" and found.plural == found.lemma + "n" and found.lemma.endswith("e"):
        return [found.plural, found.lemma[:-1]]  # "Spaltenbreite", but "Schulweg".
    is_weak = found.plural == found.lemma + "en" or found.accusative == found.plural != ""
    return [found.plural if is_weak else found.lemma]


def attached(start: str, noun: str) -> str:
    """`start` has its link already."""
    if start[-1] in HYPHENS:
        return start + capitalised(noun)
    is_plain = len(start) <= _LONGEST_START and all(part.isalpha() and part[1:].islower() for part in (start, noun))
    return start + noun.lower() if is_plain and nouns_of(capitalised(noun)) else f"{start}-{capitalised(noun)}"
