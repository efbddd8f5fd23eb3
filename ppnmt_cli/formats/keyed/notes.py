"""What a developer's comment asks of a string: to stay as it is, to keep some words, or to keep to a length."""

import re

_FORBIDS = r"(?:do not|don.t|never|(?:should|must|is) not(?: to)? be) (?:translate|locali[sz]e)d?"
_ITSELF = r"(?:it|th(?:is|e next|e following)(?: (?:string|text|value|entry|line|one))?)"
_WHOLE = re.compile(
    rf"(?i)(?:^|[.!;,(\[] ?| [-–—] )\W*(?:please |{_ITSELF} )?(?:{_FORBIDS}(?: {_ITSELF})?|no[nt][- ]translatable)"
    r"(?:\s*(?:[.!;,()\]]|\Z)|\s*(?::|[-–—] )\s*(?P<rest>[^.]*))"
    r"|\bNOI18N\b|\{Locked\}|@Invariant\b"
)
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^”]+)”|'([^']+)')(?!\w)""")
_ABOUT_WORDS = re.compile(
    rf"(?i)(?:{_FORBIDS}(?: the \w+)?:?|\{{Locked=)(?:(?: |,|and|or)*{_QUOTED.pattern})+"
    rf"|{_QUOTED.pattern}[^.;\"“]*{_FORBIDS}"
)
_MAX_LENGTH = re.compile(r"(?i)\b(?:char[ _]limit|max[ _-]?length)\s*[=:]\s*([0-9]{1,9})")
_LONGEST_NOTE = 2000


def forbids_translation(note: str, text: str) -> bool:
    """ "Do not translate: a brand name" does. "Do not translate: Acme" does not, if Acme is only a part of the text."""
    locked = locked_words(note, text)
    return text.strip() in locked or (not locked and bool(_WHOLE.search(note[:_LONGEST_NOTE])))


def locked_words(note: str, text: str) -> list[str]:
    """The words of the text that are to stay, as after 'Do not translate "Acme"' or Microsoft's {Locked="Acme"}."""
    note = note[:_LONGEST_NOTE]
    words = ["".join(quoted) for rule in _ABOUT_WORDS.finditer(note) for quoted in _QUOTED.findall(rule[0])]
    words += (word.strip() for rule in _WHOLE.finditer(note) for word in (rule["rest"] or "").split(","))
    return [word for word in words if word and word in text]


def length_limit(note: str) -> int:
    """0 is none."""
    return int(found[1]) if (found := _MAX_LENGTH.search(note)) else 0
