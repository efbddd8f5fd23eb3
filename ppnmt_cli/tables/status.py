"""What termbases call a forbidden, preferred, untranslatable or case-sensitive term."""

import re
from functools import lru_cache
from typing import Literal

Flag = Literal["forbidden", "keep", "case", "preferred"]

_WORDS: dict[Flag, str] = {
    "forbidden": "forbidden|deprecated|superseded|notrecommended|donotuse|dontuse|avoid|banned|blocked|blacklisted"
    "|prohibited|rejected|obsolete|nonterm|notallowed|verboten|abgelehnt|veraltet|gesperrt|nichtverwenden|interdit"
    "|àéviter|prohibido|vietato",
    "keep": "donottranslate|donttranslate|dnt|notranslate|nontranslatable|untranslatable|keep|nichtübersetzen"
    "|nepastraduire|notraducir",
    "case": "casesensitive|casesense|casesensitivity|matchcase",
    "preferred": "preferred|bevorzugt|vorzugsbenennung",
}
_FLAGS = {
    flag: re.compile(f"(?:is)?(?:{words})(?:terms?|translations?)?(?:admnsts)?") for flag, words in _WORDS.items()
}
YES = frozenset({"yes", "y", "true", "1", "x", "✓", "ja", "wahr", "oui", "vrai", "sí", "si"})
NO = frozenset({"", "no", "n", "false", "0", "-", "nein", "falsch", "non", "faux"})


def letters_of(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


@lru_cache(maxsize=1024)
def flags_in(text: str) -> frozenset[Flag]:
    """The flags in a cell such as "Forbidden; case-sensitive". A remark that only mentions one sets nothing."""
    items = [letters_of(item) for item in re.split("[,;|]|(?<=^DNT)[ :]", text)]
    return frozenset(flag for flag, pattern in _FLAGS.items() if any(map(pattern.fullmatch, items)))
