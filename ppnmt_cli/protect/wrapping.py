"""Whether a line break falls inside a sentence."""

import regex

from ppnmt_cli.languages.language import language

_REACH = 400
_LONG_LINE, _SHORT_LINE = 26, 10
_GOES_ON = r"\p{Ll}{2}|(?&one_letter_word) "
_NO_PROSE = regex.compile(r"[-*•]\s|\d+[.)]\s|\w+: |\S+ {2,}\S|--?\w")
_UNFINISHED = r"(?<=(?:,| (?&unfinished)) ?)$"
_SENTENCE_END = regex.compile(r"(?:[^\n]|\n(?![\r\n]))*?[.!?](?:\s|$)")


def is_wrapped(text: str, start: int, end: int, is_software: bool, lang: str) -> bool:
    """`text[start:end]` is a line break, with the next line's indentation."""
    if not text.startswith(("\n", "\r\n"), start):
        return False
    line = text[max(start - _REACH, 0) : start].rpartition("\n")[2]
    rest = text[end : end + _REACH]
    following = rest.partition("\n")[0]
    goes_on = bool(language(lang).pattern(_GOES_ON).match(following))
    if regex.search(r"[\p{L},] ?$", line) and len(line) >= _LONG_LINE and goes_on:
        return not (is_software and _NO_PROSE.match(following))
    if not is_software or len(line) < _SHORT_LINE or " " not in line.strip():
        return False
    if not following.strip() or _NO_PROSE.match(following) or regex.search(r"[.!?:;>]['\")]*\s*$", line):
        return False
    if language(lang).pattern(_UNFINISHED).search(line):
        return True
    # A heading is followed by a capital and a longer line. A wrapped line is full, and its sentence ends further on.
    is_full = len(line) >= _LONG_LINE and len(line) + len(following.split()[0]) >= len(following)
    is_sentence_start = language(lang).pattern(r"(?&sentence_opening)\b").match(following)
    ends_later = bool(_SENTENCE_END.match(rest))
    return ends_later and (goes_on or (is_full and not is_sentence_start))
