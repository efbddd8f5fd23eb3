"""Finished work in, the same with its findings out. No translation is changed."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ppnmt_cli.checks.review import Candidate, Reviewer
from ppnmt_cli.checks.risk import rated_by_length, shown_as
from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import Part, displayed, plain_text
from ppnmt_cli.formats.pairing import sentence_units
from ppnmt_cli.formats.plural_forms import branch_units, without_implied_count
from ppnmt_cli.formats.transfer import twins
from ppnmt_cli.languages.persons import readings
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Brief
from ppnmt_cli.pipeline.context.people import sparing_people
from ppnmt_cli.pipeline.second_reader import SecondReader
from ppnmt_cli.pipeline.styles.loaded import Styles
from ppnmt_cli.profiles.speakers import speaker_key
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import MARKER, Check, Code, Finding, Pair, Segment, SentenceResult, Translation
from ppnmt_cli.settings import Profile

_WINDOW = 64
_ANNOTATIONS = ("<mrk", "<sm")
"""What a CAT tool wraps around a comment or a term, on either side alone."""
_PASSAGE_CHARACTERS = 400
"""Up to this length a segment is checked whole, since translators move words from one sentence to the next."""


@dataclass(frozen=True)
class Proofreader:
    profile: Profile
    reviewer: Reviewer
    engine: Engine | None
    """None leaves out the checks that need a model."""
    shares_codes: bool = True
    """Whether both sides come from one file, so that each inline code has a twin. Two documents may differ in style."""
    speakers: Mapping[str, Reviewer] = field(default_factory=dict)
    styles: Mapping[str, Styles] = field(default_factory=dict)
    """By speaker, and under "" for all others."""

    def review(self, units: Iterable[Unit]) -> Iterator[Translation]:
        """One translation for each unit."""
        pending, earlier = iter(units), deque[Pair](maxlen=self.profile.context)
        while window := list(islice(pending, _WINDOW)):
            passages = [self._passages(unit) for unit in window]
            results = iter(self._reviewed([passage for own in passages for passage in own], earlier))
            for unit, own in zip(window, passages, strict=True):
                yield self._assemble(unit, list(islice(results, len(own))))

    def _passages(self, unit: Unit) -> list[Unit]:
        if branches := branch_units(unit, self.profile.target):
            return branches
        unit = without_implied_count(unit, self.profile.target)
        source, target = plain_text(unit.source), plain_text(unit.target)
        if len(source) <= _PASSAGE_CHARACTERS or not target:
            return [unit] if source or target else []
        passages: list[Unit] = []
        for each in sentence_units(unit, self.profile.source, self.profile.target):
            last = passages[-1] if passages else None
            if last and len(plain_text([*last.source, *each.source])) <= _PASSAGE_CHARACTERS:
                passages[-1] = replace(
                    last, source=[*last.source, " ", *each.source], target=[*last.target, " ", *each.target]
                )
            else:
                passages.append(each)
        return passages

    def _reviewed(self, passages: Sequence[Unit], earlier: deque[Pair]) -> list[SentenceResult]:
        results = []
        for passage in passages:
            results.append(self._compare(passage, [Pair(passage.before, "")] if passage.before else list(earlier)))
            earlier.append(Pair(results[-1].source, ""))
        if self.engine:
            results = self.engine.complete(together(map(self._read, passages, results)))
        else:
            results = list(map(rated_by_length, results))
        return [
            shown_as(result, displayed(passage.source).strip(), displayed(passage.target).strip())
            for passage, result in zip(passages, results, strict=True)
        ]

    def _read(self, passage: Unit, result: SentenceResult) -> Task[SentenceResult]:
        assert self.engine
        reader = SecondReader(self.engine.model, Brief(self.profile.source, self.profile.target))
        styles = self.styles.get(speaker_key(passage.speaker)) or self.styles.get("", Styles())
        result = yield from reader.rate((yield from reader.review(result)), self._wanted_words(passage, result))
        return (yield from styles.review(reader, result))

    def _wanted_words(self, passage: Unit, result: SentenceResult) -> list[str]:
        """Those that the bags ask for, with the verbs of informal address."""
        bags, text = self.speakers.get(speaker_key(passage.speaker), self.reviewer).bags, result.target
        listed = [text[hit.start : hit.end] for _, hit in bags.hits(bags.all, result.source, text) if hit.weight > 0]
        words = WORD.findall(text) if bags.with_pairs and self.profile.register == "informal" else []
        forms = ((word, {form for _, form in readings(word.lower(), bags.lang)}) for word in words)
        return [*listed, *(word for word, own in forms if "2sg" in own or ("order" in own and text.startswith(word)))]

    def _compare(self, passage: Unit, before: Sequence[Pair]) -> SentenceResult:
        source, target = plain_text(passage.source), plain_text(passage.target)
        if not target:
            return SentenceResult(source, target, findings=(Finding(Check.OMISSION, "there is no translation"),))
        if not source:
            return SentenceResult(source, target, findings=(Finding(Check.ADDITION, "there is no source for this"),))
        reviewer = self.speakers.get(speaker_key(passage.speaker), self.reviewer)
        reviewer = sparing_people(reviewer, self.profile, source, before)
        return reviewer.review(Candidate(source, target, source, target, reviewer.glossary.match(source)))

    def _assemble(self, unit: Unit, results: list[SentenceResult]) -> Translation:
        if results and plain_text(unit.source) and plain_text(unit.target):
            lost = self._check_codes(without_implied_count(unit, self.profile.target))
            results[0] = replace(results[0], findings=(*results[0].findings, *lost))
        segment = replace(Segment.build(unit.source, unit.location), context=unit.context, speaker=unit.speaker)
        return Translation(segment, MARKER.sub("", displayed(unit.target)), tuple(results), "file")

    def _check_codes(self, unit: Unit) -> Iterator[Finding]:
        def counts(part: Part) -> bool:
            if not isinstance(part, Code) or part.payload is None or part.kind == "close":
                return False
            if part.display.startswith(_ANNOTATIONS):
                return False
            return self.shares_codes or (part.kind == "standalone" and part.is_word and part.display.isascii())

        source, target = ([part for part in side if counts(part)] for side in (unit.source, unit.target))
        origins = twins(Unit(source, target))
        lost, added = [code for code in source if code not in origins.values()], [c for c in target if c not in origins]
        for label, codes in (("missing from the translation", lost), ("not in the source", added)):
            if codes:
                yield Finding(Check.PLACEHOLDER, f"{label}: {' '.join(displayed([code]) for code in codes[:5])}")
