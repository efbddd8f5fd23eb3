"""How a language says how often, and the halves and quarters of the clock. CLDR has neither."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language

_PERIODS = {
    "en": r"(?P<hour>hourly)|(?P<day>daily)|(?P<week>weekly)|(?P<month>monthly)|(?P<year>yearly|annual(?:ly)?)",
    "de": r"(?:(?P<hour>stünd)|(?P<day>täg)|(?P<week>wöchent)|(?P<month>monat)|(?P<year>(?:all)?jähr))lich\w{0,2}",
    "fr": r"(?:(?P<day>quotidien)|(?P<week>hebdomadaire)|(?P<month>mensuel)|(?P<year>annuel))\w{0,7}",
}
# "#" marks where the number ends.
_TIMES = {
    "en": r"(?:once|twice|thrice)#|#\stimes\b",
    "de": r"\wmal#|#[\s-]?[Mm]al\b",
    "fr": r"#\sfois\b",
    "es": r"#\sve(?:z|ces)\b",
    "it": r"#\svolt[ae]\b",
}
# What stands before and after the hour, and the minutes that it adds.
_CLOCK = {
    "en": [("half past ", "", 30), ("quarter (?:past|after) ", "", 15), ("quarter to ", "", -15)],
    "de": [("halb ", "", -30), ("viertel nach ", "", 15), ("(?:viertel vor|dreiviertel) ", "", -15)],
    "nl": [("half ", "", -30), ("kwart over ", "", 15), ("kwart voor ", "", -15)],
    "fr": [("(?<=à )", " heures? et demie", 30), ("", " heures? et quart", 15), ("", " heures? moins le quart", -15)],
}


class SpokenTime(NamedTuple):
    start: int
    end: int
    minutes: int


def periods_named(text: str, lang: str) -> Iterator[tuple[int, int, str]]:
    """Each word such as "daily", with its unit."""
    for found in regex.finditer(rf"(?i)\b(?:{_PERIODS.get(base_language(lang), '(?!)')})\b", text):
        yield found.start(), found.end(), found.lastgroup or ""


def counts_times(text: str, start: int, end: int, lang: str) -> bool:
    """Whether the number at this place says how many times."""
    pattern = _TIMES.get(base_language(lang))
    return bool(pattern and regex.search(f"(?i){pattern}", f"{text[start:end]}#{text[end : end + 8]}"))


def spoken_time(text: str, start: int, end: int, lang: str) -> SpokenTime | None:
    """The words around an hour that make it a time such as "half past three"."""
    for before, after, minutes in _CLOCK.get(base_language(lang), ()):
        opening = regex.compile(rf"(?ri)\b{before}").match(text, max(start - 20, 0), start)
        if opening and (closing := regex.compile(after).match(text, end)):
            return SpokenTime(opening.start(), closing.end(), minutes)
    return None
