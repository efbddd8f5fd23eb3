"""Numbers and amounts in the target's notation. The source says which are quantities, and which are names."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

import regex

from ppnmt_cli.languages.conventions import NO_BREAK, NO_BREAKS, Notation
from ppnmt_cli.languages.language import language
from ppnmt_cli.protect.masked_text import TAGS

_SPACE = f"[ {NO_BREAKS}\u2009]"
_ANY_GROUP = f"[.,'’ {NO_BREAKS}\u2009]"
_ALONE_BEFORE = r"(?<![\p{Latin}\d_#]|\d[.,:'’]|\p{L}[-./])"
_ALONE_AFTER = r"(?![\d_]|[.,:]\d|\.[x*](?!\w))"
_SIGN = r"(?:(?<!\p{L})[A-Z]{1,3})?[^\P{Sc}¢]"
_CODE = r"(?<!\p{L})(?:EUR|USD|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|BRL|MXN|ZAR|RUB)(?!\p{L})"
_UNIT = (
    r"(?:[nµμmcdhkMGT]?(?:[mglLsWJ]|Hz|Pa|Wh|Ah|bar|i?B|bit|bps|mol)|[mk][AVN]|[AVKht]|min|sec|dB|ppm|rpm|mph|oz|lbs?|ft"
    r"|mi|px|pt|ha|kcal|IU|bn|k|M|x|(?i:(?&measure_word))\p{L}*)"
    r"(?!\p{L})"
)
_MEASURED = (
    rf"(?<=(?:\p{{Sc}}|{_CODE}|[±≈~≤≥]){_SPACE}?)"
    r"|(?<=\b(?i:(?&before_quantity)) )"
    rf"|[\d.,]++(?:{_SPACE}?(?:[-–x×]|(?&range_word)|(?&and_or)){_SPACE}?[\d.,]++)*"
    rf"[{TAGS}]*+[ {NO_BREAKS}-]?(?:[%‰°\"″\p{{Sc}}]|{_CODE}|{_UNIT})"
)
_LABELLED = (
    rf"(?<=(?:\b(?i:(?&before_label))[.:]?|§|№)[\s{TAGS}]*"
    r"(?:\d[\d.]*(?:\([a-z]\))?(?:,|,? (?&and_or)| (?&range_word)| ?[-–])\s*)*)"
)
# "Python 3.11" and "iOS 17.2", but not "The 2.5 limit" or "Total 12.50".
_NAMED = regex.compile(rf"(?<=(?:[\p{{Ll}},] \p{{Lu}}|\p{{L}}\p{{Lu}}|\d\p{{L}})[\p{{L}}+#]*[{TAGS}]*{_SPACE})")
_AFTER_CAPITAL = regex.compile(rf"(?<=\b\p{{Lu}}\p{{L}}+{_SPACE})")
_ABOUT_VERSIONS = r"(?i)\b(?&about_versions)"
_CLOCK = (
    r"[012]?\d\.[0-5]\d(?: ?(?:-|–|(?&range_word)) ?[\d.]+)? ?(?:[ap]\.?m\b|(?&o_clock)|GMT|UTC|[A-Z]{1,2}[SDE]T\b)"
    r"|(?<=\b(?i:(?&before_time)) )[012]?\d\.[0-5]\d(?!\d)"
)
_CLAUSE_NUMBER = regex.compile(r"[1-9]\d?\.(?!00)[0-3]?\d")
_CURRENCY_WORD = "(?i:(?&currency_word))"
_AMOUNT = rf"\d++(?:(?:[.,'’]|[{NO_BREAKS}](?=\d{{3}}))\d++)*+(?:[-–]\d++(?:[.,]\d++)*+)?"
_LONE_NUMBER = rf"(?:{_CODE}|{_SIGN}|{_UNIT}|[\W\d])*+"


class _Figure(NamedTuple):
    written: str
    whole: str
    fraction: str
    kind: Literal["quantity", "name", "unclear"]

    @property
    def pattern(self) -> str:
        """The same number in any notation."""
        return f"{_ANY_GROUP}?".join(self.whole) + (f"[.,]{self.fraction}" if self.fraction else "")


def is_figure(text: str, lang: str) -> bool:
    """Whether a text without words holds only numbers, units and signs, as a table's cell does."""
    return bool(language(lang).pattern(_LONE_NUMBER).fullmatch(text))


def write_figures(
    source: str, target: str, source_notation: Notation, notation: Notation, is_console: bool, lang: str
) -> str:
    """Each number of `source` that `target` repeats: a quantity in `notation`, and a version or section as it was."""
    figures: defaultdict[str, list[_Figure]] = defaultdict(list)
    for figure in _figures(source, source_notation, is_console, lang):
        figures[figure.whole + figure.fraction].append(figure)
    edits: dict[tuple[int, int], str] = {}
    for alike in figures.values():
        either = "|".join(dict.fromkeys(figure.pattern for figure in alike))
        places = list(regex.finditer(f"{_ALONE_BEFORE}(?:{either}){_ALONE_AFTER}", target))
        # 1,500 and 1.500 in one sentence can only be told apart by their order.
        if len(set(alike)) > 1 and len(places) != len(alike):
            continue
        for index, place in enumerate(places):
            edits[place.span()] = _written(alike[index % len(alike)], place[0], notation)
    limit = len(target)
    for (start, end), text in sorted(edits.items(), reverse=True):
        if end <= limit:
            target, limit = target[:start] + text + target[end:], start
    return target


def place_currencies(target: str, source_notation: Notation, notation: Notation, lang: str) -> str:
    """The sign on the locale's side of its amount. A code such as EUR may follow its amount in any locale."""
    leading, trailing = _amounts(notation.scale_words | source_notation.scale_words, lang)
    gap = notation.currency_gap

    def placed(found: regex.Match[str]) -> str:
        sign, amount, is_code = found["sign"], found["amount"], found["sign"].isalpha()
        if not notation.currency_leads:
            return amount + gap + sign
        return found[0] if is_code else sign + gap + amount

    first, second = (trailing, leading) if notation.currency_leads else (leading, trailing)
    target = first.sub(placed, target)
    return second.sub(lambda found: found[0] if found["sign"].isalpha() else placed(found), target)


def space_percent(target: str, always: bool) -> str:
    return regex.sub(rf"(?<=\d){_SPACE}{'?' * always}(?=[%‰](?![\p{{L}}%]))", NO_BREAK, target)


def _figures(source: str, notation: Notation, is_console: bool, lang: str) -> Iterator[_Figure]:
    for found in _numerals(notation.decimal, notation.group).finditer(source):
        whole = regex.sub(r"\D", "", found["whole"])
        if len(found[0]) <= 40:
            kind = _kind(found, is_grouped=whole != found["whole"], is_console=is_console, lang=lang)
            yield _Figure(found[0], whole, found["fraction"] or "", kind)


def _kind(
    found: regex.Match[str], is_grouped: bool, is_console: bool, lang: str
) -> Literal["quantity", "name", "unclear"]:
    source, start, pattern = found.string, found.start(), language(lang).pattern
    has_point = "." in found[0] and not (is_grouped and found["fraction"])
    if has_point and pattern(_CLOCK).match(source, start) and not pattern(_MEASURED).match(source, start):
        return "unclear"
    # "Section 4.2 covers" and "version 2.1 M" are names whatever follows, but "the figure 2.5%" is not.
    if (
        has_point
        and pattern(_LABELLED).match(source, start)
        and not regex.match(rf"{_SPACE}?%", source, pos=found.end())
    ):
        return "name"
    if pattern(_MEASURED).match(source, start):
        return "quantity"
    if source[found.end() : found.end() + 1].isalpha():
        return "name"
    if not has_point or is_grouped:
        return "quantity" if found[0] != found["whole"] or is_grouped else "unclear"
    if _NAMED.match(source, start):
        return "unclear" if found["whole"] == "0" else "name"
    is_alone = not regex.search(r"\p{L}", source)
    if is_alone and not _CLAUSE_NUMBER.fullmatch(found[0]):
        return "quantity"
    # A console's user types a bare value as the message shows it.
    is_minimum = source.startswith("+", found.end())
    if (
        is_alone
        or is_console
        or is_minimum
        or pattern(_ABOUT_VERSIONS).search(source)
        or _AFTER_CAPITAL.match(source, start)
    ):
        return "unclear"
    return "quantity"


def _written(figure: _Figure, found: str, notation: Notation) -> str:
    if figure.kind == "name":
        return figure.written
    # Four digits need no separator in many styles.
    if figure.kind == "unclear" or (found.isdigit() and len(found) <= 4):
        return found
    whole = figure.whole
    if not figure.written.startswith(whole):
        last, other = notation.group_sizes
        whole = regex.sub(rf"(?<=\d)(?=(?:\d{{{other}}})*\d{{{last}}}$)", notation.group, whole)
    return whole + (notation.decimal + figure.fraction if figure.fraction else "")


@cache
def _numerals(decimal: str, group: str) -> regex.Pattern[str]:
    """Whole numbers of four digits or more are found too, since "1500" is not "1,500"."""
    if group.isspace():
        group = _SPACE
    elif group in "'’":
        group = "['’]"
    else:
        group = regex.escape(group)
    grouped = rf"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2}}(?={group}))*(?:{group}[0-9]{{3}})+"
    fraction = rf"{regex.escape(decimal)}(?P<fraction>[0-9]++)"
    return regex.compile(
        rf"{_ALONE_BEFORE}(?:(?P<whole>{grouped})(?:{fraction})?|(?P<whole>0|[1-9][0-9]*+){fraction}"
        rf"|(?P<whole>[0-9]{{4,}}+)){_ALONE_AFTER}"
    )


@cache
def _amounts(scale_words: frozenset[str], lang: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """An amount after its currency, and one before it."""
    scales = "|".join(regex.escape(word) for word in sorted(scale_words, key=lambda word: (-len(word), word)))
    amount = rf"(?P<amount>{_AMOUNT}(?:{_SPACE}(?i:{scales or '(?!)'})(?!\p{{L}}))?+)"
    sign = rf"(?P<sign>{_SIGN}|{_CODE})"
    leading = (
        rf"(?<!\d{_SPACE}?){sign}{_SPACE}?{amount}(?![-\p{{Sc}}]?\p{{L}}|{_SPACE}(?:{_CURRENCY_WORD}|{_CODE}|\p{{Sc}}))"
    )
    trailing = rf"(?<![\w.,\p{{Sc}}]){amount}{_SPACE}?{sign}(?!{_SPACE}?\d|-?\p{{L}})"
    return language(lang).pattern(leading), regex.compile(trailing)
