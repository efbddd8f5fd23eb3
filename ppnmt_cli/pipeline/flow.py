"""Segments in, translations out, in order: under one profile, a window of sentences at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from ppnmt_cli.checks.review import Reviewer
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.pipeline.outcome import Outcome
from ppnmt_cli.pipeline.passes import Passes
from ppnmt_cli.pipeline.recollection import Recollector
from ppnmt_cli.pipeline.writer import Model
from ppnmt_cli.profiles.speakers import speaker_key, speaker_profiles
from ppnmt_cli.protect.prepare import Prepared, Preparer
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.protect.typography import Typography
from ppnmt_cli.rules.bags import Bags
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Cause, Segment, SentenceResult, Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.terms.termbase import Glossary

WINDOW = 256
"""Sentences that are translated together: enough to fill batches of like length, and a bound on memory."""


@dataclass
class _Waiting:
    """A segment in its window."""

    segment: Segment
    remembered: Translation | None = None
    prepared: Prepared = field(default_factory=Prepared)


class Pipeline:
    def __init__(
        self,
        profile: Profile,
        engine: Engine,
        stock_engine: Engine,
        glossary_of: Callable[[Profile], Glossary],
        memory: Memory,
    ) -> None:
        """`stock_engine` is the model without the profile's adapter, for the unadapted translation."""
        self.profile, self.model_name = profile, engine.checkpoint.name
        self._engine, self._stock_engine, self._memory = engine, stock_engine, memory
        pair = profile.source, profile.target
        typography = Typography(*pair, memory.sample_of_targets()) if profile.typography else None
        preparer = Preparer(*pair, engine.vocabulary, profile.protect, typography)
        model = Model(engine.vocabulary, preparer, engine.checkpoint.prefix(*pair), profile.decoding)
        steers = profile.memory_strength > 0 and len(memory) > 0
        recollector = Recollector(memory, model, profile.memory_strength, profile.source) if steers else None

        def passes(own: Profile) -> Passes:
            reviewer = Reviewer(glossary_of(own), Bags(own.bags, own.strength, own.target, own.source))
            return Passes(own, model, reviewer, recollector=recollector)

        self._adapted = passes(profile)
        self._speakers = {key: passes(own) for key, own in speaker_profiles(profile).items()}
        no_profile = Reviewer(Glossary((), *pair), Bags((), 0, profile.target))
        self._unadapted = Passes(profile, model, no_profile, uses_segment_terms=False)

    def translate(
        self, segments: Iterable[Segment | str] | str, *, unadapted: bool = False, alternatives: int = 0
    ) -> Iterator[Translation]:
        """One translation for each segment. A string is one segment, and `segments` is read a window ahead."""
        for window in self._windows([segments] if isinstance(segments, str) else segments):
            self._engine.headway.begin_window(len(window), has_terms=bool(self.profile.glossaries))
            sentences = [sentence for waiting in window for sentence in waiting.prepared.sentences]
            outcomes = _complete(self._engine, [self._sentence(each, alternatives) for each in sentences])
            plain = _complete(self._stock_engine, list(map(self._unadapted.translate, sentences if unadapted else ())))
            start = 0
            for waiting in window:
                end = start + len(waiting.prepared.sentences)
                yield waiting.remembered or self._assemble(waiting, outcomes[start:end], plain[start:end], unadapted)
                start = end

    def _passes(self, segment: Segment) -> Passes:
        return self._speakers.get(speaker_key(segment.speaker), self._adapted)

    def _windows(self, segments: Iterable[Segment | str]) -> Iterator[list[_Waiting]]:
        window: list[_Waiting] = []
        size = 0
        for before, segment, after in _with_neighbours(segments):
            waiting = _Waiting(segment, self._remember(segment, before, after))
            if not waiting.remembered:
                waiting.prepared = self._passes(segment).prepare(segment)
            window.append(waiting)
            size += len(waiting.prepared.sentences) or 1
            if size >= WINDOW:
                yield window
                window, size = [], 0
        yield window

    def _remember(self, segment: Segment, before: str = "", after: str = "") -> Translation | None:
        if not (found := self._memory.exact(segment, before, after)):
            return None
        reviewer = self._passes(segment).reviewer
        reviewed = (reviewer.review_stored(each.source, each.target, segment) for each in found.sentences)
        return replace(found, sentences=tuple(reviewed))

    def _sentence(self, sentence: Sentence, alternatives: int) -> Task[Outcome]:
        found = self._remember(replace(sentence.segment, text=sentence.original))
        if not found:
            return (yield from self._steered(sentence, alternatives))
        match = found.memory_match
        cause = Cause("memory", match.memory if match else "", tuple(found.target.split()), match)
        terms = tuple(use for each in found.sentences for use in each.terms)
        return Outcome(found.text, SentenceResult(sentence.source, found.target, None, (cause,), terms, found.findings))

    def _steered(self, sentence: Sentence, alternatives: int) -> Task[Outcome]:
        """The source, the glossary and the register win over the client's past wording."""
        passes = self._passes(sentence.segment)
        outcome = yield from passes.translate(sentence, alternatives)
        if not outcome.result.findings or not any(cause.kind == "memory" for cause in outcome.result.causes):
            return outcome
        plain = yield from replace(passes, recollector=None).translate(sentence, alternatives)
        return plain if len(plain.result.findings) < len(outcome.result.findings) else outcome

    def _assemble(
        self, waiting: _Waiting, outcomes: Sequence[Outcome], plain: Sequence[Outcome], unadapted: bool
    ) -> Translation:
        segment, results, before = waiting.segment, [outcome.result for outcome in outcomes], None
        if unadapted:
            results = [replace(new, unadapted=old.result.target) for new, old in zip(results, plain, strict=True)]
            before = segment.display(waiting.prepared.assemble([outcome.text for outcome in plain]))
        text = waiting.prepared.assemble([outcome.text for outcome in outcomes])
        match = self._memory.closest(segment) if outcomes else None
        return Translation(segment, text, tuple(results), "model" if outcomes else "copy", before, match)


def _with_neighbours(segments: Iterable[Segment | str]) -> Iterator[tuple[str, Segment, str]]:
    """Each segment between the words of the one before and the one after."""
    built = (Segment.build([each]) if isinstance(each, str) else each for each in segments)
    before = ""
    for segment, following in pairwise(chain(built, [Segment("")])):
        yield before, segment, plain_text(following.parts())
        before = plain_text(segment.parts())


def _complete(engine: Engine, tasks: Sequence[Task[Outcome]]) -> list[Outcome]:
    """In parts, since one segment may hold any number of sentences."""
    outcomes: list[Outcome] = []
    for start in range(0, len(tasks), 2 * WINDOW):
        outcomes += engine.complete(together(tasks[start : start + 2 * WINDOW]))
    return outcomes
