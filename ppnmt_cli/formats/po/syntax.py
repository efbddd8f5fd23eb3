"""The entries of a gettext catalogue, with their places in the file.

polib and Babel rewrap a catalogue and misread octal escapes, which changes message ids. Knowing each entry's lines
lets the writer touch nothing else.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ppnmt_cli.errors import UserError

_STRING = r'"(?:[^"\\]|\\.)*"'
_STATEMENT = re.compile(rf"(msgctxt|msgid|msgid_plural|msgstr(?:\s*\[\s*\d+\s*\])?)?\s*((?:{_STRING}\s*)+)(?:#.*)?")
_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9A-Fa-f]{1,2}|.)")
_ESCAPES = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))
_ESCAPED = {code: f"\\{code:03o}" for code in range(32)} | {ord(raw): f"\\{key}" for key, raw in _ESCAPES.items()}
_MAY_FOLLOW = {
    "": ("msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgid_plural", "msgstr"),
    "msgid_plural": ("msgstr[]",),
    "msgstr[]": ("msgstr[]",),
    "msgstr": (),
}


@dataclass
class Entry:
    """Places are indices into the file's lines."""

    start: int = 0
    """The first line after the comments."""
    strings_start: int = 0
    """The first msgstr line."""
    stop: int = 0
    comments: dict[int, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def flags(self) -> list[str]:
        lines = (comment[2:] for comment in self.comments.values() if comment.startswith("#,"))
        return [flag.strip() for line in lines for flag in line.split(",") if flag.strip()]

    @property
    def sources(self) -> list[str]:
        return [text for keyword, text in self.fields.items() if keyword.startswith("msgid")]

    @property
    def targets(self) -> list[str]:
        return [text for keyword, text in self.fields.items() if keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        return self.fields["msgid"] == "" and "msgctxt" not in self.fields


def read_entries(lines: Sequence[str], name: str) -> Iterator[Entry]:
    def broken(cause: str, index: int) -> UserError:
        return UserError(f"not a valid PO file: {cause}", mend="Mend it; msgfmt -c helps.", file=name, line=index + 1)

    entry, keyword = Entry(), ""
    for index, line in enumerate(map(str.strip, lines)):
        if entry.targets and line.startswith(("#", "msgctxt", "msgid")):
            yield entry
            entry, keyword = Entry(), ""
        if line.startswith("#~"):
            entry.comments.clear()  # they belonged to this obsolete entry
        elif line.startswith("#"):
            entry.comments[index] = line
        elif line:
            statement = _STATEMENT.fullmatch(line)
            if not statement or not (statement[1] or keyword):
                raise broken("expected a keyword and a string in double quotes", index)
            if statement[1]:
                following = re.sub(r"\s", "", statement[1])
                if following in entry.fields or _kind(following) not in _MAY_FOLLOW[_kind(keyword)]:
                    raise broken(f"{following} is out of place", index)
                entry.start = entry.start if keyword else index
                entry.strings_start = entry.strings_start if entry.targets else index
                keyword = following
            text = "".join(_unquote(string) for string in re.findall(_STRING, statement[2]))
            entry.fields[keyword] = entry.fields.get(keyword, "") + text
            entry.stop = index + 1
    if entry.targets:
        yield entry
    elif entry.fields:
        raise broken("the last message has no msgstr", entry.start)


def _kind(keyword: str) -> str:
    return re.sub(r"\d", "", keyword)


def _unquote(string: str) -> str:
    def byte(escape: re.Match[str]) -> str:
        body = escape[1]
        if body[0] in "01234567" or len(body) > 1:
            return chr((int(body[1:], 16) if body[0] == "x" else int(body, 8)) % 256)
        return _ESCAPES.get(body, body)

    # Numeric escapes stand for bytes, and several of them may make up one character.
    as_bytes = string[1:-1].encode().decode("latin-1")
    return _ESCAPE.sub(byte, as_bytes).encode("latin-1").decode(errors="replace")


def statement_lines(keyword: str, text: str) -> list[str]:
    """`keyword "text"`, broken after each line end as gettext does."""
    strings = [f'"{line.translate(_ESCAPED)}"' for line in re.findall(r"[^\n]*\n|[^\n]+", text)]
    return [f"{keyword} {strings[0]}"] if len(strings) == 1 else [f'{keyword} ""', *strings]
