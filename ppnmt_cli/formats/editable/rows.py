"""One segment of a bilingual file, and what each format does with them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, partners
from ppnmt_cli.formats.transfer import twins
from ppnmt_cli.segments import FIRST_MARKER, MARKER, Code, Segment


class State(StrEnum):
    EMPTY = "empty"
    DRAFT = "draft"
    """ppnmt's own, as it was written."""
    MATCH = "match"
    """A memory's exact match or a repetition, which nobody has seen in this place."""
    PREFILLED = "prefilled"
    """Unconfirmed, and of unknown origin: it may be a person's."""
    EDITED = "edited"
    CONFIRMED = "confirmed"
    LOCKED = "locked"

    @property
    def is_done(self) -> bool:
        return self in (State.CONFIRMED, State.LOCKED)


@dataclass(eq=False)
class Row:
    segment: Segment
    """Its codes are the source's, and then any that only the target has."""
    target: str
    """With the markers of the segment's codes."""
    state: State
    group: Sequence["Row"] = field(default=(), repr=False)
    """The rows for which the file has one state, such as a message's plural forms, if there are several."""

    @classmethod
    def of(cls, segment: Segment, target: Sequence[Part], state: State) -> "Row":
        """The target's codes are replaced by their twins in the source."""
        if not any(isinstance(part, Code) or MARKER.search(part) for part in target):
            return cls(segment, "".join(map(str, target)), state)
        source, own = segment.parts(), Segment.build(target)
        target = own.parts()
        origin = twins(Unit(source, target))
        ends = {source[start]: source[end] for start, end in partners(source).items()}
        for start, end in partners(target).items():
            opening, closing = target[start], target[end]
            if opening in origin and isinstance(closing, Code) and isinstance(twin := ends[origin[opening]], Code):
                origin[closing] = twin
        codes = (*segment.codes, *(code for code in own.codes if code not in origin))
        markers = {code: chr(FIRST_MARKER + index) for index, code in enumerate(codes)}
        text = "".join(part if isinstance(part, str) else markers[origin.get(part, part)] for part in target)
        return cls(replace(segment, codes=codes), text, state)

    @property
    def parts(self) -> list[Part]:
        return self.segment.parts(self.target)

    @property
    def shared_state(self) -> State:
        """The state that the file is to give it, and the others of its group."""
        states = {row.state for row in self.group or [self]} - {State.LOCKED}
        if len(states) == 1:
            return states.pop()
        return State.DRAFT if states <= {State.EMPTY, State.DRAFT, State.MATCH} else State.EDITED

    def lost_tags(self) -> list[str]:
        """The markers that the target lacks."""
        return [marker for marker in MARKER.findall(self.segment.text) if marker not in self.target]

    def misplaced_tags(self) -> list[str]:
        """The markers that stand twice, and those of pairs that are torn, reversed or overlap."""
        markers, opened, misplaced = MARKER.findall(self.target), [], []
        closing = partners(self.segment.codes)
        for marker in markers:
            kind = self.segment.code(marker).kind
            if kind == "open":
                opened.append(marker)
            elif kind == "close" and opened and closing[ord(opened[-1]) - FIRST_MARKER] == ord(marker) - FIRST_MARKER:
                opened.pop()
            elif kind == "close":
                misplaced.append(marker)
        return list(dict.fromkeys([*(marker for marker in markers if markers.count(marker) > 1), *misplaced, *opened]))


class LazyRow(Row):
    """A row that is read when it is first looked at, so that a large file is on the screen at once."""

    def __init__(self, read: Callable[[], Row]) -> None:
        self._read = read

    def __getattr__(self, name: str) -> Any:
        if name not in ("segment", "target", "state"):
            raise AttributeError(name)
        vars(self).update(vars(self._read()) | vars(self))
        return vars(self)[name]


def with_codes_spelled(segment: Segment, target: str) -> str:
    """A target as a reader sees it, with a marker wherever one of the source's codes is spelled out."""
    for marker in MARKER.findall(segment.text):
        if display := segment.code(marker).display:
            target = target.replace(display, marker, 1)
    return target


class EditableFile(ABC):
    rows: list[Row]
    source_lang: str | None = None
    target_lang: str | None = None
    is_template = False
    """Whether it is the original from which each language's file is made."""
    is_job = False
    """Whether ppnmt made it from a document."""
    has_states = True
    """Whether it can tell a draft from confirmed work."""
    drops_review_marks = False
    """Whether `written` has replaced a target that had tracked changes or comments."""

    def done_rows(self) -> list[Row]:
        """Those that are confirmed or locked, before any is changed."""
        return [row for row in self.rows if row.state.is_done]

    @abstractmethod
    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        """The file with these rows as they are now. They include all that any earlier call was given."""


def share_state(rows: Sequence[Row]) -> None:
    for row in rows if len(rows) > 1 else ():
        row.group = rows
