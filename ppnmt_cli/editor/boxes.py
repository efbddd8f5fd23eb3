"""The two boxes that hold the current source and target."""

from collections.abc import Sequence

from rich.text import Text
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditHistory, EditResult

from ppnmt_cli.editor.labels import TAG_STYLE, Labels
from ppnmt_cli.formats.editable.rows import Row

Mark = tuple[str, str]
"""Some words, and their style."""
_UNDO_STEPS, _UNDO_SECONDS, _UNDO_CHARACTERS = 200, 1.0, 20


class SegmentBox(TextArea):
    """Its text has labels for tags. `marked` and `cursor` are in the row's own terms."""

    def __init__(self, row: Row, id: str, read_only: bool = False) -> None:
        super().__init__(id=id, read_only=read_only, highlight_cursor_line=False, show_cursor=not read_only)
        self.labels, self.cursor_blink, self.match_cursor_bracket = Labels(row), False, False
        self._marks: Sequence[Mark] = ()
        self._histories: dict[tuple[Row, str], EditHistory] = {}
        self.row = row

    @property
    def marked(self) -> str:
        return self.labels.marked(self.text)

    @property
    def cursor(self) -> int:
        return self.offset_of(self.cursor_location)

    def offset_of(self, location: tuple[int, int]) -> int:
        """Inside a label, it is the label's start."""
        at = len(self.get_text_range((0, 0), location))
        at = next((start for start, end in self.labels.spans(self.text) if start < at < end), at)
        return len(self.labels.marked(self.text[:at]))

    def show(self, row: Row, text: str) -> None:
        """Each row has its own undo, for as long as its text is the one that it was left with."""
        self._histories[self.row, self.text] = self.history
        self.history = EditHistory(_UNDO_STEPS, _UNDO_SECONDS, _UNDO_CHARACTERS)
        self.row, self.labels = row, Labels(row)
        self.load_text(self.labels.shown(text))
        self.history = self._histories.pop((row, self.text), self.history)

    def change(self, text: str, cursor: int) -> None:
        """As one step that can be undone."""
        if text != self.marked:
            self.history.checkpoint()
            self.replace(self.labels.shown(text), (0, 0), self.document.end)
            self.history.checkpoint()
        before = self.labels.shown(text[:cursor])
        self.move_cursor((before.count("\n"), len(before.rpartition("\n")[2])))

    def mark(self, marks: Sequence[Mark]) -> None:
        if marks != self._marks:
            self._marks = marks
            self.notify_style_update()  # It empties the cache of drawn lines.
            self.refresh()

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        for words, style in self._marks:
            line.highlight_regex(words, style)
        line.highlight_regex(self.labels.pattern, TAG_STYLE)
        return line

    def edit(self, edit: Edit) -> EditResult:
        """A label goes whole or not at all, and a pasted control character becomes one."""
        edit.text = self.labels.shown(edit.text.replace("\r\n", "\n").replace("\r", "\n"))
        top, bottom = edit.top, edit.bottom
        is_insertion = top == bottom
        for start, end in self.labels.spans(self.document[top[0]]):
            top = (top[0], end if is_insertion else start) if start < top[1] < end else top
        for start, end in self.labels.spans(self.document[bottom[0]]):
            bottom = (bottom[0], end) if start < bottom[1] < end else bottom
        edit.from_location, edit.to_location = top, bottom
        return super().edit(edit)

    def get_cursor_left_location(self) -> tuple[int, int]:
        line, column = super().get_cursor_left_location()
        return line, next(
            (start for start, end in self.labels.spans(self.document[line]) if start < column < end), column
        )

    def get_cursor_right_location(self) -> tuple[int, int]:
        line, column = super().get_cursor_right_location()
        return line, next(
            (end for start, end in self.labels.spans(self.document[line]) if start < column < end), column
        )

    def step_of(self, key: str) -> int:
        """An arrow that would leave the box goes to the segment before, or to the next."""
        if key == "up":
            return -self.navigator.is_first_wrapped_line(self.cursor_location)
        return int(key == "down" and self.navigator.is_last_wrapped_line(self.cursor_location))
