"""What CLDR knows of how a language writes numbers, dates and times."""

from datetime import time
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.language import language

if TYPE_CHECKING:
    from babel import Locale

_COMPACT = regex.compile(r"(0+)\s*(\p{L}[\p{L}\p{M} ]*)(?:'\.')?")


class Notation(NamedTuple):
    decimal: str
    group: str
    has_twelve_hours: bool


@cache
def cldr(lang: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for tag in (lang.replace("-", "_"), base_language(lang)):
        try:
            return Locale.parse(tag)
        except (UnknownLocaleError, ValueError):
            continue
    return None


@cache
def notation(lang: str) -> Notation:
    if not (locale := cldr(lang)):
        return Notation("", "", True)
    symbols = locale.number_symbols["latn"]
    is_twelve = language(lang).counts_twelve_hours or "H" not in locale.time_formats["short"].pattern
    return Notation(symbols["decimal"], symbols["group"], is_twelve)


def written_time(minutes: int, lang: str) -> str | None:
    """A time of day, counted from midnight, as the language writes it."""
    from babel.dates import format_time

    locale = cldr(lang)
    return " ".join(format_time(time(*divmod(minutes, 60)), "short", locale=locale).split()) if locale else None


@cache
def scale_words(lang: str) -> dict[str, int]:
    """In lower case: "millionen", "mio" and "万", each with its factor."""
    locale, words = cldr(lang), dict(language(lang).scale_words)
    for by_plural in locale.compact_decimal_formats.values() if locale else ():
        for patterns in by_plural.values():
            for size, pattern in patterns.items():
                if found := _COMPACT.fullmatch(pattern.pattern):
                    words[found[2].lower()] = int(size) // 10 ** (len(found[1]) - 1)
    return words


@cache
def month_names(lang: str) -> dict[str, int]:
    return _names(locale.months) if (locale := cldr(lang)) else {}


@cache
def weekday_names(lang: str) -> dict[str, int]:
    return _names(locale.days, ("wide",)) if (locale := cldr(lang)) else {}


def _names(contexts: Any, widths: tuple[str, ...] = ("wide", "abbreviated")) -> dict[str, int]:
    tables = [contexts[context][width] for context in ("format", "stand-alone") for width in widths]
    return {name.rstrip("."): number for table in tables for number, name in table.items() if not name[0].isdigit()}


@cache
def day_periods(lang: str) -> dict[str, str]:
    """In lower case: "abend" with "evening", and "minuit" with "midnight"."""
    if not (locale := cldr(lang)):
        return {}
    tables = [locale.day_periods[context]["wide"] for context in ("format", "stand-alone")]
    return {
        name.lower(): period.rstrip("12")
        for table in tables
        for period, name in table.items()
        if name.lower() not in ("am", "pm")
    }
