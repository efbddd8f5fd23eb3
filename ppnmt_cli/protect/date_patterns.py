"""A program's patterns for dates and times, such as "dd.MM.yyyy", whose letters are no words."""

import regex

from ppnmt_cli.segments import Range

_FIELD = r"(?>yy(?:yy)?|YY(?:YY)?|M{1,5}|L{3,4}|Do|d{1,4}|D{1,2}|E{1,5}|c{3,4}|HH?|hh?|mm?|ss?|S{1,3}|z{1,4}|ZZ?|y)"
# Only doubled fields may touch, so that no word is taken for some, and "a" only follows a time.
_NEXT_FIELD = (
    rf"(?:[-/.:,] ?| |,? ?(?:'[^']{{1,12}}'|\[\w{{1,12}}\]) ?|T|(?=(?P<letter>\w)(?P=letter)|Z)){_FIELD}"
    r"|(?<=mm|ss) ?(?:tt|AP|ap|aa?|A)"
)
_DATE_PATTERN = regex.compile(rf"(?<![\w%]){_FIELD}(?:{_NEXT_FIELD})+(?![\w'’])")
_PLAINLY_A_DATE = regex.compile(
    r"yy|YY|MMM|EEE|LLL|ddd|(?i:dd[-/.]mm|mm[-/.]dd|\bh?h:mm|mm:ss)|\bM/d|\bd/M|^(?:dd|HH)\b"
)
_PHP_DATE = regex.compile(r"(?:(?:jS|[dDjlNFmMnYyaAgGhHisTP])(?:[-/.:,] ?| |$)){3,}|[FM] [jdY]|j [FM]|[gGhH]:i")


def is_date_pattern(text: str) -> bool:
    """Whether the whole text is one, in the letters of Unicode, .NET, Moment or PHP."""
    if _PHP_DATE.fullmatch(text):
        return True
    # Words in a pattern are quoted, and a field may stand alone between them: 'Week' w 'of' yyyy
    fields = regex.sub(r"'[^']+'|\[\w+\]", " ", text)
    if fields != text and regex.fullmatch(r"(?:(\p{L})\1*+(?!\p{L})|\P{L})+", fields):
        return bool(_PLAINLY_A_DATE.search(fields))
    return bool((_DATE_PATTERN.fullmatch(text) or regex.fullmatch(_FIELD, text)) and _PLAINLY_A_DATE.search(text))


def find_date_patterns(text: str) -> list[Range]:
    """Those within a sentence."""
    if not _PLAINLY_A_DATE.search(text):
        return []
    return [found.span() for found in _DATE_PATTERN.finditer(text) if _PLAINLY_A_DATE.search(found[0])]
