"""The kinds of text that clients send, as segments, and their translations in the same kind."""

import html
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.inline import Part, join_texts, pair_up, passages
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.segments import Code, Segment, Translation
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.placeholder_roles import with_roles

_PLACEHOLDER = re.compile(r"(\[X\d{1,7}X\]|<[A-Za-z]{1,4}\d{1,4}/>)")
"""Weblate's and OmegaT's."""
_XML_MARKUP = re.compile(
    r"""<(?P<slash>/?)(?P<name>[^\W\d][\w:.-]*+)(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+>"""
    r"|<!--(?:(?!<!--).)*?-->|<!\[CDATA\[(?:(?!<!\[).)*?\]\]>|<[?!][^<>]*+>",
    re.DOTALL,
)
_SENTENCE_BREAK = "¶"


class ClientText(NamedTuple):
    """One text of a request: its segments, and the way to put their translations back."""

    segments: Sequence[Segment]
    write: Callable[[Sequence[Translation], str], str]
    """Is given the segments' translations and the target language."""


Reader = Callable[[str], ClientText]


def plain(text: str) -> ClientText:
    """Pairs of tags, such as OmegaT's <g0>, are found by the pipeline as in any plain text."""
    pieces = _PLACEHOLDER.split(text)
    segment = Segment.build(with_roles(Code(piece) if index % 2 else piece for index, piece in enumerate(pieces)))
    return ClientText([segment], lambda translations, _: translations[0].target)


def html_text(text: str) -> ClientText:
    if not text.strip():
        return plain(text)
    document = open_document(text.encode(), "the text", "html", ReadOptions(encoding="utf-8"))
    return ClientText(document.segments, lambda done, lang: document.write(done, lang).decode("utf-8-sig"))


class _XmlTag(NamedTuple):
    """The payload of a code."""

    name: str
    written: str


def xml_text(text: str, ignored: Collection[str] = (), splitting: Collection[str] = ()) -> ClientText:
    """An `ignored` element is carried over whole. A `splitting` tag ends a sentence."""
    parts = with_roles(pair_up(list(_xml_parts(text, ignored, splitting)), lambda code: _tag_of(code).name))
    # Elements with no words between them are fields of a record, not parts of a sentence.
    places = list(passages(parts, lambda code: code.kind == "open"))

    def write(translations: Sequence[Translation], lang: str) -> str:
        result = list(parts)
        for place, translation in reversed(list(zip(places, translations, strict=True))):
            result[place] = translation.segment.parts(translation.text)
        written = (
            html.escape(p, quote=False) if isinstance(p, str) else _tag_of(p).written for p in join_texts(result)
        )
        return "".join(written)

    return ClientText([Segment.build(parts[place]) for place in places], write)


def _xml_parts(text: str, ignored: Collection[str], splitting: Collection[str]) -> Iterator[Part]:
    done = 0
    while found := _XML_MARKUP.search(text, done):
        if found.start() > done:
            yield html.unescape(text[done : found.start()])
        name, done = found["name"] or "", found.end()
        if name in ignored and _opens(found):
            done = _element_end(text, found)
        tag = _XmlTag(name, text[found.start() : done])
        if name in splitting:
            yield Code(_SENTENCE_BREAK, payload=tag, is_word=False)
        elif name in ignored or not name or found[0].endswith("/>"):
            yield Code(tag.written, payload=tag, is_word=bool(name))
        else:
            yield Code(tag.written, "close" if found["slash"] else "open", tag)
    if done < len(text):
        yield html.unescape(text[done:])


def _opens(tag: re.Match[str]) -> bool:
    return not tag["slash"] and not tag[0].endswith("/>")


def _element_end(text: str, opening: re.Match[str]) -> int:
    depth = 1
    for tag in _XML_MARKUP.finditer(text, opening.end()):
        if tag["name"] == opening["name"]:
            depth += _opens(tag) - bool(tag["slash"])
        if not depth:
            return tag.end()
    raise RequestError(f"The XML is not well-formed: <{opening['name']}> is never closed.")


def _tag_of(code: Code) -> _XmlTag:
    assert isinstance(code.payload, _XmlTag)
    return code.payload
