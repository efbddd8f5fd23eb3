"""A memory's own terms: learned from its units when they are first asked for, and then looked up by sentence."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.memory.index import UnitIndex, key_of
from ppnmt_cli.memory.renderings import PastPair, Rendering, find_renderings, phrases_of
from ppnmt_cli.memory.rivals import Place, is_key, ranked
from ppnmt_cli.memory.stored_units import SMALL_MEMORY, Entry, normal
from ppnmt_cli.segments import Range

_MOST_LETTERS = 12_000_000
"""Of the newest units' sources. It bounds the time and the memory that learning takes."""
_MOST_UNITS = 100_000


class PastTerm(NamedTuple):
    """A phrase of a new sentence, with its rendering."""

    span: Range
    entry: Entry
    """The unit in which the rendering's spans lie."""
    rendering: Rendering


class Vocabulary:
    def __init__(self, index: UnitIndex, source_lang: str, target_lang: str, stored: CacheEntry) -> None:
        self._index, self._source_lang, self._target_lang, self._stored = index, source_lang, target_lang, stored

    def terms(self, text: str) -> Iterator[PastTerm]:
        for phrase, span in phrases_of(text, self._source_lang):
            if record := self._table.get(phrase):
                key, position, source, target, *evidence = record
                rendering = Rendering(position, tuple(source), target and tuple(target), *evidence)
                entries = [entry for entry in self._index.with_key(key) if entry.position == position]
                yield from (PastTerm(span, entry, rendering) for entry in entries[:1])

    @cached_property
    def _table(self) -> dict[str, list[Any]]:
        table: dict[str, list[Any]] = json.loads(self._stored.blob(self._learn))
        return table

    def _learn(self) -> bytes:
        entries = list(self._standing())
        pairs = [PastPair(entry.source, entry.target, self._corrected(entry)) for entry in entries]
        table = {
            phrase: (key_of(entries[each.pair].source), entries[each.pair].position, *each[1:])
            for phrase, each in find_renderings(pairs, self._source_lang, self._target_lang).items()
        }
        return json.dumps(table, separators=(",", ":")).encode()

    def _standing(self) -> Iterator[Entry]:
        """Sentences rather than paragraphs, newest first, and of those with one source and key only the winner."""
        entries = self._index.newest(_MOST_UNITS)
        cut_up = {entry.position for entry in entries if entry.is_piece}
        rivals: dict[str, list[Entry]] = {}
        for entry in entries:
            if entry.is_piece or entry.position not in cut_up:
                rivals.setdefault(normal(entry.source), []).append(entry)
        letters = 0
        for source, same in rivals.items():
            if (letters := letters + len(source)) > _MOST_LETTERS:
                return
            worst_first = reversed(ranked([same], self._target_lang, Place()))
            yield from {each.unit.context * is_key(each.unit.context): each for each in worst_first}.values()

    def _corrected(self, entry: Entry) -> str:
        """A handful of units is a list of corrections, in whatever file it comes."""
        is_correction = entry.unit.is_correction or self._index.counts.units <= SMALL_MEMORY
        return (entry.unit.changed or "undated") if is_correction else ""
