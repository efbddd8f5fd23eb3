"""The one way out for a sentence's translation, whoever made it: its terms are counted, and it is checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.checks.names import check_names
from ppnmt_cli.checks.negation import check_negation
from ppnmt_cli.checks.numbers import check_numbers
from ppnmt_cli.checks.placeholders import carried, check_placeholders
from ppnmt_cli.checks.sense import check_modality, check_opposites
from ppnmt_cli.checks.signs import check_currency, check_signs
from ppnmt_cli.checks.spelling import check_doubling, check_spelling
from ppnmt_cli.checks.term_use import term_findings, term_uses, with_figures
from ppnmt_cli.checks.wording import check_ending, check_length, check_repetition, check_untranslated
from ppnmt_cli.formats.document import Unit
from ppnmt_cli.formats.inline import plain_text
from ppnmt_cli.formats.plural_forms import branch_units, without_implied_count
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.protect.comparable import as_language, has_marks
from ppnmt_cli.segments import Check, Finding, Segment, SentenceResult, TermUse


@dataclass(frozen=True)
class Candidate:
    source: str
    target: str
    """Both as a reader sees them."""
    masked_source: str
    masked_target: str
    """What terms and bags are looked for in, so that the name of a placeholder is not taken for a word."""
    matches: Sequence[TermMatch]
    findings: Sequence[Finding] = ()
    """What went wrong on the way."""
    is_finished: bool = True
    known_words: Sequence[str] = ()
    """The client's own, beside its terms."""


@dataclass(frozen=True)
class Reviewer:
    glossary: Glossary
    bags: Bags

    def review(self, candidate: Candidate) -> SentenceResult:
        pair = self.glossary.source_lang, self.glossary.target_lang
        source = with_figures(candidate.source, candidate.matches, candidate.target)
        findings = [*candidate.findings, *_check_content(source, candidate.target, *pair)]
        # A keyword that was masked is meant to stay as it is.
        findings += check_untranslated(candidate.masked_source, candidate.masked_target, *pair)
        terms = [text for match in candidate.matches for text in (match.source, *match.targets)]
        prose = carried(source).prose, carried(candidate.target).prose
        findings += check_names(*prose, *pair, terms)
        findings += self._misspellings(*prose, [*terms, *candidate.known_words])
        findings += term_findings(self.glossary, candidate.matches, candidate.masked_target)
        if not candidate.is_finished:
            findings.append(Finding(Check.LENGTH, "the model did not finish the sentence"))
        findings += self.bags.findings(candidate.masked_source, candidate.masked_target)
        uses = term_uses(self.glossary, candidate.matches, candidate.masked_target)
        shown = tuple(_as_shown(use, candidate.target) for use in uses)
        return SentenceResult(candidate.source, candidate.target, terms=shown, findings=tuple(findings))

    def _misspellings(self, source: str, target: str, known: Sequence[str]) -> list[Finding]:
        pair = self.glossary.source_lang, self.glossary.target_lang
        if not any(check_spelling(source, target, *pair, known)):
            return []
        wanted = (
            target[hit.start : hit.end] for _, hit in self.bags.hits(self.bags.all, source, target) if hit.weight > 0
        )
        return list(check_spelling(source, target, *pair, [*known, *wanted]))

    def review_stored(self, source: str, target: str, segment: Segment) -> SentenceResult:
        """A memory's translation is never changed, but it may be wrong, or older than the glossary or the register."""
        matches = self.glossary.match(source, segment.terms)
        result = self.review(Candidate(source, target, source, target, matches))
        unit, lang = Unit([source], [target], context=segment.context), self.glossary.target_lang
        seen = branch_units(unit, lang) or [without_implied_count(unit, lang)]
        if seen == [unit]:
            return result
        sides = [(plain_text(each.source), plain_text(each.target)) for each in seen]
        reviewed = (self.review(Candidate(*own, *own, self.glossary.match(own[0], segment.terms))) for own in sides)
        return replace(result, findings=tuple(dict.fromkeys(finding for each in reviewed for finding in each.findings)))

    def compare(self, source: str, target: str) -> list[Finding]:
        return check_sentence(source, target, self.glossary.source_lang, self.glossary.target_lang)


def check_sentence(source: str, target: str, source_lang: str, target_lang: str) -> list[Finding]:
    """The checks that no term or profile bears on, and so all that may refuse an edit or call for another try.

    Both texts are as a reader sees them.
    """
    pair = source_lang, target_lang
    return [*_check_content(source, target, *pair), *check_untranslated(source, target, *pair)]


def _check_content(source: str, target: str, source_lang: str, target_lang: str) -> list[Finding]:
    before, after = carried(source), carried(target)
    currency = list(check_currency(source, target))
    langs = source_lang, target_lang
    # Telling a program's words from language is slow, and needed only where there is something to report.
    prose = before.prose, after.prose
    meaning = _check_meaning(*prose, *langs)
    if (meaning or has_marks(before.prose)) and (words := as_language(*prose, *langs)) != prose:
        meaning = _check_meaning(*words, *langs)
    return [
        *check_placeholders(source, target, before, after),
        *(finding for finding in meaning if not (currency and finding.check is Check.UNIT)),
        *currency,
        *check_signs(before.prose, after.prose),
        *check_length(source, target),
        *check_ending(source, target, *langs),
        *(list(check_repetition(source, target)) or check_doubling(before.prose, after.prose, target_lang)),
    ]


def _check_meaning(source: str, target: str, source_lang: str, target_lang: str) -> list[Finding]:
    checks = check_numbers, check_negation, check_opposites, check_modality
    return [finding for check in checks for finding in check(source, target, source_lang, target_lang)]


def _as_shown(use: TermUse, target: str) -> TermUse:
    """Restoring may have put the term in capitals."""
    is_shouted = use.found and use.found not in target and use.found.upper() in target
    return replace(use, found=use.found.upper()) if use.found and is_shouted else use
