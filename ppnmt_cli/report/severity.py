"""Which findings and sentences a reviewer should see first."""

from collections.abc import Iterable

from ppnmt_cli.segments import Check, Finding, SentenceResult
from ppnmt_cli.thresholds import RISK


def rank(finding: Finding) -> int:
    """Lower is worse."""
    return list(Check).index(finding.check)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=rank)


def sentence_rank(findings: Iterable[Finding]) -> tuple[int, int]:
    """By the worst finding, and then by how many there are."""
    ranks = list(map(rank, findings))
    return min(ranks), -len(ranks)


def is_risky(sentence: SentenceResult) -> bool:
    return not sentence.findings and sentence.risk >= RISK.risky
