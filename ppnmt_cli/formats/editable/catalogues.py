"""The messages of a gettext catalogue, a Qt Linguist file and an Xcode string catalogue, with a row for each form."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.editable.rows import EditableFile, Row, State, share_state, with_codes_spelled
from ppnmt_cli.formats.inline import displayed
from ppnmt_cli.formats.keyed.entries import Entry
from ppnmt_cli.formats.keyed.qt import QtTranslations
from ppnmt_cli.formats.keyed.xcstrings import StringCatalog
from ppnmt_cli.formats.po.header import complete_header
from ppnmt_cli.formats.po.messages import in_slot, segments_of, target_text
from ppnmt_cli.formats.po.reader import Catalog
from ppnmt_cli.replacements import Replacement, replaced
from ppnmt_cli.segments import Segment, Translation


class EditableCatalog(Catalog, EditableFile):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        self.is_template = self._is_template or name.lower().endswith(".pot")
        lang = self.target_lang or options.target_lang or "en"
        plurals = self._plurals_in(lang)
        self.rows, self._owners = [], list[int]()
        for number, entry in enumerate(self._entries):
            segments = list(segments_of(entry, self._sources(entry) or entry.sources))
            forms = max(plurals.count, len(entry.targets)) if segments[1:] else 1
            is_fuzzy, is_draft, is_match, is_edited = self._marks(entry)
            state = _state(is_fuzzy, is_draft and not is_edited, is_match and not is_edited, is_edited)
            own = [
                _spelled_row(in_slot(segments, form, plurals, lang), "".join(entry.targets[form:][:1]), state)
                for form in range(forms)
            ]
            for form, row in enumerate(own if forms > 1 else ()):
                row.segment = replace(row.segment, location=f"{row.segment.location}, form {form}")
            share_state(own)
            self.rows += own
            self._owners += [number] * forms

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        edits = list(self._header_edits(complete_header(self._header, self._name, target_lang, False)))
        for number, row in {self._owners[index]: self.rows[index] for index in changed}.items():
            targets, state = [_gettext(each) for each in row.group or [row]], row.shared_state
            is_untouched = state in (State.DRAFT, State.MATCH)
            edits += self._entry_edits(
                self._entries[number],
                targets,
                state in (State.CONFIRMED, State.EMPTY),
                state is State.MATCH,
                is_untouched,
            )
        return self._edited(edits)


class EditableQt(QtTranslations, EditableFile):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        self.is_template = self._is_template
        self.rows, self._owners = [], list[int]()
        for number, message in enumerate(self._messages):
            state = _state(message.is_unfinished, is_draft=message.is_draft)
            own = [
                Row.of(_whole(entry), message.targets[slot], state)
                if slot < len(message.targets) and displayed(message.targets[slot])
                else Row(_whole(entry), "", State.EMPTY)
                for slot, entry in self._slots(message).items()
            ]
            share_state(own)
            self.rows += own
            self._owners += [number] * len(own)

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        def edits() -> Iterator[Replacement]:
            if not self.target_lang:
                yield self._root.set("language", target_lang.replace("-", "_"))
            for number, row in {self._owners[index]: self.rows[index] for index in changed}.items():
                targets, state = [each.parts for each in row.group or [row]], row.shared_state
                is_untouched = state in (State.DRAFT, State.MATCH)
                yield from self._edits(self._messages[number], targets, state is State.CONFIRMED, is_untouched)

        return self._encoded(replaced(self.source, list(edits())))


class EditableStringCatalog(StringCatalog, EditableFile):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        self._editable = [slot for slot in self._slots if slot.entry.is_translatable]
        self.rows = [
            _spelled_row(_whole(entry), str(unit.get("value", "")), _state(unit.get("state") != "translated"))
            for _, _, entry, unit in self._editable
        ]

    def written(self, changed: Collection[int], target_lang: str) -> bytes:
        values = [
            (self._editable[index], displayed(self.rows[index].parts), self.rows[index].state is State.CONFIRMED)
            for index in changed
        ]
        # A plural's string names its variants, and has no words of its own to be a row.
        names = {slot.name for slot, _, _ in values}
        frames = (slot for slot in self._pending if slot.name in names and not slot.entry.is_translatable)
        return self._with_values([*values, *((slot, slot.entry.text, True) for slot in frames)], target_lang)


def _state(is_open: bool, is_draft: bool = False, is_match: bool = False, is_edited: bool = False) -> State:
    if not is_open:
        return State.CONFIRMED
    marks: Sequence[tuple[bool, State]] = (is_edited, State.EDITED), (is_match, State.MATCH), (is_draft, State.DRAFT)
    return next((state for is_so, state in marks if is_so), State.PREFILLED)


def _whole(entry: Entry) -> Segment:
    segment = Segment.build(entry.parts, f"line {entry.line}")
    details = {"context": entry.key, "flags": entry.flags, "note": entry.note, "max_length": entry.max_length}
    return replace(segment, is_software=True, **details)  # type: ignore[arg-type]


def _spelled_row(segment: Segment, target: str, state: State) -> Row:
    """A target whose placeholders are spelled in another way or order, as "%2$s", has them as text on both sides."""
    if not target:
        return Row(segment, "", State.EMPTY)
    row = Row(segment, with_codes_spelled(segment, target), state)
    if row.lost_tags() or (segment.codes and _gettext(row) != target):
        return Row(replace(segment, text=segment.display(), codes=()), target, state)
    return row


def _gettext(row: Row) -> str:
    return target_text(Translation(row.segment, row.target)) if row.target else ""
