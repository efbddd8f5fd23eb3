"""Where to cut a sentence that is too long for the model."""

import regex

from ppnmt_cli.protect.placeholders import CLOSE

_CUTS = [
    regex.compile(rf"(?:{pattern}){CLOSE}*+\s*+")
    for pattern in (
        rf"[;:؛](?=[\s{CLOSE}])|[；：]|\s[–—-](?=\s)|(?<=\p{{Ll}}{{3}})[.!?](?=\s)",
        rf"[,،](?=[\s{CLOSE}])|[，、]",
        r"\s",
        r"\P{M}(?!\p{M})",
    )
]


def count_clauses(text: str, start: int, end: int) -> int:
    return 1 + sum(cut.end() < end for pattern in _CUTS[:2] for cut in pattern.finditer(text, start, end))


def best_cut(text: str, start: int, end: int, *, clauses_only: bool = False) -> int | None:
    """The strongest boundary near the middle: a semicolon, else a comma, else a space, else anywhere."""
    middle = (start + end) // 2
    reach = min((end - start) * 2 // 5, 400)
    for pattern in _CUTS[:2] if clauses_only else _CUTS:
        cuts = [cut.end() for cut in pattern.finditer(text, middle - reach, min(middle + reach + 1, end))]
        if cuts := [cut for cut in cuts if start < cut < end]:
            return min(cuts, key=lambda cut: abs(cut - middle))
    return None if clauses_only or middle == start else middle
