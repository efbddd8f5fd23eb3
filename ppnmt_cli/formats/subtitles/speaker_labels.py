"""Which words at the start of a subtitle line name a speaker."""

from collections import Counter
from collections.abc import Iterable

import regex

_CAPITALS = r"\p{Lu}[\p{Lu}\p{M}'’.-]++(?: (?:&|#?\d{1,2}|[\p{Lu}\p{M}'’.-]++)){0,3}"
_TITLE_CASE = r"\p{Lu}[\p{L}\p{M}'’.-]++(?: (?:\d{1,2}|\p{Lu}[\p{L}\p{M}'’.-]*+)){0,2}"
_ASIDE = r"(?: ?[(\[][^()\[\]]{1,30}[)\]])?"
LABEL = regex.compile(
    rf"(?:(?P<name>{_CAPITALS}|{_TITLE_CASE})(?={_ASIDE} ?:(?![\d/]))(?: ?\((?:\p{{Lu}}\.?){{2}}\))?(?: ?:)?"
    rf"|\[(?P<name>{_TITLE_CASE})\]:?(?= ?[^\s\[(♪♫]))"
)
"""A name before a colon, or in brackets before dialogue. An aside, as in "ANN (quietly):", is left for translation."""
_LOWER_CASE_SOUND = regex.compile(r"\[\p{Ll}")
_LEAD_IN = regex.compile(
    r"(?i)(?:answer|attention|caution|chapter|conclusion|danger|day|episode|example|first|hint|important|lesson|listen"
    r"|look|next|note|notice|number|ok|okay|part|previously|problem|question|remember|reminder|result|rule|second"
    r"|sign|solution|step|subject|third|tip|update|warning)\b"
)


def speaker_names(starts: Iterable[str]) -> set[str]:
    """The names that are labels in a file, given each place where a label could start."""
    before_colon: Counter[str] = Counter()
    in_brackets: set[str] = set()
    has_lower_case_sounds = False
    for text in starts:
        has_lower_case_sounds |= bool(_LOWER_CASE_SOUND.match(text))
        if not (label := LABEL.match(text)) or _LEAD_IN.match(label["name"]):
            continue
        if text.startswith("[") and not label[0].endswith(":"):
            in_brackets.add(label["name"])
        elif label["name"].isupper() or not text[label.end() :].lstrip()[:1].islower():
            before_colon[label["name"]] += 1
    # One "Frank:" alone may as well be the start of a sentence. "[Frank]" is a sound unless sounds look different.
    names = {name for name in before_colon if name.isupper() or before_colon.total() > 1}
    return names | (in_brackets if has_lower_case_sounds else set())
