"""Apple's .strings files."""

import re
from collections.abc import Iterator, Sequence

from ppnmt_cli.formats.inline import Part, displayed
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry, printf_flags, with_codes
from ppnmt_cli.formats.keyed.json import whole_characters
from ppnmt_cli.segments import Code

_VARIABLE = re.compile(r"(%(?:\d+\$)?#@\w+@|%arg\b)")
"""A plural that is defined elsewhere, and its count."""
_INFLECTED = re.compile(r"(\^\[)([^\[\]]*)(\]\(\w+: ?[^()]*\))")
"""A phrase that the system inflects: ^[%lld note](inflect: true)."""
_COMMENT = r"/\*(?s:.*?)\*/|//[^\r\n]*"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r'"(?:[^"\\]++|\\(?s:.))*+"|[\w$./:-]++'
_ENTRY = re.compile(
    rf"(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;"
    r"(?:[ \t]*(?P<after>//[^\r\n]*|/\*(?:(?!\*/).)*\*/(?=[ \t]*(?:[\r\n]|\Z))))?"
)
_ESCAPE = re.compile(r"(?s)\\([Uu][0-9A-Fa-f]{4}|[0-7]{1,3}|.)")
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPED = str.maketrans({"\\": "\\\\", '"': '\\"'} | {char: f"\\{letter}" for letter, char in _LETTERS.items()})
_NO_NOTE = "No comment provided by engineer."


class AppleStrings(KeyedStrings):
    def _read(self) -> Iterator[Entry]:
        gaps, position = re.compile(_GAP), 0
        while (gap := gaps.match(self.source, position)) and gap.end() < len(self.source):
            found = _ENTRY.match(self.source, gap.end())
            if not found:
                mend = 'An entry reads "key" = "text"; with a backslash before each quotation mark in the text.'
                raise self._error("not a valid .strings file", mend, gap.end())
            position = found.end()
            comments = [*re.findall(_COMMENT, gap[0])[-1:], found["after"] or ""]
            note = " ".join(word for comment in comments for word in comment.strip("/*").split())
            text = _unescaped(found["value"] or found["key"])  # A key that stands alone is its own text.
            yield Entry(
                _unescaped(found["key"]),
                self._line(found.start()),
                apple_parts(text),
                found.span("value") if found["value"] else (found.end("key"), found.end("key")),
                _spelled if found["value"] else lambda parts: f" = {_spelled(parts)}",
                note=note.removeprefix(_NO_NOTE),
                flags=printf_flags(text, "objc-format"),
            )


def apple_parts(text: str) -> list[Part]:
    parts: list[Part] = []
    for index, piece in enumerate(_INFLECTED.split(text)):
        if index % 2:
            parts.append(Code(piece, "open" if index % 4 == 1 else "close", piece))
        else:
            parts += with_codes(piece, _VARIABLE)
    return parts


def _unescaped(string: str) -> str:
    def character(escape: re.Match[str]) -> str:
        body = escape[1]
        if body[0] in "01234567":
            return chr(int(body, 8))
        return chr(int(body[1:], 16)) if len(body) > 1 else _LETTERS.get(body, body)

    return whole_characters(_ESCAPE.sub(character, string[1:-1] if string[0] == '"' else string))


def _spelled(parts: Sequence[Part]) -> str:
    return f'"{displayed(parts).translate(_ESCAPED)}"'
