"""A row's text as it is shown and typed: tags, and characters that would drive the terminal, are spelled as labels."""

import re
from collections.abc import Iterable

from rich.text import Text

from ppnmt_cli.formats.editable.rows import Row
from ppnmt_cli.formats.inline import partners
from ppnmt_cli.report.escaping import escape_controls
from ppnmt_cli.segments import FIRST_MARKER, MARKER, Range

TAG_STYLE = "bold magenta"
_BRACKETS = ("‹", "›"), ("⟨", "⟩"), ("⟦", "⟧"), ("⦃", "⦄")
_GENERIC = re.compile(r"<[a-z]+\d*/?>|")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Labels:
    """‹1›a pair‹/1›, ‹2/› alone, ‹3:%s› where the file says what it is, and ‹U+001B›."""

    def __init__(self, row: Row) -> None:
        segment, texts = row.segment, row.segment.text + row.target
        # Swiss quotation marks are the first brackets, so a text that could be mistaken gets others.
        free = (pair for pair in _BRACKETS if not re.search(rf"{pair[0]}(/?\d|U\+)", texts))
        self._left, self._right = next(free, _BRACKETS[-1])
        openings = {end: start for start, end in partners(segment.codes).items()}
        numbers: dict[int, int] = {}
        self._labels: dict[str, str] = {}
        for index, code in enumerate(segment.codes):
            number = numbers.setdefault(openings.get(index, index), len(numbers) + 1)
            shown = " ".join(escape_controls(code.display).split())
            alone = f"{number}/" if _GENERIC.fullmatch(shown) else f"{number}:{shown}"
            name = {"open": f"{number}", "close": f"/{number}", "standalone": alone}[code.kind]
            self._labels[chr(FIRST_MARKER + index)] = f"{self._left}{name}{self._right}"
        self._markers = {label: marker for marker, label in self._labels.items()}
        character = rf"{self._left}U\+[0-9A-F]{{4}}{self._right}"
        self.pattern = re.compile("|".join([*map(re.escape, self._markers), character]))

    def shown(self, text: str) -> str:
        return "".join(map(self._shown, text)) if MARKER.search(text) or not text.isprintable() else text

    def _shown(self, char: str) -> str:
        if MARKER.match(char):
            return self._labels.get(char, "")
        return char if escape_controls(char) == char else f"{self._left}U+{ord(char):04X}{self._right}"

    def marked(self, shown: str) -> str:
        """The way back."""
        return self.pattern.sub(lambda label: self._markers.get(label[0]) or chr(int(label[0][3:-1], 16)), shown)

    def spans(self, shown: str) -> Iterable[Range]:
        return (label.span() for label in self.pattern.finditer(shown))

    def styled(self, text: str, style: str = "") -> Text:
        """On one line."""
        result = Text(self.shown(text).replace("\n", "↵").replace("\t", "⇥"), style)
        result.highlight_regex(self.pattern, TAG_STYLE)
        return result


def plain(text: str, style: str = "") -> Text:
    """Anybody's text, which is never read as markup."""
    return Text(escape_controls(text), style)


def edge(text: str) -> str:
    """A left-to-right mark, without which some terminals would turn two columns of Arabic or Hebrew round as one."""
    return "\u200e" if _RIGHT_TO_LEFT.search(text) else ""
