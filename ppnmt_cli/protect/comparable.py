"""A source and its translation as language alone, for checks that compare their words."""

import regex

from ppnmt_cli.protect.access_keys import find_access_keys
from ppnmt_cli.protect.keyboard import find_keys, keycaps
from ppnmt_cli.protect.placeholders import AS_WORD
from ppnmt_cli.protect.program_words import find_program_words

_ESCAPE = regex.compile(r"(?<=\p{L})'(?=')|\\(?=['\"])")


def has_marks(text: str) -> bool:
    """Whether an access key or an escape may hide one of its words."""
    return any(mark in text for mark in ("&", "_", "~", "\\", "''"))


def as_language(source: str, target: str, source_lang: str, target_lang: str) -> tuple[str, str]:
    """Without access keys and escapes, and with a mask character for each keyword, value or key that both texts have.

    Otherwise "Do&n't" would be no negation, the value "never" would be one, and the key Pos1 would hold a number.
    """
    source, target = _ESCAPE.sub("", source), _ESCAPE.sub("", target)
    for at in reversed(find_access_keys(source, source_lang, is_software=True)):
        mark = regex.escape(source[at])
        target, found = regex.subn(rf"\({mark}\w\)|(?<!{mark}){mark}(?=\w)", "", target, count=1)
        source = source[:at] + source[at + found :]
    keys = [source[start:end] for start, end in find_keys(source, source_lang)]
    words = [source[start:end] for start, end in find_program_words(source, source_lang, is_software=False)]
    for own, written in [*((key, keycaps(key, target_lang)) for key in keys), *((each, each) for each in keys + words)]:
        before, after = (regex.compile(rf"(?<!\w){regex.escape(text)}(?!\w)") for text in (own, written))
        if before.search(source) and after.search(target):
            source, target = before.sub(AS_WORD, source, count=1), after.sub(AS_WORD, target, count=1)
    return source, target
