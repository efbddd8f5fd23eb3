"""One memory file in a full-text index (tantivy): its units by their exact source, by like words, or by any word."""

import hashlib
import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from ppnmt_cli.formats.transfer import as_written, shape
from ppnmt_cli.memory.likeness import stems_of, words_of
from ppnmt_cli.memory.stored_units import Entry, normal

_WRITER_BYTES = 48_000_000
_MOST_RIVALS = 1000
_QUERY_STEMS = 16
_POSTINGS = 60_000
"""A query takes its rarest stems until they stand in this many units, which bounds its time in any memory."""
_LONGEST_WORD = 80


@dataclass(frozen=True)
class Counts:
    units: int = 0
    machine_units: int = 0
    """Those that were left out."""


class UnitIndex:
    def __init__(self, index: tantivy.Index, counts: Counts, name: str) -> None:
        index.config_reader(reload_policy="manual")
        self.counts, self.name, self._searcher = counts, name, index.searcher()
        self._holders = lru_cache(maxsize=65536)(partial(self._searcher.doc_freq, "stems"))

    @classmethod
    def open(cls, folder: Path, counts: Counts, name: str) -> "UnitIndex":
        return cls(tantivy.Index.open(str(folder)), counts, name)

    def with_source(self, text: str) -> list[Entry]:
        """The units whose source is `text`: as plain words, in its shape, or with its codes spelled out."""
        return self.with_key(key_of(text))

    def sharing_words(self, text: str, limit: int) -> list[Entry]:
        """The units that share the most and the rarest words with `text`. Of those with one source, only the first."""
        stems = list(dict.fromkeys(stems_of(text)))
        chosen: list[Query] = []
        postings = 0
        for stem in sorted(filter(self._holders, stems), key=self._holders)[:_QUERY_STEMS]:
            if postings > _POSTINGS and len(chosen) > 2:
                break
            chosen.append(Query.term_query(_schema(), "stems", stem, "freq"))
            postings += self._holders(stem)
        if len(stems) < 3:  # A label with a typing error, or another ending, may share no word with its match.
            chosen += [Query.fuzzy_term_query(_schema(), "stems", stem) for stem in stems if not self._holders(stem)]
        return self._entries(Query.boolean_query([(Occur.Should, query) for query in chosen]), limit) if chosen else []

    def rarity(self, stem: str) -> float:
        return math.log((self._searcher.num_docs + 1) / (self._holders(stem) + 0.5))

    def holding(self, words: Sequence[str], limit: int) -> list[Entry]:
        """The units that have each word on either side, also inside a longer word."""
        return self._entries(_with_words(f".*{_escaped(word)}.*" for word in words), limit)

    def count(self, words: Sequence[str], least_stem: int) -> int:
        """How many units have each word on either side. One of `least_stem` letters or more may go on."""
        patterns = (_escaped(word) + ".*" * (len(word) >= least_stem) for word in words)
        found: int = self._searcher.search(_with_words(patterns), 1).count  # type: ignore[attr-defined]
        return found

    def spread(self, limit: int) -> list[Entry]:
        """Units from all over the file."""
        return self._entries(Query.all_query(), limit, order_by_field="lot")

    def newest(self, limit: int) -> list[Entry]:
        """The newest first. Those of one date, or of none, come from all over the file."""
        return self._entries(Query.all_query(), limit, order_by_field="date")

    def with_key(self, key: str) -> list[Entry]:
        """The units whose source has this `key_of`."""
        return self._entries(Query.term_query(_schema(), "keys", key, "basic"), _MOST_RIVALS)

    def _entries(self, query: Query, limit: int, order_by_field: str | None = None) -> list[Entry]:
        hits = self._searcher.search(query, limit, count=False, order_by_field=order_by_field).hits
        return [Entry.unpack(self._searcher.doc(address)["entry"][0], self.name) for _, address in hits]


def _with_words(patterns: Iterable[str]) -> Query:
    return Query.boolean_query([(Occur.Must, _with_word(each)) for each in patterns])


@lru_cache(maxsize=512)
def _with_word(pattern: str) -> Query:
    """Compiling the pattern is most of a count's cost."""
    return Query.regex_query(_schema(), "words", pattern)


def _escaped(word: str) -> str:
    return "".join(f"\\x{{{ord(letter):x}}}" for letter in word[:_LONGEST_WORD])


def build_index(entries: Iterable[Entry], folder: Path | None) -> tuple[tantivy.Index, Counts]:
    """With no folder, nothing touches the disk."""
    index = tantivy.Index(_schema(), str(folder) if folder else None)
    # One thread, so that units with equal scores come in the same order from every build.
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    sources: set[int] = set()
    units = machine_units = 0
    try:
        for entry in entries:
            machine_units += entry.unit.is_machine
            if not entry.unit.is_machine:
                units += not entry.is_piece
                writer.add_document(_document(entry, sources))
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    return index, Counts(units, machine_units)


def _document(entry: Entry, sources: set[int]) -> tantivy.Document:
    document = tantivy.Document()
    document.add_bytes("entry", packed := entry.pack())
    document.add_unsigned("lot", zlib.crc32(packed))
    date = int("".join(filter(str.isdecimal, entry.unit.changed))[:14] or 0)
    document.add_unsigned("date", date << 16 | zlib.crc32(packed) >> 16)
    for text in dict.fromkeys([entry.source, shape(entry.unit.source), as_written(entry.unit.source)]):
        document.add_text("keys", key_of(text))
    if (source := hash(normal(entry.source))) not in sources:
        sources.add(source)
        document.add_text("stems", " ".join(stems_of(entry.source)))
    if not entry.is_piece:
        document.add_text("words", " ".join(words_of(f"{entry.source} {entry.target}")))
    return document


def key_of(text: str) -> str:
    return hashlib.blake2b(normal(text).encode(errors="replace"), digest_size=10).hexdigest()


@cache
def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_bytes_field("entry", stored=True)
    builder.add_unsigned_field("lot", fast=True)
    builder.add_unsigned_field("date", fast=True)
    builder.add_text_field("keys", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("stems", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="basic")
    return builder.build()
