"""What a memory does for one sentence: its similar units steer every search, and never against the new source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.languages.negators import negators
from ppnmt_cli.languages.words import WORD, WORD_OR_SIGN, fold
from ppnmt_cli.memory.likeness import word_likeness, words_of
from ppnmt_cli.memory.recall import Memory, match_of
from ppnmt_cli.memory.stored_units import Entry
from ppnmt_cli.models.model import Example
from ppnmt_cli.pipeline.memory.examples import END, PastUnit, example, past_unit
from ppnmt_cli.pipeline.writer import Draft, Setup, Writer
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Cause, Segment

CLOSE = 0.5
"""The likeness from which a unit's wording may be taken over in long stretches, and so be wrong in one word."""
_COPY = 0.8
LEAK = 3.0
"""The nats by which the unit's source must explain a word better than the new source does."""
_UNFORCED = -1.0
"""A word that the model gives this log-probability needed no help from the memory."""
_RETRIES = 2
_REMEMBERED_UNITS, _REMEMBERED_SEARCHES = 2000, 4000
_TELLING_LETTERS = 5


class Retriever:
    """A memory made ready for one model."""

    def __init__(self, memory: Memory, setup: Setup) -> None:
        self._memory, self._setup = memory, setup
        self.languages = setup.brief.source_lang, setup.brief.target_lang
        self._unit = lru_cache(_REMEMBERED_UNITS)(self._prepare)
        self._similar = lru_cache(_REMEMBERED_SEARCHES)(memory.similar)

    def retrieve(self, sentence: Sentence) -> "Retrieved":
        """A new one each time, since a draft uses it up. The search is shared, as each try at mending asks again."""
        entries = self._similar(plain_text(sentence.segment.parts(sentence.original)), sentence.segment.context)
        like = Segment("", is_software=sentence.segment.is_software, flags=sentence.segment.flags)
        units = [unit for entry in entries if (unit := self._unit(entry.pack(), entry.memory, like))]
        standings = [self._memory.precedence(unit.entry) for unit in units]
        return Retrieved(sentence, self, units, [sorted(set(standings)).index(each) for each in standings])

    def _prepare(self, packed: bytes, memory: str, like: Segment) -> PastUnit | None:
        return past_unit(Entry.unpack(packed, memory), self._setup, like)


@dataclass
class Retrieved:
    sentence: Sentence
    retriever: Retriever | None = None
    units: Sequence[PastUnit] = ()
    precedence: Sequence[int] = ()
    barred: set[str] = field(default_factory=set)
    """Folded words that have leaked from a match, and are offered no more."""

    def examples(self, source: str) -> list[Example]:
        """`source` is the sentence as the model gets it, with any terms put in."""
        ranked = zip(self.units, self.precedence, strict=True)
        return [example(unit, source, self.barred, precedence) for unit, precedence in ranked]

    @property
    def close_units(self) -> list[PastUnit]:
        return [unit for unit in self.units if word_likeness(unit.source, self.sentence.text) >= CLOSE]

    def draft(self, writer: Writer, write: Callable[[], Task[Draft]], first: Draft | None = None) -> Task[Draft]:
        """Write again without any word that only a match's source calls for. If that keeps on, without the match."""
        draft = first or (yield from write())
        for retries_left in range(_RETRIES, -1, -1):
            close = self.close_units
            is_stuck = any(self._keeps_negation_of(unit, draft) or self._lacks_name(unit, draft) for unit in close)
            leaks = set() if is_stuck else (yield from _leaks(writer, draft, close)) - self.barred
            if not leaks and not is_stuck:
                break
            self.barred |= leaks
            if is_stuck or not retries_left:
                kept = [index for index, unit in enumerate(self.units) if unit not in close]
                self.units = [self.units[index] for index in kept]
                self.precedence = [self.precedence[index] for index in kept]
            draft = yield from write()
        return draft

    def _keeps_negation_of(self, unit: PastUnit, draft: Draft) -> bool:
        """Whether the draft copies a unit and says no as often, although the two sources differ in just that."""
        assert self.retriever
        source_lang, target_lang = self.retriever.languages
        return (
            word_likeness(unit.target, draft.text) >= _COPY
            and _negations(unit.source, source_lang) != _negations(self.sentence.text, source_lang)
            and _negations(unit.target, target_lang) == _negations(draft.text, target_lang)
        )

    def _lacks_name(self, unit: PastUnit, draft: Draft) -> bool:
        """Whether the draft has no word but the unit's, although the new source brings a name of its own."""
        names = {fold(word) for word in WORD.findall(self.sentence.text)[1:] if word[0].isupper()}
        return bool(names - set(words_of(unit.source))) and words_of(draft.text) == words_of(unit.target)

    @property
    def known_words(self) -> tuple[str, ...]:
        """The client's spellings, for letters that the model cannot write."""
        return tuple(word for unit in self.units for word in WORD_OR_SIGN.findall(unit.target) if not word.isascii())

    def causes(self, draft: Draft) -> list[Cause]:
        """Each word goes to the unit that shares the longest stretch around it."""
        words = WORD_OR_SIGN.findall(draft.text)
        runs = [_shared_runs(words, WORD_OR_SIGN.findall(unit.target)) for unit in self.units]
        owned: dict[int, list[str]] = {}
        for place, word in enumerate(words if runs else ()):
            owner = max(range(len(runs)), key=lambda unit: (runs[unit][place], self.precedence[unit], -unit))
            if runs[owner][place] > (0 if len(word) >= _TELLING_LETTERS or not owner else 2):
                owned.setdefault(owner, []).append(word)
        text = plain_text(self.sentence.segment.parts(self.sentence.original))
        entries = ((self.units[owner].entry, own) for owner, own in sorted(owned.items()))
        return [Cause("memory", entry.memory, tuple(own), match_of(entry, text)) for entry, own in entries]


def _leaks(writer: Writer, draft: Draft, close: Sequence[PastUnit]) -> Task[set[str]]:
    """The draft's words that are from the unit most like it, and that only that unit's source explains."""
    if not close or not draft.text:
        return set()
    unit = max(close, key=lambda unit: word_likeness(unit.target, draft.text))
    if unit.source == writer.sentence.text:
        return set()
    new, old = yield from together(writer.score(source, draft.text) for source in (writer.sentence.text, unit.source))
    words = set(map(fold, WORD_OR_SIGN.findall(unit.target)))
    scores = [
        (fold(word[0]), new.within(*word.span()), old.within(*word.span()))
        for word in WORD_OR_SIGN.finditer(draft.text)
        if fold(word[0]) in words
    ]
    return {word for word, now, then in [*scores, (END, new.end, old.end)] if now < _UNFORCED and then - now > LEAK}


def _negations(text: str, lang: str) -> int:
    return sum(negator.is_plain for negator in negators(text, lang) or ())


def _shared_runs(words: Sequence[str], others: Sequence[str]) -> list[int]:
    """For each of `words`, the length of the longest stretch around it that `others` has too."""
    longest, ending_at = [0] * len(words), dict[int, int]()
    for place, word in enumerate(words):
        ending_at = {at: ending_at.get(at - 1, 0) + 1 for at, other in enumerate(others) if other == word}
        length = max(ending_at.values(), default=0)
        for covered in range(place + 1 - length, place + 1):
            longest[covered] = max(longest[covered], length)
    return longest
