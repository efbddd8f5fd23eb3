"""The screen: it shows the desk, passes the keys on, and runs the background's steps in threads."""

import re
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.widget import AwaitMount
from textual.widgets import Static

from ppnmt_cli.editor.boxes import SegmentBox
from ppnmt_cli.editor.dialogs import Choice, Dialog, Help, Question, press
from ppnmt_cli.editor.keys import ACTIONS, footer, help_text
from ppnmt_cli.editor.labels import plain
from ppnmt_cli.editor.notes import marks, note_lines
from ppnmt_cli.editor.table import SegmentTable
from ppnmt_cli.errors import UserError, counted
from ppnmt_cli.formats.editable.rows import Row, State
from ppnmt_cli.formats.editable.xliff import EditablePackage
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.segments import Range
from ppnmt_cli.workbench.editing.background import Background, Step
from ppnmt_cli.workbench.editing.desk import Desk, Edit
from ppnmt_cli.workbench.editing.opening import own_glossary
from ppnmt_cli.workbench.editing.session import TagError

_TICK_SECONDS = 1.0
_LISTED = 10
_RANGE = re.compile(r"(\d{1,9})(?: *[-–] *(\d{1,9}))?")


class Editor(App[bool]):
    """Its result says whether the client's file is to be written."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    class StepEnded(Message):
        def __init__(self, lane: str, apply: Callable[[], None]) -> None:
            super().__init__()
            self.lane, self.apply = lane, apply

    def __init__(self, desk: Desk, background: Background, notices: deque[str], delivery: Path | None = None) -> None:
        """`notices` is filled from any thread. `delivery` is the client's file, if the desk has a job."""
        super().__init__()
        self.desk, self.session, self._notices, self._delivery = desk, desk.session, notices, delivery
        self.source, self.target = SegmentBox(desk.row, "source", read_only=True), SegmentBox(desk.row, "target")
        self.source.can_focus = False
        self.background = background
        self.table = SegmentTable(desk)
        self.parts = {name: Static(id=name) for name in ("status", "offer", "lines", "message", "keys")}
        self.busy: dict[str, threading.Thread] = {}
        self._shown, self._sought, self._messages = "", "", list[str]()
        """`_shown` is the target as the box and the row last agreed on it."""

    def compose(self) -> ComposeResult:
        yield from (self.parts["status"], self.table, Horizontal(self.source, self.target, id="boxes"))
        yield from (self.parts["offer"], VerticalScroll(self.parts["lines"], id="notes", can_focus=False))
        yield from (self.parts["message"], self.parts["keys"])

    def on_mount(self) -> None:
        self._load()
        self.target.focus()
        self._show()
        self.set_interval(_TICK_SECONDS, self._tick)

    def on_resize(self, event: events.Resize) -> None:
        self.parts["keys"].update(footer(event.size.width))

    # Keeping the screen and the desk in step

    def take_typing(self) -> None:
        """Before anything else may change the row, the desk learns what the box holds."""
        if self.target.row is self.desk.row:
            typed = self.target.marked
            if typed != self._shown:
                self._messages = []
            self.desk.type(typed if typed != self._shown else self.desk.row.target, self.target.cursor)
            self._shown = typed

    def _load(self) -> None:
        row, (old, cursor) = self.desk.row, (self.target.row, self.target.cursor)
        self.source.show(row, row.segment.text)
        self.target.show(row, row.target)
        self.target.read_only, self._shown, self.desk.cursor = row.state is State.LOCKED, row.target, 0
        if not self.session.has(old) and old.target == row.target:  # The file was read again under the typing.
            self.target.change(row.target, cursor)
        self.table.follow()

    def _show(self) -> None:
        desk, session, row = self.desk, self.session, self.desk.row
        if self.target.row is not row or self._shown != row.target:
            self._load()
        while self._notices:
            self._messages = [*self._messages[-2:], self._notices.popleft()]
        review = desk.review(row)
        for box, own in zip((self.source, self.target), marks(desk.notes(row).review), strict=True):
            box.mark(own)
        height = max(box.wrapped_document.height for box in (self.source, self.target))
        self.source.styles.min_height = self.target.styles.min_height = min(max(height, 2), self.size.height // 4) + 2
        self.source.border_title = plain(f"{session.number(row) + 1} · {session.profile.source}")
        risk = f" · risk {review.risk:.0%}" if review and review.risk and not row.state.is_done else ""
        self.target.border_title = plain(f"{session.profile.target} · {row.state}{risk}")
        self.parts["status"].set_class(bool(session.trouble), "trouble")
        self._update("status", self._status())
        self._update("offer", self._offer())
        self._update("lines", Text("\n").join(note_lines(desk)), resizes=True)
        self._update("message", plain("\n".join(self._messages)), resizes=True)
        self.parts["message"].display = bool(self._messages)
        self.table.refresh()
        self.background.hurry()
        self._start("model", self.background.next_step)
        self._start("memory", self.background.memory_step)

    def _update(self, name: str, text: Text, resizes: bool = False) -> None:
        """Laying the screen out again costs more than all else that a key does."""
        if text != self.parts[name].content:
            self.parts[name].update(text, layout=resizes)

    def _status(self) -> Text:
        session = self.session
        if session.trouble:
            kept = "Your work is kept, and saved when that is mended" if session.journal else "Your work is only here"
            return plain(f"NOT SAVED: {session.trouble}. {kept}.", "bold")
        done = session.done
        model = {"loading": "loading the model", "off": "no model", "ready": ""}[self.background.model_state]
        facts = f"{done:,} of {len(session.rows):,} confirmed", "by risk" * self.desk.is_by_risk, model
        return Text.assemble(plain(session.path.name, "bold"), *(f" · {fact}" for fact in facts if fact))

    def _offer(self) -> Text:
        """With the word that it goes on from. An offer that only repeats the target is not worth reading."""
        desk, labels = self.desk, self.target.labels
        target, rest = desk.row.target, desk.offer()
        if not rest or (target.startswith(rest, desk.cursor) and not (desk.cursor and desk.row.state is State.EDITED)):
            return Text("» …" if desk.is_offer_due else "", "dim")
        begun = re.split(r"\s", target[: desk.cursor])[-1]
        return Text.assemble(
            ("» ", "bold green"),
            labels.styled(begun, "dim"),
            labels.styled(rest, "green"),
            ("…" * desk.is_offer_due, "dim"),
        )

    def _start(self, lane: str, next_step: Callable[[], Step | None]) -> None:
        """The threads are daemons, so that leaving need not wait for a download or a server."""

        def run(step: Step) -> None:
            ended = self.StepEnded(lane, step())
            with suppress(RuntimeError):  # The screen has closed.
                self.post_message(ended)

        if lane not in self.busy and (step := next_step()):
            self.busy[lane] = threading.Thread(target=run, args=(step,), daemon=True)
            self.busy[lane].start()

    def on_editor_step_ended(self, ended: StepEnded) -> None:
        del self.busy[ended.lane]
        self._do(ended.apply)

    def _do(self, work: Callable[[], object]) -> None:
        self.take_typing()
        try:
            work()
        except TagError as error:
            tags = self.target.labels.shown(" ".join(error.markers))
            self._say(f"Not confirmed: {error.cause}: {tags}" + ". ^T puts it in at the cursor." * error.is_lost)
        except UserError as error:
            self._say(f"Not done: {error}")
        self._show()

    def _say(self, message: str) -> None:
        self._messages = [message]

    def _tick(self) -> None:
        self._do(self.session.tick)

    def on_text_area_changed(self) -> None:
        """One key may send several such messages, and loading a row sends some that tell nothing new."""
        if (self.target.marked, self.target.cursor) != (self._shown, self.desk.cursor):
            self._do(lambda: None)

    on_text_area_selection_changed = on_text_area_changed

    def on_segment_table_clicked(self, clicked: SegmentTable.Clicked) -> None:
        self._do(partial(self._go, clicked.row))

    def _go(self, row: Row) -> None:
        self._messages = []
        self.desk.go(row)

    def _change(self, make: Callable[[], Edit | None]) -> None:
        def work() -> None:
            if self.desk.row.state is not State.LOCKED and (edit := make()):
                self.target.change(*edit)
                self._shown = edit.target

        self._do(work)

    # The keys

    async def on_event(self, event: events.Event) -> None:
        """Each key is done with before the next, however fast they come: it may decide where that one goes."""
        if not isinstance(event, events.Key | events.Paste):
            return await super().on_event(event)
        key = event.key if isinstance(event, events.Key) else ""
        action, screen = ACTIONS.get(key), self.screen
        if isinstance(screen, Dialog) and action != "quit":
            await screen.press(event)
        elif action:
            await self.run_action(action)
        elif step := self.target.step_of(key):
            self.action_step(step)
        else:
            await press(self.target, event)
        if self.screen is not screen:
            await AwaitMount(self.screen, [self.screen])

    def action_confirm(self) -> None:
        def work() -> None:
            self._messages = []
            if filled := self.desk.confirm():
                self._say(f"Filled {counted(len(filled), 'repetition')}.")
            if all(row.state.is_done for row in self.session.rows):
                self._say("Every segment is confirmed. ^Q leaves.")

        self._do(work)

    def action_take_word(self) -> None:
        self._change(self.desk.take_word)

    def action_take_all(self) -> None:
        self._change(self.desk.take_all)

    def action_insert_tag(self) -> None:
        self.take_typing()
        if lost := self.desk.row.lost_tags():
            self.target.insert(lost[0], maintain_selection_offset=False)

    def action_break_line(self) -> None:
        if not self.target.read_only:
            self.target.insert("\n", maintain_selection_offset=False)

    def action_delete_rest(self) -> None:
        """Textual's own key stops where a line wraps."""
        if not self.target.read_only:
            self.target.delete(self.target.cursor_location, self.target.document.end)

    def action_copy_source(self) -> None:
        self._change(lambda: self.desk.pick(Edit(self.desk.row.segment.text, 0)))

    def action_step(self, by: int) -> None:
        order = self.desk.order
        self._do(lambda: self._go(order[min(max(self.desk.place + by, 0), len(order) - 1)]))

    def action_page(self, by: int) -> None:
        self.action_step(by * self.table.size.height)

    def action_sort(self) -> None:
        def work() -> None:
            unrated = self.desk.sort(by_risk=not self.desk.is_by_risk)
            self.table.follow()
            if unrated and self.desk.is_by_risk:
                self._say(f"Not rated yet, and so at the end: {counted(unrated, 'segment')}. F2 twice sorts again.")

        self._do(work)

    def action_find(self) -> None:
        def find(answer: list[str] | None) -> None:
            if answer:
                self._sought = answer[0]
                self.action_find_next()

        self.push_screen(Question("Find", {"Words of the source or the target, or #NUMBER": self._sought}), find)

    def action_find_next(self) -> None:
        def work() -> None:
            number = re.fullmatch(r"#(\d{1,9})", self._sought)
            rows = self.session.rows
            row = rows[min(max(int(number[1]), 1), len(rows)) - 1] if number else self.desk.find(self._sought)
            self._go(row) if row else self._say(f"“{self._sought}” is not in this file.")

        self._do(work) if self._sought else self.action_find()

    def action_confirm_range(self) -> None:
        def confirm(typed: str) -> None:
            found, last = _RANGE.fullmatch(typed), len(self.session.rows)
            if not found or not 0 < int(found[1]) <= int(found[2] or found[1]) <= last:
                raise UserError(f"“{typed}” is no range of segments", mend=f"Write one as 1-{last}.")
            confirmed, refused = self.desk.confirm_range(range(int(found[1]) - 1, int(found[2] or found[1])))
            numbers = ", ".join(str(self.session.number(row) + 1) for row in refused[:_LISTED])
            more = f" and {len(refused) - _LISTED:,} more" * (len(refused) > _LISTED)
            left = f" Left open, for an empty target or a tag: {numbers}{more}" * bool(refused)
            self._say(f"Confirmed {counted(len(confirmed), 'segment')}.{left}")

        first = next((number for number, row in enumerate(self.session.rows, 1) if not row.state.is_done), 1)
        first, last = sorted((first, self.session.position + 1))
        question = Question("Confirm unchanged", {"The segments": f"{first}-{last}"})
        self.push_screen(question, lambda answer: self._do(partial(confirm, answer[0])) if answer else None)

    def _selected(self) -> Range:
        """The selection, or else the word at the cursor, or the last one."""
        self.take_typing()
        start, end = sorted(map(self.target.offset_of, self.target.selection))
        words = [word.span() for word in WORD.finditer(self.desk.row.target)]
        return (
            (start, end) if start < end or not words else next((each for each in words if each[1] >= start), words[-1])
        )

    def _choose(self, title: str) -> Callable[[list[tuple[Text, Edit]]], None]:
        """Opens a list at once, and returns what fills it."""
        row, target, edits = self.desk.row, self.desk.row.target, list[Edit]()
        choice = Choice(title, remark="Looking …")

        def fill(options: list[tuple[Text, Edit]]) -> None:
            edits.extend(edit for _, edit in options)
            if self.screen is choice:
                choice.offer([text for text, _ in options], "" if options else "There is none. Esc goes back")

        def pick(index: int | None) -> None:
            if index is not None and self.desk.row is row and row.target == target:
                self._change(lambda: self.desk.pick(edits[index]))

        self.push_screen(choice, pick)
        return fill

    def action_other_words(self) -> None:
        start, end = self._selected()
        target, labels = self.desk.row.target, self.target.labels
        if start == end:
            return
        fill = self._choose(f"Instead of “{labels.shown(target[start:end])}”")

        def show(rests: list[str]) -> None:
            edits = dict.fromkeys(self.desk.with_other_word(start, end, rest) for rest in rests)
            parts = ((edit, edit.target[start : edit.cursor], edit.target[edit.cursor :]) for edit in edits)
            fill([(labels.styled(word, "bold") + labels.styled(rest, "not bold"), edit) for edit, word, rest in parts])

        word = found[0] if (found := WORD.search(target, start)) else ""
        ask = partial(
            self.background.ask, lambda assistant, segment: assistant.other_words(segment, target[:start], word)
        )
        self._do(partial(ask, show))

    def action_other_sentences(self) -> None:
        self.take_typing()
        row, labels, fill = self.desk.row, self.target.labels, self._choose("Other wordings")
        rival = [self.session.rivals[row]] if row in self.session.rivals else []

        def show(wordings: list[str]) -> None:
            others = (each for each in dict.fromkeys((*rival, *wordings)) if each != row.target)
            fill([(labels.styled(each), Edit(each, 0)) for each in others])

        self._do(partial(self.background.ask, lambda assistant, segment: assistant.other_sentences(segment), show))

    def action_add_term(self) -> None:
        row, profile = self.desk.row, self.session.profile
        words = plain_text(row.segment.parts(row.target[slice(*self._selected())]))
        picked = plain_text(row.segment.parts(self.source.labels.marked(self.source.selected_text)))
        question = Question("Add to the glossary", {profile.source: picked, profile.target: words})
        sides = plain_text(row.segment.parts()), plain_text(row.parts)

        def guess(source: str) -> None:
            if self.screen is question:
                question.propose(source)

        def add(source: str, target: str) -> None:
            path = self.desk.add_term(source, target, own_glossary(self.session.path))
            self._say(f"Added {source} → {target} to {path.name}.")

        self.push_screen(question, lambda answer: self._do(partial(add, *answer)) if answer else None)
        self._do(partial(self.background.ask, lambda assistant, _: assistant.source_of(*sides, words), guess))

    def action_save(self) -> None:
        self._do(self.session.save)
        if not self.session.trouble:
            self._do(partial(self._say, "Saved."))

    def action_help(self) -> None:
        self.push_screen(Help(help_text()))

    async def action_quit(self) -> None:
        if len(self.screen_stack) > 1:
            self.pop_screen()
        self._do(self.session.save)
        session = self.session
        if session.trouble and session.unsaved:
            kept = "The next start will have your work" if session.journal else "Leaving prints your work"
            title = f"{session.path.name} is not saved: {session.trouble}. {kept}."
            self.push_screen(Choice(title, ["Stay", "Leave"]), lambda index: self.exit(False) if index else None)
        elif self._delivery:
            left = sum(not row.state.is_done for row in session.rows)
            title = f"The job is saved. Not confirmed: {counted(left, 'segment')}." if left else "All is confirmed."
            empty = sum(not row.target and not row.state.is_done for row in session.rows)
            filling = "" if isinstance(session.file, EditablePackage) else "the source's text in "
            gaps = f" with {filling}{counted(empty, 'empty segment')}" * bool(empty)
            options = [f"Write {self._delivery}{gaps}, and leave", "Only leave"][:: -1 if left else 1]
            self.push_screen(
                Choice(title, options), lambda index: None if index is None else self.exit(index == bool(left))
            )
        else:
            self.exit(False)
