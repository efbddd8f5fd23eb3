"""Counts, which the model is given as numerals: it takes "X1 users" for a compound, and "37 users" for what it is."""

from collections.abc import Iterator

import regex

from ppnmt_cli.languages.locale_data import cldr
from ppnmt_cli.protect.placeholders import AS_WORD, CLOSE, OPEN, WRAP
from ppnmt_cli.segments import Segment

SINGULAR, PLURAL = "singular", "plural"
ICU_COUNT = "icu-count"
"""The flag of a branch in which `#` stands for a number."""
JAVA_CHOICE = "java-choice"
"""The flag of a branch of a choice."""
CATEGORIES = ("zero", "one", "two", "few", "many", "other")
"""CLDR's plural categories. Each may be a segment's flag too."""

_NUMERIC = regex.compile(
    r"#|%(?:\d\d?\$|\([\w. -]+\))?['0-9]{0,3}(?:hh|ll|[hlzjt])?[diu]|%L?n|%<PRI[diu]\w+>"
    r"|\{\w+(?:, ?number.*|:,?[dnN]0?)\}"
    r"|(?![\w-]*$)\W*(?:n|N|(?i:[a-z]+_)?(?i:count|num|number|total|qty|quantity)(?:_\w+|[A-Z]\w*)?|[a-z]+Count)\W*s?"
)
_VARIABLE = regex.compile(r"[%{$:]|<(?:x|ph)[\d /]|\[X\d")
"""Or a CAT tool's placeholder, which hides what it stands for."""
_BEFORE_A_NOUN = regex.compile(
    rf"(?<![^\s({OPEN}]){AS_WORD}{CLOSE}?[ \xa0{WRAP}]{OPEN}?(?P<words>\p{{L}}+(?: \p{{L}}+)?)"
)
_COUNTED_NOUN = regex.compile(
    r"(?i)(?:(?:new|more|unread|other) )?(?:items|files|folders|results|messages|users|people|members|friends|comments"
    r"|pages|rows|lines|entries|errors|warnings|bytes|characters|words|times|points|photos|images|votes|followers"
    r"|(?:milli)?seconds|minutes|hours|days|weeks|months|years)\b"
)
_AFTER_A_DETERMINER = regex.compile(r"(?<=\b(?i:the|your|my|our|no|for|of) )")
_PLURAL = r"(?:\p{Ll}+ )?(?!(?:has|was|is|does|as|its|this)\b)\p{Ll}{2,}[^\Wsui]s\b"
# "%s orders" could be a name and a verb, but not after "have", before "were", or in "%s of %s orders".
_COUNTED_BY_ITS_PLACE = regex.compile(
    rf"(?<=\b(?i:ha(?:ve|s|d)|there (?:are|were)|found|contains|only|than|at least|at most|up to) ){AS_WORD} {_PLURAL}"
    rf"|(?<=^|[:(] ?){AS_WORD} {_PLURAL} (?:are|were|have|will|left|remaining|available|found|\p{{Ll}}{{3,}}ed)\b"
    rf"|(?:{AS_WORD} (?:out )?of |(?<={AS_WORD} (?:out )?of )){AS_WORD} {_PLURAL}"
)
_ORDINAL = regex.compile(rf"{AS_WORD}(st|nd|rd|th)\b")
_ORDINALS = {"st": "1", "nd": "22", "rd": "23", "th": "37"}
# Writers spell out small and round numbers, and so do models.
_UNREMARKABLE = (37, 48, 59, 26, 73, 84, 23, 34, 17, 14, 7, 4, 3, 2, 0)


def numerals_for(item: str, text: str, at: int, segment: Segment, target_lang: str) -> Iterator[str]:
    """What may stand for the placeholder at `text[at]`, best first. Nothing if it is no count."""
    shown = segment.display(item)
    is_numeric = bool(_NUMERIC.fullmatch(shown)) and (shown != "#" or ICU_COUNT in segment.flags)
    if is_numeric and (ordinal := _ORDINAL.match(text, at)):
        yield _ORDINALS[ordinal[1]]
    if not (found := _BEFORE_A_NOUN.match(text, at)):
        return
    is_counted = not segment.flags.isdisjoint((SINGULAR, PLURAL))
    if not is_numeric:
        is_only_one = is_counted and text.count(AS_WORD) == 1 and ICU_COUNT not in segment.flags
        has_noun = _COUNTED_NOUN.match(found["words"]) and not _AFTER_A_DETERMINER.match(text, at)
        if not _VARIABLE.match(shown) or not (is_only_one or has_noun or _COUNTED_BY_ITS_PLACE.match(text, at)):
            return
    if SINGULAR in segment.flags and not found["words"].split()[0].endswith("s"):
        yield "1"
    category = next((each for each in CATEGORIES if each in segment.flags), None)
    yield from (str(number) for number in _UNREMARKABLE if category == category_of(number, target_lang))
    yield from map(str, _UNREMARKABLE[:6])


def branch_flags(flags: frozenset[str], kind: str, selector: str) -> frozenset[str]:
    """Those of a branch of a message of this kind, within a text that has `flags`."""
    if kind == "select":
        return flags
    own = {JAVA_CHOICE if kind == "choice" else ICU_COUNT, SINGULAR if selector in ("one", "=1") else PLURAL}
    return flags.difference(CATEGORIES, (SINGULAR, PLURAL)) | own | {selector}.intersection(CATEGORIES)


def category_of(number: int, lang: str) -> str:
    if locale := cldr(lang):
        return locale.plural_form(number)
    return "one" if number == 1 else "other"
