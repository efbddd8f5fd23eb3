"""Getting a sentence's terms and masks into its translation, by the lightest means that works."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress

from ppnmt_cli.checks.review import check_sentence
from ppnmt_cli.checks.term_use import term_uses
from ppnmt_cli.decoding.guide import Guide
from ppnmt_cli.decoding.requirements import Requirement
from ppnmt_cli.decoding.word_guides import StemBan, Words, WordSteering
from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.pipeline.term_forms import fit_forms, mend_stems
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Cause, Range
from ppnmt_cli.terms.inject import append_terms, replace_terms
from ppnmt_cli.terms.matches import TermMatch
from ppnmt_cli.terms.termbase import Glossary
from ppnmt_cli.terms.verify import Found, find_terms

_BAN_ROUNDS = 3
_CANDIDATES = 3
"""How many of a term's translations and forms are tried in the source."""
_VERBATIM_BONUS = 6.0
"""Nats in favour of a term's own spelling over a form that changes its stem, which a client's checker may miss."""
_ADVICE = 2
_ADVICE_BONUS = 1.0
_COPY_BONUS = 12.0
"""For advice on a word that the model merely copied."""


class Terms:
    def __init__(self, writer: Writer, glossary: Glossary, matches: Sequence[TermMatch], appends: bool) -> None:
        self.writer, self._glossary, self.matches, self._appends = writer, glossary, matches, appends
        self._source, self._lang = writer.sentence.text, glossary.target_lang
        self._binding = [match for match in matches if match.binding and match.targets]
        self._bans: list[str] = []
        self._bans_stems = False
        """Set once the model has slipped past a ban, as by another ending."""

    def draft(self) -> Task[Draft]:
        """The model's first try."""
        source = append_terms(self._source, self.matches) if self._appends else self._source
        return (yield from self.writer.write(source))[0]

    def enforce(self, draft: Draft) -> Task[Draft]:
        """The draft with its terms and masks in place, and without forbidden terms."""
        for _ in range(_BAN_ROUNDS):
            forbidden = self._forbidden_forms(draft.text)
            if not forbidden and self._is_settled(draft):
                break
            self._bans_stems = bool(self._bans)
            self._bans += forbidden
            draft = yield from self._bring_in(draft)
            if not self._forbidden_forms(draft.text):
                break
        return draft

    def faults(self, text: str) -> int:
        missing = self._find(text).count(None) + self.writer.masks_missing(text)
        return missing + len(self._glossary.forbidden_in(text, self.matches))

    def places(self, text: str) -> list[Range]:
        return [(found.start, found.end) for found in self._find(text) if found]

    def requirements(self, source: str) -> list[Requirement]:
        """Each term is tied to its translation where that was injected, and else to its source words."""
        requirements = self.writer.mask_requirements(source)
        for index, match in enumerate(self._binding):
            turn = sum(other.source == match.source for other in self._binding[:index])
            places = [(match.start, match.end)] if source == self._source else _places_of(match, source)
            positions = self.writer.positions(source, places[turn % len(places)]) if places else ()
            forms = [form for target in match.targets for form in (target, *common_forms(target, self._lang))]
            spellings = self.writer.spellings(*forms, *map(capitalised, forms))
            requirements.append(Requirement(_shortest(spellings), positions))
        return requirements

    def ban(self) -> list[Guide]:
        spellings = self.writer.spellings(*self._bans)
        if self._bans_stems:
            return [StemBan(spellings)]
        words = Words((), [(ids, math.inf) for ids in spellings])
        return [WordSteering(words, self.writer.model.vocabulary.word_breaks)] if spellings else []

    def causes(self, before: str, after: str) -> list[Cause]:
        causes = [
            Cause("term", f"{use.source} → {use.target}", (use.found,))
            for use in term_uses(self._glossary, self.matches, after)
            if use.found and after.count(use.found) > before.count(use.found)
        ]
        return causes + [Cause("term", f"not {word}", (word,)) for word in self._forbidden_forms(before)[::2]]

    def _find(self, text: str) -> list[Found | None]:
        return find_terms(self._binding, text, self._lang)

    def _is_settled(self, draft: Draft) -> bool:
        has_terms = all(map(_suffices, self._binding, self._find(draft.text)))
        return has_terms and not self.writer.masks_missing(draft.text)

    def _forbidden_forms(self, text: str) -> list[str]:
        """Each forbidden term as it stands in `text`, then as the glossary has it."""
        forms: list[str] = []
        for term in self._glossary.forbidden_in(text, self.matches):
            (found,) = find_terms([TermMatch(0, 0, "", "", (term,))], text, self._lang)
            forms += found.text if found else term, term
        return forms

    def _bring_in(self, draft: Draft) -> Task[Draft]:
        """Injection keeps a sentence fluent but loses the source term's number; constraints keep that but may
        misplace the term. Both are tried, and the model judges the results against both sources."""
        found = self._find(draft.text)
        missed = [match for match, each in zip(self._binding, found, strict=True) if not _suffices(match, each)]
        offers = [self._with_forms(match) for match in missed]
        injected = [replace_terms(self._source, offers, n) for n in range(_CANDIDATES)]
        sources = list(dict.fromkeys([*injected, draft.source]))
        if len(sources) == 2 and all(match.how != "lemma" for match in missed):
            free = (yield from self.writer.write(sources[0], *self.ban()))[:1]
            if free and self._is_plain_swap(free[0], draft, missed):
                return free[0]
        tries = yield from together(self._try(source, is_new=source != draft.source) for source in sources)
        drafts = list({each.text: each for each in [*chain.from_iterable(tries), draft]}.values())
        badness = list(map(self._badness, drafts))
        drafts = list(compress(drafts, (each == min(badness) for each in badness)))
        best = drafts[0]
        if len(drafts) > 1:
            merits = yield from together(self._merit(each, sources) for each in drafts)
            best = drafts[merits.index(max(merits))]
        best = replace(best, text=mend_stems(best.text, (match.targets[0] for match in missed), self._lang))
        if best.source == draft.source:
            return best
        found = find_terms(missed, best.text, self._lang)
        copied = [(each, match.targets) for match, each in zip(missed, found, strict=True) if each]
        fitted = yield from fit_forms(self.writer, best, copied, self._lang)
        return fitted if self.faults(fitted.text) <= self.faults(best.text) else best

    def _is_plain_swap(self, new: Draft, old: Draft, missed: Sequence[TermMatch]) -> bool:
        """Whether only the terms' own words changed, so that no other means could do better."""
        before, after = old.text.split(), new.text.split()
        room = sum(len(match.targets[0].split()) for match in missed)
        is_swap = len(before) == len(after) and sum(a != b for a, b in zip(before, after, strict=True)) <= room
        return is_swap and self._is_settled(new) and not self.faults(new.text)

    def _with_forms(self, match: TermMatch) -> TermMatch:
        """An inflected source term is tried with inflected translations too."""
        forms = common_forms(match.targets[0], self._lang) if match.how == "lemma" else ()
        return replace(match, targets=(*match.targets[: 2 if forms else None], *forms))

    def _try(self, source: str, is_new: bool) -> Task[list[Draft]]:
        free = (yield from self.writer.write(source, *self.ban()))[:1] if is_new or self._bans else []
        if free and self._is_settled(free[0]):
            return free
        return free + (yield from self.writer.write(source, *self.ban(), required=self.requirements(source)))[:2]

    def _badness(self, draft: Draft) -> tuple[bool, int, int]:
        flaws = check_sentence(self._source, draft.text, self._glossary.source_lang, self._lang)
        return not draft.is_finished, self.faults(draft.text), len(flaws)

    def _merit(self, draft: Draft, sources: Sequence[str]) -> Task[float]:
        *injected, own = yield from together(self.writer.score(source, draft.text) for source in sources)
        verbatim = sum(map(_suffices, self._binding, self._find(draft.text)))
        return own + max(injected, default=own) + _VERBATIM_BONUS * verbatim

    def take_advice(self, draft: Draft) -> Task[Draft]:
        """A dictionary's word is taken where the model finds it as good as its own, or had no word at all."""
        lang, advice = self._lang, [m for m in self.matches if not m.binding and m.targets and not self._appends]
        for match, found in zip(advice, find_terms(advice, draft.text, lang), strict=True):
            if found or match.source not in draft.source:
                continue
            start = draft.source.index(match.source)
            moved = replace(match, start=start, end=start + len(match.source))
            sources = dict.fromkeys(replace_terms(draft.source, [moved], n) for n in range(_ADVICE))
            tries = [each[0] for each in (yield from together(map(self.writer.write, sources)))]
            tries = [each for each in tries if find_terms([match], each.text, lang)[0]]
            own, *scores = yield from together(self.writer.score(self._source, each.text) for each in [draft, *tries])
            is_copied = match.source.islower() and match.how != "fuzzy" and match.source in draft.text.split()
            if tries and max(scores) + (_COPY_BONUS if is_copied else _ADVICE_BONUS) > own:
                draft = tries[scores.index(max(scores))]
        return draft


def _suffices(match: TermMatch, found: Found | None) -> bool:
    """A form that changes the stem stands without a second try only where the source term is inflected too."""
    return found is not None and (found.verbatim or match.how == "lemma")


def _places_of(match: TermMatch, source: str) -> list[Range]:
    lowered = source.lower()
    word = next((word.lower() for word in (*match.targets, match.source) if word.lower() in lowered), None)
    return [(at, at + len(word)) for at in range(len(source)) if lowered.startswith(word, at)] if word else []


def _shortest(spellings: Sequence[tuple[int, ...]]) -> tuple[tuple[int, ...], ...]:
    """An ending is the model's to add. A form counts only where it is tokenised otherwise than its stem."""
    known = set(spellings)
    return tuple(ids for ids in spellings if not any(ids[:end] in known for end in range(1, len(ids))))
