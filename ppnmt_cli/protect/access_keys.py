"""Access keys: "Save &As" and "Pre_ferences" are translated without their mark, which then goes on a letter."""

import regex

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.words import UNSPACED

_MARKED = regex.compile(
    r"(?<![\w&~./\\=?-])(?P<head>(?:\p{L}++-)?\p{L}*+)(?P<mark>[&_~])(?P<tail>\p{L}++|\d(?!\w))(?![\w&~(=/]|\.\w)"
)
_LONGEST_LABEL = 8
_COMMON_WORD = 1e-5
_CAN_BE_TYPED = regex.compile(rf"(?![{UNSPACED}\p{{Hangul}}])[\p{{L}}\d]")
_LABEL_END = regex.compile(r"(?:\.\.\.|[…:：])?$")


def find_access_keys(text: str, lang: str, is_software: bool) -> list[int]:
    """The places of the marks. Outside a program's strings, more is asked of the text."""
    if not regex.search("[&_~]", text):
        return []
    marked = [found for found in _MARKED.finditer(text) if _is_key(found, lang, is_software)]
    return [found.start("mark") for found in marked if found["mark"] == "&" or len(marked) == 1]


def _is_key(found: regex.Match[str], lang: str, is_software: bool) -> bool:
    text, head, tail = found.string, found["head"].rpartition("-")[2], found["tail"]
    frequencies = word_frequencies(lang)
    is_word = (head + tail).casefold() in frequencies or not frequencies
    if found["mark"] == "&":
        if tail.isdigit():
            return is_software and not head
        if head.isupper() and tail[0].isupper():  # "AT&T" and "Q&As", but "O&K"
            return is_software and ((head + tail) == "OK" or (is_word and len(head + tail) > 3))
        if head and tail[0].isupper():  # "Drag&Drop", but "Java&Script"
            return is_software and is_word
        return is_software or bool(head) or len(tail) > 1
    is_label = (len(text.split()) <= _LONGEST_LABEL and not text.endswith(".")) or text.endswith("...")
    if not (is_software or is_label) or not text.lstrip("_~")[:1].isupper() or text.count(found["mark"]) > 1:
        return False
    if tail.isdigit() or (found["mark"] == "~" and not is_software):
        return False
    if not head:
        return (tail[0].isupper() and not tail.isupper()) or tail == "OK" or is_word or (is_software and is_label)
    # "time_zone" and "User_ID" are names, though they would be words without the mark.
    halves_are_words = all(
        len(half) > 2 and frequencies.get(half.casefold(), 0) > _COMMON_WORD for half in (head, tail)
    )
    is_name = halves_are_words and (head.islower() or not is_software)
    is_known = is_word or (head + tail).casefold() in word_frequencies(lang, "best")
    return is_known and not is_name and (tail.islower() or head + tail == "OK")


def place_access_key(text: str, key: str) -> str:
    """`key` is the mark and its letter. That letter is kept if the translation has it, best at a word's start."""
    mark, letter = key[0], key[1]
    free = [found.start() for found in _CAN_BE_TYPED.finditer(text) if text[found.start() - 1 : found.start()] != mark]
    if not free or regex.search(rf"[{UNSPACED}\p{{Hangul}}]", text):
        # Chinese, Japanese and Korean labels name their key in brackets.
        return _LABEL_END.sub(lambda end: f"({mark}{letter.upper()}){end[0]}", text, count=1)

    def rank(at: int) -> tuple[bool, bool, bool, bool]:
        char, is_initial = text[at], not text[at - 1 : at].isalpha()
        return char.casefold() == letter.casefold(), char.isalpha(), char.isascii(), is_initial

    at = max(free, key=rank)
    return text[:at] + mark + text[at:]
