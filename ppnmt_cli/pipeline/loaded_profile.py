"""A profile's passes, made ready. Importing and building them takes a second, which a cached run is spared."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.checks.review import Reviewer
from ppnmt_cli.checks.risk import with_adapting
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.memory.numbering import Numbering
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.models.model import Brief, Model
from ppnmt_cli.pipeline.context.people import described, sparing_people
from ppnmt_cli.pipeline.memory.retrieval import Retriever
from ppnmt_cli.pipeline.outcome import Outcome
from ppnmt_cli.pipeline.passes import Passes
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.second_reader import SecondReader
from ppnmt_cli.pipeline.styles.loaded import Styles
from ppnmt_cli.pipeline.writer import Setup
from ppnmt_cli.profiles.speakers import speaker_key, speaker_profiles
from ppnmt_cli.protect.prepare import Preparer
from ppnmt_cli.protect.typography import Typography
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Pair, Segment, Translation
from ppnmt_cli.settings import Profile


class LoadedProfile:
    def __init__(
        self,
        profile: Profile,
        model: Model,
        glossary_of: Callable[[Profile], Glossary],
        styles_of: Callable[[Profile], Styles],
        memory: Memory,
    ) -> None:
        pair = profile.source, profile.target
        model.check_languages(*pair)
        sample = memory.sample()
        typography = Typography(*pair, [entry.target for entry in sample]) if profile.typography else None
        preparer = Preparer(*pair, model.vocabulary, profile.protect, typography)
        setup = Setup(model, Brief(*pair), preparer, profile.decoding, profile.memory_strength)
        steers = profile.memory_strength > 0 and len(memory) > 0
        retriever = Retriever(memory, setup) if steers else None
        self.numbering = Numbering((entry.source, entry.target) for entry in sample if steers)

        def passes(own: Profile) -> Passes:
            reviewer = Reviewer(glossary_of(own), Bags(own.bags, own.strength, own.target, own.source))
            instructions = f"{own.brief} {described(own.people)}".strip()
            styles = styles_of(own)
            brief = Brief(*pair, (own.strength and own.register) or "", instructions, styles.prompt_examples)
            return Passes(own, replace(setup, brief=brief), reviewer, retriever=retriever, styles=styles)

        self._reader = SecondReader(model, Brief(*pair))
        self.adapted = passes(profile)
        self._speakers = {key: passes(own) for key, own in speaker_profiles(profile).items()}
        no_profile = Reviewer(Glossary((), *pair), Bags((), 0, profile.target))
        self.unadapted = Passes(replace(profile, context=0, people=()), setup, no_profile, uses_segment_terms=False)

    def check_match(self, match: Translation, context: Sequence[Pair]) -> Translation:
        """With the findings that need no model."""
        passes, segment = self.passes(match.segment), match.segment
        reviewer = sparing_people(passes.reviewer, passes.profile, plain_text(segment.parts()), context)
        reviewed = (reviewer.review_stored(each.source, each.target, segment) for each in match.sentences)
        return replace(match, sentences=tuple(reviewed))

    def review_match(self, match: Translation) -> Task[Translation]:
        passes = self.passes(match.segment)
        scorer = Scorer(passes.setup.model, passes.setup.brief)
        read = yield from together(map(self._reader.review, match.sentences))
        reviewed = yield from together(passes.styles.review(scorer, each) for each in read)
        return replace(match, sentences=tuple(reviewed))

    def review_draft(self, outcome: Outcome) -> Task[Outcome]:
        """What `check` would say of it besides."""
        result = yield from self._reader.review(outcome.result, is_own=not outcome.result.causes)
        return replace(outcome, result=with_adapting(result))

    def passes(self, segment: Segment) -> Passes:
        return self._speakers.get(speaker_key(segment.speaker), self.adapted)
