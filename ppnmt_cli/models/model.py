"""What the rest of the program may ask of a model, all in text: write this, score that, align these.

Tokens, prompts and tensors stay behind this interface. A model must write, and says what else it can do.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from ppnmt_cli.edits import Wording
from ppnmt_cli.protect.alphabet import Vocabulary
from ppnmt_cli.segments import Message, Pair, Range
from ppnmt_cli.settings import Decoding


class Contrast(NamedTuple):
    """A sentence, translated as a style wants it and as it does not. Equal translations show what it leaves alone."""

    source: str
    wanted: str
    unwanted: str


@dataclass(frozen=True)
class Style:
    """A way of writing, for a model that `can_learn` one."""

    key: str
    """Tells its examples and their languages from all others."""
    examples: tuple[Contrast, ...] = field(repr=False, compare=False)
    weight: float = 1.0


@dataclass(frozen=True)
class Brief:
    """What a translator would be told besides the sentence. A model heeds as much of it as it can."""

    source_lang: str
    target_lang: str
    register: str = ""
    """How the reader is addressed: "formal", "informal", or empty for either."""
    instructions: str = ""
    """The profile's `brief`, in the user's own words."""
    style_examples: tuple[Pair, ...] = ()
    """The same for every sentence. The memory's units for one sentence are a `Write`'s `examples`."""
    styles: tuple[Style, ...] = ()
    """They perturb all that the model writes and scores."""

    terms: tuple[Pair, ...] = ()
    """Those that occur in the sentence."""
    context: tuple[Pair, ...] = ()
    """The sentences before, in their order. A translation that is not known is empty."""
    key: str = ""
    note: str = ""
    """What the file tells its translator about this string."""
    max_length: int = 0
    """In characters; 0 is no limit."""
    faults: tuple[str, ...] = ()
    """What was wrong with an earlier answer, each as an order in English."""


class Required(NamedTuple):
    """A phrase that the translation must hold, in one of its wordings."""

    wordings: tuple[str, ...]
    span: Range | None = None
    """The words of the source that it translates."""
    is_literal: bool = False
    """A mask or a code takes no ending and appears no more often than asked; a term may do both."""


class Banned(NamedTuple):
    words: tuple[str, ...] = ()
    with_endings: bool = False
    """Whether longer words that begin so are banned too."""


class Steering(NamedTuple):
    """A bag of words for one search."""

    weights: tuple[tuple[str, float], ...]
    """In nats: above 0 for a wanted word, and below for an unwanted one."""
    force: float = 0.0
    """How hard the decoder is perturbed."""
    shift: bool = False
    """Whether the unwanted words' probability is handed to the wanted ones."""
    is_open_loop: bool = False


class Example(NamedTuple):
    """A past translation to write like."""

    source: str
    target: str
    likeness: float = 0.0
    """Of its source and the new one, from 0 to 1."""
    precedence: int = 0
    """Of examples that fit about equally well, the higher wins, however many disagree."""
    withheld: tuple[Range, ...] = ()
    """What must not be taken from its target, such as a number that the new sentence lacks."""


class Revised(NamedTuple):
    """An earlier translation that a new one should keep to."""

    text: str
    loose: tuple[Range, ...]
    """The words that may change freely."""
    inflected: tuple[Range, ...]
    """Those that may change freely as long as they begin as they did."""
    cost: float
    """In nats, of any other departure."""


@dataclass(frozen=True)
class Write:
    """Answered by a list of `Written`, best first. Constraints may leave it empty."""

    source: str
    brief: Brief
    settings: Decoding
    count: int = 1
    opening: str = ""
    """The translation starts with this."""
    required: tuple[Required, ...] = ()
    banned: Banned = Banned()  # noqa: RUF009
    steering: tuple[Steering, ...] = ()
    examples: tuple[Example, ...] = ()
    example_strength: float = 1.0
    revised: Revised | None = None
    stem: str = ""
    """What follows the opening: a space, and any letters of a word that is only begun. A first word has no space."""
    reach: int = 0
    """If not 0, only about so many tokens are wanted after the opening, and soon."""


class Written(NamedTuple):
    text: str
    """A letter that the model cannot write is U+FFFD."""
    log_prob: float = 0.0
    is_finished: bool = True


@dataclass(frozen=True)
class Score:
    """Answered by `Scores`."""

    source: str
    target: str
    brief: Brief


@dataclass(frozen=True)
class Classify(Score):
    """Answered by `Scores` that hold, for each word, the log-odds that it is on the style's unwanted side."""

    style: Style


class Scores(NamedTuple):
    """How likely a translation is, in nats, for each piece: a word, or a part of one."""

    pieces: Sequence[Range]
    log_probs: Sequence[float]
    end: float = 0.0
    """Of stopping after the last piece."""

    @property
    def total(self) -> float:
        return sum(self.log_probs) + self.end

    def within(self, start: int, end: int) -> float:
        """Of the pieces that begin in a stretch of the translation."""
        return sum(score for (at, _), score in zip(self.pieces, self.log_probs, strict=True) if start <= at < end)


@dataclass(frozen=True)
class Choose:
    """Answered by the index of the likeliest wording of each slot. Joined by spaces, they are a translation."""

    source: str
    slots: tuple[tuple[Wording, ...], ...]
    brief: Brief
    settings: Decoding


@dataclass(frozen=True)
class Align:
    """Answered by an `Alignment`."""

    source: str
    target: str
    brief: Brief


class Alignment(NamedTuple):
    source_pieces: Sequence[Range]
    target_pieces: Sequence[Range]
    shares: Sequence[Sequence[float]]
    """For each piece of the target, how much it owes to each piece of the source. A row sums to 1 at most."""

    def positions(self, span: Range) -> list[int]:
        """The pieces of the source that a span touches."""
        return touched(self.source_pieces, span)


Request = Write | Score | Choose | Align
Answer = list[Written] | Scores | tuple[int, ...] | Alignment


class Listener(Protocol):
    def answered(self, request: Request, answer: Answer) -> None:
        """A model may also answer what was not asked, where that costs it nothing."""

    def worked(self, done: float, total: float) -> None:
        """In any unit. A total of 0 is for work whose size is not known."""


class AnyText:
    """The vocabulary of a model that reads and writes every character."""

    max_source_tokens = 300

    def carries(self, text: str) -> bool:
        return True

    can_read = can_write = carries

    def count_tokens(self, text: str) -> int:
        """A token is about four bytes."""
        return (len(text.encode()) + 3) // 4


class Model(ABC):
    name: str
    identity: str
    """Tells this model's answers from every other's."""
    vocabulary: Vocabulary = AnyText()
    files: Sequence[Path] = ()
    """What it is read from."""

    can_score = False
    """Whether it answers `Score` and `Choose`."""
    can_align = False
    can_steer = False
    """Whether it keeps to a `Write`'s opening, constraints and steering. Otherwise they are wishes, to be verified."""
    default_beam = 1
    can_learn = False
    """Whether it heeds a brief's `styles`, and answers `Classify`. Otherwise it is shown `style_examples`."""
    is_prompted = False
    """Whether it reads the whole brief, and may therefore chat where it should translate."""

    @abstractmethod
    def answer(self, requests: Sequence[Request], listener: Listener) -> None:
        """Give the listener each answer as soon as it is known, in any order."""

    def heeded(self, request: Request) -> object:
        """The part of a request that can change this model's answer. Its repr is the cache's key."""
        return request

    def messages(self, request: Request) -> Sequence[Message]:
        """The prompt of a model that has one, for the user to see."""
        return ()

    def check_languages(self, source_lang: str, target_lang: str) -> None:  # noqa: B027
        """Raise a `UserError` for a pair that it does not translate."""

    def fits(self, source: str, target: str) -> bool:
        """Whether the pair is short enough to be scored and aligned."""
        return bool(source and target)

    def learn(self, style: Style, brief: Brief, progress: Callable[[float], None]) -> None:  # noqa: B027
        """Learn now what a first request with this style would. `progress` is told the share that is done."""

    def load(self) -> None:  # noqa: B027
        """Now, and not for the first request."""

    def forget(self) -> None:  # noqa: B027
        """Drop what was kept for further requests about the same sentences."""


def touched(pieces: Sequence[Range], span: Range) -> list[int]:
    return [index for index, (start, end) in enumerate(pieces) if start < span[1] and span[0] < end]
