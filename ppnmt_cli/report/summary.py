"""The closing summary of a run."""

from bisect import insort
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ppnmt_cli.checks.scope import Scope
from ppnmt_cli.checks.variants import JobTerms
from ppnmt_cli.errors import counted
from ppnmt_cli.formats.jobs.cuts import is_exact_match
from ppnmt_cli.report.changes import is_changed
from ppnmt_cli.report.notes import doubtful_excerpt
from ppnmt_cli.report.severity import is_risky, rank
from ppnmt_cli.segments import Translation

MAX_LISTED, MAX_RISKY = 10, 5


class Listed(NamedTuple):
    """A line of the summary's lists, with the keys that it is sorted by."""

    rank: float
    number: int
    line: str


@dataclass
class Summary:
    """The counts and findings of a run."""

    segments: int = 0
    sentences: int = 0
    compared: bool = False
    changed: int = 0
    from_memory: int = 0
    terms: int = 0
    terms_found: int = 0
    withheld: dict[tuple[str, str, str], tuple[str, int]] = field(default_factory=dict)
    """Each entry that was not applied, by its source, target and reason: its first place, and how often."""
    flagged: int = 0
    findings: Counter[str] = field(default_factory=Counter)
    worst: list[Listed] = field(default_factory=list)
    riskiest: list[Listed] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)
    """That of each file."""
    job_terms: JobTerms = field(default_factory=JobTerms)

    def add(self, file: str, translation: Translation) -> None:
        self.job_terms.add(translation)
        self.segments += bool(translation.segment.text.strip())
        if translation.origin == "memory":
            self.from_memory += max(len(translation.sentences), 1)
        else:
            self.from_memory += sum(map(is_exact_match, translation.sentences))
        self.flagged += bool(translation.findings)
        place = ", ".join(filter(None, (file, translation.segment.location)))
        for sentence in translation.sentences:
            self.sentences += 1
            self.compared |= sentence.unadapted is not None
            self.changed += is_changed(sentence)
            if is_risky(sentence):
                line = f"{place}: risk {sentence.risk:.2f}: {doubtful_excerpt(sentence)}"
                insort(self.riskiest, Listed(-sentence.risk, self.sentences, line))
                del self.riskiest[MAX_RISKY:]
            self.terms += sum(use.binding for use in sentence.terms)
            self.terms_found += sum(use.binding and use.found is not None for use in sentence.terms)
            for use in (use for use in sentence.terms if use.is_withheld):
                first, count = self.withheld.get((use.source, use.target, use.reason), (place, 0))
                self.withheld[use.source, use.target, use.reason] = first, count + 1
        for finding in translation.findings:
            self.findings[finding.check.value] += 1
            line = f"{place}: {finding.check.value}: {finding.message}"
            insort(self.worst, Listed(rank(finding), self.findings.total(), line))
            del self.worst[MAX_LISTED:]

    def totals(self) -> str:
        parts = [f"{counted(self.sentences, 'sentence')} in {counted(self.segments, 'segment')}"]
        if self.compared:
            parts.append(f"{self.changed:,} adapted")
        if self.from_memory:
            parts.append(f"{self.from_memory:,} from memory")
        if self.terms:
            parts.append(f"{self.terms_found:,} of {counted(self.terms, 'term')} used")
        if self.withheld:
            parts.append(f"{sum(count for _, count in self.withheld.values()):,} not applied")
        if variants := self.job_terms.variants:
            parts.append(f"{counted(len(variants), 'term')} with several translations")
        return ", ".join(parts) + "."

    def verdict(self) -> str:
        kinds = ", ".join(f"{number:,} {check}" for check, number in self.findings.most_common())
        found = f"{counted(self.findings.total(), 'finding')} in {counted(self.flagged, 'segment')}: {kinds}."
        return found if self.findings else "No findings."

    def scope_lines(self) -> list[str]:
        """They follow every verdict, so that none reads as an all-clear."""
        return [scope.line() for scope in dict.fromkeys(self.scopes)]

    def closing(self, quiet: bool) -> list[str]:
        """What follows the findings: the riskiest other sentences, the counts, and what was checked."""
        counts = f"{self.totals()} {self.verdict()}"
        if quiet:
            return [counts] if self.findings else []
        risky = [listed.line for listed in self.riskiest]
        heading = ["Riskiest without a finding, with ‹doubtful words›:"] if risky else []
        return [*heading, *risky, counts, *self.scope_lines()]

    def listing(self) -> list[str]:
        """The worst findings, worst first."""
        return _shortened([listed.line for listed in self.worst], self.findings.total())

    def variant_listing(self) -> list[str]:
        lines = [f"several translations: {each}" for each in self.job_terms.variants]
        rest = len(lines) - MAX_LISTED
        return [*lines[:MAX_LISTED], f"... and {rest:,} more; --report shows them all"] if rest > 0 else lines

    def withheld_listing(self) -> list[str]:
        lines = [
            f"{place}{f' and {count - 1:,} more' * (count > 1)}: term not applied: {source} → {target}: {reason}"
            for (source, target, reason), (place, count) in self.withheld.items()
        ]
        return _shortened(lines[:MAX_LISTED], len(lines))


def _shortened(lines: list[str], total: int) -> list[str]:
    rest = total - len(lines)
    return [*lines, f"... and {rest:,} more; --report or --json shows them all"] if rest else lines
