"""Spanish and Italian orders with pronouns joined to their end: "manténgase", "toglitelo"."""

from collections.abc import Iterator
from unicodedata import normalize

import regex

from ppnmt_cli.languages.data_files import word_list
from ppnmt_cli.languages.frequencies import word_frequencies

_ITALIAN_SHORT_ORDERS = {"di": "di'", "da": "dai", "fa": "fai", "sta": "stai", "va": "vai"}
"""They double the pronoun's consonant, as in "dimmi"."""
_SYLLABLE_CORE = regex.compile(r"[iu]?[aeo][iu]?|[iu]{1,2}")
_ACUTE = "\u0301"


def splits(word: str, lang: str) -> Iterator[tuple[str, list[str]]]:
    """Each way to read a word as a verb and its pronouns. The verb is spelled as it is alone."""
    for first in ("", *sorted(word_list(lang, "first_clitics"))):
        for last in sorted(word_list(lang, "last_clitics")):
            if (verb := word.removesuffix(first + last)) != word and len(verb) > 1:
                pronouns = [first, last] if first else [last]
                if lang == "it" and verb[-1] == pronouns[0][0] and verb[:-1] in _ITALIAN_SHORT_ORDERS:
                    yield _ITALIAN_SHORT_ORDERS[verb[:-1]], pronouns
                elif lang == "it":
                    yield verb, pronouns
                else:
                    yield from ((each, pronouns) for each in _spanish_spellings(verb, pronouns, word))


def _spanish_spellings(verb: str, pronouns: list[str], word: str) -> list[str]:
    """The accent must be the one that joining gives, or "clase" and "tomate" would be orders.

    It may be missing where the word is commoner with it, as "déjame" is.
    """
    plain = _without_accent(verb)
    spellings = dict.fromkeys((plain, verb, _with_accent(plain, -1)))
    return [each for each in spellings if _is_spelled(joined_in_spanish(each, pronouns), word)]


def _is_spelled(joined: str, word: str) -> bool:
    shares = word_frequencies("es", "best")
    return joined == word or (_without_accent(joined) == word and shares.get(joined, 0.0) > shares.get(word, 0.0))


def joined_in_spanish(verb: str, pronouns: list[str]) -> str:
    """The stress stays where it was, and is written once two syllables follow it."""
    plain = _without_accent(verb)
    cores = list(_SYLLABLE_CORE.finditer(plain))
    if plain != verb:
        stays = regex.search("[íú]", verb) or verb.endswith(("a", "e")) or len(pronouns) > 1
        return (verb if stays else plain) + "".join(pronouns)
    if len(cores) > 1 or len(pronouns) > 1:
        verb = _with_accent(verb, -min(len(cores), 2))
    return verb + "".join(pronouns)


def _with_accent(verb: str, syllable: int) -> str:
    if not (cores := list(_SYLLABLE_CORE.finditer(verb))):
        return verb
    strong = regex.search("[aeo]", cores[syllable][0])
    end = cores[syllable].start() + strong.end() if strong else cores[syllable].end()
    return normalize("NFC", verb[:end] + _ACUTE + verb[end:])


def _without_accent(verb: str) -> str:
    return normalize("NFC", normalize("NFD", verb).replace(_ACUTE, ""))
