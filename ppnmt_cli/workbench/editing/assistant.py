"""What the model, the memory and the checks do for one segment. Each call may take long, and one runs at a time.

The passes and the checks are imported when they are first needed, behind the open screen.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ppnmt_cli.formats.document import Unit, too_long
from ppnmt_cli.formats.editable.rows import with_codes_spelled
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.models.model import Brief
from ppnmt_cli.pipeline.context.history import History
from ppnmt_cli.pipeline.flow import Pipeline
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.thresholds import ALIGNMENT
from ppnmt_cli.workbench.bench import Workbench

if TYPE_CHECKING:
    from ppnmt_cli.pipeline.proofreading import Proofreader

_WORDINGS = 4


class Interrupted(Exception):
    """The work was given up for something more urgent."""


class Interruption:
    """A workbench's `progress`, by which another thread stops the model between two of its steps."""

    def __init__(self) -> None:
        self.is_wanted = self._is_allowed = False

    def __call__(self, done: float) -> None:
        if self.is_wanted and self._is_allowed:
            raise Interrupted

    @contextmanager
    def allowed(self) -> Iterator[None]:
        self._is_allowed = True
        try:
            yield
        finally:
            self._is_allowed = False


class Assistant:
    def __init__(
        self, workbench: Workbench, profile: Profile, model: str | None = None, interruption: Interruption | None = None
    ) -> None:
        self._workbench, self.profile, self._model = workbench, profile, model
        self.interruption = interruption or Interruption()
        self.engine: Engine | None = None
        self._memory = self._given = self._earlier = Memory.load([], profile.source, profile.target)

    def load_memories(self, earlier: Sequence[Unit]) -> None:
        """`earlier` is the job's confirmed work. The files are read once: what is added to them is also `learn`ed."""
        existing = tuple(path for path in self.profile.memories if path.exists())
        self._given = self._workbench.memory(replace(self.profile, memories=existing))
        self._memory = self._earlier = self._given.with_units(earlier, "this job")
        self._forget_pipelines()

    def load_model(self) -> None:
        self._pipeline  # noqa: B018
        engine = self._workbench.engine(self.profile, self._model)
        engine.model.load()
        self.engine = engine

    def learn(self, units: Sequence[Unit], glossary: LexiconRef | None = None) -> None:
        """`units` are all that were confirmed since the start. Glossaries are read again if they have changed."""
        if glossary and glossary not in self.profile.glossaries:
            self.profile = replace(self.profile, glossaries=(glossary, *self.profile.glossaries))
        self._memory = self._earlier.with_units(units, "your corrections")
        self._forget_pipelines()
        if self.engine:
            self._pipeline  # noqa: B018

    def _forget_pipelines(self) -> None:
        for name in ("_pipeline", "_proofreader"):
            vars(self).pop(name, None)

    def drop_model(self) -> None:
        self.engine = None
        self._forget_pipelines()

    @cached_property
    def _proofreader(self) -> "Proofreader":
        return self._workbench.proofreader(self.profile, self.engine)

    @cached_property
    def _pipeline(self) -> Pipeline:
        return self._workbench.pipeline_with(self._memory, self.profile, self._model)

    @cached_property
    def _untaught(self) -> Pipeline:
        return self._workbench.pipeline_with(self._given, self.profile, self._model)

    def draft(self, segments: Sequence[Segment], is_taught: bool = True) -> list[Translation | None]:
        """With no model, only the memory's exact matches."""
        if not self.engine:
            return [self._memory.exact(segment) for segment in segments]
        pipeline = self._pipeline if is_taught else self._untaught
        with self.interruption.allowed():
            return list(pipeline.translate(segments, history=History()))

    def unadapted(self, segment: Segment) -> str:
        if not self.engine:
            return ""
        with self.interruption.allowed():
            return next(self._pipeline.translate([segment], unadapted=True, history=History())).unadapted or ""

    def complete(self, segment: Segment, typed: str, known: Sequence[str] = ()) -> str:
        """The rest of the sentence. Where the model has none, it is taken from the memory or the `known` wordings."""
        from ppnmt_cli.pipeline.completion import rest_after

        exact = self._memory.exact(segment)
        if exact and exact.text.startswith(typed):
            return exact.text[len(typed) :]
        if self.engine:
            with self.interruption.allowed():
                rest = self._pipeline.complete(segment, typed)
            if rest or self.engine.model.can_steer:
                return rest
        return next(filter(None, (rest_after(typed, each) for each in (*known, *self._matches(segment)))), "")

    def next_words(self, segment: Segment, typed: str, known: Sequence[str]) -> str:
        if not self.engine:
            return ""
        with self.interruption.allowed():
            return self._pipeline.next_words(segment, typed, known)

    def other_words(self, segment: Segment, before: str, word: str) -> list[str]:
        """Other ways to go on from `before` than with `word`, each to the end of its sentence."""
        avoided, found = [word], []
        for _ in range(_WORDINGS if self.engine else 0):
            with self.interruption.allowed():
                rest = self._pipeline.complete(segment, before, tuple(avoided))
            if not (first := WORD.search(rest)) or first[0] in avoided:
                break
            avoided.append(first[0])
            # A model that may not write its word gives it an ending that does not exist.
            if not any(map(first[0].startswith, avoided[:-1])) or frequency(first[0], self.profile.target):
                found.append(rest)
        return found

    def other_sentences(self, segment: Segment) -> list[str]:
        """The draft, the search's runners-up, the unadapted draft and the memory's closest unit."""
        found = []
        if self.engine:
            with self.interruption.allowed():
                (best,) = self._pipeline.translate([segment], unadapted=True, alternatives=_WORDINGS, history=History())
            others = [best.target.replace(each.target, new, 1) for each in best.sentences for new in each.alternatives]
            found = [best.text, *(with_codes_spelled(segment, each) for each in (*others, best.unadapted or ""))]
        return list(dict.fromkeys(filter(None, (*found, *self._matches(segment)))))

    def review(self, segment: Segment, target: str) -> Translation:
        """Of any wording, with the memory's closest unit."""
        proofreader = self._proofreader
        before = "\n".join(pair.source for pair in segment.background)
        unit = Unit(segment.parts(), segment.parts(target), before=before, speaker=segment.speaker)
        with self.interruption.allowed():
            (result,) = proofreader.review([unit])
        sentences, size = result.sentences, len(plain_text(segment.parts(target)))
        if sentences and 0 < segment.max_length < size:
            findings = (*sentences[0].findings, too_long(size, "characters", segment.max_length))
            sentences = (replace(sentences[0], findings=findings), *sentences[1:])
        return Translation(segment, target, sentences, "file", memory_match=self._memory.closest(segment))

    def source_of(self, source: str, target: str, words: str) -> str:
        """The words of `source` that some words of its translation stand for, if the model can tell."""
        from ppnmt_cli.pipeline.scorer import Scorer

        if not self.engine or words not in target:
            return ""
        scorer = Scorer(self.engine.model, Brief(self.profile.source, self.profile.target))
        alignment = self.engine.complete(scorer.align(source, target))
        stretch = target.index(words), target.index(words) + len(words)
        shares = {span: alignment.share(stretch, span) for span in alignment.source_words}
        clear = [span for span, share in shares.items() if share > ALIGNMENT.clear * max(shares.values())]
        return source[clear[0][0] : clear[-1][1]] if clear else ""

    def _matches(self, segment: Segment) -> list[str]:
        if exact := self._memory.exact(segment):
            return [exact.text]
        return [match.target] if (match := self._memory.closest(segment)) else []
