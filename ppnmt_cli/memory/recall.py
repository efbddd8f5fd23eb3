"""Translation memories: exact matches that stand in for the model, and similar units that steer it."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from ppnmt_cli.errors import Notify, counted, ignore
from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, plain_text, split_margins
from ppnmt_cli.formats.transfer import as_written, shape, with_codes_found, with_codes_of
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.memory.bonds import Bonds
from ppnmt_cli.memory.likeness import differences, match_rate, stems_of, word_likeness, words_of
from ppnmt_cli.memory.rivals import Place, ranked
from ppnmt_cli.memory.stored_units import SMALL_MEMORY, Entry, entries_of, normal
from ppnmt_cli.protect.sentences import sentence_pieces
from ppnmt_cli.segments import FIRST_MARKER, MARKER, MemoryMatch, Segment, SentenceResult, Translation
from ppnmt_cli.thresholds import MEMORY

if TYPE_CHECKING:
    from ppnmt_cli.memory.index import UnitIndex
    from ppnmt_cli.memory.vocabulary import PastTerm, Vocabulary

_CANDIDATES = 40
_UNITS = 8
_BUDGET, _OVERHEAD = 4, 20
"""The model must read each unit, so together they may be this many times as long as the new sentence. A sentence
costs it that many letters more, however short it is."""
_SAMPLE = 3000
_CONCORDANCE_UNITS = 20_000
_LINE_END = re.compile(r"[\r\n]+[ \t]*")


class Memory:
    def __init__(
        self, indexes: Sequence["UnitIndex"], vocabularies: Sequence["Vocabulary"], source_lang: str, target_lang: str
    ) -> None:
        self._indexes, self._source_lang, self._target_lang = indexes, source_lang, target_lang
        self._vocabularies, self.bonds = vocabularies, Bonds(indexes)

    @classmethod
    def load(
        cls,
        paths: Iterable[Path | str],
        source_lang: str,
        target_lang: str,
        store: bool = False,
        notify: Notify = ignore,
    ) -> "Memory":
        """An earlier file wins over a later one. `store` keeps the index of a large file in the cache."""
        indexes, vocabularies = [], []
        for path in map(Path, paths):
            from ppnmt_cli.memory.stored_index import open_memory

            index, vocabulary = open_memory(path, source_lang, target_lang, store, notify)
            indexes.append(index)
            vocabularies.append(vocabulary)
            if count := index.counts.machine_units:
                notify(f"{path.name}: left out {counted(count, 'unit')} of unreviewed machine output.")
        return cls(indexes, vocabularies, source_lang, target_lang)

    def with_units(self, units: Iterable[Unit], name: str) -> "Memory":
        """This memory behind some units that are in no file."""
        from ppnmt_cli.memory.index import UnitIndex, build_index
        from ppnmt_cli.memory.vocabulary import Vocabulary

        pair = self._source_lang, self._target_lang
        if not (entries := list(entries_of(units, *pair))):
            return self
        index = UnitIndex(*build_index(entries, None), name)
        vocabulary = Vocabulary(index, *pair, CacheEntry("memories", name, enabled=False))
        return Memory([index, *self._indexes], [vocabulary, *self._vocabularies], *pair)

    def __len__(self) -> int:
        return sum(index.counts.units for index in self._indexes)

    def sample(self) -> list[Entry]:
        """A few thousand units at most: enough to show the client's habits."""
        return [entry for index in self._indexes for entry in index.spread(_SAMPLE // len(self._indexes))]

    def exact(self, segment: Segment, before: str = "", after: str = "") -> Translation | None:
        """The stored translation of the whole segment, or else of every one of its sentences."""
        if not len(self):
            return None
        if whole := self._exact_text(segment, Place(segment.context, before, after)):
            return whole
        pieces, found = [], []
        for text, is_sentence in sentence_pieces(segment, self._source_lang):
            if is_sentence:
                if (sentence := self._exact_text(replace(segment, text=text), Place(segment.context))) is None:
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
        if not len(self):
            return None
        sentences = (text for text, is_sentence in sentence_pieces(segment, self._source_lang) if is_sentence)
        texts = dict.fromkeys(plain_text(segment.parts(text)) for text in (segment.text, *sentences))
        rated = ((match_rate(each.source, text), each, text) for text in texts for each in self._candidates(text))
        rate, entry, text = max(rated, key=lambda each: each[0], default=(0.0, None, ""))
        if not entry or rate < MEMORY.fuzzy_match:
            return None
        return match_of(self.standing(entry.source, segment.context)[0], text)

    def similar(self, text: str, context: str = "") -> list[Entry]:
        """The nearest unit, and then those that hold the most of the words and phrases which it lacks."""
        rest = sorted(self._candidates(text), key=lambda entry: -word_likeness(entry.source, text))
        wanted = {phrase: self._worth(phrase) for phrase in _phrases(text)}
        offers = {entry.source: sorted(_phrases(entry.source) & wanted.keys()) for entry in rest}

        def gain(entry: Entry) -> float:
            return sum(wanted[phrase] for phrase in offers[entry.source]) / math.sqrt(len(entry.source) + _OVERHEAD)

        chosen: list[Entry] = []
        letters_left = _BUDGET * (len(text) + _OVERHEAD) if len(self) > SMALL_MEMORY else math.inf
        while rest and len(chosen) < _UNITS:
            best = max(rest, key=gain) if chosen else rest[0]
            chosen.append(best)
            wanted.update({phrase: wanted[phrase] / 3 for phrase in offers[best.source]})
            letters_left -= len(best.source)
            rest = [entry for entry in rest if entry is not best and len(entry.source) <= letters_left]
        standing = [self.standing(entry.source, context)[0] for entry in chosen]
        if len(self) <= SMALL_MEMORY or self._share_held(text, standing) >= MEMORY.at_home:
            return standing
        # On another subject, a memory's way with single words does more harm than good.
        terms = self._word_pairs(text)
        return [entry for entry in standing if entry.unit.is_correction or terms & self._word_pairs(entry.source)]

    def terms(self, text: str) -> list["PastTerm"]:
        """The phrases of `text` that past work has a rendering for, overlapping or not. The earlier memory wins."""
        found = {term.span: term for each in reversed(self._vocabularies) for term in each.terms(text)}
        return list(found.values())

    def precedence(self, entry: Entry) -> tuple[int, str]:
        """Higher for an earlier memory, and within one for a later date."""
        return -[index.name for index in self._indexes].index(entry.memory), entry.unit.changed

    def standing(self, source: str, context: str = "", before: str = "", after: str = "") -> list[Entry]:
        """The units with this source that no correction has replaced, best first."""
        rivals = [index.with_source(source) for index in self._indexes]
        return ranked(rivals, self._target_lang, Place(context, before, after))

    def concordance(self, text: str) -> list[Entry]:
        """The units that hold the words of `text` on one side: as a phrase first, and the shorter first."""
        words = words_of(text)
        found: list[tuple[tuple[bool, int, int], Entry]] = []
        for index in self._indexes if words else ():
            for entry in index.holding(words, _CONCORDANCE_UNITS):
                sides = [" ".join(words_of(side)) for side in (entry.source, entry.target)]
                if any(all(word in side for word in words) for side in sides):
                    is_scattered = not any(" ".join(words) in side for side in sides)
                    found.append(((is_scattered, len(entry.source), -entry.position), entry))
        return [entry for _, entry in sorted(found, key=itemgetter(0))]

    def _candidates(self, text: str) -> list[Entry]:
        found = (entry for index in self._indexes for entry in index.sharing_words(text, _CANDIDATES))
        return list({normal(entry.source): entry for entry in found}.values())

    def _share_held(self, text: str, entries: Sequence[Entry]) -> float:
        held = {stem for entry in entries for stem in stems_of(entry.source)}
        worths = {stem: self._worth((stem,)) for stem in stems_of(text)}
        return sum(worth for stem, worth in worths.items() if stem in held) / (sum(worths.values()) or 1)

    def _word_pairs(self, text: str) -> set[tuple[str, str]]:
        """Neighbouring words of which neither is an everyday one."""
        shares = word_frequencies(self._source_lang)
        pairs = pairwise(words_of(text))
        return {
            pair for pair in pairs if all(word.isalpha() and shares.get(word, 0) < MEMORY.says_nothing for word in pair)
        }

    def _worth(self, phrase: tuple[str, ...]) -> float:
        largest = max(self._indexes, key=lambda index: index.counts.units)
        return sum(map(largest.rarity, phrase)) / len(phrase)

    def _exact_text(self, segment: Segment, place: Place) -> Translation | None:
        before, core, after = split_margins(segment.text)
        source = segment.parts(core)
        texts = dict.fromkeys([shape(source), as_written(source)])
        rivals = [
            [each for text in texts for each in index.with_source(text) if not each.is_piece] for index in self._indexes
        ]
        for entry in ranked(rivals, self._target_lang, place):
            if (target := _fitted(entry, source)) is not None:
                break
        else:
            return None
        markers = {code: chr(FIRST_MARKER + index) for index, code in enumerate(segment.codes)}
        text = "".join(MARKER.sub("", part) if isinstance(part, str) else markers[part] for part in target).strip()
        # A line end that the source lacks could end a cue or a table row.
        text = text if _LINE_END.search(core) else _LINE_END.sub(" ", text)
        match = MemoryMatch(segment.display(core), segment.display(text), 1.0, entry.memory)
        sentences = (SentenceResult(match.source, match.target),)
        return Translation(segment, before + text + after, sentences, "memory", memory_match=match)


def match_of(entry: Entry, text: str) -> MemoryMatch:
    rate = match_rate(entry.source, text)
    return MemoryMatch(entry.source, entry.target, rate, entry.memory, differences(entry.source, text))


def _fitted(entry: Entry, source: Sequence[Part]) -> list[Part] | None:
    """The unit's target with the codes of `source`, if they tally."""
    unit = entry.unit
    target = with_codes_of(unit, source) if normal(shape(unit.source)) == normal(shape(source)) else None
    if target is None and normal(as_written(unit.source)) == normal(as_written(source)):
        return with_codes_found(as_written(unit.target), source)
    return target


def _phrases(text: str) -> set[tuple[str, ...]]:
    stems = stems_of(text)
    return {*zip(stems, strict=True), *pairwise(stems)}
