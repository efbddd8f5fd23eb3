"""How a locale writes numbers, quotations and the spaces around punctuation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.data_files import read_data
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import cldr

NO_BREAK = "\xa0"
NO_BREAKS = "\xa0\u202f\u2007"

_HABIT = 10
"""How often a client's translations must do something for it to count as their convention."""


@dataclass(frozen=True)
class Notation:
    """CLDR's way of writing a number and an amount."""

    decimal: str
    group: str
    group_sizes: tuple[int, int]
    """Of the last group and of the others, which differ in India."""
    currency_leads: bool
    currency_gap: str
    spaces_percent: bool
    scale_words: frozenset[str]
    """ "Millionen" and "Mrd.", which stay beside their number."""


@dataclass(frozen=True)
class Conventions:
    notation: Notation | None
    """None for a language that CLDR lacks."""
    quotes: str
    inner_quotes: str
    """Each an opening and a closing mark, or empty where they are not known."""
    other_quotes: tuple[str, ...]
    """Valid pairs, which are left as they are."""
    pads_guillemets: bool
    spaced_marks: str
    """The punctuation that takes a no-break space before it."""
    replaced_letters: tuple[str, ...]
    """A letter that the region does not write, and what it writes for it. Mostly empty."""
    wide_marks: str
    """The full-width forms of `,.:;!?()`, or empty where they are not used."""
    two_plural_forms: str
    """When gettext takes the second of two forms. Empty where CLDR's rules hold for it too."""
    has_house_quotes: bool = False


@cache
def conventions(tag: str) -> Conventions:
    lang, *subtags = tag.replace("_", "-").split("-")
    regions = [f"{lang.lower()}-{each.title() if len(each) == 4 else each.upper()}" for each in subtags]

    def typography(name: str, own: str = "") -> str:
        """The region's, else the language's own, else that of a language with no folder."""
        table = read_data("", "regions")[name]
        found = {each: value for value, holders in table.items() for each in holders.split()}
        return next((found[each] for each in regions if each in found), own or found.get(base_language(tag), ""))

    own = language(tag)
    marks, *others = typography("quotes", own.quotes).split(" ")
    return Conventions(
        notation=_notation(tag),
        quotes=marks[:2],
        inner_quotes=marks[2:],
        other_quotes=tuple(others),
        pads_guillemets=own.pads_guillemets,
        spaced_marks=typography("spaced_marks", own.spaced_marks),
        replaced_letters=tuple(typography("replaced_letters").split()),
        wide_marks=typography("wide_marks"),
        two_plural_forms=typography("two_plural_forms"),
    )


def as_the_client_writes(usual: Conventions, translations: Iterable[str]) -> Conventions:
    """The locale's conventions, with the quotation marks, digit groups and percent signs of past translations."""
    text = "\n".join(translations)

    def habit(patterns: dict[str, str]) -> str | None:
        counts = {choice: len(re.findall(pattern, text)) for choice, pattern in patterns.items()}
        best = max(counts, key=counts.__getitem__)
        return best if counts[best] >= max(_HABIT, sum(counts.values()) * 2 / 3) else None

    pairs = {usual.quotes or '""', *usual.other_quotes, '""', "«»", "»«", "“”", "„”"}
    quoted = {pair: rf"(?<![^\s(']){pair[0]}[^{pair}\n]{{1,200}}{pair[1]}(?!\w)" for pair in sorted(pairs)}
    if quotes := habit(quoted):
        inner = {"»«": "›‹", '""': "''"}.get(quotes, usual.inner_quotes or "‘’")
        usual = replace(usual, quotes=quotes, inner_quotes=inner, other_quotes=(), has_house_quotes=True)
    if usual.notation and not usual.notation.group.isspace():
        groups = {usual.notation.group: re.escape(usual.notation.group), NO_BREAK: f"[ {NO_BREAKS}]"}
        if group := habit({mark: rf"\b\d{{1,3}}{pattern}\d{{3}}\b" for mark, pattern in groups.items()}):
            usual = replace(usual, notation=replace(usual.notation, group=group))
    if usual.notation and (gap := habit({"none": r"\d%(?!\w)", "space": rf"\d[ {NO_BREAKS}]%(?!\w)"})):
        usual = replace(usual, notation=replace(usual.notation, spaces_percent=gap == "space"))
    return usual


def _notation(tag: str) -> Notation | None:
    if (locale := cldr(tag)) is None:
        return None
    symbols, amount = locale.number_symbols["latn"], locale.currency_formats["standard"]
    prefix, suffix = amount.prefix[0], amount.suffix[0]
    compact = (each for width in locale.compact_decimal_formats.values() for each in width.values())
    patterns = (pattern.pattern for by_size in compact for pattern in by_size.values())
    return Notation(
        decimal=symbols["decimal"],
        group=symbols["group"],
        group_sizes=locale.decimal_formats[None].grouping,
        currency_leads="¤" in prefix,
        currency_gap=NO_BREAK if any(map(str.isspace, prefix + suffix)) else "",
        spaces_percent=locale.percent_formats[None].suffix[0][:1].isspace(),
        scale_words=frozenset(word for each in patterns for word in re.findall(r"0\s(\S+)", each.replace("'", ""))),
    )
