"""A session with a cursor in it: the order of the rows, what is offered there, and what has been taught."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Postfix

from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.editable.rows import Row, State
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.glossary.adding import add_term
from ppnmt_cli.languages.words import WORD_OR_SIGN
from ppnmt_cli.protect.sentences import sentence_starts
from ppnmt_cli.segments import Translation
from ppnmt_cli.settings import LexiconRef
from ppnmt_cli.workbench.editing.session import Session, unit_of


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
    next_words: tuple[str, str] | None = None
    """An opening, and the word or two that are offered for it until the rest of the sentence has come."""
    drafted_at: int = -1
    """The number of lessons then."""
    is_foreign: bool = False
    """Whether its draft was made under settings that this session lacks."""
    untouched: int | None = None
    """How many characters at the target's end nobody has typed. None until somebody types."""
    is_check_due: bool = False


class Desk:
    def __init__(self, session: Session) -> None:
        self.session, self.cursor = session, 0
        self.taught: dict[Row, Unit] = {}
        """What was confirmed since the start, the latest last."""
        self.lessons = 0
        """How often something was confirmed, or added to a glossary."""
        self.own_glossary: LexiconRef | None = None
        self._notes: dict[Row, Notes] = {}
        self._order: list[Row] | None = None
        self._wants_offer = False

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

    def offer(self) -> str:
        """What could follow at the cursor. It only ever changes the target when it is taken."""
        words = "".join(self.notes(self.row).next_words or ())
        return self._rest() or (words[self.cursor :] if words.startswith(self.row.target[: self.cursor]) else "")

    def _rest(self) -> str:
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
        if self._rest() and self._is_tail_untouched():
            return self._replace_tail(rest, at + size)
        inserted = "" if target.startswith(rest[:size], at) else rest[:size]
        return self._edited(target[:at] + inserted + target[at:], at + size)

    def take_all(self) -> Edit | None:
        """While only the next words have come, the next word."""
        return self._replace_tail(rest, self.cursor + len(rest)) if (rest := self._rest()) else self.take_word()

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
        return self.offer()

    @property
    def is_offer_due(self) -> bool:
        typed = self.row.target[: self.cursor]
        return self._wants_offer and not self._rest() and self.notes(self.row).asked != typed

    @property
    def is_half_typed(self) -> bool:
        """Whether the translator is at the end of a target that goes on. Its findings would only say so."""
        return self.row.state is State.EDITED and self.cursor == len(self.row.target) and bool(self.offer().strip())

    # Teaching

    def confirm(self) -> list[Row]:
        """Goes on to the next open row, or else the next one. Returns the repetitions that it filled."""
        row = self.row
        filled = self.session.confirm(row)
        self._teach([row] if row.state is State.CONFIRMED else [])
        later = self.following()
        beside = self.order[min(self.place + 1, len(later))]
        self.go(next((each for each in later if not each.state.is_done), beside))
        return filled

    def confirm_range(self, numbers: range) -> tuple[list[Row], list[Row]]:
        confirmed, refused = self.session.confirm_all(self.session.rows[numbers.start : numbers.stop])
        self._teach(confirmed)
        return confirmed, refused

    def add_term(self, source: str, target: str, own_file: Path) -> Path:
        """Into the profile's first glossary that can take it, or else into `own_file`."""
        profile = self.session.profile
        glossary = add_term(source, target, (profile.source, profile.target), profile.glossaries, own_file)
        self.own_glossary = glossary if glossary.path == own_file else self.own_glossary
        self.lessons += 1
        for notes in self._notes.values():
            notes.review = None
        self._forget_offers()
        return glossary.path

    def _teach(self, rows: Sequence[Row]) -> None:
        for row in rows:
            self.taught.pop(row, None)
            self.taught[row] = unit_of(row)
            self.notes(row).is_check_due = True
        self.lessons += bool(rows)
        self._forget_offers()

    def _forget_offers(self) -> None:
        for notes in self._notes.values():
            notes.wordings, notes.asked, notes.next_words = [], None, None
