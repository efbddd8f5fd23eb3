"""How steering and constraints plug into the search. Imports no torch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from ppnmt_cli.settings import PRESETS, Decoding

Tokens = tuple[int, ...]
Move = tuple[float, Any]
"""A bonus in nats, and the guide's next state."""
Shift = Callable[[int, Any], Any]
"""Given a decoder layer's number and its input, [..., width], gives that input as a style perturbs it."""


class View(NamedTuple):
    """One hypothesis at one step, as a guide sees it."""

    tokens: Tokens
    log_probs: Any
    """Indexable by token."""
    attention: Any
    """The share of attention on each source position."""
    decoder_state: Any = None


class Stake(NamedTuple):
    """The tokens that perturbation should favour and oppose at this step."""

    wanted: Sequence[int]
    unwanted: Sequence[int]
    force: float = 1.0


class Guide:
    """A state machine beside each hypothesis. This base class leaves the model alone."""

    start: Any = None
    identity: object = None
    """Plain data whose repr tells this guide from every other, for the cache."""
    is_free = True
    """Whether the model's own best tokens are candidates, and the beam's margin applies."""
    pays_late = True
    """Whether a bonus may come a word after the choice that earns it, so that the beam needs a wider margin."""

    def parts(self) -> Sequence["Guide"]:
        return (self,)

    def stake(self, state: Any, view: View) -> Stake | None:
        return None

    def propose(self, state: Any, view: View) -> Iterable[int]:
        """Tokens to consider beyond the model's best."""
        return ()

    def advance(self, state: Any, token: int, view: View) -> Iterable[Move]:
        """The ways to take `token`; none forbids it."""
        return ((0.0, state),)

    def progress(self, state: Any) -> int:
        """Hypotheses compete only with others of equal progress (dynamic beam allocation, Post and Vilar 2018)."""
        return 0

    def survivors(self, candidates: list["Hypothesis"]) -> list["Hypothesis"]:
        """The candidates, best first, that are still worth a row."""
        return candidates


class Together(Guide):
    def __init__(self, *guides: Guide) -> None:
        self._guides = guides
        self.start = tuple(guide.start for guide in guides)
        self.identity = [guide.identity for guide in guides]

    def parts(self) -> Sequence[Guide]:
        return [part for guide in self._guides for part in guide.parts()]

    def _each(self, state: Any) -> Iterable[tuple[Guide, Any]]:
        return zip(self._guides, state, strict=True)

    def stake(self, state: Any, view: View) -> Stake | None:
        return next(filter(None, (guide.stake(own, view) for guide, own in self._each(state))), None)

    def propose(self, state: Any, view: View) -> Iterable[int]:
        return [token for guide, own in self._each(state) for token in guide.propose(own, view)]

    def advance(self, state: Any, token: int, view: View) -> Iterable[Move]:
        for moves in product(*(guide.advance(own, token, view) for guide, own in self._each(state))):
            yield sum(bonus for bonus, _ in moves), tuple(own for _, own in moves)

    def progress(self, state: Any) -> int:
        return sum(guide.progress(own) for guide, own in self._each(state))


@dataclass(frozen=True)
class Job:
    """One sentence to decode."""

    source: Tokens
    beam: int = 1
    guide: Guide | None = None
    prefix: Tokens = ()
    """The output starts with these. Ending them with eos scores a finished translation."""
    wanted_results: int = 1
    warmup: int = 0
    """Padding tokens fed first, so that the first word has a past to perturb."""
    settings: Decoding = PRESETS["default"]
    max_length: int = 0
    """Of the output, where the source's length does not tell it."""
    drafts: tuple[Tokens, ...] = ()
    """Texts that the output may follow for a while. They can save time, and change no result."""
    reach: int = 0
    """If not 0, the search stops so many tokens after the prefix."""
    shift: Shift | None = None
    """Jobs that are started or read together have the same one."""

    @property
    def is_plain(self) -> bool:
        return not (self.guide or self.prefix)

    def only_scores(self, eos: int) -> bool:
        """Whether the whole translation is given, so that there is nothing to search."""
        return self.prefix[-1:] == (eos,) and not (self.guide or self.warmup)

    @property
    def breadth(self) -> int:
        """How many of the model's best tokens each row needs: enough to fill the beam when some end or are refused."""
        if self.guide:
            return self.beam + 4 if self.guide.is_free else 1
        return self.beam + 1 if self.beam > 1 else 1


@dataclass(slots=True)
class Hypothesis:
    tokens: Tokens = ()
    score: float = 0.0
    """What the search ranks by: the model's score with steering's effects."""
    log_prob: float = 0.0
    """The model's score before each step's perturbation and bonuses."""
    state: Any = None
    row: int = 0
    attention: tuple[Any, ...] = ()
    token_log_probs: tuple[float, ...] = ()
    """With `attention`, what scoring these tokens would give. Empty once the decoder has been perturbed."""
