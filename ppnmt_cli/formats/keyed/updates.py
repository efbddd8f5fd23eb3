"""Bringing a translation up to date: only new and changed keys are translated.

A file in one language does not say what it was translated from. So a hidden record beside it has, for each key, a
checksum of the source and one of the draft.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ppnmt_cli.errors import UserError, counted
from ppnmt_cli.files.text import read_bytes, read_text
from ppnmt_cli.formats.document import ReadOptions, checksum
from ppnmt_cli.formats.keyed.document import KeyedStrings
from ppnmt_cli.formats.keyed.entries import Entry
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.segments import Translation

_INDEX = re.compile(r"(?:^|\.)(\d+)(?=\.|$)")
_MAX_NAMED = 5


class _Origin(NamedTuple):
    source: str
    draft: str = ""
    """Empty where the translation is not a machine's."""


class Update:
    """Narrows a document's segments to what the translation at `path` lacks."""

    def __init__(
        self,
        document: KeyedStrings,
        format_name: str | None,
        options: ReadOptions,
        path: Path | None,
        keys: Collection[str] = (),
    ) -> None:
        """`keys` are those of a returned job, which are taken from there whatever the translation has."""
        self._document, self._format, self._options = document, format_name, options
        self._sources = {entry.key: checksum(entry.text) for entry in document.entries}
        self._old: dict[str, Entry] = {}
        self._origins: dict[str, _Origin] = {}
        self._kept: dict[str, str] = {}
        """For each key, the old key whose translation it takes."""
        self.hints: list[str] = []
        if path and path.is_file() and path.stat().st_size:
            self._keep_from(path, keys)

    @property
    def keeps_work(self) -> bool:
        """Whether the result has translations that may be a person's."""
        return not all(self._is_draft(self._old[key]) for key in self._kept.values())

    def _opened(self, data: bytes, path: Path) -> KeyedStrings:
        options = replace(self._options, encoding=None, source_lang=self._options.target_lang, target_lang=None)
        try:
            document = open_document(data, str(path), self._format, options)
        except UserError as error:
            mend = f"{error.mend or ''} Or move this translation away, to start afresh.".strip()
            raise UserError(error.cause, mend=mend, file=path, line=error.line) from None
        assert isinstance(document, KeyedStrings)
        return document

    def _keep_from(self, path: Path, keys: Collection[str]) -> None:
        existing = self._opened(read_bytes(path), path)
        language, self._origins = _read_record(path)
        language, wanted = language or existing.declared_lang, self._options.target_lang
        if language and wanted and not same_language(language, wanted):
            self.hints.append(f"Kept nothing of {path}, whose language is {language}.")
            return
        self._old = {entry.key: entry for entry in existing.entries}
        entries = {entry.key: entry for entry in self._document.entries}
        sources = self._sources
        # A renamed key, or an item that has moved in its list, takes its translation along.
        moved = {origin.source: key for key, origin in self._origins.items() if sources.get(key) != origin.source}
        shifted = _in_changed_lists(entries, self._old)
        for key, entry in entries.items():
            origin = self._origins.get(key)
            is_current = origin.source == sources[key] if origin else key in self._old and key not in shifted
            old = self._old.get(key if is_current else moved.get(sources[key], "\0"))
            if old and key not in keys and ((keys and entry.is_translatable) or self._is_worth_keeping(entry, old)):
                self._kept[key] = old.key
        # A translator may have added a form, such as "zero".
        stems = {entry.stem: entry for entry in entries.values() if entry.form}
        for key, old in self._old.items():
            if old.form and key not in entries and old.stem in stems and stems[old.stem].key in self._kept:
                entries[key], self._kept[key] = stems[old.stem], key
        pairs = ((key, entries[key], self._old[old]) for key, old in self._kept.items())
        self._document.keep({key: self._document.adopted(new, old, existing.spelling(old)) for key, new, old in pairs})
        self._report(entries, path)

    def _is_draft(self, old: Entry) -> bool:
        """Without a record, only a copy of the source is known to be nobody's work."""
        origin = self._origins.get(old.key)
        return checksum(old.text) == (origin.draft if origin else self._sources.get(old.key))

    def _is_worth_keeping(self, entry: Entry, old: Entry) -> bool:
        if not entry.is_translatable:
            return old.text != entry.text and not (entry.is_fixed and _is_note(entry))
        return bool(old.text.strip()) and not (self._options.redo and self._is_draft(old))

    def _report(self, entries: dict[str, Entry], path: Path) -> None:
        kept = [key for key in self._kept if entries[key].is_translatable]
        taken = set(self._kept.values())
        lost = [
            key
            for key, old in self._old.items()
            if key not in taken and old.is_translatable and not self._is_draft(old)
            if key not in entries or old.text != entries[key].text
        ]
        if kept:
            advice = "" if self._options.redo else " --redo translates the drafts that nobody has changed again."
            self.hints.append(f"Kept {counted(len(kept), 'translation')} of {path}.{advice}")
        if unknown := sum(self._kept[key] not in self._origins for key in kept):
            self.hints.append(f"For {unknown:,} of them, there is no record of whether the source has changed since.")
        if lost:
            rest = f" and {len(lost) - _MAX_NAMED:,} more" if len(lost) > _MAX_NAMED else ""
            self.hints.append(f"Not kept, as the source has changed or gone: {', '.join(lost[:_MAX_NAMED])}{rest}.")

    def record(self, data: bytes, path: Path, translations: Sequence[Translation], target_lang: str) -> bytes:
        """The record for the new translation `data`, with a line for each key, so that version control merges it."""
        written = {entry.key: checksum(entry.text) for entry in self._opened(data, path).entries}
        drafts = {each.segment.context for each in translations}
        drafts -= {each.segment.context for each in translations if each.origin == "file"}
        drafts |= {key for key, old in self._kept.items() if self._is_draft(self._old[old])}
        keys = {
            key: f"{source} {written[key]}" if key in drafts and key in written else source
            for key, source in self._sources.items()
        }
        return (json.dumps({"version": 1, "language": target_lang, "keys": keys}, indent=1) + "\n").encode()


def record_path(translation: Path) -> Path:
    file = translation.resolve()
    return file.with_name(f".{file.name}.ppnmt")


def _read_record(translation: Path) -> tuple[str | None, dict[str, _Origin]]:
    path = record_path(translation)
    if not path.is_file():
        return None, {}
    try:
        record = json.loads(read_text(path))
        return str(record["language"]), {key: _Origin(*sums.split()) for key, sums in record["keys"].items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        mend = "Restore it, or delete it: all present translations are then kept."
        raise UserError("the record of what was translated is damaged", mend=mend, file=path) from None


def _is_note(entry: Entry) -> bool:
    """ARB's and browser extensions' descriptions follow the source."""
    return entry.key.startswith("@") or entry.key.endswith(".description")


def _in_changed_lists(keys: Iterable[str], old_keys: Collection[str]) -> set[str]:
    """The keys in lists of another length, where an item's number does not tell which item it is."""
    new, old = _lists(keys), _lists(old_keys)
    changed = {name for name, indices in new.items() if indices != old.get(name)}
    return {key for key in old_keys if any(key[: found.start()] in changed for found in _INDEX.finditer(key))}


def _lists(keys: Iterable[str]) -> dict[str, set[int]]:
    """Numbers that do not start at 0, as in "error.404", are names."""
    lists = defaultdict(set)
    for key in keys:
        for found in _INDEX.finditer(key):
            lists[key[: found.start()]].add(int(found[1][:9]))
    return {name: indices for name, indices in lists.items() if 0 in indices}
