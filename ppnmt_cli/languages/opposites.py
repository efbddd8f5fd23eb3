"""The words of a text that have an opposite, by keys that all languages share."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from ppnmt_cli.languages.clauses import clause_breaks
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.data_files import read_data
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import WordFilter, letter_runs

Pole = tuple[str, bool]
"""The key of a pair in `CODE/opposites.toml`, and whether it is the second of the two."""


def has_opposites(lang: str) -> bool:
    return bool(_patterns(lang))


def poles(text: str, lang: str) -> dict[Pole, str]:
    """Each pole that the text names, with a word that does."""
    lowered = text.lower()
    phrases = [phrase for phrase in _phrases(lang) if phrase in lowered and re.search(rf"\b{phrase}\b", lowered)]
    words = filter(_with_poles(text, lang).__contains__, letter_runs(text))
    found = {pole: word for word in (*words, *phrases) for pole in _poles_of(word, lang)}
    if not language(lang).forms_compounds:
        return found
    # The verb of "lehnten das Angebot ab" is "ablehnten". An aside in brackets or dashes may stand between the two.
    breaks = sorted(at for at in clause_breaks(text, lang) if text[at] in ",;.!?")
    for start, end in pairwise([0, *breaks, len(text)]):
        *verbs, last = letter_runs(text[start:end]) or [""]
        if last in language(lang).particles:
            joined = ((word, pole) for word in verbs for pole in _poles_of(last + word, lang))
            found |= {pole: f"{word} … {last}" for word, pole in joined}
    return found


@lru_cache(maxsize=131072)
def _poles_of(word: str, lang: str) -> tuple[Pole, ...]:
    if not _any_pole(lang).fullmatch(word := word.lower()):
        return ()
    return tuple(pole for pole, pattern in _patterns(lang).items() if re.fullmatch(pattern, word))


_with_poles = WordFilter(_poles_of)


@cache
def _patterns(lang: str) -> dict[Pole, str]:
    pairs = dict(read_data(base_language(lang), "opposites"))
    endings = pairs.pop("endings", "")
    return {
        (key, bool(side)): pair[side].replace("#", f"(?:{endings})") for key, pair in pairs.items() for side in (0, 1)
    }


@cache
def _any_pole(lang: str) -> re.Pattern[str]:
    return re.compile("|".join(_patterns(lang).values()))


@cache
def _phrases(lang: str) -> list[str]:
    return re.findall(r"\w+ \w+", _any_pole(lang).pattern)
