"""Writing text with codes back as runs."""

from collections.abc import Iterable
from copy import deepcopy

from lxml import etree

from ppnmt_cli.files.xml import XML_SPACE, Element, legal_xml, local_name, sibling_tag
from ppnmt_cli.formats.inline import Part, join_texts
from ppnmt_cli.formats.office.atoms import (
    NO_BREAK_HYPHEN,
    PROPERTIES,
    content_of,
    for_cell,
    inside,
    is_cell_text,
    is_drawing_text,
)


def rewrite(paragraph: Element, ordinary: Element | None, parts: Iterable[Part]) -> None:
    """Replace the paragraph's content. Images and the like are moved, so text boxes in them stay editable."""
    _empty(paragraph)
    levels = [(paragraph, ordinary)]
    for part in join_texts(parts):
        parent, run = levels[-1]
        if isinstance(part, str):
            _add_text(parent, run, part)
            continue
        content = content_of(part)
        for atom in content.atoms:
            (parent if atom.run is None else _add_run(parent, atom.run)).append(atom.element)
        if part.kind == "close":
            levels.pop()
        elif part.kind == "open":
            if content.wrapper is not None:
                parent.append(content.wrapper)
                parent = _empty(inside(content.wrapper))
            levels.append((parent, content.run))
    runs = paragraph.findall("{*}r")
    if is_cell_text(paragraph) and len(runs) == 1 and runs[0].find("{*}rPr") is None:
        paragraph.replace(runs[0], runs[0][0])
    paragraph.extend(list(paragraph.iterchildren("{*}endParaRPr", "{*}phoneticPr")))


def _empty(container: Element) -> Element:
    container[:] = [child for child in container if local_name(child) in PROPERTIES]
    return container


def _add_run(parent: Element, model: Element | None) -> Element:
    run = etree.SubElement(parent, sibling_tag(parent, "r"))
    run.extend([] if model is None else map(deepcopy, model.iterchildren("{*}rPr")))
    return run


def _add_text(parent: Element, model: Element | None, text: str) -> None:
    run = _add_run(parent, model)
    tag = sibling_tag(run, "t")
    if is_drawing_text(run):
        etree.SubElement(run, tag).text = legal_xml(text)
    elif is_cell_text(run):
        etree.SubElement(run, tag, {XML_SPACE: "preserve"}).text = legal_xml(for_cell(text))
    else:
        for index, piece in enumerate(legal_xml(text).split(NO_BREAK_HYPHEN)):
            if index:
                etree.SubElement(run, sibling_tag(run, "noBreakHyphen"))
            etree.SubElement(run, tag, {XML_SPACE: "preserve"}).text = piece
