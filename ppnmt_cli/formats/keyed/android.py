"""Android's string resources: strings, arrays of them, and plurals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ppnmt_cli.files.xml import legal_xml
from ppnmt_cli.formats.inline import Part, displayed, join_texts
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry, Form, printf_flags
from ppnmt_cli.formats.keyed.json import whole_characters
from ppnmt_cli.formats.keyed.xml import Node, read_root, spelled_xml, whole
from ppnmt_cli.protect.counts import CATEGORIES
from ppnmt_cli.replacements import Replacement
from ppnmt_cli.segments import Code

_SPACES = " \t\r\n"
_TOKEN = re.compile(r'(?s)\\(u[0-9A-Fa-f]{4}|.?)|"|[ \t\r\n]+|[^\\" \t\r\n]+')
_LETTERS = {"n": "\n", "t": "\t"}
_HOLDS_NAMES = re.compile(r"(?:_v|V)alues$|^pref(?:erence)?s?_key_|_key$")
_NAME = re.compile(r"[a-z][\w.-]*")
"""Preferences are stored under such names, which developers often leave unmarked."""
_QUOTING_TAG = re.compile(r'<\w[^<>\\"]*+(?:"[^<>\\"]*+"[^<>\\"]*+)++>')
_ESCAPED = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\u000d"})


class AndroidResources(KeyedStrings):
    honours_zero = False

    def _read(self) -> Iterator[Entry]:
        self._root = read_root(self.source, self._name, "resources", "a file of Android string resources")
        for node in filter(_has_inside, self._root.children):
            key = node.get("name") + (f" ({product})" if (product := node.get("product")) else "")
            if node.name == "string" or (node.name == "item" and node.get("type") == "string"):
                yield self._entry(key, node, node)
            elif node.name in ("string-array", "array"):
                items = enumerate(node.all("item"))
                yield from (self._entry(f"{key}.{index}", item, node) for index, item in items if _has_inside(item))
            elif node.name == "plurals":
                yield from (self._form(key, item, node) for item in node.all("item") if _has_inside(item))

    def _form(self, key: str, item: Node, plural: Node) -> Entry:
        category, place = item.get("quantity"), item.place_of("quantity")
        if not place or category not in CATEGORIES:
            raise self._error(f"“{category}” is no quantity", f"Use one of {', '.join(CATEGORIES)}.", item.start)
        form = Form(category, (item.start, item.end), place[0], self._break_before(item.start))
        return replace(self._entry(f"{key}:{category}", item, plural), form=form)

    def _entry(self, key: str, node: Node, resource: Node) -> Entry:
        raw = self.source[slice(*node.inner)].strip(_SPACES)
        parts = _parts(node)
        is_marked = "false" in (resource.get("translatable"), node.get("translatable"), self._root.get("translatable"))
        is_typed = resource.name == "array" and bool(re.fullmatch(r"#\w+|[\d.]+[a-z]+|true|false", raw))
        is_name = bool(_HOLDS_NAMES.search(resource.get("name")) and _NAME.fullmatch(raw))
        is_formatted = resource.get("formatted") != "false"
        return Entry(
            key,
            self._line(node.start),
            parts,
            node.inner,
            partial(_spelled, like=raw),
            note=node.comment or resource.comment or resource.get("description"),
            flags=printf_flags(displayed(parts), "java-printf-format") if is_formatted else frozenset(),
            is_fixed=is_marked
            or is_typed
            or is_name
            or raw.startswith(("@", "?"))
            or Path(self._name).name.startswith("donottranslate"),
        )

    def _language_marks(self, lang: str) -> Iterator[Replacement]:
        if place := self._root.place_of("tools:locale"):
            yield *place, lang


def _has_inside(node: Node) -> bool:
    return node.inner_start < node.end


def _parts(node: Node) -> list[Part]:
    """The text as the app shows it. White space at its ends counts only in quotes or as an escape."""
    raw = join_texts(_content(node))
    if raw and isinstance(raw[0], str):
        raw[0] = raw[0].lstrip(_SPACES)
    if raw and isinstance(raw[-1], str):
        raw[-1] = re.sub(r"(?<![\\ \t\r\n])[ \t\r\n]++\Z", "", raw[-1])
    parts: list[Part] = []
    is_quoted = False
    for part in raw:
        if isinstance(part, Code):
            parts.append(part)
            continue
        for token in _TOKEN.finditer(part):
            if token[0] == '"':
                is_quoted = not is_quoted
            elif (escape := token[1]) is not None:
                parts.append(chr(int(escape[1:], 16)) if len(escape) > 1 else _LETTERS.get(escape, escape))
            else:
                parts.append(" " if token[0][0] in _SPACES and not is_quoted else token[0])
    return [whole_characters(part) if isinstance(part, str) else part for part in join_texts(parts)]


def _content(node: Node) -> Iterator[Part]:
    for each in node.content():
        if not isinstance(each, Node):
            yield each
        elif each.name.endswith(":g") or each.inner_start == each.inner_end:
            yield replace(whole(each), is_word=each.name.endswith(":g"))
        else:
            yield Code(f"<{each.name}>", "open", each.source[each.start : each.inner_start])
            yield from _content(each)
            yield Code(f"</{each.name}>", "close", each.source[each.inner_end : each.end])


def _spelled(parts: Sequence[Part], like: str) -> str:
    escaped = [part.translate(_ESCAPED) if isinstance(part, str) else part for part in join_texts(parts)]
    for index, part in enumerate(escaped):
        if isinstance(part, str):
            # Spaces at the ends and in runs would be dropped, and a leading @ or ? would name another resource.
            dropped = "(?<= ) " + "|^ " * (index == 0) + r"| \Z" * (index == len(escaped) - 1)
            part = re.sub(dropped, r"\\u0020", part)
            escaped[index] = re.sub("^[@?]", r"\\\g<0>", part) if index == 0 else part
    if like.startswith("<![CDATA[") and len(escaped) == 1 and isinstance(text := escaped[0], str) and "]]>" not in text:
        # The app never sees the bare quotation marks of <a href="...">, but its developer does.
        for tag in _QUOTING_TAG.findall(like):
            text = text.replace(tag.replace('"', ""), tag)
        return f"<![CDATA[{legal_xml(text)}]]>"
    return spelled_xml(escaped)
