"""The last look at a sentence's terms, whoever wrote them: the words that depend on each must agree with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.languages.morphology import Choice, Placing, governed, mending, referring
from ppnmt_cli.pipeline.agreement import decide
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.terms.inject import replace_terms
from ppnmt_cli.terms.matches import TermMatch
from ppnmt_cli.terms.mentions import mentions_after
from ppnmt_cli.terms.standing import placings_in

Step = Callable[[str, TermMatch, Placing], list[Choice]]


@dataclass(frozen=True)
class Concord:
    writer: Writer
    matches: Sequence[TermMatch]
    replaced: Mapping[TermMatch, str]
    """The model's own words for those that were brought in."""
    source_lang: str
    lang: str

    def restore(self, text: str) -> Task[str]:
        """Each step reads what the one before has left: a pronoun follows the gender that its noun's phrase shows."""
        source = replace_terms(self.writer.sentence.text, self.matches)
        steps: list[Step] = [self._own_phrase, self._object, self._references]
        for step in steps:
            choices: list[Choice] = []
            for match, placing in placings_in(text, self.matches, self.lang):
                choices += step(text, match, replace(placing, old=self.replaced.get(match, "")))
            text = yield from decide(self.writer, source, text, choices)
        return text

    def _own_phrase(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        return mending(text, replace(placing, old=""), self.lang) if match.word_class != "verb" else []

    def _object(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        return governed(text, placing, self.lang) if match.word_class == "verb" else []

    def _references(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        if match.word_class != "noun":
            return []
        return referring(
            text, placing, mentions_after(self.writer.sentence.text, match.end, self.source_lang), self.lang
        )
