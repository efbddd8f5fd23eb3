"""Getting a sentence's terms and masks into its translation, by the lightest means that works."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ppnmt_cli.checks.term_use import discordant, term_uses
from ppnmt_cli.glossary.inject import append_terms, places_in, replace_terms, without_title_case
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import Found, find_terms
from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import capitalised
from ppnmt_cli.models.model import Banned, Required
from ppnmt_cli.pipeline.edits import judge, swallowed
from ppnmt_cli.pipeline.terms.advice import take_advice
from ppnmt_cli.pipeline.terms.fitting import can_replace, decline_copy, replace_part, replace_word
from ppnmt_cli.pipeline.terms.places import Place, locate
from ppnmt_cli.pipeline.terms.senses import is_among_copies, is_in_name, is_stray_verb, may_mean_otherwise, reconsidered
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding, Range
from ppnmt_cli.thresholds import TERMS

_BAN_ROUNDS = 3
_NOT_APPLIED = "“{term}” is not used for “{source}”"
_DOUBTFUL_SENSE = "check that “{source}” means “{term}” here"
_NO_OBJECT = "check that “{term}” can stand without an object"
_AMONG_COPIES = "check the wording around “{term}”, which stands among untranslated words"
_WRITTEN_AGAIN = "check the wording around “{term}”, for which the sentence was translated again"


class _Attempt(NamedTuple):
    draft: Draft
    injected: frozenset[TermMatch] = frozenset()
    """The terms that its source holds."""


class Terms:
    def __init__(self, writer: Writer, glossary: Glossary, matches: Sequence[TermMatch], appends: bool) -> None:
        self.writer, self._glossary, self.matches, self._appends = writer, glossary, matches, appends
        self._source, self.source_lang, self._lang = writer.sentence.text, glossary.source_lang, glossary.target_lang
        self._bans: list[str] = []
        self._bans_stems = False
        """Set once the model has slipped past a ban, as by another ending."""

    @property
    def _binding(self) -> list[TermMatch]:
        return [match for match in self.matches if match.is_required]

    def draft(self) -> Task[Draft]:
        """The model's first try."""
        can_read = self.writer.model.vocabulary.can_read
        offered = (match for match in self.matches if not match.withheld)
        readable = [replace(match, targets=tuple(filter(can_read, match.targets))) for match in offered]
        source = append_terms(self._source, readable) if self._appends else self._source
        return (yield from self.writer.write(source))[0]

    def take_advice(self, draft: Draft) -> Task[Draft]:
        advice = [match for match in self.matches if not match.binding and match.targets and not self._appends]
        return (yield from take_advice(self.writer, draft, advice))

    def enforce(self, draft: Draft) -> Task[Draft]:
        """The draft with its terms and masks in place, and without forbidden terms.

        Three means, each dearer and rougher than the last: the terms replace the model's words in its draft; they
        replace their source words; the search is made to write them.
        """
        for match in self._binding:
            if match.source == self._source and match.how != "lemma" and draft.text not in match.targets:
                # A label that is the term alone needs no model, which would give it some ending.
                return replace(draft, text=replace_terms(self._source, [match]))
        self._update((yield from reconsidered(self.writer, draft, self._binding)))
        best = yield from self._swap_in(_Attempt(draft), may_withhold=True)
        for _ in range(_BAN_ROUNDS):
            if not self.faults(best.draft.text):
                break
            self._bans_stems = bool(self._bans)
            self._bans += self._forbidden_forms(best.draft.text)
            best = yield from self._write_again(best)
            if not self._forbidden_forms(best.draft.text):
                break
        return replace(best.draft, text=self._with_capitals(best.draft.text))

    def swap_in(self, draft: Draft) -> Task[Draft]:
        """Only the lightest of those means."""
        new = (yield from self._swap_in(_Attempt(draft))).draft
        return replace(new, text=self._with_capitals(new.text))

    def _update(self, changed: dict[TermMatch, TermMatch]) -> None:
        self.matches = [changed.get(match, match) for match in self.matches]

    def _swap_in(self, attempt: _Attempt, may_withhold: bool = False) -> Task[_Attempt]:
        """One term after the other, so that each is judged alone. Nouns come first, since other words follow them."""
        for match in sorted(self._binding, key=lambda match: match.word_class != "noun"):
            draft, injected = attempt
            place = (yield from locate(self.writer, draft, self._binding)).get(match)
            if isinstance(place, Found) and discordant(draft.text, [match], self._lang):
                attempt = _Attempt((yield from decline_copy(self.writer, draft, match, place)), injected)
            elif isinstance(place, Place):
                # A verb that the model copies tends to break its sentence, so the source keeps its own.
                injected |= {match} if match.word_class != "verb" else set()
                swapped = yield from self._swapped(draft, match, place, self._with_terms(injected))
                if isinstance(swapped, Draft):
                    attempt = _Attempt(swapped, injected)
                elif place.start < len(self.writer.setup.typed.opening):
                    self._update({match: replace(match, withheld="the translator has typed another word")})
                elif (
                    swapped and may_withhold and match.lexicon
                ):  # A term that came with its sentence was chosen for it.
                    self._update({match: replace(match, withheld=swapped)})
                    attempt = attempt._replace(draft=_with_finding(draft, f"{_NOT_APPLIED}: {swapped}", match))
        return attempt

    def _swapped(self, draft: Draft, match: TermMatch, place: Place, source: str) -> Task[Draft | str]:
        """The draft with the term for the model's own word, or else any reason why the entry does not apply."""
        if match.lexicon and is_in_name(self.writer, draft, match):
            return "it is part of a name here"
        if not can_replace(match, place, draft.text, self._lang):
            # A copy shows no class, and a model often makes a noun of an order.
            is_copy = draft.text[place.start : place.end] == match.source
            is_evidence = match.word_class != "verb" or (match.may_be and not is_copy)
            return "the translation has a word of another class for it" if is_evidence else ""
        new = yield from replace_word(self.writer, draft, match, place, source)
        if new and (yield from swallowed(self.writer, draft, new, place.rivals)):
            new = yield from replace_part(self.writer, draft, match, place, source)
            if not new:
                return ""
        if not new or len(self._missed(new.text)) >= len(self._missed(draft.text)):
            return "it does not fit the sentence, and may have another sense here"
        if match.lexicon and (yield from may_mean_otherwise(self.writer, draft, new, match, place)):
            new = _with_finding(new, _DOUBTFUL_SENSE, match)
        is_used_without_object = language(self.source_lang).is_used_without_object
        if match.word_class == "verb" and is_used_without_object(self._source, match.start, match.end):
            new = _with_finding(new, _NO_OBJECT, match)
        if is_among_copies(self.writer, draft.text, match, place, self._binding):
            new = _with_finding(new, _AMONG_COPIES, match)
        return new

    def _write_again(self, old: _Attempt) -> Task[_Attempt]:
        """The draft stands against any new translation that brings in no more than it has."""
        missed = self._missed(old.draft.text)
        injected, best = old.injected.union(missed), old
        source = self._with_terms(injected)
        if missed:
            is_copy = old.draft.text == self._source
            source = without_title_case(source, self._source, self._binding, is_copy, self.source_lang)
        for required in ([], self._worth_requiring(source, missed)):
            if not self.faults(best.draft.text) or not (required or self._bans or source != old.draft.source):
                continue
            written = yield from self.writer.write(source, banned=self.ban(), required=required)
            for new in written[: 2 if required else 1]:
                attempt = yield from self._swap_in(_Attempt((yield from self._declined(new, injected)), injected))
                if self.faults(attempt.draft.text) >= self.faults(best.draft.text):
                    continue
                gained = [match for match in missed if match not in self._missed(attempt.draft.text)]
                if any(is_stray_verb(self.writer, old.draft.text, attempt.draft.text, match) for match in gained):
                    continue
                if (yield from judge(self.writer, old.draft, attempt.draft, anew=True)).is_accepted:
                    again = replace(attempt.draft, findings=(*old.draft.findings, *attempt.draft.findings))
                    best = _Attempt(_with_finding(again, _WRITTEN_AGAIN, *gained), injected)
        return best

    def _declined(self, draft: Draft, injected: frozenset[TermMatch]) -> Task[Draft]:
        for match in (match for match in self._binding if match in injected):
            found = (yield from locate(self.writer, draft, self._binding)).get(match)
            if isinstance(found, Found):
                draft = yield from decline_copy(self.writer, draft, match, found)
        return draft

    def _worth_requiring(self, source: str, missed: Sequence[TermMatch]) -> list[Required]:
        """Forced into a sentence that does without it, as "dürfen" does without "erlauben", a verb ousts another."""
        if len(self._binding) > TERMS.most_forced or any(match.word_class == "verb" for match in missed):
            return self.writer.mask_requirements(source)
        return self.requirements(source)

    def _with_terms(self, injected: frozenset[TermMatch]) -> str:
        offers = (self._as_injected(match) for match in self._binding if match in injected)
        can_read = self.writer.model.vocabulary.can_read
        return replace_terms(self._source, [offer for offer in offers if can_read(offer.targets[0])])

    def _as_injected(self, match: TermMatch) -> TermMatch:
        """The model cannot tell from a foreign word's dictionary form that the source had a plural or a participle."""
        term, form, grammar = match.targets[0], None, language(self._lang)
        if not grammar.has_grammar:
            form = next(iter(common_forms(term, self._lang)), None) if match.how == "lemma" else None
        elif match.is_plural:
            form = grammar.in_number(term, True)
        elif match.word_class == "verb" and language(self.source_lang).is_past_form(match.source):
            form = grammar.participle_of(term)
        return replace(match, targets=(form or term,))

    def _with_capitals(self, text: str) -> str:
        """A contract's "Confidential Information" is a defined term, and "vertrauliche Informationen" are not."""
        for match, found in zip(self._binding, self._find(text), strict=True):
            is_defined = " " in match.source and match.source.istitle() and match.headword.istitle()
            if found and is_defined and all(" " in term and term.istitle() for term in match.targets):
                text = text[: found.start] + capitalised(found.text) + text[found.end :]
        return text

    def faults(self, text: str) -> int:
        missing = len(self._missed(text)) + self.writer.masks_missing(text)
        return missing + len(self._glossary.forbidden_in(text, self.matches))

    def places(self, text: str) -> list[Range]:
        return [(found.start, found.end) for found in self._find(text) if found]

    def requirements(self, source: str) -> list[Required]:
        """Each term is tied to its translation where that was injected into `source`, and else to its own words."""
        required = self.writer.mask_requirements(source)
        for match, span in zip(self._binding, places_in(source, self._source, self._binding), strict=True):
            forms = [form for target in match.targets for form in (target, *common_forms(target, self._lang))]
            required.append(Required(tuple(dict.fromkeys([*forms, *map(capitalised, forms)])), span))
        return required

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

    def _missed(self, text: str) -> list[TermMatch]:
        return [match for match, found in zip(self._binding, self._find(text), strict=True) if not found]

    def _forbidden_forms(self, text: str) -> list[str]:
        """Each forbidden term as it stands in `text`, then as the glossary has it."""
        forms: list[str] = []
        for term in self._glossary.forbidden_in(text, self.matches):
            (found,) = find_terms([TermMatch(0, 0, "", "", (term,))], text, self._lang)
            forms += found.text if found else term, term
        return forms


def _with_finding(draft: Draft, message: str, *matches: TermMatch) -> Draft:
    findings = (Finding(Check.TERM, message.format(source=each.source, term=each.targets[0])) for each in matches)
    return replace(draft, findings=(*draft.findings, *findings))
