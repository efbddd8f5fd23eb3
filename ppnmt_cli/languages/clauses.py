"""Where a sentence's clauses end."""

from functools import lru_cache

import regex

from ppnmt_cli.languages.language import language

_CLAUSE_MARK = regex.compile(r"[,;:.!?…()–—،؛؟।]|(?<!\S)-")
_INNER_MARK = r"(?<=\d)[^\w\s](?=\d)|\.(?= ?\w)(?<=\b(?&inner_stop)\.)"


@lru_cache(maxsize=1024)
def clause_marks(text: str, lang: str) -> tuple[set[int], set[int]]:
    """The offsets of the marks that end a clause, and of those that only look so."""
    marks = {found.start() for found in _CLAUSE_MARK.finditer(text)}
    inner = marks & {found.start() for found in language(lang).pattern(_INNER_MARK).finditer(text)}
    return marks - inner, inner


def clause_breaks(text: str, lang: str) -> set[int]:
    """The offsets of the punctuation between clauses."""
    return clause_marks(text, lang)[0]


def clause_at(text: str, start: int, end: int, lang: str) -> tuple[int, int]:
    """The clause that a span lies in, from one mark to the next."""
    breaks = clause_breaks(text, lang)
    first = max((at + 1 for at in breaks if at < start), default=0)
    return first, min((at for at in breaks if at >= end), default=len(text))
