"""Which parts of HTML are text: for pages, and for the HTML inside Markdown."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from html.entities import html5
from itertools import islice, takewhile

from ppnmt_cli.formats.fonts import draws_symbols, is_monospace, reads_as_sentence
from ppnmt_cli.formats.html.tags import TEMPLATE_TAG, Tag, element_end
from ppnmt_cli.formats.inline import IMAGE, LINE_BREAK, Part, shorten
from ppnmt_cli.formats.splice import (
    ENTITY,
    Dialect,
    Excerpt,
    Piece,
    Spell,
    Splicer,
    Writer,
    entity_spellings,
    mentioned_tags,
    with_matches,
)

_CODE = {"code", "kbd", "samp", "var", "tt", "math"}
_NOT_PROSE = {*_CODE, "pre", "script", "style", "textarea", "svg", "xmp", "rt", "rp"}
_INLINE = {*_CODE, "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "data", "del", "dfn", "em", "font", "i"}
_INLINE |= {"ins", "mark", "nobr", "picture", "q", "rb", "rp", "rt", "ruby", "s", "small", "source", "span", "strike"}
_INLINE |= {"strong", "sub", "sup", "time", "u", "wbr", "br", "img", "svg", "output", ""}
_TEXT_ATTRIBUTES = {"alt", "title", "placeholder", "label", "summary", "abbr", "aria-label", "aria-description"}
_TEXT_METADATA = re.compile(r"(?:og:|twitter:)?(?:description|keywords|title|image:alt)")
_ICON_CLASS = re.compile(r"(?:material|google)-(?:icons?|symbols)(?:-[a-z-]+)?")
_CODE_CLASS = re.compile(r"code|(?:inline|source)-?code|code-?(?:block|inline)|hljs|verbatim|preformatted")
_ANY_ICON_CLASS = re.compile(r"(?:[\w-]+[-_])?(?:icons?|ligature)")
_LIGATURE = re.compile(r"[a-z][a-z\d_-]*")
_NOTE_MARKS = {"noteref", "backlink"}
_LONGEST_NOTE_MARK = 5
_FONT_FAMILY = re.compile(r"font-family\s*:([^;]*)")
_NOT_TEXT = re.compile(rf"{TEMPLATE_TAG.pattern}|{ENTITY.pattern}")


def add_html(splicer: Splicer, excerpt: Excerpt, tags: Sequence[Tag]) -> None:
    markup = [*tag_pieces(splicer, excerpt, tags), *mentioned_tags(excerpt)]
    _add(splicer, excerpt, 0, len(excerpt.text), markup, "")


def add_attribute(splicer: Splicer, excerpt: Excerpt, start: int, end: int) -> None:
    """The text between an attribute's quotes."""
    _add(splicer, excerpt, start, end, [], excerpt.text[end])


def tag_pieces(splicer: Splicer, excerpt: Excerpt, tags: Sequence[Tag]) -> Iterator[Piece]:
    """The tags as codes and cuts, with code and the like as one piece each. Adds their attributes to `splicer`."""
    done = 0
    for index, tag in enumerate(tags):
        if tag.start < done:
            continue
        is_inline = tag.name in _INLINE or "-" in tag.name
        if not is_excluded(tag):
            _add_attributes(splicer, excerpt, tag)
        text = excerpt.text[tag.end : tags[index + 1].start].strip() if _holds_only_text(tags, index) else ""
        is_icon = _is_icon(tag, text)
        is_code = _has_code_class(tag) or (_looks_like_code(tag, text) and _follows_words(excerpt, tags, index))
        is_note_mark = not _NOTE_MARKS.isdisjoint(tag.get("epub:type").split()) and len(text) <= _LONGEST_NOTE_MARK
        is_whole = is_icon or is_code or is_note_mark or tag.name in _NOT_PROSE or is_excluded(tag)
        if tag.kind == "start" and (is_whole or _is_in_third_language(splicer, excerpt, tags, index)):
            done = element_end(tags, index, len(excerpt.text))
            display = IMAGE if tag.name == "svg" or is_icon else ""
            is_word = tag.name not in ("rt", "rp") and not (is_icon and tag.get("aria-hidden") == "true")
            is_word = is_word and not is_note_mark and not _has_page_numbers(tag)
            whole = excerpt.code(tag.start, done, display=display, is_word=is_word)
            yield whole if is_inline else Piece(tag.start, done, None)
        else:
            yield _inline_piece(excerpt, tag) if is_inline else Piece(tag.start, tag.end, None)


def is_excluded(tag: Tag) -> bool:
    """On the root, these marks only keep browsers from offering to translate the page."""
    is_marked = tag.get("translate") == "no" or "notranslate" in tag.get("class").split()
    return (is_marked or _has_page_numbers(tag)) and tag.name not in ("html", "body")


def _has_page_numbers(tag: Tag) -> bool:
    """An e-book's marks of the printed pages, whose "iv" is no word."""
    kinds = f"{tag.get('epub:type')} {tag.get('role')}".split()
    return not {"pagebreak", "page-list", "doc-pagebreak", "doc-pagelist"}.isdisjoint(kinds)


def _holds_only_text(tags: Sequence[Tag], index: int) -> bool:
    following = tags[index + 1 : index + 2]
    return any(each.kind == "end" and each.name == tags[index].name for each in following)


def _font(tag: Tag) -> str:
    """The first choice."""
    family = _FONT_FAMILY.search(tag.get("style"))
    return (family[1] if family else tag.get("face")).partition(",")[0].strip(" \"'")


def _is_icon(tag: Tag, text: str) -> bool:
    classes = tag.get("class").split()
    if tag.name.endswith("-icon") or any(map(_ICON_CLASS.fullmatch, classes)) or draws_symbols(_font(tag)):
        return True
    # A class such as "icon" is also put on labels that only have an icon beside them.
    is_ligature = tag.name in ("i", "span") and bool(_LIGATURE.fullmatch(text))
    return is_ligature and any(map(_ANY_ICON_CLASS.fullmatch, classes))


def _looks_like_code(tag: Tag, text: str) -> bool:
    return tag.name in ("span", "font") and bool(text) and is_monospace(_font(tag)) and not reads_as_sentence(text)


def _follows_words(excerpt: Excerpt, tags: Sequence[Tag], index: int) -> bool:
    """On a page that is typed in Courier throughout, each piece of prose has such a font."""
    return any(map(str.isalpha, excerpt.text[tags[index - 1].end if index else 0 : tags[index].start]))


def _has_code_class(tag: Tag) -> bool:
    return tag.name in ("span", "div", "p") and any(map(_CODE_CLASS.fullmatch, tag.get("class").split()))


def _is_in_third_language(splicer: Splicer, excerpt: Excerpt, tags: Sequence[Tag], index: int) -> bool:
    tag = tags[index]
    lang = _language(tag)
    if tag.name in ("html", "body") or not splicer.languages.differs(lang):
        return False
    end = element_end(tags, index, len(excerpt.text))
    inner = list(takewhile(lambda each: each.start < end, islice(tags, index + 1, None)))
    if any(_language(each) not in ("", lang) for each in inner):
        return False
    gaps = zip((each.end for each in (tag, *inner)), (*(each.start for each in inner), end), strict=True)
    text = html.unescape(" ".join(excerpt.text[left:right] for left, right in gaps))
    return splicer.languages.stays(text, splicer.location(excerpt.offsets[tag.start]), lang)


def _language(tag: Tag) -> str:
    return tag.get("lang") or tag.get("xml:lang")


def _inline_piece(excerpt: Excerpt, tag: Tag) -> Piece:
    code = partial(excerpt.code, tag.start, tag.end)
    if tag.name in ("br", "img"):
        return code(display=LINE_BREAK if tag.name == "br" else IMAGE, is_word=tag.name == "img")
    if tag.kind in ("start", "end"):
        return code("open" if tag.kind == "start" else "close", name=tag.name)
    source = excerpt.text[tag.start : tag.end]
    return code(display=shorten(source), is_word=source.startswith(("<?=", "<?php")))


def _add_attributes(splicer: Splicer, excerpt: Excerpt, tag: Tag) -> None:
    for name, attribute in tag.attributes.items():
        if _holds_text(tag, name):
            quote = excerpt.text[attribute.end] if attribute.is_quoted else " "
            _add(splicer, excerpt, attribute.start, attribute.end, [], quote)


def _holds_text(tag: Tag, attribute: str) -> bool:
    if attribute == "value":
        return tag.name == "input" and tag.get("type") in ("submit", "button", "reset")
    if attribute == "content":
        return tag.name == "meta" and bool(_TEXT_METADATA.fullmatch(tag.get("name") or tag.get("property")))
    return attribute in _TEXT_ATTRIBUTES and tag.name not in ("link", "style")


def _add(splicer: Splicer, excerpt: Excerpt, start: int, end: int, markup: Sequence[Piece], quote: str) -> None:
    """`quote` ends the attribute that the text is in. A space ends an unquoted one."""

    def find(first: int, last: int) -> Iterator[Piece]:
        for found in _NOT_TEXT.finditer(excerpt.text, first, last):
            if not found[0].startswith("&#") and found[0][1:] not in html5:
                yield excerpt.code(*found.span(), is_word=not found[0].startswith("{%"))

    dialect = Dialect(html.unescape, partial(_writer, quote))
    splicer.add(excerpt, start, end, with_matches(markup, start, end, find), dialect)


def _writer(quote: str, source: str) -> Writer:
    escaped = "&<>" + ("\"'`= " if quote == " " else quote)
    table = entity_spellings(source) | {ord(char): _escape(char) for char in escaped}

    def write(parts: Sequence[Part], spell: Spell) -> str:
        return "".join(part.translate(table) if isinstance(part, str) else spell(part) for part in parts)

    return write


def _escape(char: str) -> str:
    return html.escape(char) if char in '&<>"' else f"&#{ord(char)};"
