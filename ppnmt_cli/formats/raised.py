"""Superscripts and subscripts. They are no words, so they must not be placed on words as bold is."""

import re
from collections.abc import Sequence

import regex

from ppnmt_cli.formats.inline import Part, bundled, partners, plain_text
from ppnmt_cli.segments import Code

_OPENING = re.compile(r"<(sup|sub)\b", re.IGNORECASE)
_PROSE = re.compile(r"[^\W\d_]{2,} [^\W\d_]{2,}|[^\W\d_]{6}")
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|nde")
_LETTER = r"[\p{Latin}\p{Greek}µ]"
_FORMULA_BEFORE = regex.compile(rf"(?r)(?<!{_LETTER})(?:{_LETTER}|\d){{1,8}}$")
_FORMULA_AFTER = regex.compile(rf"(?:\p{{Lu}}\p{{Ll}}?|\d)++(?!{_LETTER})")
# What takes a power: a unit of length, any short unit after a number or a slash, a variable, or a small number.
_BASE = regex.compile(
    rf"(?r)(?:(?<!{_LETTER})(?:[kdcmµμn]?m|ft|yd|mi|(?<=\d\s?|/){_LETTER}{{2}}|(?<!['’]){_LETTER})|(?<![\w.,])\d\d?)$"
)
_SIGNED = re.compile(r"[-−–+]\d\d?|\d?[-−–+]")
_ION_OR_UNIT = regex.compile(rf"(?r)(?<!{_LETTER}){_LETTER}{{1,3}}$")


def with_raised_text_fixed(parts: Sequence[Part]) -> list[Part]:
    """ "m²" and "H₂O" become one word each, and a note's number a mark. An ordinal's ending becomes plain text."""
    parts, closing = list(parts), partners(parts)
    fixed: list[Part] = []
    index = 0
    while index < len(parts):
        part = parts[index]
        opening = _OPENING.match(part.display) if isinstance(part, Code) and index in closing else None
        pair = parts[index : closing.get(index, index) + 1]
        text = plain_text(pair) if opening else ""
        if not opening or _PROSE.search(text):
            fixed.append(part)
            index += 1
            continue
        index += len(pair)
        before = str(fixed.pop()) if fixed and isinstance(fixed[-1], str) else ""
        is_raised = opening[1].lower() == "sup"
        if is_raised and len(pair) == 3 and before[-1:].isdigit() and _ORDINAL.fullmatch(text):
            fixed.append(before + str(pair[1]))
            continue
        base = _base(before, text, is_raised)
        rest = ""
        if not is_raised and index < len(parts) and isinstance(following := parts[index], str):
            rest = found[0] if (found := _FORMULA_AFTER.match(following)) else ""
            parts[index] = following.removeprefix(rest)
        # Many a typist raises the space after a note's number too.
        is_spaced = len(pair) == 3 and str(pair[1]).endswith(" ") and bool(text)
        if is_spaced:
            pair[1] = str(pair[1]).rstrip(" ")
        code = bundled([base, *pair, rest], is_word=bool(base) or not is_raised)
        fixed += before.removesuffix(base), code, " " * is_spaced
    return [part for part in fixed if part]


def _base(before: str, text: str, is_raised: bool) -> str:
    """The end of `before` that belongs with the raised or lowered `text`."""
    if not is_raised:
        pattern = _FORMULA_BEFORE
    elif _SIGNED.fullmatch(text) and before[-1:].isalpha():
        pattern = _ION_OR_UNIT
    else:
        pattern = _BASE
    found = pattern.search(before[-20:])
    return found[0] if found else ""
