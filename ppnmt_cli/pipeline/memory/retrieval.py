"""What a memory does for one sentence: it lends its wording and its terms, and never against the new source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.words import WORD, WORD_OR_SIGN, fold
from ppnmt_cli.memory.bonds import Bonds
from ppnmt_cli.memory.likeness import stems_of, word_likeness
from ppnmt_cli.memory.recall import Memory, match_of
from ppnmt_cli.memory.stored_units import Entry
from ppnmt_cli.memory.vocabulary import PastTerm
from ppnmt_cli.pipeline.edits import changes
from ppnmt_cli.pipeline.memory.borrowing import Borrowing
from ppnmt_cli.pipeline.memory.examples import PastUnit, example, past_unit
from ppnmt_cli.pipeline.memory.past_terms import with_past_terms
from ppnmt_cli.pipeline.prompting import Prompter
from ppnmt_cli.pipeline.writer import Draft, Setup, Writer
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Segment
from ppnmt_cli.thresholds import MEMORY

_REMEMBERED_UNITS, _REMEMBERED_SEARCHES = 2000, 4000
_CLOSE_READ, _HOLDERS_READ = 3, 2
"""How many close units the model reads, and how many for each disputed word. Reading is most of a memory's cost."""
_LABEL = re.compile(r"(?:\S*\d\s+)*\d+\s+(?=[A-Z])")
"""A number before a sentence, such as a page's, with any masks before it."""
_QUOTE = re.compile('["„“”«»]')


class Retriever:
    """A memory made ready for one model."""

    def __init__(self, memory: Memory, setup: Setup) -> None:
        self._memory, self._setup = memory, setup
        self._unit = lru_cache(_REMEMBERED_UNITS)(self._prepare)
        self._similar = lru_cache(_REMEMBERED_SEARCHES)(memory.similar)
        self._terms = lru_cache(_REMEMBERED_SEARCHES)(memory.terms)

    def retrieve(self, sentence: Sentence) -> "Retrieved":
        """A new one each time, to note what it lends. The search is shared, as each try at mending asks again."""
        entries = self._similar(plain_text(sentence.segment.parts(sentence.original)), sentence.segment.context)
        like = Segment("", is_software=sentence.segment.is_software, flags=sentence.segment.flags)
        units = [unit for entry in entries if (unit := self._unit(entry.pack(), entry.memory, like))]
        standings = [self._memory.precedence(unit.entry) for unit in units]
        ranks = [sorted(set(standings)).index(each) for each in standings]
        return Retrieved(sentence, list(zip(units, ranks, strict=True)), self._terms(sentence.text), self._memory.bonds)

    def _prepare(self, packed: bytes, memory: str, like: Segment) -> PastUnit | None:
        return past_unit(Entry.unpack(packed, memory), self._setup, like)


@dataclass
class Retrieved:
    sentence: Sentence
    ranked: Sequence[tuple[PastUnit, int]] = ()
    """The similar units, the nearest first, each with its precedence."""
    terms: Sequence[PastTerm] = ()
    bonds: Bonds = field(default_factory=Bonds)
    _lent: list[tuple[Entry, str]] = field(default_factory=list)

    @property
    def units(self) -> list[PastUnit]:
        return [unit for unit, _ in self.ranked]

    @property
    def close_units(self) -> list[PastUnit]:
        return [unit for unit in self.units if word_likeness(unit.source, self.sentence.text) >= MEMORY.close]

    @property
    def known_words(self) -> tuple[str, ...]:
        """The client's spellings, for letters that the model cannot write."""
        targets = *(unit.target for unit in self.units), *(term.entry.target for term in self.terms)
        return tuple(word for target in targets for word in WORD_OR_SIGN.findall(target) if not word.isascii())

    def lend_wording(self, prompter: Prompter, plain: Draft) -> Task[Draft]:
        """The unsteered draft, with whatever is sound in one that the similar units steer."""
        writer = prompter.writer
        if any(writer.setup.typed) or not (ranked := (yield from self._disagreeing(writer, plain))):
            return plain
        steering = _shown(writer, ranked)
        steered = next(iter((yield from steering.write(plain.source))), plain)
        steered = yield from replace(prompter, writer=steering).ask_again(steered)
        steered = replace(steered, text=_with_quotes_of(plain.text, steered.text))
        if any(_LABEL.match(unit.source) for unit in self.close_units):
            steered = replace(steered, text=_with_label_of(plain, steered.text))
        if steered.text == plain.text:
            return steered
        borrowing = Borrowing(writer, plain, steered, self.units, self.bonds, self._habitual_words())
        draft = yield from borrowing.sound_draft()
        self._note_lenders(plain.text, draft.text, ranked)
        return draft

    def steered_draft(self, writer: Writer) -> Task[Draft | None]:
        """For a translator who is typing, and so judges each word: one search, and no second to compare it with."""
        if not self.ranked:
            return None
        return next(iter((yield from _shown(writer, self.ranked).write(self.sentence.text))), None)

    def lend_terms(self, writer: Writer, draft: Draft, matches: Sequence[TermMatch]) -> Task[Draft]:
        """The draft with the memory's own terms, where the glossary's `matches` leave room."""
        draft, used = yield from with_past_terms(writer, draft, self.terms, matches)
        self._lent = [(entry, words) for entry, words in (*self._lent, *used) if words in draft.text]
        return draft

    def causes(self) -> list[Cause]:
        """Each unit that lent something, with those words and phrases as the translation has them."""
        text = plain_text(self.sentence.segment.parts(self.sentence.original))
        causes = []
        for entry in {entry.pack(): entry for entry, _ in self._lent}.values():
            lent = (self.sentence.unmasked(words) for own, words in self._lent if own.pack() == entry.pack() and words)
            causes.append(Cause("memory", entry.memory, tuple(dict.fromkeys(lent)), match_of(entry, text)))
        return causes

    def _disagreeing(self, writer: Writer, plain: Draft) -> Task[Sequence[tuple[PastUnit, int]]]:
        """The units that are worth reading: a close one, and those with a word that the draft renders otherwise."""
        if not self.ranked or writer.model.is_prompted or not writer.can_read(plain.source, plain.text):
            return self.ranked
        alignment = yield from writer.align(plain.source, plain.text)
        words = [word for word in WORD.finditer(plain.text) if not is_function_word(word[0], writer.brief.target_lang)]
        by_precedence = sorted(self.ranked, key=lambda each: -each[1])
        disputed: set[int] = set()
        for span in alignment.source_words:
            source_word = plain.source[slice(*span)]
            if is_function_word(source_word, writer.brief.source_lang) or not words:
                continue
            own = fold(max(words, key=lambda word: alignment.coverage(span, [word.span()]))[0])
            holders = [unit for unit, _ in by_precedence if unit.holds(source_word)]
            if holders and stems_of(own)[0] not in fold(holders[0].target):
                disputed.update(map(id, holders[:_HOLDERS_READ]))
        disputed.update(map(id, self.close_units[:_CLOSE_READ]))
        return [each for each in self.ranked if id(each[0]) in disputed]

    def _habitual_words(self) -> set[str]:
        habits = ((term.entry.target, term.rendering.target) for term in self.terms if term.rendering.linked > 1)
        return {word for text, span in habits if span for word in WORD.findall(text, *span)}

    def _note_lenders(self, old: str, new: str, ranked: Sequence[tuple[PastUnit, int]]) -> None:
        """Each change goes to the unit that shares the longest stretches with it."""
        words = list(WORD_OR_SIGN.finditer(new))
        runs = [_shared_runs([word[0] for word in words], WORD_OR_SIGN.findall(unit.target)) for unit, _ in ranked]
        for start, end in (change.new for change in changes(old, new)):
            inside = [at for at, word in enumerate(words) if start <= word.start() < end]
            owner = max(range(len(ranked)), key=lambda unit: (sum(runs[unit][at] for at in inside), ranked[unit][1]))
            self._lent.append((ranked[owner][0].entry, new[start:end]))


def _shown(writer: Writer, ranked: Sequence[tuple[PastUnit, int]]) -> Writer:
    return replace(writer, examples=lambda source: [example(unit, source, rank) for unit, rank in ranked])


def _with_quotes_of(plain: str, steered: str) -> str:
    """Typography gives both drafts the client's marks. Here they would only tie unrelated changes together."""
    marks = _QUOTE.findall(plain)
    return _QUOTE.sub(lambda _: marks.pop(0), steered) if len(marks) == len(_QUOTE.findall(steered)) else steered


def _with_label_of(plain: Draft, steered: str) -> str:
    """A search that skips a unit's own label skips the new one with it, which is no reason to give up the frame."""
    label = _LABEL.match(plain.source)
    is_skipped = label and plain.text.startswith(label[0]) and not any(word in steered for word in label[0].split())
    return label[0] + steered if label and is_skipped and steered[:1].isupper() else steered


def _shared_runs(words: Sequence[str], others: Sequence[str]) -> list[int]:
    """For each of `words`, the length of the longest stretch around it that `others` has too."""
    longest, ending_at = [0] * len(words), dict[int, int]()
    for place, word in enumerate(words):
        ending_at = {at: ending_at.get(at - 1, 0) + 1 for at, other in enumerate(others) if other == word}
        length = max(ending_at.values(), default=0)
        for covered in range(place + 1 - length, place + 1):
            longest[covered] = max(longest[covered], length)
    return longest
