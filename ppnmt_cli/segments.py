"""The records that flow through the program: segments in, translations out."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from typing import Literal, NamedTuple, Self

from ppnmt_cli.errors import UserError

# A code stands in a segment's text as one private-use character, so that string operations keep it whole.
FIRST_MARKER = 0x100000
MAX_CODES = 0xFFFD
MARKER = re.compile("[\U00100000-\U0010fffd]")

Range = tuple[int, int]
"""A start and an end in a text."""


def overlap(one: Range, other: Range) -> bool:
    return one[0] < other[1] and other[0] < one[1]


@dataclass(frozen=True, eq=False)
class Code:
    """Something inline that translation must carry over untouched: a tag, an image, a placeholder."""

    display: str
    """What a reader sees in the diff. Plain-text formats also write it back."""
    kind: Literal["standalone", "open", "close"] = "standalone"
    """Within a segment, opening and closing codes nest properly. A half without its partner is standalone."""
    payload: object = None
    """Whatever the format needs to write the code back. None means that `display` is literal text."""
    is_word: bool = True
    """Whether a standalone code takes a word's place (a variable), or only sits between words (a bookmark)."""


class Pair(NamedTuple):
    """A term or a sentence, and its translation."""

    source: str
    target: str


@dataclass(frozen=True)
class Segment:
    """A line, paragraph or translation unit: one or more sentences."""

    text: str
    codes: tuple[Code, ...] = ()
    location: str = ""
    """Where a reviewer finds it: "line 12", "unit 7"."""
    terms: tuple[tuple[str, str], ...] = ()
    """Binding (source, target) terms for this segment alone."""
    context: str = ""
    """What tells it from a segment with the same text: a `msgctxt`, a resource name or a key."""
    speaker: str = ""
    """A subtitle's speaker label or voice tag."""
    is_software: bool = False
    """Whether a program shows it, so that access keys, keywords and quoted values are likely."""
    is_label: bool = False
    """Whether its file makes it a heading, a button or a menu item."""
    flags: frozenset[str] = frozenset()
    """How that program reads it, in gettext's words ("java-format"), and "singular" or "plural" for a counted pair."""
    note: str = ""
    """What the file tells its translator about it."""
    max_length: int = 0
    """The most characters that its translation may have; 0 is no limit."""
    background: tuple[Pair, ...] = ()
    """What stands just before it and is not to be translated. A translation that is not known is empty."""

    @classmethod
    def build(
        cls, parts: Iterable[str | Code], location: str = "", terms: tuple[tuple[str, str], ...] = ()
    ) -> "Segment":
        codes: list[Code] = []

        def mark(code: Code) -> str:
            if len(codes) == MAX_CODES:
                raise UserError(f"{location or 'a segment'} has over {MAX_CODES:,} inline codes", mend="Split it.")
            codes.append(code)
            return chr(FIRST_MARKER + len(codes) - 1)

        text = "".join(
            mark(part) if isinstance(part, Code) else MARKER.sub(lambda found: mark(Code(found[0])), part)
            for part in parts
        )
        return cls(text, tuple(codes), location, terms)

    def code(self, marker: str) -> Code:
        return self.codes[ord(marker) - FIRST_MARKER]

    def parts(self, text: str | None = None) -> list[str | Code]:
        """Split `text`, this segment's own or a translation of it, into strings and codes."""
        pieces = re.split(f"({MARKER.pattern})", self.text if text is None else text)
        return [self.code(piece) if index % 2 else piece for index, piece in enumerate(pieces) if piece]

    def has_whole_pairs(self, text: str) -> bool:
        """Whether a stretch of the segment's text tears no pair of codes apart."""
        kinds = (self.code(marker).kind for marker in MARKER.findall(text))
        depths = [0, *accumulate((kind == "open") - (kind == "close") for kind in kinds)]
        return min(depths) == depths[-1] == 0

    def display(self, text: str | None = None) -> str:
        return MARKER.sub(lambda found: self.code(found[0]).display, self.text if text is None else text)


class Check(StrEnum):
    """The kinds of finding, worst first, each with its name and its risk. Scripts depend on the names: never rename."""

    risk: float
    """What a finding of this kind alone makes of a sentence's risk."""

    def __new__(cls, name: str, risk: float = 0.0) -> Self:
        check = str.__new__(cls, name)
        check._value_, check.risk = name, risk
        return check

    # The meaning is wrong.
    CHATTER = "chatter", 0.8
    NEGATION = "negation", 0.8
    OPPOSITE = "opposite", 0.8
    NUMBER = "number", 0.8
    UNIT = "unit", 0.8
    MODALITY = "modality", 0.7
    OMISSION = "omission", 0.7
    ADDITION = "addition", 0.7
    NAME = "name", 0.7
    LENGTH = "length", 0.7
    # The text is damaged.
    UNTRANSLATED = "untranslated", 0.6
    REPETITION = "repetition", 0.6
    PLACEHOLDER = "placeholder", 0.6
    LETTER = "letter", 0.6
    AGREEMENT = "agreement", 0.6
    # The client's wording is not followed.
    FORBIDDEN = "forbidden-term", 0.5
    TERM = "term", 0.5
    SPELLING = "spelling", 0.4
    INCONSISTENT = "inconsistent", 0.4
    REGISTER = "register", 0.4
    STYLE = "style", 0.4
    # It does not fit.
    TOO_LONG = "too-long", 0.3
    READING_SPEED = "reading-speed", 0.3


@dataclass(frozen=True)
class Finding:
    check: Check
    message: str


@dataclass(frozen=True)
class MemoryMatch:
    source: str
    target: str
    similarity: float
    memory: str
    differences: tuple[tuple[str, str], ...] = ()
    """Where the unit's source is unlike the new one: its words, and the new words. Either may be empty."""


@dataclass(frozen=True)
class Cause:
    """Why the adapted output differs from the unadapted one."""

    kind: Literal["style", "bag", "term", "memory", "context"]
    name: str
    """The style's, bag's or memory's name, "source → target" for a term, or what the context showed."""
    words: tuple[str, ...]
    """The words that it removed or brought in, by which a change in the diff is traced to it."""
    match: MemoryMatch | None = None
    """For a memory, the unit."""


MISSING_TERM = "it is missing"


@dataclass(frozen=True)
class TermUse:
    source: str
    target: str
    found: str | None
    """The term as it stands in the output, or None if it is missing."""
    binding: bool = True
    lexicon: str = ""
    reason: str = ""
    """Why it is not in the output."""

    @property
    def is_withheld(self) -> bool:
        """Left out on purpose. One that is missing has a finding instead."""
        return self.reason not in ("", MISSING_TERM)


class Message(NamedTuple):
    """One turn of a language model's prompt."""

    role: Literal["system", "user", "assistant"]
    content: str


class DoubtfulWord(NamedTuple):
    """A word of a translation that the model was unsure of, and where it lies in the `target`."""

    word: str
    start: int
    end: int


@dataclass(frozen=True)
class SentenceResult:
    """One sentence for review. All text is as a reader sees it, with codes displayed."""

    source: str
    target: str
    unadapted: str | None = None
    """None unless the caller asked for it."""
    causes: tuple[Cause, ...] = ()
    terms: tuple[TermUse, ...] = ()
    findings: tuple[Finding, ...] = ()
    alternatives: tuple[str, ...] = ()
    prompt: tuple[Message, ...] = ()
    """What a language model was asked."""
    doubt: float = 0.0
    """The risk of an error that no check finds, from 0 to 1."""
    doubtful_words: tuple[DoubtfulWord, ...] = ()

    @property
    def risk(self) -> float:
        """From 0 to 1: how much the sentence needs a reviewer. It ranks sentences, and is no verdict."""
        checks = {finding.check for finding in self.findings}
        return round(1 - (1 - self.doubt) * math.prod(1 - check.risk for check in sorted(checks)), 3)


@dataclass(frozen=True)
class Translation:
    segment: Segment
    text: str
    """The translation, with each of the segment's code markers exactly once, properly nested."""
    sentences: tuple[SentenceResult, ...] = ()
    origin: Literal["model", "memory", "copy", "file"] = "model"
    unadapted: str | None = None
    """The whole unadapted segment, with codes displayed. None unless the caller asked for it."""
    memory_match: MemoryMatch | None = None

    @property
    def target(self) -> str:
        return self.segment.display(self.text)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for sentence in self.sentences for finding in sentence.findings)

    @property
    def risk(self) -> float:
        """That of its riskiest sentence."""
        return max((sentence.risk for sentence in self.sentences), default=0.0)

    @property
    def doubtful_words(self) -> tuple[DoubtfulWord, ...]:
        """Those of its sentences, placed in the whole `target`."""
        target, words, done = self.target, [], 0
        for sentence in self.sentences:
            if (at := target.find(sentence.target, done)) >= 0:
                words += [DoubtfulWord(word, at + start, at + end) for word, start, end in sentence.doubtful_words]
                done = at + len(sentence.target)
        return tuple(words)
