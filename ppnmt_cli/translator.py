"""The Python API: a profile and a model in, translations out, in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ppnmt_cli.adaptation.bags import Bags
from ppnmt_cli.adaptation.engine import Engine
from ppnmt_cli.adaptation.sentence import Adaptation, Outcome
from ppnmt_cli.adaptation.tasks import together
from ppnmt_cli.adaptation.writer import Model
from ppnmt_cli.cache import Cache
from ppnmt_cli.glossary.glossary import Glossary
from ppnmt_cli.memory import Memory
from ppnmt_cli.models.adapter import Adapter, base_model_of
from ppnmt_cli.models.store import choose_model, default_models
from ppnmt_cli.segments import Cause, Segment, SentenceResult, Translation
from ppnmt_cli.settings import Profile
from ppnmt_cli.text.prepare import Prepared, Preparer, Sentence

WINDOW = 256
"""Sentences that are translated together: enough to fill batches of like length, and a bound on memory."""


def model_choices(profile: Profile, model: str | None = None) -> tuple[str, ...]:
    """In order of preference. An adapter fits one model, however the profiles were combined."""
    if model:
        return (model,)
    base = base_model_of(profile.adapter) if profile.adapter else None
    return (
        (base,) if base and base in profile.models else profile.models or default_models(profile.source, profile.target)
    )


class Translator:
    def __init__(
        self,
        profile: Profile,
        *,
        model: str | None = None,
        device: str = "auto",
        threads: int | None = None,
        cache: bool = True,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        """`notify` is told of downloads, fallbacks and skipped glossary rows. The model loads on first use."""
        self.profile = profile
        pair = profile.source, profile.target
        glossary = Glossary.load(profile.glossaries, *pair, notify)
        self._memory = Memory.load(profile.memories, *pair)
        self._checkpoint = choose_model(model_choices(profile, model), notify)
        self._adapter = Adapter.open(profile.adapter, self._checkpoint) if profile.adapter else None
        self._hardware = device, threads, Cache() if cache else None
        self._engine = Engine(self._checkpoint, self._adapter, profile.decoding, *self._hardware)
        vocabulary = self._engine.vocabulary
        preparer = Preparer(*pair, vocabulary, profile.protect)
        shared = Model(vocabulary, preparer, self._checkpoint.prefix(*pair), profile.decoding.beam)
        bags = Bags(profile.bags, profile.strength, profile.target, vocabulary)
        self._adapted = Adaptation(profile, shared, glossary, bags)
        no_bags = Bags((), 0, profile.target, vocabulary)
        self._unadapted = Adaptation(profile, shared, Glossary((), *pair), no_bags, uses_segment_terms=False)

    @property
    def model_name(self) -> str:
        return self._checkpoint.name

    def translate(
        self, segments: Iterable[Segment | str] | str, *, unadapted: bool = False, alternatives: int = 0
    ) -> Iterator[Translation]:
        """One translation for each segment. A string is one segment, and `segments` is read a window ahead."""
        window: list[Translation | tuple[Segment, Prepared]] = []
        size = 0
        for each in [segments] if isinstance(segments, str) else segments:
            segment = Segment.build([each]) if isinstance(each, str) else each
            if remembered := self._remember(segment):
                window.append(remembered)
                size += 1
            else:
                window.append((segment, prepared := self._adapted.prepare(segment)))
                size += len(prepared.sentences) or 1
            if size >= WINDOW:
                yield from self._translate_window(window, unadapted, alternatives)
                window, size = [], 0
        yield from self._translate_window(window, unadapted, alternatives)

    @cached_property
    def _stock_engine(self) -> Engine:
        if not self._adapter:
            return self._engine
        return Engine(self._checkpoint, None, self.profile.decoding, *self._hardware)

    def _translate_window(
        self, window: Sequence[Translation | tuple[Segment, Prepared]], unadapted: bool, alternatives: int
    ) -> Iterator[Translation]:
        sentences = [sentence for item in window if isinstance(item, tuple) for sentence in item[1].sentences]
        outcomes: list[Outcome] = []
        plain: list[Outcome] = []
        for start in range(0, len(sentences), 2 * WINDOW):
            part = sentences[start : start + 2 * WINDOW]
            recalled = list(map(self._recall, part))
            new = [sentence for sentence, outcome in zip(part, recalled, strict=True) if not outcome]
            made = iter(self._engine.complete(together(self._adapted.translate(each, alternatives) for each in new)))
            outcomes += (outcome or next(made) for outcome in recalled)
            if unadapted:
                plain += self._stock_engine.complete(together(map(self._unadapted.translate, part)))
        done = 0
        for item in window:
            if isinstance(item, Translation):
                yield item
            else:
                own = slice(done, done := done + len(item[1].sentences))
                yield self._assemble(*item, outcomes[own], plain[own] if unadapted else None)

    def _remember(self, segment: Segment) -> Translation | None:
        if not (found := self._memory.exact(segment)):
            return None
        return replace(found, sentences=tuple(self._adapted.review(each, segment) for each in found.sentences))

    def _recall(self, sentence: Sentence) -> Outcome | None:
        found = self._remember(replace(sentence.segment, text=sentence.original)) if self._memory else None
        if not found:
            return None
        cause = Cause("memory", found.memory_match.memory if found.memory_match else "", tuple(found.target.split()))
        terms = tuple(use for each in found.sentences for use in each.terms)
        return Outcome(found.text, SentenceResult(sentence.source, found.target, None, (cause,), terms, found.findings))

    def _assemble(
        self, segment: Segment, prepared: Prepared, outcomes: Sequence[Outcome], plain: Sequence[Outcome] | None
    ) -> Translation:
        results = [outcome.result for outcome in outcomes]
        before = None
        if plain is not None:
            results = [replace(new, unadapted=old.result.target) for new, old in zip(results, plain, strict=True)]
            before = segment.display(prepared.assemble([outcome.text for outcome in plain]))
        text = prepared.assemble([outcome.text for outcome in outcomes])
        match = self._memory.closest(segment) if outcomes else None
        return Translation(segment, text, tuple(results), "model" if outcomes else "copy", before, match)
