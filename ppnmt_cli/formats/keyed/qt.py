"""Qt Linguist's .ts files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.formats.document import BilingualDocument, Bitext, ReadOptions, Unit, checksum, left_alone
from ppnmt_cli.formats.inline import Part, displayed
from ppnmt_cli.formats.keyed.document import KeyedFile
from ppnmt_cli.formats.keyed.entries import Entry, count_flags
from ppnmt_cli.formats.keyed.xml import Node, read_root, spelled_xml, text_parts
from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.protect.counts import CATEGORIES, category_of
from ppnmt_cli.replacements import Replacement, replaced
from ppnmt_cli.segments import Translation

_DRAFT = "extra-ppnmt-draft"
"""The checksum of a draft, which tells it from a person's unfinished work. Qt's tools keep such elements."""
_OPTIONAL_ENDING = re.compile(r"(?<=\w)\((e?s)\)")
_QT_FORMS = {
    **dict.fromkeys(("fa", "hu", "tr"), "other"),
    "cy": "zero one two many other",
    "ga": "one two other",
    "he": "one other",
    "lv": "one other zero",
    "mk": "one two other",
    "mt": "one few many other",
}
"""Where Qt's forms are not CLDR's for whole numbers, in CLDR's order."""


class _Message(NamedTuple):
    node: Node
    entry: Entry
    translation: Node | None
    targets: list[list[Part]]

    @property
    def is_plural(self) -> bool:
        return self.node.get("numerus") == "yes"

    @property
    def is_unfinished(self) -> bool:
        return self.translation is None or self.translation.get("type") == "unfinished"

    @property
    def is_draft(self) -> bool:
        return self.is_unfinished and self.node.text_of(_DRAFT) == _checksum(self.targets)


class QtTranslations(KeyedFile, BilingualDocument):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        self._root = read_root(self.source, name, "TS", "a Qt Linguist file")
        self.source_lang = language_code(self._root.get("sourcelanguage"))
        language = language_code(self._root.get("language"))
        self._is_template = bool(language and same_language(language, self.source_lang or options.source_lang or "en"))
        self.target_lang = None if self._is_template else language
        self._messages = list(self._read(self._root))
        self._forms = _forms(self.target_lang or options.target_lang or "en")
        self._pending = [
            message
            for message in self._messages
            if message.entry.is_translatable and not all(self._kept(message, slot) for slot in self._slots(message))
        ]
        self.segments = [
            segment
            for message in self._pending
            for slot, entry in self._slots(message).items()
            if not self._kept(message, slot)
            for segment in entry.segments()
        ]
        done = len(self._messages) - len(self._pending)
        self.hints = left_alone(done, "message", "already translated, or not to be translated")

    def _read(self, context: Node) -> Iterator[_Message]:
        for inner in context.all("context"):
            yield from self._read(inner)
        for node in context.all("message"):
            translation = next(iter(node.all("translation")), None)
            if not node.all("source") or (translation and translation.get("type") in ("obsolete", "vanished")):
                continue
            key = node.get("id") or "|".join(filter(None, (context.text_of("name"), node.text_of("comment"))))
            note = " ".join(filter(None, (node.text_of("comment"), node.text_of("extracomment"))))
            parts = text_parts(node.all("source")[0])
            entry = Entry(key, self._line(node.start), parts, note=note, flags=frozenset(["qt-format"]))
            forms = (translation.all("numerusform") or [translation]) if translation else []
            targets = [text_parts((form.all("lengthvariant") or [form])[0]) for form in forms]
            yield _Message(node, entry, translation, targets)

    def _slots(self, message: _Message) -> dict[int, Entry]:
        entry = message.entry
        if not message.is_plural:
            return {0: entry}
        return {slot: _in_form(entry, category) for slot, category in enumerate(self._forms)}

    def _kept(self, message: _Message, slot: int) -> list[Part]:
        target = message.targets[slot] if slot < len(message.targets) else []
        is_copy = message.is_unfinished and displayed(target) == message.entry.text
        is_open = self._is_template or (self._options.redo and (message.is_draft or is_copy))
        return target if displayed(target).strip() and not is_open else []

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        if not self._pending:
            return self._data
        remaining = iter(translations)
        edits = [] if self.target_lang else [self._root.set("language", target_lang.replace("-", "_"))]
        for message in self._pending:
            slots = self._slots(message)
            new = {slot: next(remaining) for slot in slots if not self._kept(message, slot)}
            drafts = {slot: slots[slot].translated(iter([translation])) for slot, translation in new.items()}
            targets = [drafts.get(slot, self._kept(message, slot)) for slot in slots]
            origins = [translation.origin for translation in new.values()]
            is_untouched = len(new) == len(slots) and "file" not in origins
            edits += self._edits(message, targets, set(origins) == {"file"}, is_untouched)
        return self._encoded(replaced(self.source, edits))

    def _edits(
        self, message: _Message, targets: Sequence[list[Part]], is_reviewed: bool, is_untouched: bool
    ) -> Iterator[Replacement]:
        last = message.translation or message.node.children[-1]
        lead = self._break_before(last.start)
        texts = [spelled_xml(target, self._newline) for target in targets]
        if message.is_plural:
            texts = [*(f"{lead and lead + '    '}<numerusform>{text}</numerusform>" for text in texts), lead]
        state = "" if is_reviewed else ' type="unfinished"'
        element = f"<translation{state}>{''.join(texts)}</translation>"
        if is_untouched:
            element += f"{lead}<{_DRAFT}>{_checksum(targets)}</{_DRAFT}>"
        yield (last.start, last.end, element) if message.translation else (last.end, last.end, lead + element)
        for old in message.node.all(_DRAFT):
            yield old.start - len(self._break_before(old.start)), old.end, ""

    def bitext(self) -> Bitext:
        """Unfinished translations count as a machine's."""
        units: list[Unit] = []
        untranslated = []
        for message in self._messages:
            for slot, entry in self._slots(message).items():
                unit = Unit(entry.parts, self._kept(message, slot), f"line {entry.line}", entry.key)
                if unit.target:
                    units.append(replace(unit, is_machine=message.is_unfinished))
                elif entry.is_translatable:
                    untranslated.append((len(units), unit))
        return Bitext(units, self.source_lang, self.target_lang, untranslated)


def _in_form(entry: Entry, category: str) -> Entry:
    """Qt has one source for all forms, so "%n file(s)" is read as "%n file" or as "%n files"."""
    ending = "" if category == "one" else r"\1"
    parts = [_OPTIONAL_ENDING.sub(ending, part) if isinstance(part, str) else part for part in entry.parts]
    return replace(entry, key=f"{entry.key}:{category}", parts=parts, flags=entry.flags | count_flags(category))


def _forms(lang: str) -> list[str]:
    used = {category_of(number, lang) for number in range(200)}
    return _QT_FORMS.get(re.split("[-_]", lang)[0], "").split() or [each for each in CATEGORIES if each in used]


def _checksum(targets: Sequence[Sequence[Part]]) -> str:
    return checksum(*map(displayed, targets))
