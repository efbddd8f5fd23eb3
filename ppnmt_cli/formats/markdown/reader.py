"""Markdown: CommonMark, with tables, footnotes, maths and the tags of site generators."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path

import regex
from markdown_it.common.utils import unescapeAll

from ppnmt_cli.files.text import byte_order_mark, decode_text
from ppnmt_cli.formats.document import Document, ReadOptions
from ppnmt_cli.formats.html.tags import scan_tags
from ppnmt_cli.formats.html.text import add_attribute, add_html, tag_pieces
from ppnmt_cli.formats.inline import IMAGE, LINE_BREAK
from ppnmt_cli.formats.markdown.anchors import anchors_for, links_to_headings
from ppnmt_cli.formats.markdown.syntax import Inline, Syntax
from ppnmt_cli.formats.markdown.writer import EMPHASIS, markdown_writer
from ppnmt_cli.formats.splice import TEMPLATE, Dialect, Excerpt, Piece, Splicer, mentioned_tags, with_matches
from ppnmt_cli.replacements import Replacement
from ppnmt_cli.segments import Translation

_TITLE = re.compile(r"""\s(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|\(((?:[^()\\]|\\.)*)\))\s*\Z""")
_IN_TEXT = regex.compile(
    # Task boxes, alerts, directives, attribute lists, abbreviations, and a template tag on its own line.
    r"(?P<cut>\A\[[ xX]\](?=\s)|\A\[![\w-]+\][+-]?|^ *:::+ *(?:\{[^}\n]*\}|[\w-]*\[?)|\{(?:#|: |\.)[^{}\n]*\}"
    r"|\](?<=^ *:::+[\w-]+\[[^\n]{0,200})|^/{3,}(?: *[\w-]+(?: *\|)?| *$)|^\*\[[^\[\]\n]{1,60}\]:"
    r"|\n(?<=^ *(?::::|///)[^\n]{0,200}\n)"
    rf"|^\[_*TOC_*\]$|^(?:{TEMPLATE.pattern}) *$)"
    rf"|(?P<word>{TEMPLATE.pattern}|\[\[[^\[\]\n]+\]\]|\b(?:https?://|www\.)[^\s<>]*[^\s<>.,:;!?'\")\]])"
    r"|(?P<hard>(?<! ) {2,}+\n *|(?<!\\)\\\n *)"
    # A line end stays where a sentence or a short line ends. Any other is a space.
    r"|(?P<soft>(?<=\p{Ll}{4}[.!?:]|^[^\n]{1,30}) ?\n *+(?![*_\[`]*[\p{Ll}\p{Lo}(\d]))",
    regex.MULTILINE,
)
_COMMENT = re.compile(r"\{/\*.{0,2000}?\*/\}", re.DOTALL)
_ROLE = re.compile(r"\{[\w:+-]{1,40}\}$")
_ROLE_WITH_TEXT = re.compile(r"`([^`<>]*[^`<>\s]) ?<[^`<>]+>`")
_COMPONENT_TEXT = re.compile(r'\s(?:label|title|alt|summary|description|caption|placeholder|text)="([^"\n]*)"')
_ANCHOR_HINT = "Links to headings in other files still land only if those files are translated in the same run."


class Markdown(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        text = decode_text(data, name, options.encoding, languages=[options.source_lang])
        self._data, self._splicer = data, Splicer(text, options.source_lang)
        self._syntax = Syntax(text, self._splicer.line_starts, name)
        self._labels: list[Replacement] = []
        self._headings: list[Excerpt] = []
        for kind, excerpt in self._syntax.blocks():
            if kind == "html":
                add_html(self._splicer, excerpt, scan_tags(excerpt.text, 0, len(excerpt.text)))
            elif kind == "component":
                for attribute in _COMPONENT_TEXT.finditer(excerpt.text):
                    add_attribute(self._splicer, excerpt, *attribute.span(1))
            elif kind == "definition":
                self._add_title(excerpt, 0, len(excerpt.text), "")
            else:
                self._add_text(excerpt, "|" if kind == "cell" else "")
                if kind == "heading":
                    self._headings.append(excerpt)
        self.segments = self._splicer.segments
        links = links_to_headings(text)
        self._fragments = {fragment for path, fragment in links if path.removeprefix("./") in ("", Path(name).name)}
        leads_away = any(fragment not in self._fragments for _, fragment in links)
        self._fragments.update((options.linked_headings or "").split())
        self.hints = self._splicer.languages.hints + ([_ANCHOR_HINT] if leads_away else [])

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        text = self._splicer.write(translations, [*self._labels, *self._anchors(translations)])
        if text is None:
            return self._data
        return byte_order_mark(self._data) + text.encode()

    def _anchors(self, translations: Sequence[Translation]) -> Iterator[Replacement]:
        changed = self._splicer.changed(translations)
        texts = [heading.text for heading in self._headings]
        for number, fragment in anchors_for(texts, self._fragments, self._splicer.source):
            offsets = self._headings[number].offsets
            if bisect_left(changed, offsets[0]) < bisect_left(changed, offsets[-1]):
                yield offsets[-1], offsets[-1], f'<a id="{escape(fragment)}"></a>'

    def _add_text(self, excerpt: Excerpt, escaped: str) -> None:
        inlines = self._syntax.inlines(excerpt.text)
        html = sorted((inline.start, inline.end) for inline in inlines if inline.token.type == "html_inline")
        tags = [tag for span in html for tag in scan_tags(excerpt.text, *span)]
        markup = list(tag_pieces(self._splicer, excerpt, tags))
        wholes = [piece for piece in markup if (piece.start, piece.end) not in html]
        for inline in inlines:
            if inline.token.type != "html_inline" and not any(each.start < inline.start < each.end for each in wholes):
                markup += self._pieces(excerpt, inline, escaped)
        markup += (excerpt.code(*comment.span(), is_word=False) for comment in _COMMENT.finditer(excerpt.text))
        self._add(excerpt, 0, len(excerpt.text), [*markup, *mentioned_tags(excerpt)], escaped)

    def _pieces(self, excerpt: Excerpt, inline: Inline, escaped: str) -> Iterator[Piece]:
        token, start, end, label_end = inline
        name, _, half = f"md-{token.type}".partition("_")
        if name in EMPHASIS:
            yield excerpt.code(start, end, "open" if half == "open" else "close", name=name)
        elif token.type == "code_inline" and (role := _ROLE.search(excerpt.text, max(start - 42, 0), start)):
            yield from _role_pieces(excerpt, role.start(), start, end)
        elif not label_end:
            yield excerpt.code(start, end, is_word=token.type != "footnote_ref")
        elif token.type == "image":
            self._add_target(excerpt, inline, start + 2, escaped)
            self._add(excerpt, start + 2, label_end, [], escaped + "[]")
            yield excerpt.code(start, end, display=IMAGE)
        else:
            self._add_target(excerpt, inline, start + 1, escaped)
            yield excerpt.code(start, start + 1, "open", name="link")
            yield excerpt.code(label_end, end, "close", name="link")

    def _add_target(self, excerpt: Excerpt, inline: Inline, label_start: int, escaped: str) -> None:
        target = excerpt.text[inline.label_end + 1 : inline.end]
        if target in ("", "[]"):
            # The text is also the name of the target, and is about to change.
            label = " ".join(excerpt.text[label_start : inline.label_end].split())
            self._labels.append((excerpt.offsets[inline.label_end], excerpt.offsets[inline.end], f"][{label}]"))
        elif target.startswith("(") and inline.token.attrGet("title"):
            self._add_title(excerpt, inline.label_end, inline.end - 1, escaped)

    def _add_title(self, excerpt: Excerpt, start: int, end: int, escaped: str) -> None:
        if (title := _TITLE.search(excerpt.text, start, end)) and title.lastindex:
            self._add(excerpt, *title.span(title.lastindex), [], escaped + ('"', "'", "()")[title.lastindex - 1])

    def _add(self, excerpt: Excerpt, start: int, end: int, markup: Sequence[Piece], escaped: str) -> None:
        def find(first: int, last: int) -> Iterator[Piece]:
            # The patterns look ahead past the end of this stretch of text.
            for found in _IN_TEXT.finditer(excerpt.text, first, min(last + 8, len(excerpt.text))):
                left, right = found.start(), min(found.end(), last)
                if left >= right:
                    break
                if found.lastgroup == "cut":
                    yield Piece(left, right, None)
                elif found.lastgroup == "word":
                    yield excerpt.code(left, right)
                else:
                    yield excerpt.code(left, right, display=LINE_BREAK, is_word=False)

        dialect = Dialect(unescapeAll, partial(markdown_writer, escaped))
        self._splicer.add(excerpt, start, end, with_matches(markup, start, end, find), dialect)


def _role_pieces(excerpt: Excerpt, start: int, body: int, end: int) -> Iterator[Piece]:
    """MyST's {ref}`setup` stays whole. In {ref}`the guide <setup>`, the words are a link's text."""
    if linked := _ROLE_WITH_TEXT.fullmatch(excerpt.text, body, end):
        yield excerpt.code(start, linked.start(1), "open", name="link")
        yield excerpt.code(linked.end(1), end, "close", name="link")
    else:
        yield excerpt.code(start, end)
