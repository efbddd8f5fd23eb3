"""The slow work behind a desk: loading, completing, checking, drafting again, and storing in the memory.

It comes as steps. A step runs in any thread and touches nothing. What it returns is then called in the session's
thread, and looks at the rows as they are by then.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ppnmt_cli.errors import ModelError, UserError
from ppnmt_cli.formats.editable.rows import Row, State
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.memory.adding import add_units
from ppnmt_cli.segments import Pair, Segment, Translation
from ppnmt_cli.workbench.editing.assistant import Assistant, Interrupted
from ppnmt_cli.workbench.editing.desk import Desk
from ppnmt_cli.workbench.editing.session import unit_of

T = TypeVar("T")
Step = Callable[[], Callable[[], None]]

AHEAD = 20
"""The rows that are drafted again after each lesson. Later ones are when the cursor comes near."""
_BATCH, _BATCH_WITHOUT_MODEL = 4, 25
_KEPT_WORDINGS = 8


class Background:
    def __init__(self, desk: Desk, assistant: Assistant, uses_model: bool = True) -> None:
        self._desk, self._session, self._assistant = desk, desk.session, assistant
        self.model_state = "loading" if uses_model else "off"
        self._memory = next((path for path in desk.session.profile.memories if path.suffix.lower() == ".tmx"), None)
        self._memory_failed_at: int | None = None
        self._learnt = 0
        self._occasion: object = None
        """What the running step was chosen for. None if it is to be finished in any case."""
        self._has_earlier = False
        self._loading: list[Step] | None = None
        self._requests: list[Step] = []

    def memory_step(self) -> Step | None:
        """Adds the confirmations to the memory's file. It needs no assistant, and may run beside the other steps."""
        owed, profile = self._session.owed(), self._session.profile
        if not self._memory:
            self._session.paid(owed)
        if not (self._memory and owed) or self._memory_failed_at == self._desk.lessons:
            return None

        def failed(error: UserError) -> None:
            self._memory_failed_at = self._desk.lessons
            self._session.notify(f"Not yet in the memory: {error}")

        work = partial(add_units, self._memory, list(owed.values()), (profile.source, profile.target))
        return self._step(work, lambda _: self._session.paid(owed), failed)

    def close(self) -> None:
        """The file first: a large memory takes a while."""
        self._session.save()
        self._memory_failed_at = None
        self.work(self.memory_step)
        self._session.close()

    def ask(self, work: Callable[[Assistant, Segment], T], then: Callable[[T], None]) -> None:
        """Something about the current row that the translator waits for."""
        self._requests = [self._step(partial(work, self._assistant, self._in_context(self._desk.row)), then)]

    def next_step(self) -> Step | None:
        """The most urgent work. The last step must have ended."""
        desk = self._desk
        self._assistant.interruption.is_wanted, self._occasion = False, None
        if self._session.read_on():
            return self._step(lambda: None, _nothing)  # The keys that are waiting come before the next rows.
        if self._loading is None:
            self._loading = self._loading_steps()
        if self._loading:
            return self._loading.pop(0)
        if self._learnt < desk.lessons:
            self._learnt = desk.lessons
            return self._step(partial(self._assistant.learn, list(desk.taught.values()), desk.own_glossary), _nothing)
        if self._requests:
            return self._requests.pop()
        self._occasion = self._situation()
        if desk.is_offer_due:
            return self._completing(desk.row, desk.row.target[: desk.cursor])
        return self._unasked_step()

    def _loading_steps(self) -> list[Step]:
        rows = (row for row in self._session.rows if row not in self._desk.taught)
        earlier = [unit_of(row) for row in rows if row.state is State.CONFIRMED]
        self._has_earlier = bool(earlier)
        steps = [self._step(partial(self._assistant.load_memories, earlier), _nothing)]
        if self.model_state == "loading":
            steps.append(self._step(self._assistant.load_model, self._model_loaded, self._model_failed))
        return steps

    def hurry(self) -> None:
        """Have the running step given up, if something more urgent has come since it began."""
        if self._requests or self._occasion not in (None, self._situation()):
            self._assistant.interruption.is_wanted = True

    def _situation(self) -> object:
        desk = self._desk
        return desk.row, desk.lessons, desk.is_offer_due and desk.row.target[: desk.cursor]

    def work(self, steps: Callable[[], Step | None] | None = None) -> None:
        """Do all that is due, in this thread."""
        while step := (steps or self.next_step)():
            step()()

    def _unasked_step(self) -> Step | None:
        row, later = self._desk.row, self._desk.following()
        if self._needs_draft(row):
            return self._drafting([row])
        for each in self._desk.taught:
            if self._desk.notes(each).is_check_due and self._session.has(each) and each.target:
                return self._reviewing(each)
        if self._needs_review(row) and not self._desk.is_half_typed:
            return self._reviewing(row)
        if self._desk.notes(row).unadapted is None:
            keep = partial(setattr, self._desk.notes(row), "unadapted")
            return self._step(partial(self._assistant.unadapted, self._in_context(row)), keep, lambda _: keep(""))
        open_rows = [each for each in later if not each.state.is_done]
        size = _BATCH if self.model_state == "ready" else _BATCH_WITHOUT_MODEL
        for place, each in enumerate(open_rows):
            if self._needs_draft(each, is_near=place < AHEAD):
                batch = open_rows[place : place + (size if place else 1)]
                return self._drafting([other for other in batch if self._needs_draft(other, place < AHEAD)])
            if self._needs_review(each):
                return _in_turn(list(map(self._reviewing, filter(self._needs_review, open_rows[place : place + size]))))
        return None

    def _needs_review(self, row: Row) -> bool:
        return bool(row.target) and not self._desk.review(row)

    def _needs_draft(self, row: Row, is_near: bool = True) -> bool:
        at = self._desk.notes(row).drafted_at
        return row.state in (State.EMPTY, State.DRAFT) and at < (self._desk.lessons if is_near else 0)

    def _drafting(self, rows: Sequence[Row]) -> Step:
        lessons, profile, targets = self._desk.lessons, self._session.profile, [row.target for row in rows]
        segments = list(map(self._in_context, rows))
        is_taught = bool(lessons or self._has_earlier)
        # With no profile named, the drafts may be in a register or have terms that a new one would lose unseen.
        is_unsure = (
            is_taught and not profile.files and any(targets) and min(self._desk.notes(r).drafted_at for r in rows) < 0
        )

        def work() -> Iterable[tuple[Translation | None, Translation | None]]:
            drafts = self._assistant.draft(segments)
            return zip(drafts, self._assistant.draft(segments, is_taught=False) if is_unsure else drafts, strict=True)

        def apply(results: Iterable[tuple[Translation | None, Translation | None]]) -> None:
            for row, old, (new, untaught) in zip(rows, targets, results, strict=False):
                notes = self._desk.notes(row)
                if notes.drafted_at < 0 and old and new and untaught and not profile.files:
                    notes.is_foreign = old not in (new.text, untaught.text)
                notes.drafted_at = lessons
                if new:
                    self._take_draft(row, new, may_replace=is_taught and not notes.is_foreign)

        return self._step(work, apply, lambda error: self._failed(error, lambda: apply([(None, None)] * len(rows))))

    def _take_draft(self, row: Row, new: Translation, may_replace: bool) -> None:
        """Under the cursor a new draft is only offered, or Enter could confirm words that nobody has read."""
        is_free = row.state is State.EMPTY or (row.state is State.DRAFT and may_replace and row is not self._desk.row)
        if is_free and new.text != row.target:
            self._session.draft(row, new.text, new.origin == "memory")
        if new.text == row.target:
            self._desk.notes(row).review = new
        elif may_replace:
            self._desk.notes(row).wordings.append(new.text)

    def _reviewing(self, row: Row) -> Step:
        notes, segment, target = self._desk.notes(row), row.segment, row.target

        def apply(review: Translation) -> None:
            if notes.is_check_due and review.findings and self._session.has(row):
                messages = "; ".join(finding.message for finding in review.findings)
                self._session.notify(f"Segment {self._session.number(row) + 1} is confirmed, but: {messages}")
            notes.review, notes.is_check_due = review, False

        def failed(error: UserError) -> None:
            self._failed(error, lambda: apply(Translation(segment, target, origin="file")))

        return self._step(partial(self._assistant.review, self._in_context(row), target), apply, failed)

    def _completing(self, row: Row, typed: str) -> Step:
        notes = self._desk.notes(row)

        def apply(rest: str) -> None:
            notes.asked = typed
            notes.wordings = [*([typed + rest] if rest else []), *notes.wordings[:_KEPT_WORDINGS]]

        def apply_words(words: str) -> None:
            notes.next_words = typed, words

        is_first = not self._desk.offer() and (notes.next_words or [None])[0] != typed
        ask = self._assistant.next_words if is_first else self._assistant.complete
        work = partial(ask, self._in_context(row), typed, list(notes.wordings))
        return self._step(
            work, apply_words if is_first else apply, lambda error: self._failed(error, lambda: apply(""))
        )

    def _in_context(self, row: Row) -> Segment:
        number = self._session.number(row)
        before = self._session.rows[max(number - self._session.profile.context, 0) : number]
        pairs = (
            Pair(plain_text(each.segment.parts()), plain_text(each.parts) if each.state.is_done else "")
            for each in before
        )
        return replace(row.segment, background=tuple(pairs))

    def _model_loaded(self, _: None) -> None:
        self.model_state = "ready"

    def _model_failed(self, error: UserError) -> None:
        self.model_state = "off"
        self._assistant.drop_model()
        self._session.notify(f"Editing goes on without the model: {error}")

    def _failed(self, error: UserError, give_up: Callable[[], None]) -> None:
        if isinstance(error, ModelError) and self.model_state != "off":
            self._model_failed(error)
        else:
            self._session.notify(str(error))
            give_up()

    def _step(
        self, work: Callable[[], T], then: Callable[[T], None], failed: Callable[[UserError], None] | None = None
    ) -> Step:
        def step() -> Callable[[], None]:
            try:
                return partial(then, work())
            except Interrupted:
                return lambda: None
            except Exception as error:  # No fault in the background may end the editing.
                fault = error if isinstance(error, UserError) else UserError(f"{type(error).__name__}: {error}")
                return partial(failed or (lambda fault: self._session.notify(str(fault))), fault)

        return step


def _in_turn(steps: Sequence[Step]) -> Step:
    def apply(results: Sequence[Callable[[], None]]) -> None:
        for result in results:
            result()

    return lambda: partial(apply, [step() for step in steps])


def _nothing(result: object) -> None:
    """For a step that only changes the assistant."""
