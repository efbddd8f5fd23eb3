"""What the passes make of one sentence."""

from dataclasses import dataclass

from ppnmt_cli.segments import SentenceResult


@dataclass(frozen=True)
class Outcome:
    text: str
    """With the segment's code markers."""
    result: SentenceResult
