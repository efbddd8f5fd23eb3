"""HTML and XHTML pages and fragments."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import webencodings

from ppnmt_cli.files.text import decode_text
from ppnmt_cli.formats.document import Document, ReadOptions, left_alone
from ppnmt_cli.formats.html.tags import TEMPLATE_TAG, Tag, element_end, scan_tags
from ppnmt_cli.formats.html.text import add_html, is_excluded
from ppnmt_cli.formats.splice import Excerpt, Splicer
from ppnmt_cli.languages.codes import is_right_to_left
from ppnmt_cli.replacements import Replacement
from ppnmt_cli.segments import Translation

_DECLARED_ENCODING = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--.*?-->", re.DOTALL)
_TEMPLATE = re.compile(f"({TEMPLATE_TAG.pattern})")
_HEAD_BYTES = 2**16
_NOT_LEGACY = ("utf", "replacement", "x-user-defined")


class Html(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        declared = _declared_encoding(data)
        text = decode_text(data, name, options.encoding, declared=declared, languages=[options.source_lang])
        self._data, self._splicer = data, Splicer(text, options.source_lang)
        self._tags = scan_tags(text, 0, len(text))
        add_html(self._splicer, Excerpt(text, range(len(text) + 1)), self._tags)
        self.segments = self._splicer.segments
        excluded = left_alone(sum(map(is_excluded, self._tags)), "element", "marked as not for translation")
        self.hints = [*excluded, *self._splicer.languages.hints]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        declared = list(_declarations(self._splicer.source, self._tags))
        encodings = [(*found.span(1), "utf-8") for found in declared if found[1].lower() != "utf-8"]
        edits = [*encodings, *self._language_edits(target_lang), *self._option_values(translations)]
        text = self._splicer.write(translations, edits)
        if text is None:
            return self._data
        # Browsers read a page that declares no encoding as Windows-1252, unless it has a byte-order mark.
        needs_mark = not declared and not text.isascii() and any(tag.name in ("html", "body") for tag in self._tags)
        return text.encode("utf-8-sig" if needs_mark or self._data.startswith(codecs.BOM_UTF8) else "utf-8")

    def _option_values(self, translations: Sequence[Translation]) -> Iterator[Replacement]:
        """An option with no value submits its text, so the old text becomes its value."""
        source, changed = self._splicer.source, self._splicer.changed(translations)
        for index, tag in enumerate(self._tags):
            if (tag.name, tag.kind) != ("option", "start") or "value" in tag.attributes:
                continue
            end = element_end(self._tags, index, len(source))
            if bisect_left(changed, tag.end) < bisect_left(changed, end):
                text = _TAG.sub("", source[tag.end : end])
                yield tag.end - 1, tag.end - 1, f' value="{_as_value(text)}"'

    def _language_edits(self, lang: str) -> Iterator[Replacement]:
        direction = "rtl" if is_right_to_left(lang) else "ltr"
        for tag in self._tags:
            values = {}
            if tag.name in ("html", "body") and tag.kind == "start":
                values = {"lang": lang, "xml:lang": lang, "dir": direction}
                if tag.name == "html" and direction == "rtl" and "dir" not in tag.attributes:
                    yield tag.end - 1, tag.end - 1, ' dir="rtl"'
            elif tag.name == "meta" and "content-language" in (tag.get("http-equiv"), tag.get("name")):
                values = {"content": lang}
            stated = {key: own for key, own in tag.attributes.items() if own.value or own.is_quoted}
            yield from ((own.start, own.end, values[key]) for key, own in stated.items() if key in values)


def _as_value(text: str) -> str:
    """As a browser submits it, with its white space collapsed. A template keeps its own quotation marks."""
    pieces = _TEMPLATE.split(re.sub(r"[ \t\r\n\f]+", " ", text).strip(" "))
    return "".join(piece if index % 2 else piece.replace('"', "&quot;") for index, piece in enumerate(pieces))


def _declarations(source: str, tags: Sequence[Tag]) -> Iterator[re.Match[str]]:
    for tag in tags:
        is_meta = tag.name == "meta" and (tag.get("charset") or tag.get("http-equiv") == "content-type")
        if is_meta or source.startswith("<?xml ", tag.start):
            yield from _DECLARED_ENCODING.finditer(source, tag.start, tag.end)


def _declared_encoding(data: bytes) -> str | None:
    """As browsers understand its name: to them, ISO-8859-1 is Windows-1252, and a byte-order mark wins."""
    if data.startswith(codecs.BOM_UTF8):
        return None
    head = data[:_HEAD_BYTES].decode("latin-1")
    found = next(_declarations(head, scan_tags(head, 0, len(head))), None)
    encoding = webencodings.lookup(found[1]) if found else None
    return encoding.codec_info.name if encoding and not encoding.name.startswith(_NOT_LEGACY) else None
