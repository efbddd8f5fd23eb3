"""Counts, which the model is given as numerals: it takes "X1 users" for a compound, and "37 users" for what it is."""

from collections.abc import Iterator

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import cldr
from ppnmt_cli.protect.masked_text import MaskedText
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
_PLACEHOLDER = regex.compile(r"%?\{+[\w:, ]+\}+|%(?:\d\d?\$|\(\w+\))?\w+")
_FORM = regex.compile(rf"[:._]({'|'.join(CATEGORIES)}|=\d+)$")
_VARIABLE = regex.compile(r"[%{$:]|<(?:x|ph)[\d /]|\[X\d")
"""Or a CAT tool's placeholder, which hides what it stands for."""
_BEFORE_A_NOUN = regex.compile(
    rf"(?<![^\s({OPEN}]){AS_WORD}{CLOSE}?[ \xa0{WRAP}]{OPEN}?(?P<words>\p{{L}}+(?: \p{{L}}+)?)"
)
_COUNTED_NOUN = rf"(?<!\b(?i:(?&before_name)) ){AS_WORD}\W+(?i:(?&counted_noun))\b"
# "%s orders" could be a name and a verb, but not after "have", before "were", or in "%s of %s orders".
_COUNTED_BY_ITS_PLACE = (
    rf"(?<=\b(?i:(?&before_count)) ){AS_WORD} (?&plural_noun)"
    rf"|(?<=^|[:(] ?){AS_WORD} (?&plural_noun) (?&after_count)\b"
    rf"|(?:{AS_WORD} (?&out_of) |(?<={AS_WORD} (?&out_of) )){AS_WORD} (?&plural_noun)"
)
_ORDINAL = rf"{AS_WORD}((?&ordinal_ending))\b"
_PLURAL = r"\p{L}*(?&plural_ending)\b"
# Writers spell out small and round numbers, and so do models.
_UNREMARKABLE = (37, 48, 59, 26, 73, 84, 23, 34, 17, 14, 7, 4, 3, 2, 0)


def numerals_for(masked: MaskedText, at: int, segment: Segment, target_lang: str) -> Iterator[str]:
    """What may stand for the placeholder `masked.text[at]`, best first. Nothing if it is no count."""
    text, shown, own = masked.text, segment.display(masked.items[at]), language(masked.lang)
    is_numeric = bool(_NUMERIC.fullmatch(shown)) and (shown != "#" or ICU_COUNT in segment.flags)
    if is_numeric and (ordinal := own.pattern(_ORDINAL).match(text, at)) and ordinal[1] in own.ordinal_examples:
        yield own.ordinal_examples[ordinal[1]]
    if not (found := _BEFORE_A_NOUN.match(text, at)):
        return
    is_counted = not segment.flags.isdisjoint((SINGULAR, PLURAL))
    if not is_numeric:
        is_only_one = is_counted and text.count(AS_WORD) == 1 and ICU_COUNT not in segment.flags
        has_noun = any(own.pattern(each).match(text, at) for each in (_COUNTED_NOUN, _COUNTED_BY_ITS_PLACE))
        if not _VARIABLE.match(shown) or not (is_only_one or has_noun):
            return
    if SINGULAR in segment.flags and not own.pattern(_PLURAL).match(found["words"]):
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


def find_counts(text: str) -> list[str]:
    """The placeholders whose spelling shows that they are numbers."""
    return [each for each in _PLACEHOLDER.findall(text) if _NUMERIC.fullmatch(each)]


def form_of(key: str) -> str:
    """The plural form that a key ends in, as "files:few" and "file_one" do. Otherwise nothing."""
    return found[1] if (found := _FORM.search(key)) else ""


def serves_one_number(form: str, lang: str) -> bool:
    """A "zero" that the language itself lacks is a program's own form for 0."""
    if not form or form.startswith("="):
        return bool(form)
    served = sum(category_of(number, lang) == form for number in range(200))
    return served == 1 or (served == 0 and form == "zero")
