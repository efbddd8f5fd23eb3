"""Getting a sentence's terms and masks into its translation, by the lightest means that works."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ppnmt_cli.checks.review import check_sentence
from ppnmt_cli.checks.term_use import term_uses, with_figures
from ppnmt_cli.glossary.inject import append_terms, replace_terms, without_title_case
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import Found, find_terms
from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.de.nouns import nouns_of
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.models.model import Banned, Required
from ppnmt_cli.pipeline.terms.advice import take_advice
from ppnmt_cli.pipeline.terms.concord import Concord
from ppnmt_cli.pipeline.terms.constraints import term_requirements
from ppnmt_cli.pipeline.terms.fitting import Fitter
from ppnmt_cli.pipeline.terms.misfits import falls_back_to_source, is_among_untranslated, is_broken
from ppnmt_cli.pipeline.terms.scales import HARMLESS, SUSPECT, Scales, Weighed
from ppnmt_cli.pipeline.terms.senses import other_uses, seeming_copies
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding, Range

_BAN_ROUNDS = 3
_MOST_FORCED = 5
"""A search that must write more terms than this strings them together."""
_REWRITING = 3.0
"""Nats against a new translation, beside the draft with a few words changed."""


class Terms:
    def __init__(self, writer: Writer, glossary: Glossary, matches: Sequence[TermMatch], appends: bool) -> None:
        self.writer, self._glossary, self.matches, self._appends = writer, glossary, matches, appends
        self._source, self.source_lang, self._lang = writer.sentence.text, glossary.source_lang, glossary.target_lang
        self._binding = [match for match in matches if match.binding and match.targets]
        self._bans: list[str] = []
        self._brought_in: dict[TermMatch, str] = {}
        """Each with the model's own words for it, if they were found."""
        self._doubted: list[TermMatch] = []
        self._bans_stems = False
        """Set once the model has slipped past a ban, as by another ending."""

    def draft(self) -> Task[Draft]:
        """The model's first try."""
        can_read = self.writer.model.vocabulary.can_read
        readable = [replace(match, targets=tuple(filter(can_read, match.targets))) for match in self.matches]
        source = append_terms(self._source, readable) if self._appends else self._source
        return (yield from self.writer.write(source))[0]

    @property
    def _fitter(self) -> Fitter:
        return Fitter(self.writer, self._binding, self.source_lang, self._lang)

    @property
    def _concord(self) -> Concord:
        return Concord(self.writer, self._binding, self._brought_in, self.source_lang, self._lang)

    def enforce(self, draft: Draft) -> Task[Draft]:
        """The draft with its terms and masks in place, and without forbidden terms."""
        yield from self._reconsider(draft)
        for _ in range(_BAN_ROUNDS):
            forbidden = self._forbidden_forms(draft.text)
            if not forbidden and self._is_settled(draft):
                break
            self._bans_stems = bool(self._bans)
            self._bans += forbidden
            draft = yield from self._bring_in(draft)
            if not self._forbidden_forms(draft.text):
                break
        return replace(draft, text=self._with_capitals(draft.text))

    def restore_concord(self, draft: Draft) -> Task[Draft]:
        return replace(draft, text=(yield from self._concord.restore(draft.text)))

    def _with_capitals(self, text: str) -> str:
        """A contract's "Confidential Information" is a defined term, and "vertrauliche Informationen" are not."""
        for match, found in zip(self._binding, self._find(text), strict=True):
            is_defined = " " in match.source and match.source.istitle() and match.headword.istitle()
            if found and is_defined and all(" " in term and term.istitle() for term in match.targets):
                text = text[: found.start] + capitalised(found.text) + text[found.end :]
        return text

    def faults(self, text: str) -> int:
        missing = self._find(text).count(None) + self.writer.masks_missing(text)
        return missing + len(self._glossary.forbidden_in(text, self.matches))

    def places(self, text: str) -> list[Range]:
        return [(found.start, found.end) for found in self._find(text) if found]

    def requirements(self, source: str, spared: Sequence[TermMatch] = ()) -> list[Required]:
        required = term_requirements(self._source, source, self._binding, self._lang)
        return [*self.writer.mask_requirements(source), *(required[match] for match in required if match not in spared)]

    def ban(self) -> Banned:
        return Banned(tuple(self._bans), self._bans_stems)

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

    def _reconsider(self, draft: Draft) -> Task[None]:
        dropped = yield from other_uses(self._fitter, draft, self._missed(draft))
        heads = yield from seeming_copies(self._fitter, draft)
        self.matches = [replace(each, is_head=each in heads) for each in self.matches if each not in dropped]
        self._binding = [match for match in self.matches if match.binding and match.targets]

    def _bring_in(self, draft: Draft) -> Task[Draft]:
        """Three means, each dearer and rougher than the last: the terms replace the model's words in its draft; they
        replace their source words; the search is made to write them."""
        missed = self._missed(draft)
        offers = [self._as_injected(match) for match in missed]
        places = (yield from self._fitter.read(draft)).places
        own_words = {match: draft.text[place.start : place.end] for match, place in places.items()}
        self._brought_in = dict.fromkeys(missed, "") | own_words | self._brought_in
        flaws = partial(self._flaws, first=draft)
        scales = Scales(self.writer, draft, replace_terms(self._source, offers), len(missed), self._find, flaws)
        fit = partial(self._fitter.fit, with_terms=scales.with_terms)
        copied = [match for match in self._binding if any(match.targets == each.targets for each in missed)]
        swapped, is_done = draft, False
        if not self._bans and not self.writer.masks_missing(draft.text):
            swapped, is_clear = yield from fit(draft, copied)
            harm = yield from scales.weigh(swapped)
            if not scales.sound:
                swapped = draft
            is_done = is_clear and harm < HARMLESS and draft.text != self._source and self._has_faultless(scales)
        source = replace_terms(self._source, self._injectable(offers, swapped))
        if is_done:
            return replace(swapped, source=source)
        if source != draft.source:
            source = without_title_case(
                source, self._source, self._binding, draft.text == self._source, self.source_lang
            )
        if source != draft.source or self._bans:
            for new in (yield from self.writer.write(source, banned=self.ban()))[:1]:
                yield from scales.weigh((yield from fit(new, copied)).draft)
        if not self._has_faultless(scales) and (required := self._worth_requiring(source, scales)):
            is_forced = not self._is_complete(scales)
            for new in (yield from self.writer.write(source, banned=self.ban(), required=required))[:2]:
                yield from scales.weigh((yield from fit(new, copied)).draft, is_forced)
        best = self._best(scales, missed)
        # A verb or an adjective that replaced no other may be part of an idiom, as in "feel free".
        # So may a noun for which the model had an adverb, as in "by default".
        for match in self._missed(swapped):
            was_adverb = match in places and places[match].word_class in ("adverb", "adjective")
            if was_adverb or match.word_class in ("verb", "adjective"):
                self._doubted.append(match)
        # A later pass that writes the sentence again keeps the terms only if it is given them.
        return best if best == draft else replace(best, source=source)

    def _worth_requiring(self, source: str, scales: Scales) -> list[Required]:
        """Forced into a sentence that does without it, as "dürfen" does without "erlauben", a verb ousts another."""
        spared = [match for match, own in self._brought_in.items() if match.word_class == "verb" and not own]
        if len(self._binding) <= _MOST_FORCED:
            return self.requirements(source, spared)
        has_masks = any(not self.writer.masks_missing(each.draft.text) for each in scales.sound)
        return [] if has_masks else self.writer.mask_requirements(source)

    def _best(self, scales: Scales, missed: Sequence[TermMatch]) -> Draft:
        def rank(each: Weighed) -> tuple[int, int, int, float]:
            # There is nothing to spare in a draft that only copies the source.
            is_new = (each.draft.source != scales.first.source) == (scales.first.text != self._source)
            harm = each.harm + _REWRITING * is_new
            return self.faults(each.draft.text), len(self._missed(each.draft)), scales.flaws(each.draft), harm

        # The draft stands against any rewriting that brings in no more than it has.
        best = min([*scales.sound, Weighed(scales.first, -math.inf, False)], key=rank)
        if best.draft != scales.first and (best.is_forced or best.harm > SUSPECT):
            self._doubted += missed
        return best.draft

    def _has_faultless(self, scales: Scales) -> bool:
        return any(not self.faults(each.draft.text) for each in scales.sound)

    def _is_complete(self, scales: Scales) -> bool:
        """Whether the terms came in by gentler means, so that constraints were needed for the masks alone."""
        return any(None not in self._find(each.text) for each in (scales.first, *(one.draft for one in scales.sound)))

    def _missed(self, draft: Draft) -> list[TermMatch]:
        found = self._find(draft.text)
        return [match for match, each in zip(self._binding, found, strict=True) if not _suffices(match, each)]

    def _injectable(self, offers: Sequence[TermMatch], swapped: Draft) -> list[TermMatch]:
        """A verb that the model copies tends to break the sentence, so it is injected only if it replaced no other."""
        placed = {match.start for match in self._binding} - {match.start for match in self._missed(swapped)}
        readable = (match for match in offers if self.writer.model.vocabulary.can_read(match.targets[0]))
        return [match for match in readable if match.word_class != "verb" or match.start not in placed]

    def _as_injected(self, match: TermMatch) -> TermMatch:
        """The model cannot tell from a foreign word's dictionary form that the source had a plural or a participle."""
        term, form = match.targets[0], None
        if not language(self._lang).has_grammar:
            form = next(iter(common_forms(term, self._lang)), None) if match.how == "lemma" else None
        elif match.is_plural:
            form = language(self._lang).in_number(term, True)
        elif match.word_class == "verb" and language(self.source_lang).is_past_form(match.source):
            form = language(self._lang).participle_of(term)
        return replace(match, targets=(form or term,))

    def _flaws(self, draft: Draft, first: Draft) -> int:
        source = with_figures(self._source, self.matches, draft.text)
        langs = self.source_lang, self._lang
        flaws = check_sentence(source, draft.text, *langs)
        broken = (is_broken(*each, self._source, draft.text, first.text, langs) for each in self._newcomers(draft.text))
        is_copied = falls_back_to_source(self._source, draft.text, first.text, langs)
        return len(flaws) + sum(broken) + is_copied + (not draft.is_finished)

    def _newcomers(self, text: str) -> list[tuple[TermMatch, Found]]:
        present = zip(self._binding, self._find(text), strict=True)
        return [(match, found) for match, found in present if found and match in self._brought_in]

    def take_advice(self, draft: Draft) -> Task[Draft]:
        advice = [match for match in self.matches if not match.binding and match.targets and not self._appends]
        return (yield from take_advice(self.writer, draft, advice, self._lang))

    def findings(self, text: str) -> list[Finding]:
        """Terms that are there, but that the model would not write, or that came at a cost to the other words."""
        langs = self.source_lang, self._lang
        doubted = [
            f"“{match.targets[0]}”"
            for match, found in self._newcomers(text)
            if match in self._doubted or is_among_untranslated(match, found, self._source, text, langs)
        ]
        terms = ", ".join(dict.fromkeys(doubted))
        forced = [Finding(Check.TERM, f"check the wording around {terms}, which had to be forced in")] if terms else []
        return [*forced, *self._concord.findings(text)]


def _suffices(match: TermMatch, found: Found | None) -> bool:
    """A noun's form that changes the stem stands only where the source term is inflected too."""
    is_inflected = match.how == "lemma" or match.word_class in ("verb", "adjective")
    if found is None:
        return False
    declines_as_adjective = any(noun.is_adjectival for noun in nouns_of(found.text))
    return found.verbatim or is_inflected or " " in found.text or declines_as_adjective
