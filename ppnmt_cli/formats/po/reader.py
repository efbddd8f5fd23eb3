"""Which messages of a catalogue are to be translated, and the edits that put their translations in."""

import re
from collections.abc import Iterator, Sequence

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.text import decode_text
from ppnmt_cli.formats.document import BilingualDocument, Bitext, ReadOptions, Unit, checksum, left_alone
from ppnmt_cli.formats.po.header import Plurals, complete_header, declared_charset, parse_header, parse_plurals
from ppnmt_cli.formats.po.messages import (
    counted_singular,
    has_keys,
    in_slot,
    is_key,
    is_written_in,
    segments_of,
    target_text,
)
from ppnmt_cli.formats.po.syntax import Entry, read_entries, statement_lines
from ppnmt_cli.languages.codes import language_code, same_language
from ppnmt_cli.segments import Segment, Translation

_Edit = tuple[int, int, list[str]]
_TWO_FORMS = Plurals(2, singular=0, plural=1, singular_is_shared=False)
_EXACT_MATCH = "# ppnmt: exact match"
_DRAFT = "# ppnmt: draft "
"""With the checksum of the draft, which tells it from an entry that a person has edited and left fuzzy."""
_KEYS_WITHOUT_TEXT = "its id is a key, and the source text is in another catalogue"


class Catalog(BilingualDocument):
    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        text = decode_text(data, name, options.encoding or declared_charset(data))
        self._data, self._name, self._redo = data, name, options.redo
        self._lines = re.split(r"\r\n|\r|\n", text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        entries = list(read_entries(self._lines, name))
        self._header_entry = next((entry for entry in entries if entry.is_header), None)
        self._header = parse_header(self._header_entry.targets[0]) if self._header_entry else {}
        self._entries = [entry for entry in entries if entry.sources[0]]
        self._has_keys = has_keys(self._entries)
        self.source_lang = _language(self._header.get("X-Source-Language", ""))
        language = _language(self._header.get("Language", ""))
        self._is_template = self._is_source_catalog(language, self.source_lang or options.source_lang or "en")
        self.target_lang = None if self._is_template else language
        unfinished = [entry for entry in self._entries if not all(self._kept_targets(entry))]
        self._pending = [entry for entry in unfinished if self._sources(entry)]
        if self._has_keys and not self._pending and not any(any(entry.targets) for entry in self._entries):
            mend = "Translate the source language's catalogue, which has the text in msgstr."
            cause = f"the ids are keys, such as “{self._entries[0].sources[0]}”, and there is no text to translate"
            raise UserError(cause, mend=mend, file=name, line=self._entries[0].start + 1)
        self._lang = (self.target_lang or options.target_lang) if options.edition > 1 else None
        self._plurals = self._plurals_in(self._lang) if self._lang else _TWO_FORMS
        self._segments = [self._segments_of(entry) for entry in self._pending]
        self.segments = [segment for own in self._segments for segment in own]
        self.hints = [
            *left_alone(len(self._entries) - len(unfinished), "message", self._why_finished()),
            *left_alone(len(unfinished) - len(self._pending), "message", _KEYS_WITHOUT_TEXT),
        ]

    def _plurals_in(self, lang: str) -> Plurals:
        plurals = parse_plurals(complete_header(self._header, self._name, lang, self._is_template)["Plural-Forms"])
        assert plurals is not None
        return plurals

    def _segments_of(self, entry: Entry) -> list[Segment]:
        """The message and its plural, or one for each slot where the language has more."""
        segments = list(segments_of(entry, self._sources(entry), entry.sources[0] if self._has_keys else ""))
        if len(segments) == 1 or self._plurals.count <= 2:
            return segments
        return [in_slot(segments, slot, self._plurals, self._lang) for slot in range(self._plurals.count)]

    def write(self, translations: Sequence[Translation], target_lang: str) -> bytes:
        if not self._pending:
            return self._data
        header = complete_header(self._header, self._name, target_lang, self._is_template)
        plurals, remaining = self._plurals_in(target_lang), iter(translations)
        edits = list(self._header_edits(header))
        for entry, segments in zip(self._pending, self._segments, strict=True):
            own = [next(remaining) for _ in segments]
            is_reviewed = all(translation.origin == "file" for translation in own)
            is_match = not is_reviewed and all(translation.origin in ("memory", "file") for translation in own)
            targets = self._targets(entry, list(map(target_text, own)), plurals)
            is_untouched = not any(self._kept_targets(entry)) and all(each.origin != "file" for each in own)
            edits += self._entry_edits(entry, targets, is_reviewed, is_match, is_untouched)
            if not any(self._kept_targets(entry)):
                # The earlier id explained a translation that is gone.
                edits += [(at, at + 1, []) for at, comment in entry.comments.items() if comment.startswith("#|")]
        return self._edited(edits)

    @staticmethod
    def _entry_edits(
        entry: Entry, targets: Sequence[str], is_reviewed: bool, is_match: bool, is_untouched: bool
    ) -> Iterator[_Edit]:
        draft = _DRAFT + (checksum(*targets) if is_untouched else "edited")
        yield from _comment_edits(entry, [_EXACT_MATCH] * is_match + [draft] * (not is_reviewed))
        yield from _flag_edits(entry, fuzzy=not is_reviewed)
        yield _target_edit(entry, targets)

    @staticmethod
    def _marks(entry: Entry) -> tuple[bool, bool, bool, bool]:
        """Whether the entry is fuzzy, was drafted by ppnmt, was a match, and has been edited since."""
        comments = entry.comments.values()
        is_draft = any(comment.startswith(_DRAFT) for comment in comments)
        return "fuzzy" in entry.flags, is_draft, _EXACT_MATCH in comments, _is_edited(entry)

    def _edited(self, edits: Sequence[_Edit]) -> bytes:
        lines = list(self._lines)
        for start, stop, replacement in sorted(edits, key=lambda edit: edit[:2])[::-1]:
            lines[start:stop] = replacement
        return self._newline.join(lines).encode()

    def bitext(self) -> Bitext:
        """Fuzzy translations count as a machine's."""
        plurals = parse_plurals(self._header.get("Plural-Forms", "")) or _TWO_FORMS
        units: list[Unit] = []
        untranslated = []
        for entry in self._entries:
            targets = dict(enumerate(self._kept_targets(entry)))
            is_fuzzy, segments = "fuzzy" in entry.flags, list(segments_of(entry, self._sources(entry)))
            for slot in range(plurals.count if segments[1:] else len(segments)):
                segment = in_slot(segments, slot, plurals, self.target_lang)
                if target := targets.get(slot):
                    source = segment.display()
                    units.append(Unit([source], [target], segment.location, segment.context, is_machine=is_fuzzy))
                elif segment.text:
                    untranslated.append((len(units), Unit([segment.display()], [], segment.location, segment.context)))
        return Bitext(units, self.source_lang, self.target_lang, untranslated)

    def _is_source_catalog(self, language: str | None, source_lang: str) -> bool:
        """Projects keep an "en" catalogue, whose translations repeat the ids or explain keys, and translate from it."""
        filled = [entry for entry in self._entries if any(entry.targets)]
        if language is None:
            return self._has_keys and is_written_in((entry.targets[0] for entry in filled), source_lang)
        copies = sum(entry.targets[0] == entry.sources[0] for entry in filled)
        return same_language(language, source_lang) and (self._has_keys or 2 * copies >= len(filled))

    def _sources(self, entry: Entry) -> list[str]:
        """The message and its plural, or nothing where the file has only a key."""
        if self._has_keys and self._is_template and entry.targets[0] not in ("", entry.sources[0]):
            return [entry.targets[0], entry.targets[-1] or entry.targets[0]][: len(entry.sources)]
        return [] if self._has_keys and is_key(entry) else entry.sources

    def _kept_targets(self, entry: Entry) -> list[str]:
        if self._redo and not self._is_template and _is_edited(entry):
            return entry.targets
        if self._is_template or (self._redo and "fuzzy" in entry.flags):
            return [""] * len(entry.targets)
        is_copy = self._redo and all(target in ("", *entry.sources) for target in entry.targets)
        return [""] * len(entry.targets) if is_copy else entry.targets

    def _why_finished(self) -> str:
        if self._has_keys and not self.target_lang:
            return "the ids are keys, and msgstr is not in the source language. If it is, name it in the header"
        has_fuzzy = not self._redo and any("fuzzy" in entry.flags and all(entry.targets) for entry in self._entries)
        return "already translated" + " (--redo translates the fuzzy ones again)" * has_fuzzy

    def _header_edits(self, header: dict[str, str]) -> Iterator[_Edit]:
        lines = statement_lines("msgstr", "".join(f"{key}: {value}\n" for key, value in header.items()))
        if self._header_entry is None:
            yield 0, 0, ['msgid ""', *lines, ""]
        elif header != self._header:
            yield from _flag_edits(self._header_entry, fuzzy=False)
            yield self._header_entry.strings_start, self._header_entry.stop, lines

    def _targets(self, entry: Entry, texts: list[str], plurals: Plurals) -> list[str]:
        if len(texts) == 1:
            return texts
        if len(texts) == 2:
            texts = [texts[slot != plurals.singular] for slot in range(plurals.count)]
        # "One file" will not do for a slot that also serves 0 or 21.
        if plurals.singular_is_shared and plurals.singular is not None:
            texts[plurals.singular] = counted_singular(texts[plurals.singular], texts[plurals.plural])
        kept = dict(enumerate(self._kept_targets(entry)))
        return [kept.get(slot) or text for slot, text in enumerate(texts)]


def _target_edit(entry: Entry, targets: Sequence[str]) -> _Edit:
    keywords = [f"msgstr[{slot}]" for slot in range(len(targets))] if entry.sources[1:] else ["msgstr"]
    lines = [line for keyword, text in zip(keywords, targets, strict=True) for line in statement_lines(keyword, text)]
    return entry.strings_start, entry.stop, lines


def _is_edited(entry: Entry) -> bool:
    drafts = [comment for comment in entry.comments.values() if comment.startswith(_DRAFT)]
    return bool(drafts) and _DRAFT + checksum(*entry.targets) not in drafts


def _language(header_value: str) -> str | None:
    return language_code(re.split("[@.]", header_value)[0]) if header_value else None


def _comment_edits(entry: Entry, comments: list[str]) -> Iterator[_Edit]:
    """A match is fuzzy too, until someone has seen it in its place, so a comment tells it from a draft."""
    first = min(entry.comments, default=entry.start)
    yield first, first, comments
    yield from ((at, at + 1, []) for at, old in entry.comments.items() if old.startswith((_EXACT_MATCH, _DRAFT)))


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
