"""Writing systems that put no spaces between words."""

import regex

from ppnmt_cli.text.lemmas import base_language

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー\u3000-\u303f\uff00-\uffef"
"""The inside of a character class."""
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def is_unspaced_language(lang: str) -> bool:
    return base_language(lang) in {"zh", "cmn", "yue", "ja", "th", "lo", "km", "my"}


def is_unspaced(char: str) -> bool:
    return bool(_UNSPACED.match(char))


def is_in_word(char: str) -> bool:
    """Whether this character would run together with a letter set next to it."""
    return char.isalnum() and not is_unspaced(char)
