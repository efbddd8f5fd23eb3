"""Second tries for a sentence that came out damaged. Only what none of them mends is flagged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ppnmt_cli.checks.amounts.rewording import wordings_for_lost
from ppnmt_cli.checks.coverage import check_own
from ppnmt_cli.checks.review import Reviewer
from ppnmt_cli.checks.risk import rated_by_parts
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Model, Required
from ppnmt_cli.pipeline.edits import judge_repair
from ppnmt_cli.pipeline.outcome import Outcome
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.protect.prepare import Prepared
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Finding, Segment, SentenceResult
from ppnmt_cli.thresholds import CHECKS

_VALUES = {Check.NUMBER, Check.UNIT}
_CUT_OR_PADDED = {Check.OMISSION, Check.ADDITION, Check.LENGTH, Check.REPETITION}
_DAMAGE = _VALUES | _CUT_OR_PADDED | {Check.NEGATION, Check.PLACEHOLDER, Check.UNTRANSLATED, Check.CHATTER}
_IN_EVERY_HYPOTHESIS = {Check.PLACEHOLDER, Check.UNTRANSLATED, Check.CHATTER}
_MENDED_BY_CAUTION = {Check.NUMBER, Check.LENGTH, Check.REPETITION, Check.PLACEHOLDER}
_LEAST_WORDS = 4
"""A shorter sentence is not read for omissions."""
_SHORT_TOKENS = 40
"""Up to this length other hypotheses are tried. Those of a longer sentence differ only in their last words."""
_HYPOTHESES, _TRIED = 4, 2
_LONG_TOKENS = 80
"""Models cut so many longer sentences short that a try at the whole is mostly wasted."""
_REGAINED = 6
"""Characters that a translation must grow by, if it is to have mended an omission rather than hidden it."""

Remedy = Callable[[Sentence, Outcome], Task[list[Outcome]]]


class Prepare(Protocol):
    def __call__(self, segment: Segment, cautious: bool = False, longest: int | None = None) -> Prepared: ...


class Run(Protocol):
    def __call__(self, sentence: Sentence, alternatives: int = 0, *, first: Draft | None = None) -> Task[Outcome]: ...


def gaps(writer: Writer, draft: Draft, taught: Sequence[str]) -> Task[list[Finding]]:
    """The omissions and additions of a draft, by the model's attention. `taught` are the memory's targets."""
    sentence = writer.sentence
    source = sentence.text if "<def>" in draft.source else draft.source
    if len(WORD.findall(source)) < _LEAST_WORDS or not writer.can_read(source, draft.text):
        return []
    return list(check_own((yield from writer.read(source, draft.text)), taught))


@dataclass(frozen=True)
class Repairer:
    model: Model
    reviewer: Reviewer
    prepare: Prepare
    run: Run
    """All passes over a sentence, from the model's first draft or from a given one."""
    writer: Callable[[Sentence], Writer]

    def is_long(self, sentence: Sentence) -> bool:
        return self._size(sentence) > _LONG_TOKENS and not self.model.is_prompted

    def translate_in_clauses(self, sentence: Sentence, alternatives: int) -> Task[Outcome | None]:
        """For a long sentence. None if it has no clause border."""

        def translate(part: Sentence) -> Task[Outcome]:
            return (yield from self.repair(part, (yield from self.run(part, alternatives))))

        if not (prepared := self._parts(sentence, longest=_LONG_TOKENS)):
            return None
        parts = yield from together(map(translate, prepared.sentences))
        whole = self._join(sentence, prepared, parts)
        others = (
            whole.result.target.replace(part.result.target, other, 1)
            for part in parts
            for other in part.result.alternatives
        )
        kept = tuple(other for other in others if other != whole.result.target)[:alternatives]
        return replace(whole, result=replace(whole.result, alternatives=kept))

    def repair(self, sentence: Sentence, outcome: Outcome) -> Task[Outcome]:
        best = outcome
        for remedy in self._remedies(sentence, _checks(outcome)):
            if not _checks(best) & _DAMAGE:
                break
            for candidate in (yield from remedy(sentence, best)):
                if _is_less_damaged(candidate, best):
                    is_accepted = yield from judge_repair(self.writer(sentence), best.result, candidate.result)
                    best = candidate if is_accepted else best
        others = tuple(other for other in outcome.result.alternatives if other != best.result.target)
        return replace(best, result=replace(best.result, alternatives=others))

    def _remedies(self, sentence: Sentence, checks: set[Check]) -> list[Remedy]:
        """The gentlest first."""
        remedies: list[Remedy] = []
        if checks & _VALUES:
            remedies.append(self._with_amounts_given)
        if checks & _DAMAGE - _IN_EVERY_HYPOTHESIS and self._size(sentence) <= _SHORT_TOKENS:
            remedies.append(self._other_hypotheses)
        if checks & (_CUT_OR_PADDED | {Check.NEGATION, Check.UNTRANSLATED}):
            remedies.append(self._in_halves)
        if checks & _MENDED_BY_CAUTION:
            remedies.append(self._cautiously)
        return remedies

    def _size(self, sentence: Sentence) -> int:
        return self.model.vocabulary.count_tokens(sentence.text)

    def _with_amounts_given(self, sentence: Sentence, outcome: Outcome) -> Task[list[Outcome]]:
        """The source holds "900 Fuß" for "900 feet", and the search must copy it."""
        pair = self.reviewer.glossary.source_lang, self.reviewer.glossary.target_lang
        writer, source, given = self.writer(sentence), sentence.text, []
        for words, wording in wordings_for_lost(sentence.source, outcome.result.target, *pair):
            if source.count(words) == 1 and self.model.vocabulary.carries(wording):
                keeps_stop = words.endswith(".") and source.endswith(words)
                source = source.replace(words, wording + "." * keeps_stop)
                given.append(wording)
        if not given:
            return []
        places = [(source.find(wording), source.find(wording) + len(wording)) for wording in given]
        required = [Required((wording,), place) for wording, place in zip(given, places, strict=True)]
        free, bound = yield from together([writer.write(source), writer.write(source, required=required)])
        return (yield from self._from_drafts(sentence, outcome, [*free[:1], *bound[:1]]))

    def _other_hypotheses(self, sentence: Sentence, outcome: Outcome) -> Task[list[Outcome]]:
        drafts = yield from self.writer(sentence).write(sentence.text, count=_HYPOTHESES)
        return (yield from self._from_drafts(sentence, outcome, drafts))

    def _from_drafts(self, sentence: Sentence, outcome: Outcome, drafts: Sequence[Draft]) -> Task[list[Outcome]]:
        """Only drafts that the checks without a model let pass go through the other passes."""
        sound = [
            draft
            for draft in drafts
            if draft.is_finished
            and not self.reviewer.compare(sentence.text, draft.text)
            and _regains(draft.text, outcome)
        ]
        return (yield from together(self.run(sentence, first=draft) for draft in sound[:_TRIED]))

    def _in_halves(self, sentence: Sentence, outcome: Outcome) -> Task[list[Outcome]]:
        return (yield from self._in_parts(sentence, longest=int(CHECKS.larger_part * self._size(sentence))))

    def _cautiously(self, sentence: Sentence, outcome: Outcome) -> Task[list[Outcome]]:
        """In short clauses, with numbers and signs masked."""
        return (yield from self._in_parts(sentence, cautious=True))

    def _in_parts(self, sentence: Sentence, cautious: bool = False, longest: int | None = None) -> Task[list[Outcome]]:
        if not (prepared := self._parts(sentence, cautious, longest)):
            return []
        parts = yield from together(map(self.run, prepared.sentences))
        return [self._join(sentence, prepared, parts)]

    def _parts(self, sentence: Sentence, cautious: bool = False, longest: int | None = None) -> Prepared | None:
        """None where the model would be given the same again."""
        if not sentence.segment.has_whole_pairs(sentence.original):
            return None
        prepared = self.prepare(replace(sentence.segment, text=sentence.original), cautious, longest)
        return None if [part.text for part in prepared.sentences] in ([], [sentence.text]) else prepared

    def _join(self, sentence: Sentence, prepared: Prepared, parts: Sequence[Outcome]) -> Outcome:
        text = prepared.assemble([part.text for part in parts])
        target, results = sentence.segment.display(text), [part.result for part in parts]
        findings = [finding for result in results for finding in result.findings]
        known = {Check.UNTRANSLATED, *(finding.check for finding in findings)}
        findings += [new for new in self.reviewer.compare(sentence.source, target) if new.check not in known]
        causes = tuple(cause for result in results for cause in result.causes)
        terms = tuple(use for result in results for use in result.terms)
        prompt = tuple(message for result in results for message in result.prompt)
        whole = SentenceResult(sentence.source, target, None, causes, terms, tuple(findings), (), prompt)
        return Outcome(text, rated_by_parts(whole, results))


def _checks(outcome: Outcome) -> set[Check]:
    return {finding.check for finding in outcome.result.findings}


def _regains(text: str, old: Outcome) -> bool:
    checks = _checks(old)
    is_only_short = Check.OMISSION in checks and not checks & {Check.ADDITION, Check.REPETITION}
    return not is_only_short or len(text) >= len(old.result.target) + _REGAINED


def _is_less_damaged(new: Outcome, old: Outcome) -> bool:
    damage, before = (sum(finding.check in _DAMAGE for finding in each.result.findings) for each in (new, old))
    return damage < before and _regains(new.result.target, old)
