"""Which changes of a steered draft go against its source. `edits.take_sound` leaves those out.

A unit may reword what its source shares with the new sentence. The evidence is the unsteered draft: what it translates
must stay translated, and what only the unit's own source calls for must not come in.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from ppnmt_cli.languages.frequencies import frequency, is_foreign, is_function_word
from ppnmt_cli.languages.lemmas import is_known
from ppnmt_cli.languages.negators import negators
from ppnmt_cli.languages.words import WORD, fold, is_same_word
from ppnmt_cli.memory.likeness import word_likeness, words_of
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.pipeline.edits import Change, changes, untranslated_by
from ppnmt_cli.pipeline.memory.examples import PastUnit
from ppnmt_cli.pipeline.thresholds import THRESHOLDS
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Range

_Word = tuple[Change, regex.Match[str]]


@dataclass(frozen=True)
class Borrowing:
    writer: Writer
    """One that no example steers."""
    plain: Draft
    steered: Draft
    units: Sequence[PastUnit]
    terms: Collection[str]
    """The words of the renderings that the past work keeps to for this source."""

    @cached_property
    def lender(self) -> PastUnit:
        """The unit that the steered draft owes most to."""
        return max(self.units, key=lambda unit: word_likeness(unit.target, self.steered.text))

    @cached_property
    def _is_close(self) -> bool:
        return word_likeness(self.lender.source, self.plain.source) >= THRESHOLDS.close

    def unsound(self) -> Task[list[Change]]:
        can_read = self.writer.can_read(self.plain.source, self.steered.text)
        found = yield from together([self._lost(), self._leaked()] if can_read else [self._by_analogy()])
        return [*self._untranslated(), *self._renamed(), *(change for each in found for change in each)]

    def _untranslated(self) -> Iterator[Change]:
        langs = self.writer.brief.source_lang, self.writer.brief.target_lang
        # A loan takes the target language's capitals and endings, and an untranslated word does not.
        copied = {word for unit in self.units for word in {*WORD.findall(unit.source)} & {*WORD.findall(unit.target)}}
        copied = set(map(fold, copied)) - set(words_of(self.plain.text))
        for change, word in self._come:
            if fold(word[0]) in copied and is_foreign(word[0], *langs) and not _among(word[0], self.terms):
                yield change

    def _renamed(self) -> Iterator[Change]:
        """A name that the plain draft copies stays as it is, unless a unit has it too."""
        known = {word for unit in self.units for word in words_of(unit.source)} | set(words_of(self.steered.text))
        names = {word for word in WORD.findall(self.plain.source) if word[0].isupper() and fold(word) not in known}
        lang = self.writer.brief.source_lang
        return (change for change, word in self._sides[0] if word[0] in names and not is_known(word[0].lower(), lang))

    def _lost(self) -> Task[list[Change]]:
        """The source words whose translation went, with nothing in its place."""
        source, lang = self.plain.source, self.writer.brief.source_lang
        if not self._gone:
            return []
        before, after = yield from together(self.writer.align(source, each.text) for each in (self.plain, self.steered))
        suspects: dict[Range, Change] = {}
        least: dict[Range, float] = {}
        for span in before.source_words:
            word = source[slice(*span)]
            holders = [unit for unit in self.units if unit.holds(word)]
            # Where a close unit differs from the sentence, even a function word is at risk.
            is_new = self._is_close and not self.lender.holds(word)
            if holders and self.writer.model.is_prompted:  # It has seen how the client renders this word.
                continue
            if self._is_as_in_lender(word) or _is_grammar(word, lang) or (is_function_word(word, lang) and not is_new):
                continue
            owed, change = max((before.coverage(span, [old.span()]), change) for change, old in self._gone)
            if owed < max(THRESHOLDS.glance, THRESHOLDS.mostly * before.coverage(span)):
                continue
            if is_new or not self._is_reworded(span, change, holders, after):
                suspects[span] = change
                least[span] = THRESHOLDS.needs_new_word if is_new or not holders else THRESHOLDS.needs_word
        lost = yield from untranslated_by(self.writer, self.steered, least)
        return [suspects[span] for span in lost]

    def _is_as_in_lender(self, word: str) -> bool:
        """Whether a source word is translated as a near unit has it, however freely."""
        theirs, ours = (words_of(each.source).count(fold(word)) for each in (self.lender, self.plain))
        return theirs >= ours > 0 and not negators(word, self.writer.brief.source_lang) and self._follows_lender

    @cached_property
    def _follows_lender(self) -> bool:
        """Whether the steered draft lacks no more of a near unit's target than the sentence does of its source."""
        lender, brief = self.lender, self.writer.brief
        dropped = _lacking(lender.target, self.steered.text, brief.target_lang)
        is_near = word_likeness(lender.source, self.plain.source) >= THRESHOLDS.near
        return is_near and dropped <= _lacking(lender.source, self.plain.source, brief.source_lang)

    def _is_reworded(self, span: Range, change: Change, holders: Sequence[PastUnit], after: WordAlignment) -> bool:
        """Whether the units that hold a source word have plainly given it another translation."""
        lang, offered = self.writer.brief.target_lang, [word for unit in holders for word in words_of(unit.target)]
        gone, come = (
            [(at, word) for at, word in side if not is_function_word(word[0], lang)]
            for side in (self._gone, self._come)
        )
        if holders and after.coverage(span, [word.span() for _, word in come]) >= THRESHOLDS.translated:
            return True
        old, new = ([word[0] for at, word in side if at == change] for side in (gone, come))
        return len(old) == len(new) == 1 and _among(new[0], offered) and not _among(old[0], offered)

    def _leaked(self) -> Task[list[Change]]:
        """The words that the source of the unit which lent them explains better than the new one does."""
        text, lang = self.steered.text, self.writer.brief.target_lang
        now = yield from self.writer.score(self.steered.source, text)
        forced = []
        for change, word in self._come:
            units = (self.lender,) if is_function_word(word[0], lang) else (self.lender, *self.units)
            unit = next((unit for unit in units if fold(word[0]) in words_of(unit.target)), None)
            is_at_risk = not _among(word[0], self.terms) and (self._is_close or not is_function_word(word[0], lang))
            if unit and is_at_risk and now.within(*word.span()) < -THRESHOLDS.unforced:
                forced.append((change, word.span(), unit.source))
        thens = yield from together(self.writer.score(source, text) for _, _, source in forced)
        return [
            change
            for (change, span, _), then in zip(forced, thens, strict=True)
            if then.within(*span) - now.within(*span) > THRESHOLDS.leaks
        ]

    def _by_analogy(self) -> Task[list[Change]]:
        """For a model that can only write. Its translation of the lender shows where the two sources differ."""
        brief, lender = self.writer.brief, self.lender
        has_more = _lacking(lender.source, self.plain.source, brief.source_lang)
        has_less = _lacking(self.plain.source, lender.source, brief.source_lang)
        gone, come = (
            [(change, word[0]) for change, word in side if not _is_grammar(word[0], brief.target_lang)]
            for side in (self._gone, self._come)
        )
        if not self._is_close or not ((has_more and come) or (has_less and gone)):
            return []
        own, lent = words_of((yield from self.writer.write(lender.source))[0].text), words_of(lender.target)
        stale = [change for change, word in come if has_more and _among(word, own) and _among(word, lent)]
        is_reworded = any(not _among(word, lent) for _, word in come)
        is_all_there = _lacking(self.steered.text, lender.target, brief.target_lang) >= has_less
        lost = [change for change, word in gone if not (is_reworded or is_all_there or _among(word, own))]
        return [*stale, *lost]

    @cached_property
    def _changes(self) -> list[Change]:
        return changes(self.plain.text, self.steered.text)

    @cached_property
    def _sides(self) -> tuple[list[_Word], list[_Word]]:
        old = [(each, word) for each in self._changes for word in WORD.finditer(self.plain.text, *each.old)]
        new = [(each, word) for each in self._changes for word in WORD.finditer(self.steered.text, *each.new)]
        return old, new

    @cached_property
    def _gone(self) -> list[_Word]:
        """The plain draft's words that did not merely move or take another ending."""
        return _without(*self._sides)

    @cached_property
    def _come(self) -> list[_Word]:
        return _without(*reversed(self._sides))


def _without(words: Sequence[_Word], others: Sequence[_Word]) -> list[_Word]:
    texts = [word[0] for _, word in others]
    return [(change, word) for change, word in words if not _among(word[0], texts)]


def _lacking(text: str, other: str, lang: str) -> int:
    """How many words of `text` that carry sense are not in `other`."""
    missing = Counter(words_of(text)) - Counter(words_of(other))
    return sum(not _is_grammar(word, lang) for word in missing.elements())


def _among(word: str, others: Iterable[str]) -> bool:
    return any(is_same_word(word, other) for other in others)


def _is_grammar(word: str, lang: str) -> bool:
    """Whether a word carries no sense of its own, as the function words "after", "very" and "not" do."""
    return frequency(word, lang) > THRESHOLDS.grammar and not negators(word, lang)
