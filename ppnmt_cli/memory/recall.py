"""Translation memories: exact matches that stand in for the model, and close ones for the review."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, has_words, plain_text, split_margins
from ppnmt_cli.formats.past_work import read_bitext
from ppnmt_cli.formats.transfer import as_written, shape, with_codes_found, with_codes_of
from ppnmt_cli.protect.placeholders import outline
from ppnmt_cli.protect.sentences import split_sentences, trim
from ppnmt_cli.segments import FIRST_MARKER, MARKER, MemoryMatch, Segment, SentenceResult, Translation

MIN_SIMILARITY = 0.75
_NOT_EXACT = 0.99
_LINE_END = re.compile(r"[\r\n]+[ \t]*")


class _Entry(NamedTuple):
    unit: Unit
    memory: str


class Memory:
    def __init__(self, entries: Sequence[_Entry], source_lang: str) -> None:
        """Of entries with the same source, the last wins."""
        self._entries, self._lang = entries, source_lang
        self._by_shape = {_key(shape(entry.unit.source)): entry for entry in entries}
        self._by_writing = {_key(as_written(entry.unit.source)): entry for entry in entries}

    @classmethod
    def load(cls, paths: Iterable[Path | str], source_lang: str, target_lang: str) -> "Memory":
        """An earlier file wins over a later one. Within a file, the newest unit wins."""
        entries = [
            _Entry(unit, path.name)
            for path in reversed(list(map(Path, paths)))
            for unit in sorted(read_bitext(path, source_lang, target_lang).units, key=lambda unit: unit.changed)
            if has_words(unit.source) and plain_text(unit.target)
        ]
        return cls(entries, source_lang)

    def __len__(self) -> int:
        return len(self._entries)

    def sample_of_targets(self) -> list[str]:
        """A few thousand, spread evenly: enough to show the client's habits."""
        return [plain_text(entry.unit.target) for entry in self._entries[:: len(self._entries) // 3000 + 1]]

    def exact(self, segment: Segment) -> Translation | None:
        """The stored translation of the whole segment, or else of every one of its sentences."""
        if not self._entries:
            return None
        if whole := self._exact_text(segment):
            return whole
        pieces, found = [], []
        for text, is_sentence in self._pieces(segment):
            if is_sentence:
                if (sentence := self._exact_text(replace(segment, text=text))) is None:
                    return None
                found.append(sentence)
            pieces.append(found[-1].text if is_sentence else text)
        if not found or found[0].memory_match is None:
            return None
        text = "".join(pieces)
        match = replace(found[0].memory_match, source=segment.display(), target=segment.display(text))
        return Translation(segment, text, tuple(each.sentences[0] for each in found), "memory", memory_match=match)

    def closest(self, segment: Segment) -> MemoryMatch | None:
        """The unit most like the segment or one of its sentences, if their letters are at least 75% alike."""
        if not self._entries:
            return None
        texts = dict.fromkeys([segment.text, *(text for text, is_sentence in self._pieces(segment) if is_sentence)])
        matches = filter(None, (self._closest_text(plain_text(segment.parts(text))) for text in texts))
        return max(matches, key=lambda match: match.similarity, default=None)

    def _exact_text(self, segment: Segment) -> Translation | None:
        before, core, after = split_margins(segment.text)
        source = segment.parts(core)
        target: list[Part] | None = None
        if entry := self._by_shape.get(_key(shape(source))):
            target = with_codes_of(entry.unit, source)
        if target is None and (entry := self._by_writing.get(_key(as_written(source)))):
            target = with_codes_found(as_written(entry.unit.target), source)
        if entry is None or target is None:
            return None
        markers = {code: chr(FIRST_MARKER + index) for index, code in enumerate(segment.codes)}
        text = "".join(MARKER.sub("", part) if isinstance(part, str) else markers[part] for part in target).strip()
        # A line end that the source lacks could end a cue or a table row.
        text = text if _LINE_END.search(core) else _LINE_END.sub(" ", text)
        match = MemoryMatch(segment.display(core), segment.display(text), 1.0, entry.memory)
        sentences = (SentenceResult(match.source, match.target),)
        return Translation(segment, before + text + after, sentences, "memory", memory_match=match)

    def _pieces(self, segment: Segment) -> Iterator[tuple[str, bool]]:
        """The segment's text in pieces, and whether each is a sentence."""
        outlined = outline(segment.text, segment)
        done = 0
        for span in split_sentences(outlined.text, self._lang):
            start, end = trim(outlined, *span)
            if has_words([outlined.text[start:end]]):
                yield outlined.expand(done, start), False
                yield outlined.expand(start, end), True
                done = end
        yield outlined.expand(done, len(outlined.text)), False

    def _closest_text(self, text: str) -> MemoryMatch | None:
        sources, entries = self._by_length
        text = text.casefold()
        # Texts whose lengths differ by more than this ratio cannot be alike enough.
        ratio = MIN_SIMILARITY / (2 - MIN_SIMILARITY)
        start, stop = (
            bisect_left(sources, len(text) * ratio, key=len),
            bisect_right(sources, len(text) / ratio, key=len),
        )
        best = process.extractOne(
            text, sources[start:stop], scorer=Indel.normalized_similarity, score_cutoff=MIN_SIMILARITY
        )
        if best is None:
            return None
        unit, memory = entries[best[0]]
        return MemoryMatch(plain_text(unit.source), plain_text(unit.target), min(best[1], _NOT_EXACT), memory)

    @cached_property
    def _by_length(self) -> tuple[list[str], dict[str, _Entry]]:
        entries = {plain_text(entry.unit.source).casefold(): entry for entry in self._entries}
        return sorted(entries, key=len), entries


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
