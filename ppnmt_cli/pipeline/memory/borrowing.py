"""Which changes of a steered draft go against its source. `splicing.py` leaves those out.

A word may come in where the memory ties it to the source word that it replaces the translation of. A word may go where
one comes that the memory ties to its source word. The model's scores are little help here: a client's rare wording
costs as much as a wrong word does.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

import regex

from ppnmt_cli.checks.wording import check_untranslated
from ppnmt_cli.languages.frequencies import frequency, is_foreign, is_function_word
from ppnmt_cli.languages.lemmas import is_known
from ppnmt_cli.languages.negators import negators
from ppnmt_cli.languages.words import WORD, fold, is_same_word
from ppnmt_cli.memory.bonds import Bonds, stem
from ppnmt_cli.memory.headwords import particle_of
from ppnmt_cli.memory.likeness import differences, word_likeness, words_of
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.pipeline.edits import Change, changes
from ppnmt_cli.pipeline.memory.examples import PastUnit
from ppnmt_cli.pipeline.memory.splicing import Splicer, with_doubts
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Range
from ppnmt_cli.thresholds import ALIGNMENT, EDITS, MEMORY

_SHORTEST_PART = 4
"""Letters of a word that counts as a part of a compound."""
_JOINT = 3
"""Letters after a part's stem that may be its ending, or join it to the next."""
_WITNESSES = 2
"""Units that a bond needs to speak against a word. In one unit alone, any word is tied to the rarest beside it."""


class _Word(NamedTuple):
    change: Change
    text: str
    span: Range


@dataclass(frozen=True)
class Borrowing:
    writer: Writer
    """One that no example steers."""
    plain: Draft
    steered: Draft
    units: Sequence[PastUnit]
    bonds: Bonds
    terms: Collection[str]
    """The words of the renderings that the past work keeps to for this source."""

    def sound_draft(self) -> Task[Draft]:
        """A search's changes must show their ground. Where the plain draft is no better witness, they stand."""
        writer, plain, steered = self.writer, self.plain, self.steered
        splicer = Splicer(writer, plain, steered, [unit.target for unit in self.units])
        unsound = [*self._untranslated(), *self._renamed(), *(yield from self._leaked())]
        # A language model chose its words with more to go by than it had for the plain draft.
        if writer.model.is_prompted or not writer.can_read(plain.source, steered.text):
            return splicer.take_back([*unsound, *(yield from self._overwritten())])
        if any(check_untranslated(plain.source, plain.text, writer.brief.source_lang, writer.brief.target_lang)):
            return self._with_own_word_doubted(splicer.take_back([*unsound, *(yield from self._overwritten())]))
        before, after = yield from together(writer.align(each.source, each.text) for each in (plain, steered))
        unsound += [*self._lost(before), *self._groundless(before, after), *self._split(), *self._turned(after)]
        unsound += yield from self._levelled(before)
        return (yield from splicer.take_sound(unsound, frame=any(map(self._is_close, self.units))))

    def _with_own_word_doubted(self, draft: Draft) -> Draft:
        """A plain draft that only copies its source vouches for nothing, so a word that no unit has is unchecked."""
        lent = [word for unit in self.units for word in words_of(unit.target)]
        own = [word.text for word in self._come if word.text in draft.text and not _among(word.text, lent)]
        return with_doubts(draft, own[:1]) if not draft.findings else draft

    def _is_close(self, unit: PastUnit, least: float = MEMORY.close) -> bool:
        return word_likeness(unit.source, self.plain.source) >= least

    @cached_property
    def _lender(self) -> PastUnit:
        """The unit that the steered draft owes most to."""
        return max(self.units, key=lambda unit: word_likeness(unit.target, self.steered.text))

    def _untranslated(self) -> Iterator[Change]:
        langs = self.writer.brief.source_lang, self.writer.brief.target_lang
        # A loan takes the target language's capitals and endings, and an untranslated word does not.
        copied = {word for unit in self.units for word in {*WORD.findall(unit.source)} & {*WORD.findall(unit.target)}}
        copied = set(map(fold, copied)) - set(words_of(self.plain.text))
        for word in self._come:
            if fold(word.text) in copied and is_foreign(word.text, *langs) and not _among(word.text, self.terms):
                yield word.change

    def _renamed(self) -> Iterator[Change]:
        """A name that the plain draft copies stays as it is, unless a unit has it too."""
        known = {word for unit in self.units for word in words_of(unit.source)} | set(words_of(self.steered.text))
        names = {word for word in WORD.findall(self.plain.source) if word[0].isupper() and fold(word) not in known}
        lang = self.writer.brief.source_lang
        return (word.change for word in self._sides[0] if word.text in names and not is_known(word.text.lower(), lang))

    def _split(self) -> Iterator[Change]:
        """A compound stays one word, unless a unit has its parts side by side."""
        for one, other in pairwise(self._sides[1]):
            pair = self.steered.text[one.span[0] : other.span[1]]
            if pair == f"{one.text} {other.text}" and not any(pair in unit.target for unit in self.units):
                compound = f"{regex.escape(fold(one.text))}.{{0,{_JOINT}}}{regex.escape(fold(other.text))}"
                yield from (one.change for old in self._gone if regex.fullmatch(compound, fold(old.text)))

    def _turned(self, after: WordAlignment) -> Iterator[Change]:
        """A word for "switch on" is none for "switch off", though a model may find it as likely."""
        source, lang = self.plain.source, self.writer.brief.source_lang
        for word, span in product(self._come, after.source_words):
            if after.share(word.span, span) > ALIGNMENT.translates:
                theirs = {
                    particle_of(unit.source, each.span(), lang)
                    for unit in self.units
                    if _among(word.text, words_of(unit.target))
                    for each in WORD.finditer(unit.source)
                    if is_same_word(each[0], source[slice(*span)])
                }
                if theirs and particle_of(source, span, lang) not in theirs:
                    yield word.change

    def _lost(self, before: WordAlignment) -> Iterator[Change]:
        """The source words whose translation went, with nothing in its place."""
        lang, source = self.writer.brief.source_lang, self.plain.source
        for word, old in self._uncovered(before, self._senseful_spans(before), self._gone):
            is_at_risk = not is_function_word(word, lang) or negators(word, lang)
            if (is_at_risk or self._is_new(word)) and not self._is_still_there(word, old):
                yield old.change
        # Where the sentence has one word for a close unit's other, as "off" for "on", even the smallest carries sense.
        swapped = {ours for theirs, ours in differences(self._lender.source, source) if WORD.fullmatch(theirs)}
        spans = [span for span in before.source_words if source[slice(*span)] in swapped]
        for word, old in self._uncovered(before, spans, _without(*self._sides)):
            if self._is_new(word) and not self._is_still_there(word, old):
                yield old.change

    def _is_new(self, word: str) -> bool:
        """Whether a source word is one by which the sentence differs from a close lender."""
        return self._is_close(self._lender) and not self._lender.holds(word)

    def _is_still_there(self, word: str, old: _Word) -> bool:
        """Whether a source word has another rendering, or is translated as freely as a near unit has it."""
        come, lender = [each.text for each in self._come], self._lender
        # Figures are the checks' business, and a compound may have taken the old word in.
        if word.isdecimal() or any(stem(old.text) in fold(each) for each in come):
            return True
        theirs, ours = (words_of(each.source).count(fold(word)) for each in (lender, self.plain))
        if self._is_close(lender) and theirs >= ours:
            # Of the unit's words that were not taken, is one this word's rendering rather than a missing word's?
            ties = [(self._closest([word], each), self._closest(self._only_in(lender), each)) for each in self._untaken]
            firmest = max((self._closest([word], each) for each in come), default=0.0)
            if any(own > max(other, MEMORY.firmer * firmest, MEMORY.bond) for own, other in ties):
                return False
            if self._is_close(lender, MEMORY.near) and all(own < other for own, other in ties):
                return True
        return any(self._renders(word, each) for each in come)

    @cached_property
    def _untaken(self) -> list[str]:
        lent = _senseful(self._lender.target, self.writer.brief.target_lang)
        return [word for word in lent if stem(word) not in fold(self.steered.text)]

    def _groundless(self, before: WordAlignment, after: WordAlignment) -> Iterator[Change]:
        """The new words that translate nothing which was left to translate."""
        source, spans = self.plain.source, self._senseful_spans(before)
        free = [word for word, _ in self._uncovered(before, spans, self._gone)]
        worded = [word.span() for word in WORD.finditer(self.plain.text)]  # A "§" leaves room for a word.
        skipped = [span for span in spans if before.coverage(span, worded) < EDITS.translated]
        framed = words_of(self._lender.target) if self._is_close(self._lender, MEMORY.near) else []
        for word in self._come:
            if is_function_word(word.text, self.writer.brief.target_lang) or fold(word.text) in framed:
                continue
            seen = [source[slice(*span)] for span in skipped if after.share(word.span, span) > ALIGNMENT.translates]
            is_part = any(len(word.text) >= _SHORTEST_PART and stem(word.text) in fold(old.text) for old in self._gone)
            if not is_part and not any(self._renders(each, word.text) for each in (*free, *seen)):
                yield word.change

    def _leaked(self) -> Task[list[Change]]:
        """The words that translate what only their unit's source has. Where counts leave that open, the model says."""
        own = _senseful(self.plain.source, self.writer.brief.source_lang)
        found, suspects = [], []
        for word in self._come:
            lenders = [unit for unit in (self._lender, *self.units) if fold(word.text) in words_of(unit.target)]
            if not lenders or _among(word.text, self.terms):
                continue
            unit, ours = lenders[0], self._closest(own, word.text)
            theirs = self._closest(self._only_in(unit), word.text, _WITNESSES)
            if theirs > max(MEMORY.firmer * ours, MEMORY.firm) or self._is_its_negator(word, unit):
                found.append(word.change)
            elif self._is_close(unit) and self._only_in(unit) and self._closest(self._only_in(unit), word.text) >= ours:
                suspects.append((word, unit))
        verdicts = yield from together(self._is_called_for(*each) for each in suspects)
        return [*found, *(word.change for (word, _), is_leak in zip(suspects, verdicts, strict=True) if is_leak)]

    def _levelled(self, before: WordAlignment) -> Task[list[Change]]:
        """The changes whose old words told the sentence from a close unit's source, and whose new ones do not.

        This shows what no count of words does: a plural, a tense, the "off" of "turn off".
        """
        lender, source, lang = self._lender, self.plain.source, self.writer.brief.source_lang
        own = {fold(word) for _, ours in differences(fold(lender.source), fold(source)) for word in words_of(ours)}
        spans = [span for span in before.source_words if fold(source[slice(*span)]) in own]
        # Attention does not show which words a small one bears on.
        is_diffuse = any(is_function_word(word, lang) for word in own)
        found = [each for each in changes(self.plain.text, self.steered.text) if each.is_swap]
        if not is_diffuse:
            found = [each for each in found if any(before.coverage(at, [each.old]) > EDITS.translated for at in spans)]
        if not found or not self._is_close(lender):
            return []
        texts = self.plain.text, self.steered.text
        old, old_there, new, new_there = yield from together(
            self.writer.score(each, text) for text in texts for each in (source, lender.source)
        )

        def is_levelled(change: Change) -> bool:
            was = old.within(*change.old) - old_there.within(*change.old)
            now = new.within(*change.new) - new_there.within(*change.new)
            return now < MEMORY.needs_word < was and was - now > MEMORY.leaks

        return list(filter(is_levelled, found))

    def _is_its_negator(self, word: _Word, unit: PastUnit) -> bool:
        """Counts tie a negator to nothing firmly, since each language has several."""
        brief = self.writer.brief
        theirs, ours = (len(negators(each.source, brief.source_lang) or ()) for each in (unit, self.plain))
        now, before = (len(negators(each.text, brief.target_lang) or ()) for each in (self.steered, self.plain))
        is_plain = any(each.is_plain for each in negators(word.text, brief.target_lang) or ())
        return is_plain and theirs > ours and now > before

    def _is_called_for(self, word: _Word, unit: PastUnit) -> Task[bool]:
        """Whether the model expects a word under the unit's source, and not under the new one."""
        if not self.writer.model.can_score:
            return _among(word.text, (yield from self._own_words(unit)))
        sources = unit.source, self.steered.source
        then, now = yield from together(self.writer.score(source, self.steered.text) for source in sources)
        return then.within(*word.span) - now.within(*word.span) > MEMORY.leaks

    def _overwritten(self) -> Task[list[Change]]:
        """A close unit was copied where the sentence has words of its own. This needs no alignment."""
        brief, lender = self.writer.brief, self._lender
        new, lent = _lacking(self.plain.source, lender.source, brief.source_lang), words_of(lender.target)
        is_copy = all(_among(word.text, lent) for word in self._come)
        is_short = _lacking(self.steered.text, lender.target, brief.target_lang) < new
        if not (self._gone and is_copy and is_short and self._is_close(self._lender)):
            return []
        own = yield from self._own_words(lender)
        return [word.change for word in self._gone if not _among(word.text, own)]

    def _own_words(self, unit: PastUnit) -> Task[list[str]]:
        """Those of the model's own translation of a unit, which shows where its source differs from the sentence."""
        return [word for draft in (yield from self.writer.write(unit.source))[:1] for word in words_of(draft.text)]

    def _renders(self, source_word: str, word: str) -> bool:
        """Whether the memory has a word, or a part of it, for a source word. One correction is enough."""
        for unit in self.units:
            if unit.entry.unit.is_correction and unit.holds(source_word) and _among(word, words_of(unit.target)):
                return True
        holders = [unit for unit in self.units if fold(word) in words_of(unit.target)][:_WITNESSES]
        sources = " ".join([self.plain.source, *(unit.source for unit in (self._lender, *holders))])
        rivals = _senseful(sources, self.writer.brief.source_lang)
        for part in word, *self._parts(word):
            share, cosine, _ = self.bonds.between(source_word, part)
            firmest = max(self._closest(rivals, part, _WITNESSES), MEMORY.bond)
            is_tied = share >= MEMORY.bond and MEMORY.outdone * cosine >= firmest
            if is_tied or is_same_word(source_word, part):
                return True
        return False

    def _parts(self, word: str) -> list[str]:
        """The units' words of which the search has made a new compound, if it has invented no other part."""
        lent = {each for unit in self.units for each in words_of(unit.target) if len(each) >= _SHORTEST_PART}
        parts = [] if _among(word, lent) else sorted(each for each in lent if stem(each) in fold(word))
        rests = regex.split("|".join(rf"{regex.escape(stem(part))}.{{0,{_JOINT}}}" for part in parts), fold(word))
        known = fold(" ".join([self.plain.text, *lent]))
        return parts if all(len(rest) < _SHORTEST_PART or stem(rest) in known for rest in rests) else []

    def _closest(self, source_words: Iterable[str], word: str, least_units: int = 1) -> float:
        """The cosine of a target word's firmest bond with any of them."""
        bonds = (self.bonds.between(each, word) for each in source_words)
        return max((bond.cosine for bond in bonds if bond.units >= least_units), default=0.0)

    def _only_in(self, unit: PastUnit) -> list[str]:
        own = words_of(self.plain.source)
        return [word for word in _senseful(unit.source, self.writer.brief.source_lang) if not _among(word, own)]

    @staticmethod
    def _uncovered(before: WordAlignment, spans: Sequence[Range], gone: Sequence[_Word]) -> Iterator[tuple[str, _Word]]:
        """The source words whose translation has mostly gone, each with the word that owed it most."""
        for span in spans if gone else ():
            owed = before.coverage(span, [word.span for word in gone])
            if owed >= max(MEMORY.glance, MEMORY.mostly * before.coverage(span)):
                yield before.source[slice(*span)], max(gone, key=lambda word: before.coverage(span, [word.span]))

    def _senseful_spans(self, alignment: WordAlignment) -> list[Range]:
        source, lang = alignment.source, self.writer.brief.source_lang
        return [span for span in alignment.source_words if not _is_grammar(source[slice(*span)], lang)]

    @cached_property
    def _sides(self) -> tuple[list[_Word], list[_Word]]:
        """The changed words, in the plain draft and in the steered one."""
        old, new = self.plain.text, self.steered.text
        found = changes(old, new)
        went = [_Word(each, word[0], word.span()) for each in found for word in WORD.finditer(old, *each.old)]
        return went, [_Word(each, word[0], word.span()) for each in found for word in WORD.finditer(new, *each.new)]

    @cached_property
    def _gone(self) -> list[_Word]:
        """The plain draft's words that carry sense, and did not merely move or take another ending."""
        return [word for word in _without(*self._sides) if not _is_grammar(word.text, self.writer.brief.target_lang)]

    @cached_property
    def _come(self) -> list[_Word]:
        words = _without(*reversed(self._sides))
        return [word for word in words if not _is_grammar(word.text, self.writer.brief.target_lang)]


def _without(words: Sequence[_Word], others: Sequence[_Word]) -> list[_Word]:
    return [word for word in words if not _among(word.text, (other.text for other in others))]


def _lacking(text: str, other: str, lang: str) -> int:
    """How many words of `text` that carry sense are not in `other`."""
    return (Counter(_senseful(text, lang)) - Counter(words_of(other))).total()


def _senseful(text: str, lang: str) -> list[str]:
    return [word for word in words_of(text) if not _is_grammar(word, lang)]


def _among(word: str, others: Iterable[str]) -> bool:
    return any(is_same_word(word, other) for other in others)


def _is_grammar(word: str, lang: str) -> bool:
    """Whether a word carries no sense of its own, as the function words "after", "very" and "not" do."""
    return frequency(word, lang) > MEMORY.grammar and not negators(word, lang)
