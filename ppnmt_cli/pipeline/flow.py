"""Segments in, translations out, in order: under one profile, a window of sentences at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from ppnmt_cli.checks.scope import Scope
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.pipeline.context.history import History, contexts
from ppnmt_cli.pipeline.kept_results import KeptResults, Placed
from ppnmt_cli.pipeline.outcome import Outcome
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Cause, Pair, Segment, SentenceResult, Translation
from ppnmt_cli.settings import Profile

if TYPE_CHECKING:
    from ppnmt_cli.pipeline.completion import Completion
    from ppnmt_cli.pipeline.loaded_profile import LoadedProfile
    from ppnmt_cli.pipeline.styles.loaded import Styles
    from ppnmt_cli.protect.prepare import Prepared
    from ppnmt_cli.protect.restore import Sentence

WINDOW = 512
"""Sentences that are translated together: enough to fill batches of like length, and a bound on memory."""


@dataclass
class _Waiting:
    """A segment in its window."""

    placed: Placed
    result: Translation | None
    """At first, only what the cache or the memory has."""
    is_kept: bool
    prepared: "Prepared | None" = None


class Pipeline:
    def __init__(
        self,
        profile: Profile,
        engine: Engine,
        stock_engine: Engine,
        glossary_of: Callable[[Profile], Glossary],
        styles_of: Callable[[Profile], "Styles"],
        memory: Memory,
        kept: KeptResults | None = None,
    ) -> None:
        """`stock_engine` is the model without the profile's adapter, for the unadapted translation."""
        self.profile, self.model_name = profile, engine.model.name
        self.scope = Scope(profile.source, profile.target, engine.model.can_score and engine.model.can_align)
        self.beam = profile.decoding.beam or engine.model.default_beam
        self._engine, self._stock_engine, self._memory = engine, stock_engine, memory
        self._glossary_of, self._styles_of, self._kept = glossary_of, styles_of, kept
        if not (kept and kept.has_served):
            self._loaded  # noqa: B018  What is wrong with the profile is said before any text is read.

    @cached_property
    def _loaded(self) -> "LoadedProfile":
        from ppnmt_cli.pipeline.loaded_profile import LoadedProfile

        return LoadedProfile(self.profile, self._engine.model, self._glossary_of, self._styles_of, self._memory)

    def translate(
        self,
        segments: Iterable[Segment | str] | str,
        *,
        unadapted: bool = False,
        alternatives: int = 0,
        history: History | None = None,
    ) -> Iterator[Translation]:
        """One translation for each segment. A string is one segment, and `segments` is read a window ahead.

        With a `history`, the segments are the next ones of its text. Without, none is another's context.
        """
        options = unadapted, alternatives
        places = _with_neighbours([segments] if isinstance(segments, str) else segments, history, self.profile.context)
        looked_up = self._kept.look_up(places, options) if self._kept else ((placed, None) for placed in places)
        for window in self._windows(looked_up):
            self._engine.progress.begin_window(len(window), has_terms=bool(self.profile.glossaries))
            self._review_matches([waiting for waiting in window if not waiting.is_kept])
            if unanswered := [(waiting, waiting.prepared) for waiting in window if waiting.prepared]:
                self._answer(unanswered, unadapted, alternatives)
            if self._kept:
                self._kept.keep(
                    {each.placed: each.result for each in window if each.result and not each.is_kept}, options
                )
            yield from (waiting.result for waiting in window if waiting.result)

    def complete(self, segment: Segment, typed: str, avoided: tuple[str, ...] = ()) -> str:
        """The rest of the sentence that a typed beginning of the segment's translation ends in."""
        completion = self._completion(segment, typed)
        return self._engine.complete(completion.rest(avoided)) if completion else ""

    def next_words(self, segment: Segment, typed: str, known: Sequence[str] = ()) -> str:
        """A quick beginning of `complete`, or nothing. `known` are earlier wordings under this profile."""
        completion = self._completion(segment, typed)
        return self._engine.complete(completion.next_words(known)) if completion else ""

    def _completion(self, segment: Segment, typed: str) -> "Completion | None":
        from ppnmt_cli.pipeline.completion import Completion

        passes = self._loaded.passes(segment)
        prepared = passes.prepare(segment)
        before = History().advance(segment, self.profile.context)
        own = list(contexts(before, segment, prepared, self.profile, self._memory))
        return Completion.of(passes, segment, prepared, own, typed)

    def _windows(self, looked_up: Iterable[tuple[Placed, Translation | None]]) -> Iterator[list[_Waiting]]:
        window: list[_Waiting] = []
        size = 0
        for placed, kept in looked_up:
            before, segment, after, _ = placed
            waiting = _Waiting(
                placed, kept or self._remember(segment, placed.context, before, after), is_kept=bool(kept)
            )
            if not waiting.result:
                waiting.prepared = self._loaded.passes(segment).prepare(segment)
            window.append(waiting)
            size += max(len(waiting.prepared.sentences), 1) if waiting.prepared else 1
            if size >= WINDOW:
                yield window
                window, size = [], 0
        yield window

    def _review_matches(self, window: Sequence[_Waiting]) -> None:
        matches = [(waiting, waiting.result) for waiting in window if waiting.result]
        tasks = (self._loaded.review_match(match) for _, match in matches)
        for (waiting, _), reviewed in zip(matches, self._engine.complete(together(tasks)), strict=True):
            waiting.result = reviewed

    def _answer(self, unanswered: Sequence[tuple[_Waiting, "Prepared"]], unadapted: bool, alternatives: int) -> None:
        def in_context(memory: Memory | None) -> Iterator[tuple["Sentence", tuple[Pair, ...]]]:
            for waiting, prepared in unanswered:
                own = contexts(waiting.placed.context, waiting.placed.segment, prepared, self.profile, memory)
                yield from zip(prepared.sentences, own, strict=True)

        outcomes = _complete(self._engine, [self._sentence(*each, alternatives) for each in in_context(self._memory)])
        stock, compared = self._loaded.unadapted, in_context(None) if unadapted else ()
        plain = _complete(self._stock_engine, [stock.after(context).translate(each) for each, context in compared])
        start = 0
        for waiting, prepared in unanswered:
            own = slice(start, start + len(prepared.sentences))
            waiting.result = self._assemble(waiting.placed.segment, prepared, outcomes[own], plain[own], unadapted)
            start = own.stop

    def _remember(
        self, segment: Segment, context: Sequence[Pair], before: str = "", after: str = ""
    ) -> Translation | None:
        if not (found := self._memory.exact(segment, before, after)):
            return None
        return self._loaded.check_match(found, context)

    def _sentence(self, sentence: "Sentence", context: tuple[Pair, ...], alternatives: int) -> Task[Outcome]:
        found = self._remember(replace(sentence.segment, text=sentence.original), context)
        if not found:
            passes = self._loaded.passes(sentence.segment).after(context)
            return (yield from self._loaded.review_draft((yield from passes.translate(sentence, alternatives))))
        found = yield from self._loaded.review_match(found)
        match = found.memory_match
        cause = Cause("memory", match.memory if match else "", tuple(found.target.split()), match)
        terms = tuple(use for each in found.sentences for use in each.terms)
        return Outcome(found.text, SentenceResult(sentence.source, found.target, None, (cause,), terms, found.findings))

    def _assemble(
        self,
        segment: Segment,
        prepared: "Prepared",
        outcomes: Sequence[Outcome],
        plain: Sequence[Outcome],
        unadapted: bool,
    ) -> Translation:
        results, before = [outcome.result for outcome in outcomes], None
        if unadapted:
            results = [replace(new, unadapted=old.result.target) for new, old in zip(results, plain, strict=True)]
            before = segment.display(prepared.assemble([outcome.text for outcome in plain]))
        text = prepared.assemble([outcome.text for outcome in outcomes])
        results = self._loaded.passes(segment).with_protected_terms(segment, text, results)
        if outcomes and not segment.is_software:
            text = self._loaded.numbering.write(prepared.lead) + text[len(prepared.lead) :]
        match = self._memory.closest(segment) if outcomes else None
        return Translation(segment, text, tuple(results), "model" if outcomes else "copy", before, match)


def _with_neighbours(segments: Iterable[Segment | str], history: History | None, size: int) -> Iterator[Placed]:
    built = (Segment.build([each]) if isinstance(each, str) else each for each in segments)
    before = ""
    for segment, following in pairwise(chain(built, [Segment("")])):
        yield Placed(before, segment, plain_text(following.parts()), (history or History()).advance(segment, size))
        before = plain_text(segment.parts())


def _complete(engine: Engine, tasks: Sequence[Task[Outcome]]) -> list[Outcome]:
    """In parts, since one segment may hold any number of sentences."""
    outcomes: list[Outcome] = []
    for start in range(0, len(tasks), 2 * WINDOW):
        outcomes += engine.complete(together(tasks[start : start + 2 * WINDOW]))
    return outcomes
