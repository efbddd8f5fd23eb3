"""The last look at a sentence's terms, whoever wrote them: the words that depend on each must agree with it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.checks.term_use import stand_in_finding
from ppnmt_cli.glossary.inject import replace_terms
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.standing import placings_in
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Choice, Placing, fixed
from ppnmt_cli.languages.words import fold
from ppnmt_cli.pipeline.agreement import decide
from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Finding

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
        steps: list[Step] = [self._compound, self._own_phrase, self._object, self._references]
        for step in steps:
            choices: list[Choice] = []
            for match, placing in placings_in(text, self.matches, self.lang):
                choices += step(text, match, replace(placing, old=self.replaced.get(match, "")))
            text = yield from decide(self.writer, source, text, choices)
        return text

    def findings(self, text: str) -> list[Finding]:
        """Words that may stand for a term, and still have the gender of the word that it replaced."""
        findings = []
        for match, placing in placings_in(text, list(self.replaced), self.lang):
            was, now = (set(language(self.lang).genders(noun)) for noun in (self.replaced[match], match.targets[0]))
            if match.word_class != "noun" or not (was and now and was.isdisjoint(now)):
                continue
            mentions = language(self.source_lang).mentions_after(self.writer.sentence.text, match.end)
            shown = language(self.lang).pronoun_genders(text[placing.end :])
            has_it = not {"subject", "object"}.isdisjoint(mentions.pronouns)
            is_stale = has_it and shown & was and not shown & now and _may_be_meant(match)
            if stand_in := mentions.stand_in or ("it" if is_stale else self._later_pronoun(match)):
                findings.append(stand_in_finding(stand_in, match.targets[0]))
        return findings

    def _later_pronoun(self, match: TermMatch) -> str:
        sentence = self.writer.sentence
        following = sentence.segment.text.partition(sentence.original)[2]
        return language(self.source_lang).opening_pronoun(following) if _may_be_meant(match) else ""

    def _compound(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        is_joinable = match.word_class == "noun" and language(self.lang).forms_compounds and " " not in placing.term
        if not is_joinable or match not in self.replaced:
            return []
        return _with_copied_modifiers(self.writer.sentence.text[: match.start], text, placing.start)

    def _own_phrase(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        return language(self.lang).mending(text, replace(placing, old="")) if match.word_class != "verb" else []

    def _object(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        return language(self.lang).governed(text, placing) if match.word_class == "verb" else []

    def _references(self, text: str, match: TermMatch, placing: Placing) -> list[Choice]:
        if match.word_class != "noun":
            return []
        mentions = language(self.source_lang).mentions_after(self.writer.sentence.text, match.end)
        return language(self.lang).referring(text, placing, mentions)


def _may_be_meant(match: TermMatch) -> bool:
    return not match.is_plural and (match.role.is_subject or match.role.is_object)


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
