"""A session with its assistant: what is offered at the cursor, and what is worked on next in the background.

Slow work comes as steps. A step runs in any thread and touches nothing; what it returns is then called in the
session's thread, and looks at the rows as they are by then.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Postfix

from ppnmt_cli.errors import ModelError, UserError
from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.editable.rows import Row, State
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.glossary.adding import add_term
from ppnmt_cli.languages.words import WORD_OR_SIGN
from ppnmt_cli.memory.adding import add_units
from ppnmt_cli.pipeline.completion import sentence_starts
from ppnmt_cli.segments import Pair, Segment, Translation
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.workbench.editing.assistant import Assistant, Interrupted
from ppnmt_cli.workbench.editing.session import Session, unit_of

T = TypeVar("T")
Step = Callable[[], Callable[[], None]]

AHEAD = 20
"""The rows that are drafted again after each lesson. Later ones are when the cursor comes near."""
_BATCH = 4
_KEPT_WORDINGS = 8


class Edit(NamedTuple):
    """A row's new target, and the cursor's place in it."""

    target: str
    cursor: int


@dataclass
class Notes:
    """What is known of one row."""

    review: Translation | None = None
    """Of the target as it was then."""
    unadapted: str | None = None
    wordings: list[str] = field(default_factory=list)
    """Translations, or beginnings of them up to a sentence's end, that can be offered. The latest is first."""
    asked: str | None = None
    """The last opening that the model was given."""
    drafted_at: int = -1
    """The number of lessons then."""
    is_foreign: bool = False
    """Whether its draft was made under settings that this session lacks."""
    untouched: int | None = None
    """How many characters at the target's end nobody has typed. None until somebody types."""
    is_check_due: bool = False


class Desk:
    def __init__(self, session: Session, assistant: Assistant, uses_model: bool = True) -> None:
        self.session, self._assistant = session, assistant
        self.memory = next((path for path in session.profile.memories if path.suffix.lower() == ".tmx"), None)
        """The one that confirmations go into."""
        self.model_state = "loading" if uses_model else "off"
        self.cursor = 0
        self._notes: dict[Row, Notes] = {}
        self._order: list[Row] | None = None
        self._taught: dict[Row, Unit] = {}
        self._lessons = self._learnt = 0
        self._own_glossary: LexiconRef | None = None
        self._wants_offer = self._is_urgent = self._has_memory_failed = False
        earlier = [row for row in session.rows if row.state is State.CONFIRMED]
        self._has_earlier = bool(earlier)
        self._loading = [self._step(partial(assistant.load_memories, list(map(unit_of, earlier))), _nothing)]
        if uses_model:
            self._loading.append(self._step(assistant.load_model, self._model_loaded, self._model_failed))
        self._requests: list[Step] = []

    @property
    def row(self) -> Row:
        return self.session.rows[self.session.position]

    def notes(self, row: Row) -> Notes:
        return self._notes.setdefault(row, Notes())

    def review(self, row: Row) -> Translation | None:
        """Only if it is of the target as it stands."""
        review = notes.review if (notes := self._notes.get(row)) else None
        return review if review and review.text == row.target else None

    # Going through the rows

    @property
    def order(self) -> list[Row]:
        if self._order and not self.session.has(self._order[0]):  # The file has been read again.
            self._order = None
        return self._order or self.session.rows

    @property
    def is_by_risk(self) -> bool:
        return self.order is not self.session.rows

    @property
    def place(self) -> int:
        """The current row's, in the order."""
        return self.order.index(self.row) if self.is_by_risk else self.session.position

    def sort(self, by_risk: bool) -> int:
        """Goes to the riskiest row. Returns how many open rows have not been rated yet, which follow the rated ones."""

        def risk(row: Row) -> float:
            return -2 if row.state.is_done else review.risk if (review := self.review(row)) else -1

        self._order = sorted(self.session.rows, key=lambda row: -risk(row)) if by_risk else None
        if by_risk:
            self.go(self.order[0])
        return sum(risk(row) == -1 for row in self.session.rows)

    def go(self, row: Row) -> None:
        if row is not self.row:
            self.session.position, self.cursor, self._wants_offer = self.session.number(row), 0, False
            self._interrupt()

    def following(self) -> list[Row]:
        """All other rows, from the next one round to the one before."""
        return [*self.order[self.place + 1 :], *self.order[: self.place]]

    def find(self, words: str) -> Row | None:
        """The next row that has them on either side, in any case."""
        wanted = words.casefold()
        sides = ((row, side) for row in (*self.following(), self.row) for side in (row.segment.text, row.target))
        return next((row for row, side in sides if wanted in plain_text(row.segment.parts(side)).casefold()), None)

    # Typing

    def type(self, target: str, cursor: int) -> None:
        """The current row as the translator has it now."""
        row, notes = self.row, self.notes(self.row)
        if target != row.target:
            notes.untouched = min(self._untouched(), Postfix.similarity(target, row.target))
            if row.state in (State.DRAFT, State.MATCH):
                notes.wordings.append(row.target)
            self.session.type(row, target)
            self._wants_offer = True
        self.cursor = cursor
        if self.is_offer_due:
            self._interrupt(also_urgent=True)

    def offer(self) -> str:
        """The rest of the sentence from the cursor. It only ever changes the target when it is taken."""
        row, typed = self.row, self.row.target[: self.cursor]
        own = [row.target] if row.state in (State.DRAFT, State.MATCH) else []
        wording = next((each for each in (*self.notes(row).wordings, *own) if each.startswith(typed)), "")
        return wording[self.cursor : self._sentence_end(wording)] if row.state is not State.LOCKED else ""

    def take_word(self) -> Edit | None:
        """The offer's next word. The draft behind it makes way for the rest of the offer, and typed words stay."""
        if not (rest := self._offer_or_ask()):
            return None
        word = WORD_OR_SIGN.search(rest)
        size = word.end() + rest.startswith(" ", word.end()) if word else len(rest)
        target, at = self.row.target, self.cursor
        if self._is_tail_untouched():
            return self._replace_tail(rest, at + size)
        inserted = "" if target.startswith(rest[:size], at) else rest[:size]
        return self._edited(target[:at] + inserted + target[at:], at + size)

    def take_all(self) -> Edit | None:
        return self._replace_tail(rest, self.cursor + len(rest)) if (rest := self._offer_or_ask()) else None

    def with_other_word(self, start: int, end: int, rest: str) -> Edit:
        """The target with one of `other_words`. Typed words after the old one stay."""
        target, first = self.row.target, WORD_OR_SIGN.search(rest)
        size = first.end() if first else len(rest)
        if len(target) - end <= self._untouched() or not target[end:].strip():
            return Edit(target[:start] + rest + target[self._sentence_end(target, start) :], start + size)
        return Edit(target[:start] + rest[:size] + target[end:], start + size)

    def pick(self, edit: Edit) -> Edit:
        """Take a wording that was asked for."""
        self.notes(self.row).wordings.insert(0, edit.target)
        return self._edited(*edit)

    def _untouched(self) -> int:
        untouched = self.notes(self.row).untouched
        return len(self.row.target) if self.row.state in (State.DRAFT, State.MATCH) else untouched or 0

    def _is_tail_untouched(self) -> bool:
        return len(self.row.target) - self.cursor <= self._untouched()

    def _replace_tail(self, rest: str, cursor: int) -> Edit:
        target, was_untouched = self.row.target, self._is_tail_untouched()
        edit = self._edited(target[: self.cursor] + rest + target[self._sentence_end(target) :], cursor)
        if was_untouched:
            self.notes(self.row).untouched = len(edit.target) - cursor
        return edit

    def _edited(self, target: str, cursor: int) -> Edit:
        self.type(target, cursor)
        return Edit(target, cursor)

    def _sentence_end(self, text: str, after: int | None = None) -> int:
        """That of the sentence with the cursor. What one sentence of the source has become counts as one."""
        segment, profile, at = self.row.segment, self.session.profile, self.cursor if after is None else after
        starts = sentence_starts(segment, text, profile.target)
        if len(starts) > 1:
            starts = starts[: len(sentence_starts(segment, segment.text, profile.source))]
        return next((max(at, len(text[:start].rstrip())) for start in starts if start > at), len(text))

    def _offer_or_ask(self) -> str:
        self._wants_offer = True
        if self.is_offer_due:
            self._interrupt(also_urgent=True)
        return self.offer()

    @property
    def is_offer_due(self) -> bool:
        typed = self.row.target[: self.cursor]
        return self._wants_offer and not self.offer() and self.notes(self.row).asked != typed

    # Teaching

    def confirm(self) -> list[Row]:
        """Goes on to the next open row. Returns the repetitions that it filled."""
        row = self.row
        filled = self.session.confirm(row)
        self._teach([row] if row.state is State.CONFIRMED else [])
        later = self.following()
        self.go(next((each for each in later if not each.state.is_done), self.row))
        return filled

    def confirm_range(self, numbers: range) -> tuple[list[Row], list[Row]]:
        confirmed, refused = self.session.confirm_all(self.session.rows[numbers.start : numbers.stop])
        self._teach(confirmed)
        return confirmed, refused

    def add_term(self, source: str, target: str, own_file: Path) -> Path:
        """Into the profile's first glossary that can take it, or else into `own_file`."""
        profile = self.session.profile
        glossary = add_term(source, target, (profile.source, profile.target), profile.glossaries, own_file)
        self._own_glossary = glossary if glossary.path == own_file else self._own_glossary
        self._lessons += 1
        for notes in self._notes.values():
            notes.review = None
        self._forget_offers()
        return glossary.path

    def _teach(self, rows: Sequence[Row]) -> None:
        for row in rows:
            self._taught.pop(row, None)
            self._taught[row] = unit_of(row)
            self.notes(row).is_check_due = True
        self._lessons += bool(rows)
        self._has_memory_failed = False
        self._forget_offers()

    def _forget_offers(self) -> None:
        for notes in self._notes.values():
            notes.wordings, notes.asked = [], None
        self._interrupt()

    def memory_step(self) -> Step | None:
        """Adds the confirmations to the memory's file. It needs no assistant, and may run beside the other steps."""
        owed, profile = self.session.owed(), self.session.profile
        if not self.memory:
            self.session.paid(owed)
        if not (self.memory and owed) or self._has_memory_failed:
            return None

        def failed(error: UserError) -> None:
            self._has_memory_failed = True
            self.session.notify(f"Not yet in the memory: {error}")

        work = partial(add_units, self.memory, list(owed.values()), (profile.source, profile.target))
        return self._step(work, lambda _: self.session.paid(owed), failed)

    def close(self) -> None:
        """The file first: a large memory takes a while."""
        self.session.save()
        self._has_memory_failed = False
        self.work(self.memory_step)
        self.session.close()

    # The background

    def ask(self, work: Callable[[Assistant, Segment], T], then: Callable[[T], None]) -> None:
        """Something about the current row that the translator waits for."""
        self._requests = [self._step(partial(work, self._assistant, self._in_context(self.row)), then)]
        self._interrupt(also_urgent=True)

    def next_step(self) -> Step | None:
        """The most urgent work. The last step must have ended."""
        self._assistant.interruption.is_wanted, self._is_urgent = False, True
        if self._loading:
            return self._loading.pop(0)
        if self._learnt < self._lessons:
            self._learnt = self._lessons
            return self._step(partial(self._assistant.learn, list(self._taught.values()), self._own_glossary), _nothing)
        if self._requests:
            return self._requests.pop()
        if self.is_offer_due:
            return self._completing(self.row, self.row.target[: self.cursor])
        self._is_urgent = False
        return self._background_step()

    def work(self, steps: Callable[[], Step | None] | None = None) -> None:
        """Do all that is due, in this thread."""
        while step := (steps or self.next_step)():
            step()()

    def _background_step(self) -> Step | None:
        row, later = self.row, self.following()
        if self._needs_draft(row):
            return self._drafting([row])
        for each in (*(each for each in self._taught if self.notes(each).is_check_due), row):
            if self.session.has(each) and each.target and (self.notes(each).is_check_due or not self.review(each)):
                return self._reviewing(each)
        if self.notes(row).unadapted is None:
            keep = partial(setattr, self.notes(row), "unadapted")
            return self._step(partial(self._assistant.unadapted, self._in_context(row)), keep, lambda _: keep(""))
        open_rows = [each for each in later if not each.state.is_done]
        for place, each in enumerate(open_rows):
            if self._needs_draft(each, is_near=place < AHEAD):
                alike = (other for other in open_rows[place:][: _BATCH if place else 1])
                return self._drafting([other for other in alike if self._needs_draft(other, place < AHEAD)])
            if each.target and not self.review(each):
                return self._reviewing(each)
        return None

    def _needs_draft(self, row: Row, is_near: bool = True) -> bool:
        at = self.notes(row).drafted_at
        return row.state in (State.EMPTY, State.DRAFT) and at < (self._lessons if is_near else 0)

    def _drafting(self, rows: Sequence[Row]) -> Step:
        lessons, profile, targets = self._lessons, self.session.profile, [row.target for row in rows]
        segments = list(map(self._in_context, rows))
        is_taught = bool(lessons or self._has_earlier)
        # With no profile named, the drafts may be in a register or have terms that a new one would lose unseen.
        is_unsure = is_taught and not profile.files and any(targets) and min(self.notes(r).drafted_at for r in rows) < 0

        def work() -> Iterable[tuple[Translation | None, Translation | None]]:
            drafts = self._assistant.draft(segments)
            return zip(drafts, self._assistant.draft(segments, is_taught=False) if is_unsure else drafts, strict=True)

        def apply(results: Iterable[tuple[Translation | None, Translation | None]]) -> None:
            for row, old, (new, untaught) in zip(rows, targets, results, strict=False):
                notes = self.notes(row)
                if notes.drafted_at < 0 and old and new and untaught and not profile.files:
                    notes.is_foreign = old not in (new.text, untaught.text)
                notes.drafted_at = lessons
                if new:
                    self._take_draft(row, new, may_replace=is_taught and not notes.is_foreign)

        return self._step(work, apply, lambda error: self._failed(error, lambda: apply([(None, None)] * len(rows))))

    def _take_draft(self, row: Row, new: Translation, may_replace: bool) -> None:
        """Under the cursor a new draft is only offered, or Enter could confirm words that nobody has read."""
        is_free = row.state is State.EMPTY or (row.state is State.DRAFT and may_replace and row is not self.row)
        if is_free and new.text != row.target:
            self.session.draft(row, new.text, new.origin == "memory")
        if new.text == row.target:
            self.notes(row).review = new
        elif may_replace:
            self.notes(row).wordings.append(new.text)

    def _reviewing(self, row: Row) -> Step:
        notes, segment, target = self.notes(row), row.segment, row.target

        def apply(review: Translation) -> None:
            if notes.is_check_due and review.findings and self.session.has(row):
                messages = "; ".join(finding.message for finding in review.findings)
                self.session.notify(f"Segment {self.session.number(row) + 1} is confirmed, but: {messages}")
            notes.review, notes.is_check_due = review, False

        def failed(error: UserError) -> None:
            self._failed(error, lambda: apply(Translation(segment, target, origin="file")))

        return self._step(partial(self._assistant.review, segment, target), apply, failed)

    def _completing(self, row: Row, typed: str) -> Step:
        notes = self.notes(row)

        def apply(rest: str) -> None:
            notes.asked = typed
            notes.wordings = [*([typed + rest] if rest else []), *notes.wordings[:_KEPT_WORDINGS]]

        work = partial(self._assistant.complete, self._in_context(row), typed, list(notes.wordings))
        return self._step(work, apply, lambda error: self._failed(error, lambda: apply("")))

    def _in_context(self, row: Row) -> Segment:
        number = self.session.number(row)
        before = self.session.rows[max(number - self.session.profile.context, 0) : number]
        pairs = (
            Pair(plain_text(each.segment.parts()), plain_text(each.parts) if each.state.is_done else "")
            for each in before
        )
        return replace(row.segment, background=tuple(pairs))

    def _interrupt(self, also_urgent: bool = False) -> None:
        self._assistant.interruption.is_wanted |= also_urgent or not self._is_urgent

    def _model_loaded(self, _: None) -> None:
        self.model_state = "ready"

    def _model_failed(self, error: UserError) -> None:
        self.model_state, self._assistant.engine = "off", None
        self.session.notify(f"Editing goes on without the model: {error}")

    def _failed(self, error: UserError, give_up: Callable[[], None]) -> None:
        if isinstance(error, ModelError) and self.model_state != "off":
            self._model_failed(error)
        else:
            self.session.notify(str(error))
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
                return partial(failed or (lambda fault: self.session.notify(str(fault))), fault)

        return step


def _nothing(result: object) -> None:
    """For a step that only changes the assistant."""
