"""What a review says under a sentence. The terminal and the HTML page show the same notes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ppnmt_cli.report.changes import changes
from ppnmt_cli.segments import SentenceResult, Translation


@dataclass(frozen=True)
class Note:
    kind: Literal["change", "term", "missing", "finding", "alternative", "memory"]
    label: str
    text: str
    is_repeat: bool = False
    """Another note of the sentence says as much."""


@dataclass(frozen=True)
class Entry:
    """One row of a review."""

    location: str
    sentence: SentenceResult
    notes: tuple[Note, ...]


def entries(translation: Translation) -> Iterator[Entry]:
    """A row for each sentence, and none for a blank line. The last row carries the notes on the whole segment."""
    source = translation.segment.display()
    if not source.strip():
        return
    whole = SentenceResult(source.strip(), translation.target.strip())
    sentences = translation.sentences or (whole,)
    for number, sentence in enumerate(sentences, 1):
        closing = memory_notes(translation) if number == len(sentences) else ()
        yield Entry(translation.segment.location, sentence, (*sentence_notes(sentence), *closing))


def sentence_notes(sentence: SentenceResult) -> Iterator[Note]:
    by_reason: dict[str, list[str]] = {}
    for change in changes(sentence):
        by_reason.setdefault(change.reason, []).append(change.wording)
    for reason, wordings in by_reason.items():
        yield Note("change", reason, "; ".join(dict.fromkeys(wordings)))
    for use in dict.fromkeys(sentence.terms):
        if use.found:
            yield Note("term", "term", f"{use.source} → {use.found}", is_repeat=f"term {use.source}" in by_reason)
        else:
            yield Note("missing", "term missing", f"{use.source} → {use.target}")
    for finding in sentence.findings:
        yield Note("finding", finding.check.value, finding.message)
    for alternative in sentence.alternatives:
        yield Note("alternative", "or", alternative)


def memory_notes(translation: Translation) -> Iterator[Note]:
    match = translation.memory_match
    if translation.origin == "memory":
        yield Note("memory", "memory", f"exact match in {match.memory}" if match else "exact match")
    elif match:
        # Rounded down, because 100% means an exact match to a translator.
        percent = min(int(match.similarity * 100), 99)
        yield Note("memory", f"{percent}% match in {match.memory}", f"{match.source} → {match.target}")
