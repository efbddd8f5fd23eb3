"""Reading a paragraph's nested spans as runs, and writing runs back as spans."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from lxml import etree

from ppnmt_cli.files.xml import Element, legal_xml, local_name
from ppnmt_cli.formats.inline import IMAGE, LINE_BREAK, TAB, Part, has_words, join_texts, shorten
from ppnmt_cli.formats.odf.names import DRAW, PRESENTATION, TEXT
from ppnmt_cli.formats.odf.styles import Properties, Styles, language_of, look_of, role_of, style_name
from ppnmt_cli.formats.office.atoms import Atom, Content, content_of
from ppnmt_cli.formats.office.runs import Item, Run, RunJoiner, Stretch, pair
from ppnmt_cli.segments import Code

_SPAN, _SPACE = f"{TEXT}span", f"{TEXT}s"
_WRAPPERS = {f"{TEXT}a": "link", f"{TEXT}meta": "meta"}
_BREAKS = {"line-break": LINE_BREAK, "tab": TAB}
_MARKS = {"note": "footnote", "annotation": "comment", "number": "number", "hidden-text": "hidden"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_MOST_SPACES = 1000


class OdfParagraphs:
    def __init__(self, styles: Mapping[Element, Styles]) -> None:
        """`styles` are by the root of the part that they hold for."""
        self._styles = styles

    def read(self, paragraph: Element, joiner: RunJoiner, cell_font: Element | None) -> Stretch:
        styles = self._styles[paragraph.getroottree().getroot()]
        return joiner.join(_SpanReader(styles, paragraph, joiner).items(paragraph, ()))

    def is_heading(self, paragraph: Element) -> bool:
        frames = paragraph.iterancestors(f"{DRAW}frame")
        return local_name(paragraph) == "h" or any(each.get(f"{PRESENTATION}class") == "title" for each in frames)


class _SpanReader:
    def __init__(self, styles: Styles, paragraph: Element, joiner: RunJoiner) -> None:
        self._styles, self._joiner = styles, joiner
        self._inherited = styles.properties("paragraph", style_name(paragraph))
        self._is_code = styles.is_code("paragraph", style_name(paragraph))

    def items(self, parent: Element, spans: tuple[Element, ...]) -> Iterator[Item]:
        """`spans` are those around it, from the outermost."""
        yield from self._text(_WHITE_SPACE.sub(" ", parent.text or ""), spans)
        for child in parent:
            if child.tag == _SPAN:
                yield from self.items(child, (*spans, child))
            elif child.tag == _SPACE and (count := _spaces(child)):
                yield from self._text(" " * count, spans)
            elif child.tag in _WRAPPERS:
                run, parts = self._joiner.join(self.items(child, spans))
                yield pair(_WRAPPERS[child.tag], Content(run=run, wrapper=child), parts, Content())
            elif local_name(child) not in ("", "soft-page-break"):
                yield [_object(Atom(child, _formatting(spans)))]
            yield from self._text(_WHITE_SPACE.sub(" ", child.tail or ""), spans)

    def _text(self, text: str, spans: Sequence[Element]) -> Iterator[Item]:
        if not (text := text.replace("\xad", "")):
            return
        own: Properties = {}
        for span in spans:
            own |= self._styles.properties("text", style_name(span))
        properties, run = self._inherited | own, _formatting(spans)
        if properties.get("display") == "none":
            self._joiner.has_hidden_text |= has_words([text])
            hidden = etree.Element(_SPAN)
            hidden.text = text
            yield [Code("<hidden>", payload=Content([Atom(hidden, run)]), is_word=False)]
            return
        is_code = self._is_code or any(self._styles.is_code("text", style_name(span)) for span in spans)
        # A span often repeats what its paragraph says, which no reader sees.
        look = look_of(properties) - look_of(self._inherited)
        look |= {("plain", name) for name, _ in look_of(self._inherited) - look_of(properties)}
        yield Run(text, run, look, "code" if is_code else role_of(own), self._joiner.foreign(language_of(properties)))


def text_of(paragraph: Element) -> str:
    spaces = {_SPACE: " ", f"{TEXT}tab": " ", f"{TEXT}line-break": " "}
    return (paragraph.text or "") + "".join(
        (spaces.get(child.tag) or text_of(child)) + (child.tail or "") for child in paragraph
    )


def _spaces(element: Element) -> int:
    count = element.get(f"{TEXT}c", "1")
    return int(count) if count.isdecimal() and len(count) < 9 and int(count) <= _MOST_SPACES else 0


def _formatting(spans: Sequence[Element]) -> Element:
    """A run: empty copies of the spans, which outlast the rewriting of their paragraph."""
    run = etree.Element("run")
    run.extend([etree.Element(_SPAN, _attributes(span)) for span in spans])
    return run


def _attributes(span: Element) -> dict[str, str]:
    return {str(name): str(value) for name, value in span.items()}


def _object(atom: Atom) -> Code:
    content, element = Content([atom]), atom.element
    if atom.name in _BREAKS:
        return Code(_BREAKS[atom.name], payload=content, is_word=False)
    if element.tag.startswith(DRAW):
        anchors = (each.get(f"{TEXT}anchor-type") for each in element.iter(f"{DRAW}*"))
        return Code(IMAGE, payload=content, is_word=next(filter(None, anchors), "") == "as-char")
    if atom.name not in _MARKS and (shown := shorten(text_of(element))):
        return Code(shown, payload=content)
    return Code(f"<{_MARKS.get(atom.name, atom.name)}>", payload=content, is_word=False)


def rewrite(paragraph: Element, ordinary: Element | None, parts: Iterable[Part]) -> None:
    """Replace the paragraph's content. Notes and frames are moved, so the paragraphs in them stay editable."""
    levels = [(_emptied(paragraph), ordinary)]
    follows_space = True
    for part in join_texts(parts):
        parent, run = levels[-1]
        if isinstance(part, str):
            _add_text(_add_spans(parent, run), legal_xml(part), follows_space)
            follows_space = part.endswith(" ")
            continue
        content = content_of(part)
        for atom in content.atoms:
            atom.element.tail = None
            _add_spans(parent, atom.run).append(atom.element)
        if part.kind == "close":
            levels.pop()
        elif part.kind == "open":
            if content.wrapper is not None:
                content.wrapper.tail = None
                parent.append(content.wrapper)
                parent = _emptied(content.wrapper)
            levels.append((parent, content.run))
        elif part.is_word or part.display in _BREAKS.values():
            follows_space = not part.is_word


def _emptied(element: Element) -> Element:
    element.text, element[:] = None, []
    return element


def _add_spans(parent: Element, run: Element | None) -> Element:
    for span in () if run is None else run:
        parent = etree.SubElement(parent, _SPAN, _attributes(span))
    return parent


def _add_text(parent: Element, text: str, follows_space: bool) -> None:
    """A reader drops a space at the start or after another, unless it is an element."""
    pieces = re.split(r"((?:^|(?<= )) +)" if follows_space else r"((?<= ) +)", re.sub(r"[\t\r\n]", " ", text))
    for index, piece in enumerate(pieces):
        if index % 2:
            etree.SubElement(parent, _SPACE, {f"{TEXT}c": str(len(piece))})
        elif len(parent):
            parent[-1].tail = (parent[-1].tail or "") + piece
        else:
            parent.text = (parent.text or "") + piece
