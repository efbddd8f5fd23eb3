"""One sentence from draft to checked result: terms, then bags, then its codes put back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ppnmt_cli.adaptation.alignment import align
from ppnmt_cli.adaptation.bags import Bags
from ppnmt_cli.adaptation.steering import Steering
from ppnmt_cli.adaptation.tasks import Task, together
from ppnmt_cli.adaptation.term_report import term_findings, term_uses
from ppnmt_cli.adaptation.terms import Terms
from ppnmt_cli.adaptation.writer import Draft, Model, Writer, is_of_like_length
from ppnmt_cli.checks import check_sentence
from ppnmt_cli.decoding.steering import OpenLoop
from ppnmt_cli.glossary.glossary import Glossary
from ppnmt_cli.segments import MARKER, Check, Finding, Segment, SentenceResult, TermUse
from ppnmt_cli.settings import Profile
from ppnmt_cli.text.prepare import Prepared, Sentence

_MENDED_BY_CAUTION = {Check.NUMBER, Check.LENGTH, Check.REPETITION, Check.PLACEHOLDER}


@dataclass(frozen=True)
class Outcome:
    text: str
    """With the segment's code markers."""
    result: SentenceResult


@dataclass(frozen=True)
class Adaptation:
    profile: Profile
    model: Model
    glossary: Glossary
    bags: Bags
    uses_segment_terms: bool = True

    def prepare(self, segment: Segment, cautious: bool = False) -> Prepared:
        def spare(text: str) -> list[tuple[int, int]]:
            return [(match.start, match.end) for match in self.glossary.match(text, segment.terms) if match.binding]

        return self.model.preparer.prepare(segment, spare=spare, cautious=cautious)

    def translate(self, sentence: Sentence, alternatives: int = 0) -> Task[Outcome]:
        """A sentence that comes out damaged is tried again in clauses, with its numbers masked."""
        outcome = yield from self._translate(sentence, alternatives)
        if not _damage(outcome) or not _has_whole_pairs(sentence):
            return outcome
        prepared = self.prepare(replace(sentence.segment, text=sentence.original), cautious=True)
        if [part.text for part in prepared.sentences] in ([], [sentence.text]):
            return outcome
        retried = self._join(sentence, prepared, (yield from together(map(self._translate, prepared.sentences))))
        return retried if _damage(retried) < _damage(outcome) else outcome

    def review(self, stored: SentenceResult, segment: Segment) -> SentenceResult:
        """A memory's translation is never changed, but it may be older than the glossary or the register."""
        source, target = stored.source, stored.target
        matches = self.glossary.match(source, segment.terms)
        findings = *term_findings(self.glossary, matches, target), *self.bags.findings(source, target)
        return replace(stored, terms=tuple(term_uses(self.glossary, matches, target)), findings=findings)

    def _translate(self, sentence: Sentence, alternatives: int = 0) -> Task[Outcome]:
        matches = self.glossary.match(sentence.text, sentence.segment.terms if self.uses_segment_terms else ())
        writer = Writer(self.model, sentence, tuple(target for match in matches for target in match.targets))
        settings = self.profile.decoding
        if self.bags.all and not settings.perturbation.closed_loop:
            words = self.bags.words(self.bags.all, sentence.text, lambda _, weight: weight)
            writer = replace(writer, standing_guide=OpenLoop(words, self.profile.strength))
        writer = replace(writer, warmup=settings.perturbation.warmup if self.bags.all else 0)
        terms = Terms(writer, self.glossary, matches, self.profile.injection == "append")
        steering = Steering(writer, terms, self.bags, settings)
        first, with_terms = yield from terms.translate()
        draft = yield from steering.steer(with_terms)
        if writer.standing_guide:
            steering.note(self.bags.all, replace(draft, text=""), draft)
        causes = (*terms.causes(first.text, with_terms.text), *steering.causes)
        outcome = yield from self._finish(writer, terms, draft)
        others = (yield from self._alternatives(writer, terms, draft, outcome, alternatives)) if alternatives else ()
        return Outcome(outcome.text, replace(outcome.result, causes=causes, alternatives=others))

    def _finish(self, writer: Writer, terms: Terms, draft: Draft) -> Task[Outcome]:
        sentence = writer.sentence
        restored = sentence.restore(draft.text, (yield from align(writer, draft.text)), writer.known_words)
        target = sentence.segment.display(restored.text)
        findings = [*restored.findings, *self._check(sentence, target), *terms.findings(draft.text)]
        if not draft.is_finished:
            findings.append(Finding(Check.LENGTH, "the model did not finish the sentence"))
        findings += self.bags.findings(sentence.text, draft.text)
        uses = tuple(_as_shown(use, target) for use in terms.uses(draft.text))
        return Outcome(restored.text, SentenceResult(sentence.source, target, terms=uses, findings=tuple(findings)))

    def _alternatives(
        self, writer: Writer, terms: Terms, draft: Draft, best: Outcome, count: int
    ) -> Task[tuple[str, ...]]:
        """The search's runners-up, put through the same bags and checks."""

        def complete(other: Draft) -> Task[Outcome]:
            steering = Steering(writer, terms, self.bags, self.profile.decoding)
            return (yield from self._finish(writer, terms, (yield from steering.revise(other))))

        drafts = yield from writer.write(draft.source, *terms.ban(), count=2 * count + 2)
        if sum(not terms.faults(other.text) for other in drafts) <= count:
            required = terms.requirements(draft.source)
            drafts += yield from writer.write(draft.source, *terms.ban(), required=required, count=2 * count + 2)
        drafts = [other for other in drafts if other.is_finished and is_of_like_length(other, draft)]
        results = [outcome.result for outcome in (yield from together(map(complete, drafts)))]
        sound = (each.target for each in results if not each.findings and each.target != best.result.target)
        return tuple(dict.fromkeys(sound))[:count]

    def _join(self, sentence: Sentence, prepared: Prepared, parts: Sequence[Outcome]) -> Outcome:
        text = prepared.assemble([part.text for part in parts])
        target, results = sentence.segment.display(text), [part.result for part in parts]
        findings = [finding for result in results for finding in result.findings]
        findings += [new for new in self._check(sentence, target) if all(new.check != old.check for old in findings)]
        causes = tuple(cause for result in results for cause in result.causes)
        terms = tuple(use for result in results for use in result.terms)
        return Outcome(text, SentenceResult(sentence.source, target, None, causes, terms, tuple(findings)))

    def _check(self, sentence: Sentence, target: str) -> list[Finding]:
        return check_sentence(sentence.source, target, self.profile.source, self.profile.target)


def _damage(outcome: Outcome) -> int:
    return sum(finding.check in _MENDED_BY_CAUTION for finding in outcome.result.findings)


def _has_whole_pairs(sentence: Sentence) -> bool:
    kinds = (sentence.segment.code(marker).kind for marker in MARKER.findall(sentence.original))
    depths = [0, *accumulate((kind == "open") - (kind == "close") for kind in kinds)]
    return min(depths) == depths[-1] == 0


def _as_shown(use: TermUse, target: str) -> TermUse:
    """Restoring may have put the term in capitals."""
    is_shouted = use.found and use.found not in target and use.found.upper() in target
    return replace(use, found=use.found.upper()) if use.found and is_shouted else use
