"""The passes by which context revises one sentence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ppnmt_cli.bags.bag import Bags, WeightedBag
from ppnmt_cli.pipeline.context.labels import as_label, with_infinitives
from ppnmt_cli.pipeline.context.people import People
from ppnmt_cli.pipeline.context.pronouns import Pronouns
from ppnmt_cli.pipeline.edits import changed_words
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Pair
from ppnmt_cli.settings import Profile


@dataclass(frozen=True)
class Context:
    """What surrounds one sentence. The empty one changes nothing."""

    profile: Profile = Profile("", "", context=0)  # noqa: RUF009
    source: str = ""
    before: Sequence[str] = ()
    gender_bags: Mapping[str, WeightedBag] = field(default_factory=dict)
    """Those of the profile that might override somebody's gender. `revise` applies them, a person at a time."""
    translated: Callable[[str], Task[str]] | None = None
    """Gives an earlier sentence's translation without context, so that no sentence waits for another."""

    @classmethod
    def of(
        cls,
        profile: Profile,
        sentence: Sentence,
        before: Sequence[Pair],
        bags: Bags,
        translated: Callable[[str], Task[str]],
    ) -> "Context":
        source, sources = sentence.unmasked(sentence.text), [pair.source for pair in before]
        return cls(profile, source, sources, People(profile, source, sources).overriding(bags), translated)

    def label(self, terms: Terms, draft: Draft) -> Task[Draft]:
        """Before the bags, which would take the model's order for one."""
        new = (yield from as_label(terms, draft)) if self.profile.context else draft
        return _traced(Cause("context", "a label", ()), draft, new)

    def revise(self, terms: Terms, labelled: Draft, draft: Draft) -> Task[Draft]:
        """After the bags, which might take a new pronoun for a form of address."""
        draft = with_infinitives(terms.writer, labelled, draft) if self.profile.context else draft
        # A long sentence comes here a clause at a time.
        source = terms.writer.sentence.unmasked(terms.writer.sentence.text)
        earlier = self.source[: max(self.source.find(source[1:20]) - 1, 0)]
        people = People(self.profile, source, [*self.before, earlier] if earlier else self.before)
        for gender in sorted({*people.genders(terms.writer.model), *self.gender_bags}):
            new, cause = yield from people.revise(terms, draft, gender, self.gender_bags.get(gender))
            draft = _traced(cause, draft, new)
        if earlier or not (self.profile.context and self.translated):
            return draft
        pronouns = Pronouns(terms.writer, self.translated)
        for pronoun in pronouns.open():
            new, cause = yield from pronouns.revise(draft, pronoun)
            draft = _traced(cause, draft, new)
        return draft


def _traced(cause: Cause | None, old: Draft, new: Draft) -> Draft:
    """The new draft, which names the cause if it differs."""
    if not cause or old.text == new.text:
        return new
    return replace(new, causes=(*new.causes, replace(cause, words=changed_words(old, new))))
