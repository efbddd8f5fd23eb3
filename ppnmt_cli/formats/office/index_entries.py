"""The text of Word's hidden entries for an index (XE) or a table of contents (TC)."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ppnmt_cli.files.xml import XML_SPACE, Element, legal_xml, local_name, sibling_tag
from ppnmt_cli.formats.inline import has_words
from ppnmt_cli.formats.office.places import Label
from ppnmt_cli.formats.office.run_roles import value_of
from ppnmt_cli.replacements import replaced
from ppnmt_cli.segments import Segment

_QUOTED = r'["“]((?:[^"“”\\]|\\.)*+)["”]'
_ENTRY = re.compile(rf'\s*(XE|TC)\s+(?:{_QUOTED}|([^\s"“\\]+))', re.IGNORECASE)
_CROSS_REFERENCE = re.compile(rf"\\t\s*{_QUOTED}")
_LEVEL = re.compile(r"(?<![^:])\s*+((?:[^:;\\]|\\.)++)")
"""A colon starts a subentry, and a semicolon a sort key."""


def index_entries(paragraph: Element, location: str) -> Iterator[Label]:
    for field in paragraph.iterchildren("{*}fldSimple"):
        store = partial(field.set, sibling_tag(field, "instr"))
        yield from _labels(value_of(field, "instr") or "", store, location)
    # Word splits an instruction over runs as it does text.
    pieces: list[Element] = []
    for element in paragraph.iter("{*}fldChar", "{*}instrText"):
        if next(element.iterancestors("{*}p")) is not paragraph:
            continue
        if local_name(element) == "instrText":
            pieces.append(element)
        elif pieces:
            yield from _labels("".join(each.text or "" for each in pieces), partial(_store, pieces), location)
            pieces = []


def _store(pieces: Sequence[Element], instruction: str) -> None:
    for piece in pieces:
        piece.text = instruction if piece is pieces[0] else ""
        piece.set(XML_SPACE, "preserve")


def _labels(instruction: str, store: Callable[[str], None], location: str) -> Iterator[Label]:
    """Each level is a segment, so that "pump" is the same in all its entries and they stay together in the index."""
    if not (entry := _ENTRY.match(instruction)):
        return
    group, is_index = entry.lastindex or 2, entry[1].upper() == "XE"
    if group == 3:
        quoted = f'{instruction[: entry.start(3)]}"{entry[3]}"{instruction[entry.end(3) :]}'
        yield from _labels(quoted, store, location)
        return
    offset = entry.start(2)
    levels = [(offset + level.start(1), offset + level.end(1)) for level in _LEVEL.finditer(entry[2])]
    spans = levels if is_index else [entry.span(2)]
    special = dict.fromkeys(spans, r'["\\:;]' if is_index else r'["\\]')
    if is_index and (reference := _CROSS_REFERENCE.search(instruction, entry.end())):
        special[reference.span(1)] = r'["\\]'
    texts = {span: instruction[span[0] : span[1]] for span in special}

    def change(span: tuple[int, int], text: str) -> None:
        # Word takes any double quotation mark for the end of the entry.
        texts[span] = re.sub(special[span], r"\\\g<0>", re.sub("[“”„]", '"', legal_xml(text)))
        store(replaced(instruction, [(*own, new) for own, new in texts.items()]))

    for span, text in list(texts.items()):
        if has_words([text]):
            segment = Segment.build([re.sub(r"\\(.)", r"\1", text)], f"{location}, index entry")
            yield Label(segment, partial(change, span), is_copy=True)
