"""JSON string files. Values are replaced in place, so keys, order, numbers and layout stay as they are."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import byte_order_mark, decode_text
from ppnmt_cli.formats.document import Document, Key, ReadOptions, left_alone
from ppnmt_cli.formats.inline import has_words
from ppnmt_cli.languages.codes import language_code
from ppnmt_cli.replacements import replaced
from ppnmt_cli.segments import Code, Segment, Translation

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},]')
_REFERENCE = re.compile(r"(\$t\([^()]*\)|@(?:\.\w+)?:(?:\([\w.-]+\)|[\w-]+(?:\.[\w-]+)*))")
"""Another message's key, in i18next and in Vue I18n."""
_TECHNICAL_KEY = re.compile(r"(?i)id|key|type|kind|icon|class(?:name)?|slug|colou?r|lang|locale|url|href|src|path")
_NAME = re.compile(r"[a-z#/.][\w#/.:-]*")
_MESSAGE_KEYS = {"message", "defaultMessage"}
_NOTE_KEYS = {"description", "placeholders", "id"}
_PLURAL_SUFFIXES = {"_one": "singular", "_other": "plural", "_plural": "plural", "_few": "plural", "_many": "plural"}
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7])")
_SURROGATE = re.compile("[\ud800-\udfff]")

_Path = tuple[str | int, ...]


class _Value(NamedTuple):
    path: _Path
    start: int
    end: int
    line: int
    text: str


class JsonStrings(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        self._data = data
        self._source = decode_text(data, name, options.encoding, languages=[options.source_lang])
        has_notes = _is_catalogue_with_notes(_parsed(self._source, name))
        values = list(_values(self._source))
        self._locales = [value for value in values if value.path == ("@@locale",)]
        worded = [value for value in values if has_words([value.text])]
        self._values = [value for value in worded if _is_message(value, has_notes)]
        texts = {value.path: value.text for value in values}
        self.segments = [_segment(value, has_notes, texts) for value in self._values]
        self.hints = left_alone(len(worded) - len(self._values), "value", "names or notes for translators")

    def keyed_segments(self) -> Sequence[tuple[Key, Segment]]:
        """Some files hold everything under their language's code, which is then no part of a key."""
        roots = {str(value.path[0]) if len(value.path) > 1 else "" for value in self._values}
        root = roots.pop() if len(roots) == 1 else ""
        prefix = f"{root}." if root and language_code(root) else ""
        return [(Key(segment.context.removeprefix(prefix)), segment) for segment in self.segments]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        pairs = zip(self._values, translations, strict=True)
        changes = {value: translation.target for value, translation in pairs if translation.target != value.text}
        if not changes:
            return self._data
        changes |= dict.fromkeys(self._locales, target_lang.replace("-", "_"))
        is_ascii = self._source.isascii() and bool(_ESCAPED_LETTER.search(self._source))
        strings = [(value.start, value.end, json.dumps(new, ensure_ascii=is_ascii)) for value, new in changes.items()]
        return byte_order_mark(self._data) + replaced(self._source, strings).encode()


def _parsed(source: str, name: str) -> object:
    if not source.strip():
        raise UserError("the file is empty", mend="Export it again.", file=name)
    try:
        return json.loads(source, parse_int=str)
    except json.JSONDecodeError as error:
        mend = "JSON has double quotes, no comments, and no comma after the last entry."
        raise UserError(f"not valid JSON: {error.msg}", mend=mend, file=name, line=error.lineno) from None


def _values(source: str) -> Iterator[_Value]:
    """The strings of valid JSON that are not keys. The parser itself does not say where they stand."""
    path: list[str | int] = []
    expects_key = False
    line, counted = 1, 0
    for token in _TOKEN.finditer(source):
        mark = token[0][0]
        if mark in "{[":
            path.append("" if mark == "{" else 0)
        elif mark in "}]":
            path.pop()
        elif mark == "," and isinstance(path[-1], int):
            path[-1] += 1
        elif mark == '"' and expects_key:
            path[-1] = _SURROGATE.sub("\ufffd", json.loads(token[0]))
        elif mark == '"':
            line, counted = line + source.count("\n", counted, token.start()), token.start()
            yield _Value(tuple(path), *token.span(), line, _SURROGATE.sub("\ufffd", json.loads(token[0])))
        expects_key = mark in "{," and isinstance(path[-1], str)


def _is_catalogue_with_notes(parsed: object) -> bool:
    """Browser extensions and FormatJS give each message an object, with a description for the translator."""
    entries = list(parsed.values()) if isinstance(parsed, dict) else []
    return bool(entries) and all(
        isinstance(entry, dict) and entry.keys() & _MESSAGE_KEYS and entry.keys() <= _MESSAGE_KEYS | _NOTE_KEYS
        for entry in entries
    )


def _is_message(value: _Value, has_notes: bool) -> bool:
    if has_notes:
        return value.path[1] in _MESSAGE_KEYS
    # Flutter's notes stand under "@key".
    if any(str(key).startswith(("@", "$schema", "_comment", "//")) for key in value.path):
        return False
    return not (value.path and _TECHNICAL_KEY.fullmatch(str(value.path[-1])) and _NAME.fullmatch(value.text))


def _segment(value: _Value, has_notes: bool, texts: dict[_Path, str]) -> Segment:
    parts = [Code(piece) if index % 2 else piece for index, piece in enumerate(_REFERENCE.split(value.text))]
    key = ".".join(map(str, value.path[:1] if has_notes else value.path))
    flags = frozenset(flag for suffix, flag in _PLURAL_SUFFIXES.items() if key.endswith(suffix))
    note = texts.get((key if has_notes else f"@{key}", "description"), "")
    return replace(Segment.build(parts, f"line {value.line}"), context=key, is_software=True, flags=flags, note=note)
