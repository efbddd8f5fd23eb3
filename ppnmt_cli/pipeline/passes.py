"""One sentence from draft to checked result. `Passes._run` is its whole way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ppnmt_cli.checks.review import Candidate, Reviewer
from ppnmt_cli.checks.term_use import unseen_uses
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.pipeline.bags.steering import BagSteering, under_bags
from ppnmt_cli.pipeline.context.revision import Context
from ppnmt_cli.pipeline.edits import is_of_like_length
from ppnmt_cli.pipeline.leaked_context import LeakDetector
from ppnmt_cli.pipeline.memory.retrieval import Retrieved, Retriever
from ppnmt_cli.pipeline.outcome import Outcome
from ppnmt_cli.pipeline.prompting import Prompter, briefed, chatter
from ppnmt_cli.pipeline.repair.repairer import Repairer, gaps
from ppnmt_cli.pipeline.second_reader import rated
from ppnmt_cli.pipeline.styles.loaded import Styles
from ppnmt_cli.pipeline.styles.objections import style_findings
from ppnmt_cli.pipeline.styles.writer import styled
from ppnmt_cli.pipeline.tag_projection import project_tags
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft, Setup, Typed, Writer
from ppnmt_cli.protect.prepare import Prepared
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Pair, Range, Segment, SentenceResult
from ppnmt_cli.settings import Profile


@dataclass(frozen=True)
class Passes:
    profile: Profile
    setup: Setup
    reviewer: Reviewer
    uses_segment_terms: bool = True
    retriever: Retriever | None = None
    styles: Styles = field(default_factory=Styles)
    context: Context = field(default_factory=Context)
    detector: LeakDetector = field(default_factory=LeakDetector)

    def prepare(self, segment: Segment, cautious: bool = False, longest: int | None = None) -> Prepared:
        def spare(text: str) -> list[Range]:
            matches = self.reviewer.glossary.match(text, segment.terms)
            return [(match.start, match.end) for match in matches if match.binding and not match.is_protected]

        names = [match.source for match in self.reviewer.glossary.match(segment.text) if match.is_protected]
        return self.setup.preparer.prepare(segment, spare=spare, names=names, cautious=cautious, longest=longest)

    def with_protected_terms(self, segment: Segment, text: str, results: list[SentenceResult]) -> list[SentenceResult]:
        """The results of a segment's sentences, with the entries that no sentence saw. `text` is its translation."""
        for use in unseen_uses(self.reviewer.glossary, segment.text, [use for each in results for use in each.terms]):
            results = results or [SentenceResult(segment.display().strip(), segment.display(text).strip())]
            at = next((at for at, result in enumerate(results) if use.source in result.source), 0)
            results[at] = replace(results[at], terms=(*results[at].terms, use))
        return results

    def after(self, context: tuple[Pair, ...]) -> "Passes":
        """The same passes for a sentence that follows `context`."""
        return replace(self, setup=replace(self.setup, brief=replace(self.setup.brief, context=context)))

    def translate(self, sentence: Sentence, alternatives: int = 0) -> Task[Outcome]:
        return self._in_context(sentence)._translate(sentence, alternatives)

    def _in_context(self, sentence: Sentence) -> "Passes":
        context = Context.of(self.profile, sentence, self.setup.brief.context, self.reviewer.bags, self._alone)
        reviewer = replace(self.reviewer, bags=self.reviewer.bags.without(context.gender_bags.values()))
        return replace(self, reviewer=reviewer, context=context)

    def _alone(self, source: str) -> Task[str]:
        """An earlier sentence once more, with no context. The model's answers for it are known by now."""
        sentences = self.prepare(Segment.build([source])).sentences
        alone = replace(self, setup=replace(self.setup, typed=Typed())).after(())
        outcomes = yield from together(map(alone.translate, sentences))
        return " ".join(outcome.result.target for outcome in outcomes)

    def _translate(self, sentence: Sentence, alternatives: int) -> Task[Outcome]:
        repairer = Repairer(self.setup.model, self.reviewer, self.prepare, self._run, self._writer)
        # A unit that is like the whole sentence would be unlike each of its clauses.
        is_cut_up = repairer.is_long(sentence) and not self._retrieve(sentence).close_units
        if is_cut_up and (in_clauses := (yield from repairer.translate_in_clauses(sentence, alternatives))):
            return in_clauses
        return (yield from repairer.repair(sentence, (yield from self._run(sentence, alternatives))))

    def write_on(self, sentence: Sentence) -> Task[Outcome]:
        """From the setup's typed opening. Nothing is mended, which would cut the sentence up or begin it anew."""
        past = self._retrieve(sentence)
        first = yield from past.steered_draft(self._terms_of(sentence, past).writer)
        return (yield from self._in_context(sentence)._run(sentence, first=first))

    def next_words(self, sentence: Sentence) -> Task[tuple[str, Sequence[TermMatch]]]:
        """As far as the setup's reach, under the memory and the styles alone. With the terms that are left to heed."""
        past = self._retrieve(sentence)
        terms = self._terms_of(sentence, past)
        draft = (yield from past.steered_draft(terms.writer)) or (yield from terms.draft())
        return draft.text, terms.matches

    def _retrieve(self, sentence: Sentence) -> Retrieved:
        return self.retriever.retrieve(sentence) if self.retriever else Retrieved(sentence)

    def _writer(self, sentence: Sentence) -> Writer:
        matches = self._matches(sentence) if self.setup.model.is_prompted else ()
        writer = self.setup.writer(sentence, self._retrieve(sentence).known_words)
        return styled(briefed(writer, matches), self.styles.learned)

    def _matches(self, sentence: Sentence) -> Sequence[TermMatch]:
        return self.reviewer.glossary.match(sentence.text, sentence.segment.terms if self.uses_segment_terms else ())

    def _run(self, sentence: Sentence, alternatives: int = 0, *, first: Draft | None = None) -> Task[Outcome]:
        """`first` is a draft that mending has written."""
        past = self._retrieve(sentence)
        terms = self._terms_of(sentence, past)
        steering = BagSteering(terms, self.reviewer.bags)
        prompter = Prompter(terms.writer, self.reviewer, terms.matches)

        answer = first or (yield from terms.draft())
        if (yield from self.detector.leaks(terms.writer, answer.text)):
            return (yield from self._without_context(sentence, alternatives))
        plain = yield from prompter.ask_again(answer)
        borrowed = yield from past.lend_wording(prompter, plain)
        first = yield from past.lend_terms(terms.writer, borrowed, terms.matches)
        advised = yield from terms.take_advice(first)
        with_terms = yield from terms.enforce(advised)
        labelled = yield from self.context.label(terms, with_terms)
        preferred = yield from steering.prefer(labelled)
        revised = yield from steering.revise(preferred)
        draft = yield from steering.drive_out(revised)
        draft = yield from self.context.revise(terms, labelled, draft)
        if draft.text != answer.text and (yield from self.detector.leaks(terms.writer, draft.text)):
            return (yield from self._without_context(sentence, alternatives))
        outcome = yield from self._restore_and_review(terms, draft, [unit.target for unit in past.units])

        causes = (*terms.causes(first.text, with_terms.text), *steering.causes(draft), *past.causes())
        causes += (*plain.causes, *draft.causes, *self.styles.prompt_causes(draft.text))
        causes = tuple(dict.fromkeys((*causes, *prompter.causes(draft))))
        doubts = dict.fromkeys((*first.findings, *with_terms.findings, *draft.findings))
        findings = (*outcome.result.findings, *doubts, *steering.findings(draft))
        others = yield from self._alternatives(terms, draft, outcome, alternatives)
        findings = tuple(replace(finding, message=sentence.unmasked(finding.message)) for finding in findings)
        result = replace(outcome.result, causes=causes, findings=findings, alternatives=others, prompt=draft.prompt)
        # The model dislikes every form that a bag or the context asks for, so its doubt is taken from before them.
        if not any(self.setup.typed):
            result = yield from rated(terms.writer, result, labelled.source, labelled.text)
        return Outcome(outcome.text, result)

    def _without_context(self, sentence: Sentence, alternatives: int) -> Task[Outcome]:
        return self.after(())._run(replace(sentence, segment=replace(sentence.segment, note="")), alternatives)

    def _terms_of(self, sentence: Sentence, past: Retrieved) -> Terms:
        glossary, bags = self.reviewer.glossary, self.reviewer.bags
        matches = self._matches(sentence)
        known_words = (*(target for match in matches for target in match.targets), *past.known_words)
        writer = styled(briefed(self.setup.writer(sentence, known_words), matches), self.styles.learned)
        return Terms(
            under_bags(writer, bags, self.profile.strength), glossary, matches, self.profile.injection == "append"
        )

    def _restore_and_review(self, terms: Terms, draft: Draft, taught: Sequence[str] = ()) -> Task[Outcome]:
        writer, sentence = terms.writer, terms.writer.sentence
        places = yield from project_tags(writer, draft.text)
        text, lost = sentence.restore(draft.text, places, writer.known_words)
        if any(self.setup.typed):  # An offer is checked once it has been taken.
            return Outcome(text, SentenceResult(sentence.source, sentence.segment.display(text)))
        findings = [*lost, *(yield from gaps(writer, draft, taught))]
        findings += chatter(writer, draft.text, taught)
        findings += yield from style_findings(self.styles.learned, writer, draft.source, draft.text)
        target = sentence.segment.display(text)
        candidate = Candidate(
            sentence.source,
            target,
            sentence.text,
            draft.text,
            terms.matches,
            findings,
            draft.is_finished,
            writer.known_words,
        )
        return Outcome(text, self.reviewer.review(candidate))

    def _alternatives(self, terms: Terms, draft: Draft, best: Outcome, count: int) -> Task[tuple[str, ...]]:
        """The search's runners-up, put through the same bags and checks."""

        def complete(other: Draft) -> Task[Outcome]:
            other = yield from self.context.label(terms, other)
            revised = yield from BagSteering(terms, self.reviewer.bags).revise(other)
            revised = yield from self.context.revise(terms, other, revised)
            return (yield from self._restore_and_review(terms, revised))

        if not count:
            return ()
        drafts = yield from terms.writer.write(draft.source, banned=terms.ban(), count=2 * count + 2)
        if sum(not terms.faults(other.text) for other in drafts) <= count:
            required = terms.requirements(draft.source)
            drafts += yield from terms.writer.write(
                draft.source, banned=terms.ban(), required=required, count=2 * count + 2
            )
        drafts = [other for other in drafts if other.is_finished and is_of_like_length(other, draft)]
        results = [outcome.result for outcome in (yield from together(map(complete, drafts)))]
        sound = (each.target for each in results if not each.findings and each.target != best.result.target)
        return tuple(dict.fromkeys(sound))[:count]
