"""The list of segments. Only the lines on the screen are drawn, however long the job."""

from functools import lru_cache

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ppnmt_cli.editor.labels import Labels, edge
from ppnmt_cli.formats.editable.rows import Row, State
from ppnmt_cli.workbench.editing.desk import Desk

SIGNS = {
    State.EMPTY: (" ", ""),
    State.DRAFT: ("·", ""),
    State.MATCH: ("=", "cyan"),
    State.PREFILLED: ("?", ""),
    State.EDITED: ("*", "yellow"),
    State.CONFIRMED: ("✓", "green"),
    State.LOCKED: ("#", "dim"),
}
_LONGEST = 400
"""Characters of a text that a line could show."""
_KEPT_LINES = 500


class SegmentTable(ScrollView, can_focus=False):
    COMPONENT_CLASSES = {"table--current"}  # noqa: RUF012

    class Clicked(Message):
        def __init__(self, row: Row) -> None:
            super().__init__()
            self.row = row

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._line = lru_cache(_KEPT_LINES)(self._draw)  # Every key redraws the list, and changes a line or two.

    def follow(self) -> None:
        """Bring the current row into the upper half, with some of what it follows."""
        self.virtual_size = Size(0, len(self._desk.order))
        self.scroll_to(y=max(self._desk.place - self.size.height // 2, 0), animate=False, immediate=True, force=True)
        self.refresh()

    def on_resize(self) -> None:
        self.follow()

    def on_click(self, event: events.Click) -> None:
        if (place := self.scroll_offset.y + event.y) < len(self._desk.order):
            self.post_message(self.Clicked(self._desk.order[place]))

    def render_line(self, y: int) -> Strip:
        desk, width = self._desk, self.scrollable_content_region.width
        if (place := self.scroll_offset.y + y) >= len(desk.order):
            return Strip.blank(width, self.rich_style)
        row = desk.order[place]
        review = desk.review(row)
        is_flagged = row in desk.session.rivals or bool(review and review.findings)
        return self._line(row, row.target, row.state, is_flagged, row is desk.row, width)

    def _draw(self, row: Row, text: str, state: State, is_flagged: bool, is_current: bool, width: int) -> Strip:
        style = self.rich_style + (self.get_component_rich_style("table--current") if is_current else None)
        digits = len(str(len(self._desk.order)))
        number = Text(f"{'>' if is_current else ' '}{self._desk.session.number(row) + 1:>{digits}} ", "dim")
        signs = Text.assemble(" ", SIGNS[state], ("!" if is_flagged else " ", "bold red"))
        half, labels = self.size.width // 2, Labels(row)
        source = _cell(labels, row.segment.text, half - number.cell_len - 1)
        target = _cell(labels, text, width - half - signs.cell_len)
        line = Text.assemble(number, source, " ", signs[1:], " ", target, end="")
        return Strip(line.render(self.app.console)).apply_style(style).adjust_cell_length(width, style)


def _cell(labels: Labels, text: str, width: int) -> Text:
    cell = labels.styled(text[:_LONGEST])
    cell.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return Text.assemble(edge(text), cell, edge(text))
