"""Guides that steer a free search towards some words and away from others."""

import hashlib
import math
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from ppnmt_cli.decoding.guide import Guide, Move, Stake, Tokens, View
from ppnmt_cli.decoding.trie import Trie

_AT_STAKE = 0.05
_PROPOSALS = 3
_SHIFT_TOLL = 0.5
"""Probability that is handed over loses this many nats, so that a tie goes to the model's own word."""


Weighted = Sequence[tuple[Tokens, float]]


class Words:
    """A profile's bags as tokens. Weights are in nats, and an infinite one is a ban."""

    def __init__(self, wanted: Weighted, unwanted: Weighted, empty_pieces: Container[int] = ()) -> None:
        """`empty_pieces` begin too many words to say anything about which comes."""
        self.wanted, self.unwanted, self.empty_pieces = Trie.of(wanted), Trie.of(unwanted), empty_pieces
        self.spellings = wanted, unwanted
        self.digest = hashlib.sha256(repr((wanted, unwanted)).encode()).hexdigest()


class OpenLoop(Guide):
    """The bags as the thesis scores them: every piece of a word counts, at one over their number."""

    def __init__(self, words: Words, force: float) -> None:
        self.identity = "open loop", words.digest, force
        self.wanted, self.unwanted = map(_shares_of_pieces, words.spellings)
        self.force = force


def _shares_of_pieces(words: Weighted) -> dict[int, float]:
    shares: dict[int, float] = {}
    for pieces, weight in words:
        for piece in set(pieces):
            shares[piece] = shares.get(piece, 0.0) + weight / len(pieces)
    return shares


class StemBan(Guide):
    """Refuses the tokens of some words outright, whatever might follow them."""

    def __init__(self, spellings: Sequence[Tokens]) -> None:
        self.identity = "ban", spellings
        self._spellings = spellings

    def advance(self, state: None, token: int, view: View) -> Iterable[Move]:
        tokens = (*view.tokens, token)
        return () if any(tokens[-len(banned) :] == banned for banned in self._spellings) else ((0.0, None),)


class Spelling(NamedTuple):
    wanted: tuple[Trie, ...] = ()
    unwanted: tuple[Trie, ...] = ()
    """The bags' words that the latest tokens could be the start of."""
    promised: Trie | None = None
    """Set while a wanted word that was handed probability has to be finished."""
    rewarded: frozenset[Trie] = frozenset()


class Starts(NamedTuple):
    """The first tokens of the bags' words."""

    wanted: list[int]
    telling: list[int]
    """Those of `wanted` that say something about which word comes."""
    unwanted: list[int]


class WordSteering(Guide):
    """Scores whole words: a word counts once the token after it shows that it has ended."""

    start = Spelling()

    def __init__(
        self, words: Words, breaks: Container[int], openers: Container[int], force: float = 0.0, shift: bool = False
    ) -> None:
        """`breaks` are the tokens that end the word before them. A word begins with one, or after one of `openers`."""
        self.identity = "words", words.digest, force, shift
        self._breaks, self._openers = breaks, openers
        self._words, self._force, self._shift = words, force, shift
        wanted, unwanted = list(words.wanted.children), list(words.unwanted.children)
        telling = ([token for token in side if token not in words.empty_pieces] for side in (wanted, unwanted))
        self._all_starts = Starts(wanted, *telling)
        self._breaking_starts = Starts(*([token for token in own if token in breaks] for own in self._all_starts))

    def stake(self, state: Spelling, view: View) -> Stake | None:
        if state.promised or not self._force:
            return None
        starts = self._starts(view)
        if _mass(view, starts.unwanted) > max(_AT_STAKE, _mass(view, starts.telling)):
            return Stake(self._best_starts(view, 2 * _PROPOSALS), starts.unwanted, self._force)
        return None

    def propose(self, state: Spelling, view: View) -> Iterable[int]:
        if state.promised:
            return state.promised.children
        return self._best_starts(view, _PROPOSALS) if self._handed_over(view) else ()

    def advance(self, state: Spelling, token: int, view: View) -> Iterable[Move]:
        words, promised = self._words, state.promised
        may_begin = token in self._breaks or self._is_open(view)
        if promised and token in promised.children:
            bonus = -math.log(_mass(view, list(promised.children))) if not promised.weight else 0.0
            yield bonus, self._follow(state, token, may_begin)._replace(promised=promised.children[token])
        if promised and not (promised.weight and token in self._breaks):
            return
        bonus, after = 0.0, self._follow(state, token, may_begin)
        if token in self._breaks:
            finished = {node for node in state.wanted if node.weight} - state.rewarded
            bonus = sum(node.weight for node in finished) - sum(node.weight for node in state.unwanted)
            after = after._replace(rewarded=state.rewarded | finished)
        if bonus > -math.inf:
            yield bonus, after
            if may_begin and token in words.wanted.children and (gift := self._handed_over(view)):
                yield bonus + gift, after._replace(promised=words.wanted.children[token])

    def _is_open(self, view: View) -> bool:
        return not view.tokens or view.tokens[-1] in self._openers

    def _starts(self, view: View) -> Starts:
        return self._all_starts if self._is_open(view) else self._breaking_starts

    def _follow(self, state: Spelling, token: int, may_begin: bool) -> Spelling:
        wanted, unwanted = (
            tuple(node.children[token] for node in ((root, *nodes) if may_begin else nodes) if token in node.children)
            for root, nodes in ((self._words.wanted, state.wanted), (self._words.unwanted, state.unwanted))
        )
        return Spelling(wanted, unwanted, None, state.rewarded)

    def _handed_over(self, view: View) -> float:
        """The bonus that gives the unwanted words' probability to the wanted ones, in proportion."""
        starts = self._starts(view)
        if not self._shift or not starts.wanted or (threat := _mass(view, starts.unwanted)) < _AT_STAKE:
            return 0.0
        return max(0.0, math.log1p(threat / _mass(view, starts.wanted)) - _SHIFT_TOLL)

    def _best_starts(self, view: View, count: int) -> list[int]:
        wanted = self._starts(view).wanted
        return [wanted[index] for index in view.log_probs[wanted].argsort()[-count:]]


def _mass(view: View, tokens: list[int]) -> float:
    return float((math.e ** view.log_probs[tokens]).sum()) + 1e-30
