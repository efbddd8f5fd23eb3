"""YAML locale files, as Rails and Symfony have them.

Only the parser's events are read. An alias is never expanded, and follows its anchor's translation.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import yaml

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.inline import Part, displayed, has_words
from ppnmt_cli.formats.keyed.document import MAX_DEPTH, KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry, Form, looks_like_plural, with_codes
from ppnmt_cli.formats.keyed.json import REFERENCE, KeyPath, is_name, whole_characters
from ppnmt_cli.replacements import Replacement

_PROPERTIES = re.compile(r"(?:[&!]\S*\s*(?:#.*\s*)*)*")
_NO_WORD = re.compile(r"\A(?::\w+|ltr|rtl)\Z|%[-_0^]?[A-Za-z]")
"""A Ruby symbol, a writing direction, and a directive of a date's pattern."""
_SYMBOL = re.compile(r"(?<=[\[,\s]):[a-z]")
_STRING = "tag:yaml.org,2002:str"
_RESOLVER: Any = yaml.resolver.Resolver()


class _Loader(yaml.SafeLoader):
    """Reads Ruby's symbols in brackets, as in Rails' "order: [:day, :month]"."""

    def _is_at_symbol(self) -> bool:
        return bool(_SYMBOL.match(self.buffer, self.pointer))

    def check_value(self) -> bool:
        return super().check_value() and not self._is_at_symbol()

    def check_plain(self) -> bool:
        return super().check_plain() or self._is_at_symbol()


@dataclass
class _Node:
    event: Any
    children: list["_Node"] = field(default_factory=list)
    """A mapping's keys and values take turns."""

    @property
    def text(self) -> str:
        return whole_characters(getattr(self.event, "value", ""))

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.event, yaml.ScalarEvent)

    @property
    def pairs(self) -> list[tuple["_Node", "_Node"]]:
        is_mapping = isinstance(self.event, yaml.MappingStartEvent)
        return list(zip(self.children[::2], self.children[1::2], strict=True)) if is_mapping else []


class YamlStrings(KeyedStrings):
    def _read(self) -> Iterator[Entry]:
        documents = self._documents()
        self._root = None
        pairs = documents[0].pairs if len(documents) == 1 else []
        if (code := self._root_language([key.text for key, _ in pairs])) and pairs[0][1].children:
            self.declared_lang, self._root, documents = code, pairs[0][0], [pairs[0][1]]
        for index, document in enumerate(documents):
            if document.is_scalar and document.text:
                raise self._error("this YAML file has no keys", "To translate it as text, pass --format text.")
            yield from self._entries_in(document, (index,) if index else (), None)

    def _documents(self) -> list[_Node]:
        opened = [_Node(None)]
        try:
            for event in yaml.parse(self.source, _Loader):
                if isinstance(event, yaml.NodeEvent):
                    opened[-1].children.append(_Node(event))
                if isinstance(event, yaml.CollectionStartEvent):
                    opened.append(opened[-1].children[-1])
                elif isinstance(event, yaml.CollectionEndEvent):
                    opened.pop()
                if len(opened) > MAX_DEPTH:
                    raise RecursionError
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", str(error).split("\n")[0])
            mend = "Indent with spaces, and put quotes around a value that has a colon or starts with a sign."
            line = mark.line + 1 if mark else None
            raise UserError(f"not valid YAML: {problem}", mend=mend, file=self._name, line=line) from None
        return opened[0].children

    def _entries_in(self, node: _Node, path: KeyPath, key: _Node | None) -> Iterator[Entry]:
        if node.is_scalar and node.text:
            yield self._entry(node, path, key)
        pairs = node.pairs
        is_plural = all(value.is_scalar and value.text and not value.event.anchor for _, value in pairs)
        is_plural = is_plural and looks_like_plural({name.text: value.text for name, value in pairs})
        for name, value in pairs:
            for entry in self._entries_in(value, (*path, name.text), name):
                yield replace(entry, form=self._form(node, name, entry)) if is_plural else entry
        for index, item in enumerate([] if pairs else node.children):
            yield from self._entries_in(item, (*path, index), None)

    def _form(self, mapping: _Node, name: _Node, entry: Entry) -> Form:
        start = name.event.start_mark
        separator = ", " if mapping.event.flow_style else self._newline + " " * start.column
        return Form(name.text, (start.index, entry.span[1]), self.source.find(name.text, start.index), separator)

    def _entry(self, node: _Node, path: KeyPath, key: _Node | None) -> Entry:
        event, text = node.event, node.text
        properties = _PROPERTIES.match(self.source, event.start_mark.index)
        assert properties
        start = properties.end()
        raw = self.source[start : event.end_mark.index].rstrip(" \t\r\n")
        tag = event.tag if event.tag not in (None, "!") else _RESOLVER.resolve(yaml.ScalarNode, text, event.implicit)
        # To YAML 1.1 "Yes" and "Off" are truth values, but among an app's strings they are labels.
        is_text = tag == _STRING or (tag.endswith(":bool") and text.istitle() and text not in ("True", "False"))
        return Entry(
            ".".join(map(str, path)),
            self._line(start),
            with_codes(text, REFERENCE),
            (start, start + len(raw)),
            partial(_spelled, like=raw, newline=self._newline),
            note=self._comments((key or node).event.start_mark.index, start + len(raw)),
            is_fixed=not is_text or is_name(path, text) or not has_words([_NO_WORD.sub("", text)]),
            has_bars="\n" not in text.strip(),
        )

    def _comments(self, start: int, end: int) -> str:
        """Those on the lines just above an entry, and after it on its own."""
        comments: list[str] = []
        for line in range(self._line(start) - 1, 0, -1) if self._break_before(start) else ():
            above = self.source[self._line_starts[line - 1] : self._line_starts[line]].strip()
            if not above.startswith("#"):
                break
            comments.append(above.lstrip("# "))
        after = re.compile(r"[ \t]+#(.*)").match(self.source, end)
        return " ".join([*reversed(comments), after[1].strip() if after else ""]).strip()

    def adopted(self, entry: Entry, old: Entry, spelling: str) -> str:
        """The other file may indent differently, or not be within brackets here."""
        is_portable = "\n" not in spelling and (spelling[0] in "\"'" or not re.search(r"[,\[\]{}]", spelling))
        return spelling if is_portable else entry.spell(old.parts)

    def _language_marks(self, lang: str) -> Iterator[Replacement]:
        if self._root and self._names_source_lang:
            start, end = self._root.event.start_mark.index, self._root.event.end_mark.index
            yield start, end, _spelled([lang], self.source[start:end], self._newline)


def _spelled(parts: Sequence[Part], like: str, newline: str) -> str:
    """In the style of `like` if the parser reads the same text from that, and else in double quotes."""
    text = displayed(parts)
    spelling, trials = text, ["a: {}\n", "a: [{}]\n"]
    if like[0] == "'":
        spelling = "'" + text.replace("'", "''") + "'"
    elif like[0] in "|>" and (block := re.match(r"([|>]-?(?:[ \t]+#[^\r\n]*)?)\s*\n( +)", like)):
        lines = (text.rstrip("\n").replace("\n", "\n\n") if like[0] == ">" else text.rstrip("\n")).split("\n")
        spelling, trials = newline.join([block[1], *(line and block[2] + line for line in lines)]), trials[:1]
    elif re.search(r"[,\[\]{}?]", like) and like[0] not in "|>":
        trials = trials[:1]  # With such a sign, the plain source cannot have stood within brackets.
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        is_safe = like[0] != '"' and not re.search("[\x85\u2028\u2029]", text)
        if is_safe and all(yaml.safe_load(each.format(spelling)) in ({"a": text}, {"a": [text]}) for each in trials):
            return spelling
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30).rstrip("\n")
