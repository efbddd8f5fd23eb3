"""The last look at a sentence's terms, whoever wrote them: the words that depend on each must agree with it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.languages.facts import language
from ppnmt_cli.languages.grammar.placings import fixed
from ppnmt_cli.languages.morphology import Choice, Placing, as_command, governed, mending, referring
from ppnmt_cli.languages.words import fold
from ppnmt_cli.pipeline.agreement import decide
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.terms.inject import replace_terms
from ppnmt_cli.terms.matches import TermMatch
from ppnmt_cli.terms.mentions import mentions_after
from ppnmt_cli.terms.standing import placings_in

_MODIFIER = re.compile(r"(?<![^ („\"])[^\W\d][\w-]+ $")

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
        steps: list[Step] = [self._position, self._own_phrase, self._object, self._references]
        for step in steps:
            choices: list[Choice] = []
            for match, placing in placings_in(text, self.matches, self.lang):
                choices += step(text, match, replace(placing, old=self.replaced.get(match, "")))
            text = yield from decide(self.writer, source, text, choices)
        return text

    def _position(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        """A model copies an injected term into the place that it has in the source."""
        source = self.writer.sentence.text
        if match not in self.replaced:
            return []
        if match.word_class == "noun" and language(self.lang).forms_compounds and " " not in placing.term:
            return _with_copied_modifiers(source[: match.start], text, placing.start)
        heads_its_words = match.source[0].isupper() and source[match.end :].strip(" .!:") != ""
        is_command = match.word_class == "verb" and match.how != "lemma" and heads_its_words
        return as_command(text, placing, self.lang) if is_command else []

    def _own_phrase(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        return mending(text, replace(placing, old=""), self.lang) if match.word_class != "verb" else []

    def _object(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        return governed(text, placing, self.lang) if match.word_class == "verb" else []

    def _references(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        if match.word_class != "noun":
            return []
        mentions = mentions_after(self.writer.sentence.text, match.end, self.source_lang)
        return referring(text, placing, mentions, self.lang)


def _with_copied_modifiers(source_before: str, text: str, start: int) -> list[Choice]:
    """ "Shell-Bar Klickpfade" is one word in a language that forms compounds."""
    wanted, first = _spaced(source_before), start
    while found := _MODIFIER.search(text, max(first - 60, 0), first):
        if not wanted.endswith(_spaced(text[found.start() : start])) or not found[0][0].isupper():
            break
        first = found.start()
    return [fixed(first, start, text[first:start].replace(" ", "-"))] if first < start else []


def _spaced(text: str) -> str:
    return " " + fold(text).replace("-", " ")
