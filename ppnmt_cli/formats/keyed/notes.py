"""What a developer's comment asks of a string: to stay as it is, to keep some words, or to keep to a length."""

import re

from ppnmt_cli.languages.language import language

_NOTES_LANG = "en"
"""Developers comment in English, whatever the language of their strings."""
_WHOLE = (
    r"(?i)(?:^|[.!;,(\[] ?| [-–—] )\W{0,8}(?:(?&whole_string) )?(?&do_not_translate)(?: (?&whole_string))?"
    r"(?:\s*(?:[.!;,()\]]|\Z)|\s*(?::|[-–—] )\s*(?P<rest>[^.]*))"
)
_MARK = re.compile(r"\bNOI18N\b|\{Locked\}|@Invariant\b")
_PLACEHOLDER = re.compile(r"(?i)[%{$<]|placeholder|variable|parameter|argument")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|'([^']+)')(?!\w)""")
_ABOUT_WORDS = (
    rf"(?i)(?:(?&do_not_translate)(?: (?&before_name) \w+)?:?|\{{Locked=)(?:(?: |,|(?&and_or))*{_QUOTED.pattern})+"
    rf"|{_QUOTED.pattern}[^.;\"“]*(?&do_not_translate)"
)
_MAX_LENGTH = re.compile(r"(?i)\b(?:char[ _]limit|max[ _-]?length)\s*[=:]\s*([0-9]{1,9})")
_LONGEST_NOTE = 2000


def forbids_translation(note: str, text: str) -> bool:
    """Whether the note is about the whole text. "Do not translate: Acme" is not, if Acme is only a part of it."""
    locked = locked_words(note, text)
    if locked:
        return text.strip() in locked
    rule = language(_NOTES_LANG).pattern(_WHOLE).search(note[:_LONGEST_NOTE])
    return bool(_MARK.search(note) or (rule and not _speaks_of_a_part(note[: rule.start()], text)))


def _speaks_of_a_part(opening: str, text: str) -> bool:
    """As in "%s is the product's name, do not translate it", or with "Acme" for the text "Welcome to Acme"."""
    names = {word for word in re.findall(r"\w+", text) if word[0].isupper()}
    is_named = not names.isdisjoint(re.findall(r"\w+", opening)) and text.strip() not in opening
    return is_named or bool(_PLACEHOLDER.search(opening))


def locked_words(note: str, text: str) -> list[str]:
    """The words of the text that are to stay, as after 'Do not translate "Acme"' or Microsoft's {Locked="Acme"}."""
    note, pattern = note[:_LONGEST_NOTE], language(_NOTES_LANG).pattern
    words = ["".join(quoted) for rule in pattern(_ABOUT_WORDS).finditer(note) for quoted in _QUOTED.findall(rule[0])]
    words += (word.strip() for rule in pattern(_WHOLE).finditer(note) for word in (rule["rest"] or "").split(","))
    return [word for word in words if word and word in text]


def length_limit(note: str) -> int:
    """0 is none."""
    return int(found[1]) if (found := _MAX_LENGTH.search(note)) else 0
