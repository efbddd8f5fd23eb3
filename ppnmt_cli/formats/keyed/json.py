"""JSON string files, and Flutter's ARB."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.inline import Part, displayed
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry, Form, looks_like_plural, with_codes
from ppnmt_cli.languages.codes import language_code
from ppnmt_cli.protect.counts import CATEGORIES
from ppnmt_cli.replacements import Replacement

REFERENCE = re.compile(r"(\$t\([^()]*\)|@(?:\.\w+)?:(?:\([\w.-]+\)|[\w-]+(?:\.[\w-]+)*))")
"""Another message's key, in i18next and in Vue I18n."""
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},]')
_TECHNICAL_KEY = re.compile(r"(?i)id|key|type|kind|icon|class(?:name)?|slug|colou?r|lang|locale|url|href|src|path")
_NAME = re.compile(r"[a-z#/.][\w#/.:-]*")
_MESSAGE_KEYS = {"message", "defaultMessage"}
_NOTE_KEYS = {"description", "placeholders", "id"}
_PLURAL_SUFFIXES = {"_one": "singular", "_other": "plural", "_plural": "plural", "_few": "plural", "_many": "plural"}
_PLURAL_KEY = re.compile(rf"(?s)(|.*(?<!_ordinal)_)({'|'.join(CATEGORIES)})")
_ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7])")
_SURROGATE = re.compile("[\ud800-\udfff]")

KeyPath = tuple[str | int, ...]


class Member(NamedTuple):
    """A string, an object or an array, in its place."""

    path: KeyPath
    key_start: int
    start: int
    end: int
    text: str | None
    """None unless it is a string."""


class JsonStrings(KeyedStrings):
    def _read(self) -> Iterator[Entry]:
        parsed = parse_json(self.source, self._name)
        has_notes = _is_catalogue_with_notes(parsed)
        # ARB has its plurals in ICU messages.
        is_arb = self._name.lower().endswith(".arb") and self._options.edition > 1
        is_whole = is_arb or self._options.edition == 1
        found = list(members(self.source))
        self._members = {member.path: member for member in found}
        strings = [member for member in found if member.text is not None]
        roots = list(parsed) if isinstance(parsed, dict) and all(len(each.path) > 1 for each in strings) else []
        self._root = roots[0] if not has_notes and self._root_language(roots) else None
        self.declared_lang = language_code(self._root or self._text_at("@@locale"))
        spell = partial(_spelled, is_ascii=self.source.isascii() and bool(_ESCAPED_LETTER.search(self.source)))
        forms = {} if is_whole or has_notes else dict(self._forms(strings))
        for member in strings:
            path, text = member.path, member.text or ""
            if path == ("@@locale",):
                continue
            is_message = path[1] in _MESSAGE_KEYS if has_notes else _is_message(path, text, is_arb)
            key = ".".join(map(str, path[:1] if has_notes and is_message else path[bool(self._root) :]))
            entry = Entry(key, self._line(member.start), with_codes(text, REFERENCE), (member.start, member.end), spell)
            form = forms.get(member)
            yield replace(
                entry,
                note=self._text_at(key if has_notes else f"@{key}", "description"),
                flags=frozenset(flag for suffix, flag in _PLURAL_SUFFIXES.items() if key.endswith(suffix) and not form),
                is_fixed=not is_message,
                form=form,
                has_bars=not is_whole,
            )

    def _text_at(self, *path: str) -> str:
        return (self._members[path].text or "") if path in self._members else ""

    def _forms(self, strings: Sequence[Member]) -> Iterator[tuple[Member, Form]]:
        """i18next has "file_one" beside "file_other", and others have an object with "one" and "other"."""
        groups: defaultdict[KeyPath, dict[str, Member]] = defaultdict(dict)
        for member in strings:
            if member.path and (found := _PLURAL_KEY.fullmatch(str(member.path[-1]))):
                groups[*member.path[:-1], found[1]][found[2]] = member
        for group in groups.values():
            if looks_like_plural({category: member.text or "" for category, member in group.items()}):
                for category, member in group.items():
                    name_at = self.source.rfind(category, member.key_start, member.start)
                    separator = "," + (self._break_before(member.key_start) or " ")
                    yield member, Form(category, (member.key_start, member.end), name_at, separator)

    def _language_marks(self, lang: str) -> Iterator[Replacement]:
        if locale := self._members.get(("@@locale",)):
            yield locale.start, locale.end, json.dumps(lang.replace("-", "_"))
        elif self._root and self._names_source_lang:
            start = self._members[self._root,].key_start
            yield start, self.source.index('"', start + 1) + 1, json.dumps(lang)


def _spelled(parts: Sequence[Part], is_ascii: bool) -> str:
    return json.dumps(displayed(parts), ensure_ascii=is_ascii)


def parse_json(source: str, name: str) -> Any:
    if not source.strip():
        raise UserError("the file is empty", mend="Export it again.", file=name)
    try:
        return json.loads(source, parse_int=lambda digits: int(digits[:100]))
    except json.JSONDecodeError as error:
        mend = "JSON has double quotes, no comments, and no comma after the last entry."
        raise UserError(f"not valid JSON: {error.msg}", mend=mend, file=name, line=error.lineno) from None


def members(source: str) -> Iterator[Member]:
    """Those of valid JSON, each as it ends. The parser itself does not say where they stand."""
    path: list[str | int] = []
    opened: list[tuple[int, int]] = []
    expects_key, key_start = False, 0
    for token in _TOKEN.finditer(source):
        mark = token[0][0]
        if mark in "{[":
            path.append("" if mark == "{" else 0)
            opened.append((key_start, token.start()))
        elif mark in "}]":
            path.pop()
            yield Member(tuple(path), *opened.pop(), token.end(), None)
        elif mark == "," and isinstance(path[-1], int):
            path[-1] += 1
        elif mark == '"' and expects_key:
            path[-1], key_start = whole_characters(json.loads(token[0])), token.start()
        elif mark == '"':
            yield Member(tuple(path), key_start, *token.span(), whole_characters(json.loads(token[0])))
        expects_key = mark in "{," and isinstance(path[-1], str)


def whole_characters(text: str) -> str:
    """Escapes spell an emoji as two halves. A half alone cannot be written."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if _SURROGATE.search(text) else text


def _is_catalogue_with_notes(parsed: object) -> bool:
    """Browser extensions and FormatJS give each message an object, with a description for the translator."""
    entries = list(parsed.values()) if isinstance(parsed, dict) else []
    return bool(entries) and all(
        isinstance(entry, dict) and entry.keys() & _MESSAGE_KEYS and entry.keys() <= _MESSAGE_KEYS | _NOTE_KEYS
        for entry in entries
    )


def _is_message(path: KeyPath, text: str, is_arb: bool) -> bool:
    """Flutter's notes stand under "@key", and all else in its files is a message."""
    is_note = any(str(key).startswith(("@", "$schema", "_comment", "//")) for key in path)
    return not is_note and (is_arb or not is_name(path, text))


def is_name(path: KeyPath, text: str) -> bool:
    """Whether a value is for the program, as "home" is under the key "icon"."""
    return bool(path and _TECHNICAL_KEY.fullmatch(str(path[-1])) and _NAME.fullmatch(text))
