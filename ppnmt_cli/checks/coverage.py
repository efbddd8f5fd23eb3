"""Which source words a translation leaves out, and which of its own the source does not support.

The evidence is a model's view of the finished translation. Each signal is measured against the same model's behaviour
on text whose answer is known, so that the constants hold no model's scale.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ppnmt_cli.checks.model_view import FAINT, Calibration, Pieces, Reading, settled_depth
from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.languages.words import WORD, is_unspaced, skeleton
from ppnmt_cli.segments import Check, Finding, Range

_SHOWN_CHARACTERS = 100
_LEAST_WORDS = 3
_SAME_WORDING = 0.85


class Run(NamedTuple):
    """The neighbouring items with the highest sum."""

    total: float
    start: int
    end: int


def check_own(reading: Reading, taught: Sequence[str] = ()) -> Iterator[Finding]:
    """For the model's own output. Each word is measured against the others of its sentence.

    Wording from the `taught` translations of a memory is unlikely to the model by design, and so is no addition.
    """
    if len(reading.words) < _LEAST_WORDS or not reading.attention:
        return
    depth = settled_depth(reading.depths(), words=16)
    weights = [_substance(reading.source.text[start:end]) for start, end in reading.words]
    lacks = _below_usual(reading.notice)
    unseen = best_run([(lack / depth - 0.27) * weight for lack, weight in zip(lacks, weights, strict=True)])
    if unseen.total > 0.9:
        yield _omission(reading, unseen)
    focus = _below_usual([math.hypot(*step) + FAINT for step in reading.attention])
    adrift = best_run([lack / depth - 0.32 for lack in focus])
    # The model also looks away while it finishes a long word, but then it is sure of itself.
    is_unsure = adrift.total > 2.3 and fmean(reading.log_probs[adrift.start : adrift.end]) < math.log(0.4)
    words = [reading.target.text[start:end] for start, end in _words_of(reading.target, adrift)]
    is_taught = _recall(" ".join(words), " ".join(taught)) > _SAME_WORDING
    if is_unsure and len(words) > _LEAST_WORDS and not is_taught:
        yield _addition(reading, adrift)


def _substance(word: str) -> float:
    """Short words are mostly grammar, which draws little attention anyway."""
    return 0.5 if is_unspaced(word) else _clip((len(word) - 2) / 4, 0.15, 1)


def _below_usual(values: Sequence[float]) -> list[float]:
    usual = sorted(values)[len(values) * 7 // 10]
    return [_clip(math.log(usual / value), -0.5, 2.5) for value in values]


class Signals(NamedTuple):
    """What speaks for an omission or an addition in someone else's translation."""

    shortfall: float
    """How much shorter it is than expected, in standard deviations of a sort."""
    excess: float
    """The same for how much longer, where the model's own translation may raise the expectation."""
    unseen: Run
    """Source words that it attends to less than the model's own translation does."""
    recall: float
    """The share of the model's own wording that it has too."""
    surprising: Run
    unsupported: Run

    @classmethod
    def of(cls, given: Reading, own: Reading, gains: Sequence[float], scale: Calibration) -> "Signals":
        length = weighted_length(given.target.text)
        expected = weighted_length(given.source.text) * scale.ratio
        longest = max(expected, min(weighted_length(own.target.text), 1.3 * expected))
        pairs = zip(own.notice, given.notice, strict=True)
        lacks = [_clip(math.log(usual / notice) / scale.depth, -0.25, 1.15) for usual, notice in pairs]
        return cls(
            (expected - length) / math.sqrt(expected + length),
            (length - longest) / math.sqrt(longest + length),
            best_run([lack - 0.25 for lack in lacks]),
            _recall(own.target.text, given.target.text),
            best_run([min(-log_prob / scale.gain, 2.4) - 0.75 for log_prob in given.log_probs]),
            best_run([0.3 - _clip(gain / scale.gain, -0.6, 1.2) for gain in gains]),
        )

    @property
    def omission(self) -> float:
        """Above 0, words are taken to be missing. docs/results/checks.md says where the weights come from."""
        return 0.75 * self.shortfall + 2.5 * math.sqrt(self.unseen.total) - 3.3 * self.recall - 3.4

    @property
    def addition(self) -> float:
        evidence = 2.3 * math.sqrt(self.surprising.total) + 2.5 * math.sqrt(self.unsupported.total)
        return 1.2 * self.excess + evidence - 12.9


def check_given(given: Reading, own: Reading, gains: Sequence[float], scale: Calibration) -> list[Finding]:
    """For anyone's translation, beside the model's own. That is no measure where the two share a fault."""
    signals = Signals.of(given, own, gains, scale)
    findings = {finding.check: finding for finding in _beside_own(given, signals)}
    if signals.recall > _SAME_WORDING:
        findings = {finding.check: finding for finding in check_own(given)} | findings
    return list(findings.values())


def _beside_own(given: Reading, signals: Signals) -> Iterator[Finding]:
    if signals.omission > 0 and signals.unseen.end - signals.unseen.start >= _LEAST_WORDS - 1:
        yield _omission(given, signals.unseen)
    if signals.addition > 0:
        # Where both signals agree is surest.
        start = max(signals.surprising.start, signals.unsupported.start)
        end = min(signals.surprising.end, signals.unsupported.end)
        yield _addition(given, Run(0, start, end) if end - start > _LEAST_WORDS else signals.unsupported)


def best_run(values: Sequence[float]) -> Run:
    best, total, start = Run(0.0, 0, 0), 0.0, 0
    for index, value in enumerate(values):
        if total <= 0:
            total, start = 0.0, index
        total += value
        if total > best.total:
            best = Run(total, start, index + 1)
    return best


def _recall(expected: str, text: str) -> float:
    """By runs of letters, so that other endings and compounds count."""
    known = {gram for word in WORD.findall(skeleton(text)) for gram in _grams(word)}
    words = [(len(word), _grams(word)) for word in WORD.findall(skeleton(expected))]
    found = sum(length * len(grams & known) / len(grams) for length, grams in words)
    return found / sum(length for length, _ in words) if words else 1.0


def _grams(word: str) -> set[str]:
    return {f" {word} "[start : start + 4] for start in range(max(1, len(word) - 1))}


def _clip(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))


def _words_of(side: Pieces, run: Run) -> list[Range]:
    tokens = side.ranges[run.start : run.end]
    words = (word.span() for word in WORD.finditer(side.text))
    return [(start, end) for start, end in words if tokens and start < tokens[-1][1] and tokens[0][0] < end]


def _omission(reading: Reading, run: Run) -> Finding:
    words = _quoted(reading.source.text, reading.words[run.start : run.end])
    return Finding(Check.OMISSION, f"nothing in the translation answers to {words}")


def _addition(reading: Reading, run: Run) -> Finding:
    words = _quoted(reading.target.text, _words_of(reading.target, run))
    return Finding(Check.ADDITION, f"nothing in the source answers to {words}")


def _quoted(text: str, words: Sequence[Range]) -> str:
    shown = text[words[0][0] : words[-1][1]] if words else text
    if len(shown) > _SHOWN_CHARACTERS:
        half = _SHOWN_CHARACTERS // 2
        shown = f"{shown[:half].rsplit(' ', 1)[0]} … {shown[-half:].split(' ', 1)[-1]}"
    return f"“{shown}”"
