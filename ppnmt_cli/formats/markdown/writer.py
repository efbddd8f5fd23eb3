"""Writing translated text as Markdown that reads back as that same text."""

import re
import unicodedata
from collections.abc import Sequence

from ppnmt_cli.formats.inline import Part, join_texts, partners, split_margins
from ppnmt_cli.formats.splice import ENTITY, Spell, Writer, entity_spellings, markup_of
from ppnmt_cli.segments import Code

EMPHASIS = {"md-em": "em", "md-strong": "strong", "md-s": "del"}
_SPECIAL = "\\`*_[]<~$"
_STARTS_BLOCK = re.compile(r"^( *\d{1,9}(?=[.)](?: |$))| *(?=>|(?:#{1,6}|[-+*:])(?: |$)|[-=]+ *$))")


def markdown_writer(always_escaped: str, source: str) -> Writer:
    """Special characters are escaped, except those that `source`, the passage's own text, gets away with."""
    bare = set(ENTITY.sub("", re.sub(r"\\[!-/:-@[-`{-~]", "", source)))
    escaped = [char for char in _SPECIAL if char not in bare or f"\\{char}" in source]
    escaped += ["#"] if "\\#" in source else []
    table = entity_spellings(source) | {ord(char): f"\\{char}" for char in (*escaped, *always_escaped)}
    table |= {ord("<"): "&lt;"} if "<" in escaped or "&lt;" in source else {}
    table |= dict.fromkeys(map(ord, "\r\n"), " ")

    def write(parts: Sequence[Part], spell: Spell) -> str:
        parts = _hugging(parts)
        texts = [_escape(part, table) if isinstance(part, str) else spell(part) for part in parts]
        for index, part in enumerate(parts):
            starts_line = "\n" in texts[index - 1] if index else not _STARTS_BLOCK.match(source)
            if isinstance(part, str) and starts_line:
                texts[index] = _STARTS_BLOCK.sub(r"\1\\", texts[index])
            elif index and texts[index].startswith("[") and isinstance(parts[index - 1], str):
                texts[index - 1] = re.sub("!$", r"\\!", texts[index - 1])
        for start, end in sorted(partners(parts).items()):
            code = parts[start]
            if isinstance(code, Code) and _is_emphasis(code):
                texts[start], texts[end] = _delimiters(texts, parts, start, end, EMPHASIS[markup_of(code).name])
        return "".join(texts)

    return write


def _escape(text: str, table: dict[int, str]) -> str:
    def escape(found: re.Match[str]) -> str:
        return "&amp;" if found[0] == "&" else found[0].translate(table)

    # An underscore within a word is no markup.
    return re.sub(r"&(?=#?\w+;)|(?!(?<=[^\W_])_[^\W_])(?:_|[^\w&])", escape, text)


def _is_emphasis(part: Part) -> bool:
    return isinstance(part, Code) and part.kind != "standalone" and markup_of(part).name in EMPHASIS


def _opens(part: Part) -> bool:
    return isinstance(part, Code) and part.kind == "open"


def _hugging(parts: Sequence[Part]) -> list[Part]:
    """Emphasis may not start or end with a space, or be empty."""
    hugged: list[Part] = []
    for part in (piece for each in parts for piece in (split_margins(each) if isinstance(each, str) else [each])):
        at = len(hugged)
        if isinstance(part, str) and part.isspace():
            while at and _is_emphasis(hugged[at - 1]) and _opens(hugged[at - 1]):
                at -= 1
        elif isinstance(part, Code) and part.kind == "close" and _is_emphasis(part):
            while isinstance(text := hugged[at - 1], str) and text.isspace():
                at -= 1
            if _opens(hugged[at - 1]):
                del hugged[at - 1]
                continue
        if part:
            hugged.insert(at, part)
    return join_texts(hugged)


def _delimiters(texts: Sequence[str], parts: Sequence[Part], start: int, end: int, tag: str) -> tuple[str, str]:
    """The source's delimiters if they work in their new place, else asterisks, else HTML."""

    def nearest(indices: range, side: int) -> str:
        return next((texts[at][side] for at in indices if not _is_emphasis(parts[at])), " ")

    def is_punctuation(char: str) -> bool:
        return unicodedata.category(char)[0] in "PS"

    edges = [
        (nearest(range(start - 1, -1, -1), -1), nearest(range(start, end), 0)),
        (nearest(range(end, len(parts)), 0), nearest(range(end, start, -1), -1)),
    ]
    is_in_word = [not outer.isspace() and not is_punctuation(outer) for outer, _ in edges]
    is_blocked = any(inside and is_punctuation(inner) for inside, (_, inner) in zip(is_in_word, edges, strict=True))
    previous = parts[start - 1] if start else ""
    follows_emphasis = isinstance(previous, Code) and previous.kind == "close" and texts[start - 1][-1] in "*_~"
    if is_blocked or follows_emphasis or any(inner.isspace() for _, inner in edges):
        return f"<{tag}>", f"</{tag}>"
    delimiter = texts[start].replace("_", "*") if any(is_in_word) else texts[start]
    return delimiter, delimiter
