"""Which findings and sentences a reviewer should see first."""

from collections.abc import Iterable

from ppnmt_cli.segments import Check, Finding, SentenceResult

RISKY = 0.5
"""The risk from which a sentence without a finding is listed, and has its doubtful words marked."""

# The meaning is wrong; the text is damaged; the client's wording is not followed; it does not fit.
_WORST_FIRST = (
    *(Check.CHATTER, Check.NEGATION, Check.OPPOSITE, Check.NUMBER, Check.UNIT),
    *(Check.MODALITY, Check.OMISSION, Check.ADDITION, Check.NAME, Check.LENGTH),
    *(Check.UNTRANSLATED, Check.REPETITION, Check.PLACEHOLDER, Check.LETTER, Check.AGREEMENT),
    *(Check.FORBIDDEN, Check.TERM, Check.SPELLING, Check.INCONSISTENT, Check.REGISTER, Check.STYLE),
    *(Check.TOO_LONG, Check.READING_SPEED),
)


def rank(finding: Finding) -> int:
    """Lower is worse. A check that has no place yet comes first."""
    return _WORST_FIRST.index(finding.check) if finding.check in _WORST_FIRST else -1


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=rank)


def sentence_rank(findings: Iterable[Finding]) -> tuple[int, int]:
    """By the worst finding, and then by how many there are."""
    ranks = list(map(rank, findings))
    return min(ranks), -len(ranks)


def is_risky(sentence: SentenceResult) -> bool:
    return not sentence.findings and sentence.risk >= RISKY
