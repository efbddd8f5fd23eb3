"""How a language says how often, and the halves and quarters of the clock. CLDR has neither."""

from collections.abc import Iterator
from typing import NamedTuple

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import WordFilter, places_of


class SpokenTime(NamedTuple):
    start: int
    end: int
    minutes: int


def periods_named(text: str, lang: str) -> Iterator[tuple[int, int, str]]:
    """Each word such as "daily", with its unit."""
    for word, (start, end) in places_of(_period_words(text, lang), text):
        yield start, end, _period(word, lang)


def _period(word: str, lang: str) -> str:
    found = language(lang).pattern("(?i)(?&period)").fullmatch(word)
    return (found and found.lastgroup) or ""


_period_words = WordFilter(_period)


def counts_times(text: str, start: int, end: int, lang: str) -> bool:
    """Whether the number at this place says how many times."""
    return bool(language(lang).pattern("(?i)(?&times)").search(f"{text[start:end]}#{text[end : end + 8]}"))


def spoken_time(text: str, start: int, end: int, lang: str) -> SpokenTime | None:
    """The words around an hour that make it a time such as "half past three"."""
    for before, after, minutes in language(lang).clock_phrases:
        opening = language(lang).pattern(rf"(?ri)\b{before}").match(text, max(start - 20, 0), start)
        if opening and (closing := language(lang).pattern(after).match(text, end)):
            return SpokenTime(opening.start(), closing.end(), minutes)
    return None
