"""What a review says beside a sentence. That all is well is not said: terms and changes are marked in the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ppnmt_cli.formats.jobs.writer import is_close, match_percent
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.replacements import replaced
from ppnmt_cli.report.changes import DiffSpan, changes, words_of
from ppnmt_cli.report.severity import is_risky, worst_first
from ppnmt_cli.segments import Cause, Check, MemoryMatch, SentenceResult, Translation

EXCERPT_LENGTH = 110


@dataclass(frozen=True)
class Note:
    """One line beside a sentence."""

    kind: Literal["change", "term", "finding", "risk", "alternative", "memory"]
    label: str
    text: str
    is_detail: bool = False
    """The marks in the text say as much, so a page folds it and a terminal leaves it out."""


@dataclass(frozen=True)
class ReviewEntry:
    """One row of a review."""

    location: str
    sentence: SentenceResult
    notes: tuple[Note, ...]


def entries(translation: Translation) -> Iterator[ReviewEntry]:
    """A row for each sentence, and none for a blank line. The last row carries the notes on the whole segment."""
    source = translation.segment.display()
    if not source.strip():
        return
    whole = SentenceResult(source.strip(), translation.target.strip())
    sentences = translation.sentences or (whole,)
    for number, sentence in enumerate(sentences, 1):
        closing = segment_notes(translation) if number == len(sentences) else ()
        yield ReviewEntry(translation.segment.location, sentence, (*sentence_notes(sentence), *closing))


def sentence_notes(sentence: SentenceResult) -> Iterator[Note]:
    for finding in worst_first(sentence.findings):
        yield Note("finding", finding.check.value, finding.message)
    if is_risky(sentence):
        words = ", ".join(dict.fromkeys(each.word for each in sentence.doubtful_words))
        yield Note("risk", f"risk {sentence.risk:.2f}", f"the model is unsure of {words}" if words else "worth a look")
    for cause in dict.fromkeys(sentence.causes):
        if cause.match:
            yield from match_notes(cause.match, _borrowed(cause, sentence))
        elif cause.kind == "memory":
            yield Note("memory", "memory", f"exact match in {cause.name}")
    for alternative in sentence.alternatives:
        yield Note("alternative", "or", alternative)
    yield from change_notes(sentence)
    is_flagged = any(finding.check is Check.TERM for finding in sentence.findings)
    for use in dict.fromkeys(sentence.terms):
        if use.found:
            yield Note("term", "term", f"{use.source} → {use.found}", is_detail=True)
        elif use.is_withheld:
            yield Note("term", "term not applied", f"{use.source} → {use.target}: {use.reason}")
        elif not (use.binding and is_flagged):
            yield Note("term", "term not used", f"{use.source} → {use.target}", is_detail=True)


def change_notes(sentence: SentenceResult) -> Iterator[Note]:
    """Only a style's and a bag's changes need telling: a term has its mark, and a memory its own note."""
    by_reason: dict[tuple[str, bool], list[str]] = {}
    for change in changes(sentence):
        is_told = change.direct and any(cause.kind in ("style", "bag") for cause in change.causes)
        by_reason.setdefault((change.reason, is_told), []).append(change.wording)
    for (reason, is_told), wordings in by_reason.items():
        yield Note("change", reason, "; ".join(dict.fromkeys(wordings)), is_detail=not is_told)


def segment_notes(translation: Translation) -> Iterator[Note]:
    match = translation.memory_match
    told = {cause.match.source for sentence in translation.sentences for cause in sentence.causes if cause.match}
    if match and match.source in told:
        return
    if translation.origin == "memory":
        yield Note("memory", "memory", f"exact match in {match.memory}" if match else "exact match")
    elif match:
        yield from match_notes(match)


def match_notes(match: MemoryMatch, borrowed: str = "") -> Iterator[Note]:
    """One short line in the target language. In full, a unit and its differences would bury the findings."""
    if match.similarity == 1:
        yield Note("memory", "memory", f"exact match in {match.memory}")
        return
    name = f"{'weak ' * (not is_close(match))}{match_percent(match)}% match in {match.memory}"
    if borrowed:
        yield Note("memory", f"borrowed ({name})", excerpt(borrowed))
    elif is_close(match):
        yield Note("memory", name, excerpt(match.target))
    else:
        return
    yield Note("memory", "its unit", f"{match.source} → {match.target}", is_detail=True)
    if match.differences:
        differences = "; ".join(DiffSpan(*pair).wording for pair in match.differences)
        yield Note("memory", "its source differs", differences, is_detail=True)


def _borrowed(cause: Cause, sentence: SentenceResult) -> str:
    if sentence.unadapted is None:
        lent = words_of(" ".join(cause.words))
        return " ".join(word for word in WORD.findall(sentence.target) if word.casefold() in lent)
    own = (change for change in changes(sentence) if cause in change.causes)
    return " … ".join(change.new.strip() or change.wording for change in own)


def doubtful_excerpt(sentence: SentenceResult) -> str:
    """The translation from a little before its first doubtful word, with each of them marked."""
    text = replaced(sentence.target, ((start, end, f"‹{word}›") for word, start, end in sentence.doubtful_words))
    lead = sentence.doubtful_words[0].start - EXCERPT_LENGTH // 3 if sentence.doubtful_words else 0
    cut = text.rfind(" ", 0, lead) + 1 if lead > 0 and len(text) > EXCERPT_LENGTH else 0
    return excerpt(" ".join(("…" * bool(cut), *text[cut:].split())).strip())


def excerpt(text: str) -> str:
    return text if len(text) <= EXCERPT_LENGTH else f"{text[:EXCERPT_LENGTH].rsplit(' ', 1)[0]} …"
