"""ALL CAPS, which models translate badly: to normal case and back."""

from typing import NamedTuple

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}_]+(?:['’]\p{L}+)*")
_UNIT = regex.compile(r"(?:[pnµμmcdhkMGT]?(?:[mglLsAVWJNFKB]|Hz|Pa|Wh|Ah|bar|bit|bps)|h|min|dB|ppm|rpm|mph|oz|lbs?|ft)")
_AFTER_NUMBER = regex.compile(r"(?<=[\d\ufffc][\s°]?|\d ?\w{1,3}/)")
_CAPITALS = regex.compile(r"\p{Lu}{2}")
# Within ordinary text, one or two words in capitals are mostly acronyms or keys, and stay as they are.
_SHOUTED = regex.compile(r"\b\p{Lu}{2,}+(?:,? \p{Lu}[\p{Lu}'’]*+\b){2,}+|^\p{Lu}{4,}+(?=[:!])")


class Recased(NamedTuple):
    text: str
    """As long as the original, so that positions hold."""
    shouted: tuple[tuple[int, int], ...] = ()
    """The ranges that were in capitals."""
    kept: frozenset[str] = frozenset()
    """Words whose case carries meaning, such as "mW"."""


def normal_case(text: str, lang: str) -> Recased:
    if not _CAPITALS.search(text):
        return Recased(text)
    words = list(_WORD.finditer(text))
    kept = {word[0] for word in words if _has_fixed_case(word)}
    free = [word for word in words if not _has_fixed_case(word)]
    if all(word[0] == word[0].upper() for word in free):
        ranges = [(0, len(text))]
    else:
        ranges = [run.span() for run in _SHOUTED.finditer(text) if _is_prose(run[0], lang)]
    letters = list(text)
    for word in free:
        if any(start <= word.start() < end for start, end in ranges):
            usual = _usual_form(word[0], lang)
            usual = usual[0].upper() + usual[1:] if word is words[0] else usual
            if len(usual) == len(word[0]):
                letters[word.start() : word.end()] = usual
    recased = "".join(letters)
    return Recased(recased, tuple(ranges), frozenset(kept)) if recased != text else Recased(text)


def capitalise(cells: list[str], output: str, start: int, end: int, kept: frozenset[str], lang: str) -> None:
    """Upper-case the words in a range of `cells`, which hold one character of `output` each."""
    for word in _WORD.finditer(output):
        if word.start() < end and word.end() > start and word[0] not in kept:
            for index in range(*word.span()):
                cells[index] = ("İ" if cells[index] == "i" and language(lang).has_dotless_i else cells[index]).upper()


def is_usually_small(word: str, lang: str) -> bool:
    """Whether a word only has its capital for beginning a sentence."""
    is_known = word.lower() in word_forms(lang) or not language(lang).capitalises_nouns
    return word.istitle() and word.isalpha() and is_known and _usual_form(word, lang).islower()


def _has_fixed_case(word: regex.Match[str]) -> bool:
    text = word[0]
    return (
        any(char.isdigit() or char == "_" for char in text)
        or (text != text.upper() and text[1:] != text[1:].lower())
        or bool(_UNIT.fullmatch(text) and _AFTER_NUMBER.match(word.string, word.start()))
    )


def _is_prose(run: str, lang: str) -> bool:
    words = _WORD.findall(run)
    return sum(_usual_form(word, lang).lower() in word_forms(lang) for word in words) > len(words) * 0.7


def _usual_form(word: str, lang: str) -> str:
    lower = (word.replace("I", "ı").replace("İ", "i") if language(lang).has_dotless_i else word).lower()
    forms, stem = word_forms(lang), regex.split("['’]", lower)[0]
    if stem in language(lang).always_capitalised:
        return lower.capitalize()
    if not forms or len(stem) == 1 or stem != lower:
        return lower
    # The lemma shows how the word is usually written: "cable", "Berlin", "USB".
    lemma = forms.get(lower) or forms.get(lower.capitalize()) or (word if len(word) <= 5 else lower)
    if lemma.isupper():
        return word
    return lower.capitalize() if lemma[0].isupper() else lower
