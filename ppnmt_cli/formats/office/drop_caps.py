"""Word keeps a drop cap in a paragraph of its own. It is translated with the word that it begins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ppnmt_cli.files.xml import XML_SPACE, Element
from ppnmt_cli.formats.office.run_roles import value_of

_INITIAL = re.compile(r"\W*\w")


class DropCap(NamedTuple):
    letter: Element
    paragraph: Element
    """The one that it begins."""

    def take_back(self) -> None:
        """Move the paragraph's first letter, which may be another by now, into the drop cap."""
        first = _first_text(self.paragraph)
        if first is not None and (initial := _INITIAL.match(first.text or "")):
            self.letter.text, first.text = initial[0], initial.string[initial.end() :]
            first.set(XML_SPACE, "preserve")


def lend_drop_caps(root: Element) -> Iterator[DropCap]:
    """Move the text of each drop cap to the head of its paragraph."""
    for frame in root.iterfind(".//{*}p/{*}pPr/{*}framePr"):
        own = next(frame.iterancestors("{*}p"))
        paragraph = next(own.itersiblings("{*}p"), None)
        if value_of(frame, "dropCap") not in ("drop", "margin") or paragraph is None:
            continue
        letters, first = [each for each in own.iter("{*}t") if each.text], _first_text(paragraph)
        if letters and first is not None:
            first.text = "".join(each.text or "" for each in (*letters, first))
            for each in letters:
                each.text = ""
            yield DropCap(letters[0], paragraph)


def _first_text(paragraph: Element) -> Element | None:
    """Not that of a text box inside it."""
    texts = (each for each in paragraph.iter("{*}t") if each.text)
    return next((each for each in texts if next(each.iterancestors("{*}p")) is paragraph), None)
