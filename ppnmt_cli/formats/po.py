"""gettext catalogues and templates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ppnmt_cli.files.text import decode_text
from ppnmt_cli.formats.document import Bitext, Document, ReadOptions, Unit, left_alone
from ppnmt_cli.formats.inline import in_source_order
from ppnmt_cli.formats.po_header import Plurals, complete_header, declared_charset, parse_header, parse_plurals
from ppnmt_cli.formats.po_syntax import Entry, read_entries, statement_lines
from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.segments import Code, Segment, Translation

_UNNUMBERED = re.compile(r"%%|(%[-+#0]*\d*(?:\.\d+)?(?:hh|ll|[hlLzjt])?[diouxXeEfFgGcsrp@])")
_ANY_PLACEHOLDER = re.compile(r"%(?:\(\w+\)|\d+\$)?[-+#0-9.]*[a-zA-Z]|\{\w*\}")
_CAN_NUMBER = {"c-format", "objc-format", "php-format", "javascript-format", "java-printf-format", "perl-format"}
_Edit = tuple[int, int, list[str]]


class Catalog(Document):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        text = decode_text(data, name, options.encoding or declared_charset(data))
        self._data, self._name = data, name
        self._lines = re.split(r"\r\n|\r|\n", text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        entries = list(read_entries(self._lines, name))
        self._header_entry = next((entry for entry in entries if entry.is_header), None)
        self._header = parse_header(self._header_entry.targets[0]) if self._header_entry else {}
        self._entries = [entry for entry in entries if entry.sources[0]]
        self.source_lang = _language(self._header.get("X-Source-Language", ""))
        language = _language(self._header.get("Language", ""))
        self._is_template = language is not None and self._is_source_catalog(language)
        self.target_lang = None if self._is_template else language
        self._pending = [entry for entry in self._entries if not all(self._kept_targets(entry))]
        self.segments = [segment for entry in self._pending for segment in _segments_of(entry)]
        self.hints = left_alone(len(self._entries) - len(self._pending), "message", "already translated")

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        if not self._pending:
            return self._data
        header = complete_header(self._header, self._name, target_lang, self._is_template)
        plurals = parse_plurals(header["Plural-Forms"])
        assert plurals is not None
        remaining = iter(translations)
        edits = list(self._header_edits(header))
        for entry in self._pending:
            texts = [_target_text(next(remaining), source, entry) for source in entry.sources]
            edits += [*_flag_edits(entry, fuzzy=True), self._target_edit(entry, texts, plurals)]
        lines = list(self._lines)
        for start, stop, replacement in sorted(edits, key=lambda edit: edit[:2])[::-1]:
            lines[start:stop] = replacement
        return self._newline.join(lines).encode()

    def bitext(self) -> Bitext:
        """The translations that the file already has, but for those marked fuzzy."""
        plurals = parse_plurals(self._header.get("Plural-Forms", "")) or Plurals(2, 0, False)
        plural = next(slot for slot in range(2) if slot != plurals.singular)
        units = []
        for entry in self._entries:
            targets = dict(enumerate(self._kept_targets(entry)))
            slots = [0] if len(entry.sources) == 1 else [plurals.singular, plural]
            for source, slot in zip(entry.sources, slots, strict=True):
                if slot is not None and targets.get(slot) and "fuzzy" not in entry.flags:
                    units.append(Unit([source], [targets[slot]]))
        return Bitext(units, self.source_lang, self.target_lang)

    def _is_source_catalog(self, language: str) -> bool:
        """Projects keep an "en" catalogue whose translations repeat the ids, and translate from it."""
        filled = [entry for entry in self._entries if any(entry.targets)]
        copies = sum(entry.targets[0] == entry.sources[0] for entry in filled)
        return same_language(language, self.source_lang or "en") and 2 * copies >= len(filled)

    def _kept_targets(self, entry: Entry) -> list[str]:
        return [""] * len(entry.targets) if self._is_template else entry.targets

    def _header_edits(self, header: dict[str, str]) -> Iterator[_Edit]:
        lines = statement_lines("msgstr", "".join(f"{key}: {value}\n" for key, value in header.items()))
        if self._header_entry is None:
            yield 0, 0, ['msgid ""', *lines, ""]
        elif header != self._header:
            yield from _flag_edits(self._header_entry, fuzzy=False)
            yield self._header_entry.strings_start, self._header_entry.stop, lines

    def _target_edit(self, entry: Entry, texts: list[str], plurals: Plurals) -> _Edit:
        if len(texts) == 1:
            return entry.strings_start, entry.stop, statement_lines("msgstr", texts[0])
        singular, plural = (set(_ANY_PLACEHOLDER.findall(source)) for source in entry.sources)
        # "One file" will not do for a slot that also serves 21.
        singular_slot = None if plurals.singular_is_shared and singular != plural else plurals.singular
        kept = dict(enumerate(self._kept_targets(entry)))
        lines = []
        for slot in range(plurals.count):
            lines += statement_lines(f"msgstr[{slot}]", kept.get(slot) or texts[slot != singular_slot])
        return entry.strings_start, entry.stop, lines


def _language(header_value: str) -> str | None:
    return language_code(re.split("[@.]", header_value)[0]) if header_value else None


def _segments_of(entry: Entry) -> Iterator[Segment]:
    context = f" ({entry.fields['msgctxt']})" if entry.fields.get("msgctxt") else ""
    is_format = any(flag.endswith("-format") and not flag.startswith("no-") for flag in entry.flags)
    for source in entry.sources:
        directives = [found for found in _UNNUMBERED.finditer(source) if found[1]] if is_format else []
        # Arguments go to unnumbered directives by position, so the writer has to know which one went where.
        parts: list[str | Code] = []
        position = 0
        for found in directives if len(directives) > 1 else ():
            parts += [source[position : found.start()], Code(found[1])]
            position = found.end()
        segment = Segment.build([*parts, source[position:]], f"line {entry.start + 1}{context}")
        yield replace(segment, context=entry.fields.get("msgctxt", ""))


def _target_text(translation: Translation, source: str, entry: Entry) -> str:
    segment = translation.segment
    parts = segment.parts(translation.text)
    directives = [code for code in segment.codes if code.display.startswith("%")]
    in_order = in_source_order(parts, segment, directives.__contains__)
    if parts != in_order and _CAN_NUMBER.intersection(entry.flags):
        numbered = {code: f"%{number}${code.display[1:]}" for number, code in enumerate(directives, 1)}
        in_order = [numbered.get(part, part) if isinstance(part, Code) else part for part in parts]
    text = "".join(part if isinstance(part, str) else part.display for part in in_order)
    if not source.strip("\n"):
        return source
    # msgfmt wants both strings to start and end with a line end, or neither.
    before, after = len(source) - len(source.lstrip("\n")), len(source) - len(source.rstrip("\n"))
    return "\n" * before + text.strip("\n").replace("\0", "") + "\n" * after


def _flag_edits(entry: Entry, *, fuzzy: bool) -> Iterator[_Edit]:
    if fuzzy == ("fuzzy" in entry.flags):
        return
    flags = ["fuzzy"] * fuzzy + [flag for flag in entry.flags if flag != "fuzzy"]
    lines = [f"#, {', '.join(flags)}"] if flags else []
    places = [index for index, comment in entry.comments.items() if comment.startswith("#,")]
    if not places:
        place = next((index for index, comment in entry.comments.items() if comment.startswith("#|")), entry.start)
        yield place, place, lines
    for place in places:
        yield place, place + 1, lines if place == places[-1] else []
