"""Which source words a translation leaves out, and which of its own the source does not support.

The evidence is a model's view of the finished translation. Each signal is measured against the same model's behaviour
on text whose answer is known, so that the constants hold no model's scale.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from ppnmt_cli.checks.model_view import Pieces, Reading, settled_depth, usual_gain
from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.words import WORD, is_unspaced, skeleton
from ppnmt_cli.segments import Check, Finding, Range
from ppnmt_cli.thresholds import CHECKS

_SHOWN_CHARACTERS = 100
_LEAST_WORDS = 3
_LEAST_LETTERS = 15
_TRIED_PHRASES = 3


class Run(NamedTuple):
    """The neighbouring items with the highest sum."""

    total: float
    start: int
    end: int


def check_own(reading: Reading, taught: Sequence[str] = ()) -> Iterator[Finding]:
    """By attention alone. Each word is measured against the others of its sentence.

    Wording from the `taught` translations of a memory is unlikely to the model by design, and so is no addition.
    """
    if len(reading.words) < _LEAST_WORDS or not reading.attention:
        return
    depth = settled_depth(reading.depths(), words=16)
    weights = [_substance(reading.source.text[start:end]) for start, end in reading.words]
    lacks = _below_usual(reading.notice)
    excesses = (lack / depth - CHECKS.unseen for lack in lacks)
    unseen = best_run([excess * weight for excess, weight in zip(excesses, weights, strict=True)])
    if unseen.total > CHECKS.omitted:
        yield _omission(reading, unseen)
    focus = _below_usual([math.hypot(*step) + CHECKS.faint for step in reading.attention])
    adrift = best_run([lack / depth - CHECKS.adrift for lack in focus])
    # The model also looks away while it finishes a long word, but then it is sure of itself.
    log_probs = reading.log_probs[adrift.start : adrift.end]
    is_unsure = adrift.total > CHECKS.added and fmean(log_probs) < math.log(CHECKS.unsure)
    words = [reading.target.text[start:end] for start, end in _words_of(reading.target, adrift)]
    is_taught = recall(" ".join(words), " ".join(taught)) > CHECKS.same_wording
    if is_unsure and len(words) > _LEAST_WORDS and not is_taught:
        yield _addition(reading, adrift)


def _substance(word: str) -> float:
    """Short words are mostly grammar, which draws little attention anyway."""
    return 0.5 if is_unspaced(word) else _clip((len(word) - 2) / 4, 0.15, 1)


def _below_usual(values: Sequence[float]) -> list[float]:
    usual = sorted(values)[len(values) * 7 // 10]
    return [_clip(math.log(usual / value), -0.5, 2.5) for value in values]


def is_like_own(reading: Reading) -> bool:
    """Whether the model might have written it."""
    return fmean(reading.log_probs) > math.log(CHECKS.own_probability)


def excess_length(source: str, target: str, source_lang: str, target_lang: str) -> float:
    """How much longer a translation is than expected, in standard deviations of a sort."""
    expected = weighted_length(source) * language(target_lang).length / language(source_lang).length
    length = weighted_length(target)
    return (length - expected) / math.sqrt(expected + length)


def is_odd(excess: float) -> bool:
    return not CHECKS.short <= excess <= CHECKS.long


def is_clearly_odd(excess: float) -> bool:
    return abs(excess) > -CHECKS.clearly_short


def is_clearly_short(excess: float) -> bool:
    return excess < CHECKS.clearly_short


def least_noticed(given: Reading, excess: float, lang: str, target_lang: str) -> list[Range]:
    """The phrases of the source that a clearly short translation most likely lacks: "and the private key".

    Each would make up half of what it is short by, at least.
    """
    least = -excess * math.sqrt(2 * len(given.source.text)) / 2 / language(target_lang).length
    phrases: list[tuple[Range, float]] = []
    start, notices = None, []
    texts = [given.source.text[slice(*word)] for word in given.words]
    for at, (word, notice) in enumerate(zip(given.words, given.notice, strict=True)):
        start = word[0] if start is None else start
        if not is_function_word(texts[at], lang) and texts[at].isalpha():
            notices.append(notice)
        is_last = at + 1 == len(texts) or not given.source.text[word[1] : given.words[at + 1][0]].isspace()
        if is_last or (notices and is_function_word(texts[at + 1], lang)):
            phrases += [((start, word[1]), fmean(notices))] if notices else []
            start, notices = None, []
    spans = [span for span, _ in sorted(phrases, key=lambda each: each[1])[:-1]]
    return [(start, end) for start, end in spans if end - start >= least][:_TRIED_PHRASES]


def check_phrases(given: Reading, phrases: Sequence[Range], log_probs: Sequence[Sequence[float]]) -> Iterator[Finding]:
    """A phrase is lost if the translation is likelier without it in the source (Vamvas and Sennrich 2022)."""
    gain, phrase = max(zip(map(given.change, log_probs), phrases, strict=True), default=(0.0, (0, 0)))
    if gain > CHECKS.not_missed:
        yield Finding(Check.OMISSION, f"nothing in the translation answers to {_quoted(given.source.text, [phrase])}")


def check_additions(given: Reading, gains: Sequence[float], excess: float) -> Iterator[Finding]:
    """Words that surprise the model, and that the source makes no likelier. docs/results/checks.md has the method."""
    usual = usual_gain(gains)
    surprising = best_run([min(-log_prob / usual, 2.4) - 0.75 for log_prob in given.log_probs])
    unsupported = best_run([0.3 - _clip(gain / usual, -0.6, 1.2) for gain in gains])
    evidence = 1.2 * excess + 2.3 * math.sqrt(surprising.total) + 2.5 * math.sqrt(unsupported.total)
    if evidence > CHECKS.evidence and unsupported.total > CHECKS.unsupported:
        # Where both signals agree is surest.
        start, end = max(surprising.start, unsupported.start), min(surprising.end, unsupported.end)
        yield _addition(given, Run(0, start, end) if end - start > _LEAST_WORDS else unsupported)


def check_against(target: str, own: str, excess: float) -> Iterator[Finding]:
    """For a model that can only write: the words that its `own` translation has more, or fewer."""
    shorter, longer = (target, own) if excess < 0 else (own, target)
    if not own or recall(shorter, longer) < CHECKS.same_sentence:
        return
    words = [word.span() for word in WORD.finditer(longer)]
    run = best_run([(end - start) * (0.6 - recall(longer[start:end], shorter)) for start, end in words])
    gap = weighted_length(longer) - weighted_length(shorter)
    if run.end - run.start >= _LEAST_WORDS - 1 and min(gap, 2 * run.total) >= _LEAST_LETTERS:
        quoted = _quoted(longer, words[run.start : run.end])
        if excess < 0:
            yield Finding(Check.OMISSION, f"the model's own translation also has {quoted}")
        else:
            yield Finding(Check.ADDITION, f"the model's own translation has nothing like {quoted}")


def best_run(values: Sequence[float]) -> Run:
    best, total, start = Run(0.0, 0, 0), 0.0, 0
    for index, value in enumerate(values):
        if total <= 0:
            total, start = 0.0, index
        total += value
        if total > best.total:
            best = Run(total, start, index + 1)
    return best


def recall(expected: str, text: str) -> float:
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
