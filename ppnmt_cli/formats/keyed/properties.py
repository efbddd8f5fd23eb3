"""Java's .properties, read as `java.util.Properties` does."""

import re
from collections.abc import Iterator, Sequence

from ppnmt_cli.formats.inline import Part, displayed
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry, printf_flags
from ppnmt_cli.formats.keyed.json import is_name, whole_characters

_CONTINUATION = r"\\(?:\r\n|\r|\n)[ \t\f]*+"
_SPACE = rf"(?:[ \t\f]|{_CONTINUATION})*+"
_LINE = re.compile(
    rf"{_SPACE}(?:[#!](?P<comment>[^\r\n]*)|(?P<key>(?:{_CONTINUATION}|\\.|[^\\=: \t\f\r\n])*+){_SPACE}[=:]?{_SPACE}"
    rf"(?P<value>(?:{_CONTINUATION}|\\.?|[^\\\r\n])*+))(?:\r\n|\r|\n|\Z)"
)
_ESCAPE = re.compile(rf"{_CONTINUATION}|\\(u[0-9A-Fa-f]{{4}}|.?)")
_LETTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_ECLIPSE_MARKS = {"START NON-TRANSLATABLE": "_bskip", "END NON-TRANSLATABLE": "_eskip"}
_SETTING = re.compile(r"true|false|(?:(?:control|ctrl|shift|alt|meta|pressed) )+[A-Z0-9_]+")
"""A truth value, or a key stroke as Swing parses it."""
_ESCAPED = str.maketrans({"\\": "\\\\"} | {char: f"\\{letter}" for letter, char in _LETTERS.items()})


class Properties(KeyedStrings):
    def _read(self) -> Iterator[Entry]:
        comments: list[str] = []
        # Okapi's directives: "#_skip" and "#_text" are for the next entry, and "#_bskip" to "#_eskip" for a stretch.
        stretches, own = ["_text"], ""
        for line in _LINE.finditer(self.source):
            comment = (line["comment"] or "").strip()
            comment = _ECLIPSE_MARKS.get(comment.strip("# "), comment)
            if comment in ("_skip", "_text"):
                own = comment
            elif comment in ("_bskip", "_btext"):
                stretches.append(f"_{comment[2:]}")
            elif comment in ("_eskip", "_etext"):
                stretches = stretches[:-1] or ["_text"]
            elif line["comment"] is not None:
                comments.append(comment)
            elif not line["key"] and not line["value"]:
                comments = []
            else:
                key, text = (self._unescaped(line[name], line.start()) for name in ("key", "value"))
                is_setting = bool(_SETTING.fullmatch(text.strip())) or is_name(tuple(key.split(".")), text)
                if text:
                    yield Entry(
                        key,
                        self._line(line.start()),
                        [text],
                        line.span("value"),
                        _spelled,
                        note=" ".join(comments).strip(),
                        flags=frozenset() if "{" in text else printf_flags(text, "java-printf-format"),
                        is_fixed=(own or stretches[-1]) == "_skip" or is_setting,
                    )
                comments, own = [], ""

    def _unescaped(self, raw: str, position: int) -> str:
        def character(escape: re.Match[str]) -> str:
            body = escape[1] or ""
            if body == "u":
                raise self._error("\\u is not followed by four hex digits", "Write a backslash as \\\\.", position)
            return chr(int(body[1:], 16)) if len(body) > 1 else _LETTERS.get(body, body)

        return whole_characters(_ESCAPE.sub(character, raw))

    def _encoded(self, text: str) -> bytes:
        """Older programs read only Latin-1 and escapes, so the result is UTF-8 only if the source shows that it may."""
        if self.source.isascii() and self._data.isascii():
            return _with_escapes(text, "[^\0-\x7f]").encode()
        if self._data == self.source.encode("latin-1", "replace"):
            return _with_escapes(text, "[^\0-\xff]").encode("latin-1")
        return super()._encoded(text)


def _spelled(parts: Sequence[Part]) -> str:
    return re.sub(r"^[ =:]", r"\\\g<0>", displayed(parts).translate(_ESCAPED))


def _with_escapes(text: str, characters: str) -> str:
    return re.sub(characters, lambda found: "\\u" + found[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u"), text)
