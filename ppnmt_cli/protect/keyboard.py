"""The names of keys, which are never translated as words: Ctrl+Delete is Strg+Entf on a German keyboard."""

from collections.abc import Iterator

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.segments import Range

KEY_MASKS = ("F5", "F8", "F9", "F6", "F7")
"""A model that sees a key's name writes "die F5-Taste", where a plain mask gets "der X1-Schlüssel"."""

_MODIFIER, _NAMED = "(?i:(?&modifier_key))", "(?i:(?&named_key))"
_LAST = rf"(?:{_NAMED}|{_MODIFIER}|(?i:(?&shortcut_key))|[A-Za-z0-9])(?!\w)|[-+=/\[\]]"
_SHORTCUT = rf"(?<![\w+-])(?=[A-Z⌘⌥⇧⌃]|[a-z]+\+)(?:{_MODIFIER}(?:\+| \+ |-(?=[A-Z0-9]|[a-z]\b)))+(?:{_LAST})"
# "Press Delete" and "the Home key", but not "Press the Delete button".
_SINGLE = (
    rf"(?<=\b(?i:(?&press)) )"
    rf"(?=[A-Z])(?:{_NAMED}|{_MODIFIER})(?![\w+-]| [A-Z]| (?&button))"
    rf"|(?<![\w+-])(?=[A-Z])(?:{_NAMED}|{_MODIFIER})(?= (?&key)\b)"
)
_KEYS = f"{_SHORTCUT}|{_SINGLE}"
_KEY = rf"(?:{_NAMED}|\p{{L}}+)(?!\w)"


def find_keys(text: str, lang: str) -> Iterator[Range]:
    return (found.span() for found in language(lang).pattern(_KEYS).finditer(text))


def keycaps(keys: str, lang: str) -> str:
    """The keys as the target's keyboards name them, or unchanged where that is not known."""
    # Swiss keyboards are labelled in English.
    if lang.upper().endswith(("CH", "LI")):
        return keys
    own = language(lang)
    return own.pattern(_KEY).sub(lambda key: own.keycaps.get(regex.sub(" |arrow", "", key[0].lower()), key[0]), keys)
