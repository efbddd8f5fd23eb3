"""A memory's units as its index stores them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ppnmt_cli.files.text import read_bytes
from ppnmt_cli.formats.bitext import read_bitext
from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, has_words, plain_text
from ppnmt_cli.formats.pairing import sentence_units
from ppnmt_cli.formats.registry import is_bilingual_document
from ppnmt_cli.formats.tmx.reader import Tmx
from ppnmt_cli.formats.transfer import StoredTag, number, spelling
from ppnmt_cli.segments import Code

SMALL_MEMORY = 100
"""With no more units, reading all of them takes seconds, and chance matches are few."""
_LABEL_WORDS = 4
_SENTENCE_BORDER = re.compile(r"\w\w[.?!][\"”»)]? +[^\Wa-z\d]|[。？！].")
_DETAILS = ("context", "before", "after", "changed", "target_lang", "is_correction")


@dataclass(frozen=True)
class Entry:
    unit: Unit
    position: int
    """In its file, where a later unit is the newer one unless dates say otherwise."""
    is_piece: bool = False
    """Whether it is one sentence of a longer unit. It steers, but is no exact match."""
    memory: str = ""

    @cached_property
    def source(self) -> str:
        return plain_text(self.unit.source)

    @cached_property
    def target(self) -> str:
        return plain_text(self.unit.target)

    def pack(self) -> bytes:
        details = {name: value for name in _DETAILS if (value := getattr(self.unit, name))}
        record = _pack_parts(self.unit.source), _pack_parts(self.unit.target), self.position, self.is_piece, details
        return json.dumps(record, separators=(",", ":")).encode()

    @classmethod
    def unpack(cls, data: bytes, memory: str) -> "Entry":
        source, target, position, is_piece, details = json.loads(data)
        return cls(Unit(_unpack_parts(source), _unpack_parts(target), **details), position, is_piece, memory)


def normal(text: str) -> str:
    """Texts that differ only in their spaces, or in how an accent is encoded, are one text."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def read_entries(path: Path, source_lang: str, target_lang: str) -> Iterator[Entry]:
    """Every unit with both sides filled, machine output included."""
    units: Iterable[Unit]
    if path.suffix.lower() == ".tmx":
        units, declared = Tmx(read_bytes(path), str(path)).units(source_lang, target_lang), None
    else:
        bitext = read_bitext(path, source_lang, target_lang)
        units, declared = bitext.units, bitext.target_lang
    yield from entries_of(with_neighbours(units, is_bilingual_document(path)), source_lang, target_lang, declared)


def entries_of(
    units: Iterable[Unit], source_lang: str, target_lang: str, declared: str | None = None
) -> Iterator[Entry]:
    """`declared` is the target language as the units' file names it."""
    for position, unit in enumerate(units):
        entry = Entry(replace(unit, target_lang=declared.lower()) if declared else unit, position)
        if has_words(unit.source) and entry.target:
            yield entry
            if not unit.is_machine and _SENTENCE_BORDER.search(entry.source):
                pieces = sentence_units(entry.unit, source_lang, target_lang)
                whole = (piece for piece in pieces if len(pieces) > 1 and piece.source and piece.target)
                yield from (Entry(piece, position, is_piece=True) for piece in whole)


def with_neighbours(units: Iterable[Unit], is_document: bool) -> Iterator[Unit]:
    """In a document, a unit's neighbours tell it from others with its text. In a list they do so only for an undated
    label: a sentence that comes twice there has been corrected."""
    remaining = iter(units)
    previous, unit = None, next(remaining, None)
    while unit is not None:
        following = next(remaining, None)
        if unit.before or unit.after or not (is_document or _is_undated_label(unit)):
            yield unit
        else:
            before, after = (plain_text(other.source) if other else "" for other in (previous, following))
            yield replace(unit, before=before, after=after)
        previous, unit = unit, following


def _is_undated_label(unit: Unit) -> bool:
    if unit.changed or len(unit.source) != 1 or not isinstance(text := unit.source[0], str):
        return False
    return text.count(" ") < _LABEL_WORDS and not text.endswith((".", "?", "!", "。"))


def _pack_parts(parts: Sequence[Part]) -> list[Any]:
    return [part if isinstance(part, str) else _pack_code(part) for part in parts]


def _pack_code(code: Code) -> list[Any]:
    tag = code.payload is not None and [number(code), spelling(code)]
    return [code.display, code.kind, code.is_word, tag]


def _unpack_parts(packed: list[Any]) -> list[Part]:
    return [part if isinstance(part, str) else _unpack_code(*part) for part in packed]


def _unpack_code(display: str, kind: Any, is_word: bool, tag: Any) -> Code:
    return Code(display, kind, StoredTag(*tag) if tag else None, is_word)
