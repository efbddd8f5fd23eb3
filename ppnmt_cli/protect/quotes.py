"""Quotation marks as the target locale writes them."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ppnmt_cli.languages.conventions import NO_BREAK, NO_BREAKS, Conventions
from ppnmt_cli.protect.masked_text import TAGS
from ppnmt_cli.protect.placeholders import AS_WORD

_SPACE = f"[ {NO_BREAKS}]"
_DOUBLE = regex.compile('["“”„«»]')
# A single mark is only known from an apostrophe by its partner.
_SINGLES = regex.compile(
    rf"(?<![\p{{L}}\d{AS_WORD}'.])['‘‚](?!\d\ds\b|n['’]|[\s'])"
    rf"(?:[^'‘’]|(?<=\p{{L}})['’](?=[\p{{L}}{AS_WORD}])){{1,300}}(?<!\s)['’‘](?![\p{{L}}\d])"
)
_MAY_OPEN = regex.compile(rf"(?<=(?:^|[\s(\[/—–'‘’‚\"„«-])[{TAGS}]*).[{TAGS}]*+(?![\s,;:!?)]|\.(?!\.)|$)")
_MAY_CLOSE = regex.compile(rf"(?<=[^\s(\[{TAGS}][{TAGS}]*).[{TAGS}]*+(?![\p{{L}}\d{AS_WORD}])")
_AT_THE_END = regex.compile(rf".[{TAGS}]*+(?:[.,;:!?)]|$)")
_QUOTED_STOP = regex.compile(rf"[.!?]['’]?{_DOUBLE.pattern}[{TAGS}]*$")
_INCHES = regex.compile(r'^[^"“„«]*\d["”]')


class _Mark(NamedTuple):
    at: int
    opens: bool
    depth: int

    def sign_in(self, pair: str) -> str:
        return pair[0] if self.opens else pair[1]


def write_quotes(source: str, target: str, conventions: Conventions) -> str:
    """A sentence may hold half of a quotation, so a mark's neighbours say whether it opens or closes."""
    if not conventions.quotes or not regex.search(f"{_DOUBLE.pattern}|{_SINGLES.pattern}", source):
        return target
    if '="' in source:  # a setting's syntax
        return target
    target = _closed(source, target)
    marks = list(_marks(target, has_inches=bool(_INCHES.match(source))))
    # A quotation that began in an earlier sentence encloses what comes before its closing mark.
    if begun := next((mark.at for mark in marks if mark.depth < 0), 0):
        marks = [mark._replace(depth=mark.depth + 1 if mark.at <= begun else max(mark.depth, 0)) for mark in marks]
    outer = [mark for mark in marks if not mark.depth]
    for pair in conventions.other_quotes:
        if outer and all(target[mark.at] == mark.sign_in(pair) for mark in outer):
            return target
    pieces: list[str] = []
    done = 0
    for mark in marks:
        sign = mark.sign_in(conventions.inner_quotes if mark.depth % 2 else conventions.quotes)
        gap = NO_BREAK if conventions.pads_guillemets and sign in "«»‹›" else ""
        before = target[done : mark.at]
        if mark.opens:
            pieces += before, sign, gap
            done = len(target) - len(target[mark.at + 1 :].lstrip(f" {NO_BREAKS}"))
        else:
            pieces += before.rstrip(f" {NO_BREAKS}"), gap, sign
            done = mark.at + 1
    return "".join(pieces) + target[done:]


def _closed(source: str, target: str) -> str:
    """Models lose the mark that ends a quoted sentence, most of all after an inner quotation."""
    is_whole = len(_DOUBLE.findall(source)) == 2 and _QUOTED_STOP.search(source)
    marks = list(_DOUBLE.finditer(target))
    if is_whole and len(marks) == 1 and _opens(target, marks[0].start(), 0) and not _INCHES.match(source):
        body = target.rstrip(TAGS)
        return body + '"' + target[len(body) :]
    return target


def _marks(text: str, has_inches: bool) -> Iterator[_Mark]:
    roles: dict[int, bool | None] = {found.start(): None for found in _DOUBLE.finditer(text)}
    for pair in _SINGLES.finditer(text):
        roles |= {pair.start(): True, pair.end() - 1: False}
    depth = 0
    for at, role in sorted(roles.items()):
        if has_inches and not depth and text[at - 1 : at].isdigit():
            continue
        opens = _opens(text, at, depth) if role is None else role
        yield _Mark(at, opens, depth if opens else depth - 1)
        depth = depth + 1 if opens else max(depth - 1, 0)


def _opens(text: str, at: int, depth: int) -> bool:
    may_open, may_close = bool(_MAY_OPEN.match(text, at)), bool(_MAY_CLOSE.match(text, at))
    if text[at] == "„" or may_open != may_close:
        return may_open or text[at] == "„" or (text[at] == "«" and text[at - 1] in "'’")
    if text[at] in "«»" and not may_open:
        return text[at] == "«" and not _AT_THE_END.match(text, at)
    return not depth and not _AT_THE_END.match(text, at)
