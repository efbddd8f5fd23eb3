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


class WordSteering(Guide):
    """Scores whole words: a word counts once the token after it shows that it has ended."""

    start = Spelling()

    def __init__(self, words: Words, breaks: Container[int], force: float = 0.0, shift: bool = False) -> None:
        """`breaks` are the tokens that end the word before them."""
        self.identity = "words", words.digest, force, shift
        self._breaks = breaks
        self._words, self._force, self._shift = words, force, shift
        self._wanted_starts = list(words.wanted.children)
        self._telling_starts = [token for token in self._wanted_starts if token not in words.empty_pieces]
        self._unwanted_starts = [token for token in words.unwanted.children if token not in words.empty_pieces]

    def stake(self, state: Spelling, view: View) -> Stake | None:
        if state.promised or not self._force:
            return None
        threat, chance = _mass(view, self._unwanted_starts), _mass(view, self._telling_starts)
        if threat > max(_AT_STAKE, chance):
            return Stake(self._best_starts(view, 2 * _PROPOSALS), self._unwanted_starts, self._force)
        return None

    def propose(self, state: Spelling, view: View) -> Iterable[int]:
        if state.promised:
            return state.promised.children
        return self._best_starts(view, _PROPOSALS) if self._handed_over(view) else ()

    def advance(self, state: Spelling, token: int, view: View) -> Iterable[Move]:
        words, promised = self._words, state.promised
        if promised and token in promised.children:
            bonus = -math.log(_mass(view, list(promised.children))) if not promised.weight else 0.0
            yield bonus, self._follow(state, token)._replace(promised=promised.children[token])
        if promised and not (promised.weight and token in self._breaks):
            return
        bonus, after = 0.0, self._follow(state, token)
        if token in self._breaks:
            finished = {node for node in state.wanted if node.weight} - state.rewarded
            bonus = sum(node.weight for node in finished) - sum(node.weight for node in state.unwanted)
            after = after._replace(rewarded=state.rewarded | finished)
        if bonus > -math.inf:
            yield bonus, after
            if token in words.wanted.children and (gift := self._handed_over(view)):
                yield bonus + gift, after._replace(promised=words.wanted.children[token])

    def _follow(self, state: Spelling, token: int) -> Spelling:
        wanted, unwanted = (
            tuple(node.children[token] for node in (root, *nodes) if token in node.children)
            for root, nodes in ((self._words.wanted, state.wanted), (self._words.unwanted, state.unwanted))
        )
        return Spelling(wanted, unwanted, None, state.rewarded)

    def _handed_over(self, view: View) -> float:
        """The bonus that gives the unwanted words' probability to the wanted ones, in proportion."""
        if not self._shift or not self._wanted_starts or (threat := _mass(view, self._unwanted_starts)) < _AT_STAKE:
            return 0.0
        return max(0.0, math.log1p(threat / _mass(view, self._wanted_starts)) - _SHIFT_TOLL)

    def _best_starts(self, view: View, count: int) -> list[int]:
        return [self._wanted_starts[index] for index in view.log_probs[self._wanted_starts].argsort()[-count:]]


def _mass(view: View, tokens: list[int]) -> float:
    return float((math.e ** view.log_probs[tokens]).sum()) + 1e-30
