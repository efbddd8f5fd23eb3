"""One sentence's store of decoder states from past translations, and what it offers at a step of the search.

Shapes: N stored tokens, D width, P target positions, T source positions, W distinct words of the new sentence.
Products go through einsum, since the threads of numpy's BLAS would fight with the model's.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppnmt_cli.decoding.guide import View
from ppnmt_cli.decoding.memory_guide import NO_WORD, Retrieved

Floats = NDArray[np.float32]

# A stored token's log-weight is a sum of signs that have no unit of any model. The factors began as a fit by
# likelihood on held-out units: docs/results/memories.md.
NEARNESS = 4.2
"""Of the states: 0 at the model's own level of chance, and 1 where they are equal."""
AGREEMENT = 2.2
"""Of attention: 1 where the model looks at the same words now as it did then."""
LIKENESS = 0.7
"""Of the two sources."""
DOUBT = 0.47
"""For each nat by which the model finds the token less likely now than it did then. This keeps a client's unusual
word, which was unlikely then too, and drops one that only the old source called for."""
BASE = -4.0
FAINT = 0.05
_MOST_DOUBT = 15.0
_NEIGHBOURS = 10
_ABOUT_EQUAL, _OVERRULED = math.exp(-2.0), 0.02
_CHANCE_QUANTILE = 0.995
_SMOOTHING = 0.02


class Metric(NamedTuple):
    """How one model's states are compared."""

    mean: Floats
    deviation: Floats
    chance: float
    """The cosine that states before different tokens seldom pass."""

    @classmethod
    def of(cls, states: Floats, tokens: Sequence[int]) -> "Metric":
        """From a sample of states, [N, D], and the token that followed each."""
        deviation = states.std(0)
        metric = cls(states.mean(0), np.maximum(deviation, 1e-3 * deviation.mean() + 1e-12), 0.0)
        keys, following = metric.keys(states), np.array(tokens)
        cosines = np.einsum("nd,md->nm", keys, keys)[following[:, None] != following[None]]
        return metric._replace(chance=min(float(np.quantile(cosines, _CHANCE_QUANTILE)), 0.95) if len(cosines) else 0.0)

    def keys(self, states: Floats) -> Floats:
        standard = (states - self.mean) / self.deviation
        return standard / np.sqrt(np.einsum("...d,...d->...", standard, standard) + 1e-12)[..., None]


class States(NamedTuple):
    """An example as the model read it, before each token of its target, in the few bits that the cache keeps."""

    keys: NDArray[np.int8]
    """[P, D], each row at its own scale."""
    attention: NDArray[np.uint8]
    """[P, T], in 255ths."""
    log_probs: NDArray[np.float16]
    """[P]"""

    @classmethod
    def of(cls, keys: Floats, attention: Floats, log_probs: Floats) -> "States":
        scaled = keys * (127 / np.maximum(np.abs(keys).max(1, keepdims=True), 1e-12))
        floored = np.maximum(log_probs, -1000)
        return cls(
            scaled.round().astype(np.int8), (255 * attention).round().astype(np.uint8), floored.astype(np.float16)
        )


class Datastore:
    def __init__(
        self,
        examples: Sequence[Retrieved],
        metric: Metric,
        seen: Sequence[States],
        words: Sequence[int],
        strength: float,
    ) -> None:
        self._metric, self._words = metric, _membership(words, max(0, *words) + 1)
        pairs = list(zip(examples, seen, strict=True))
        lengths = [len(each.keys) for each in seen]
        offered = np.concatenate([~np.isin(np.arange(len(each.keys)), example.barred) for example, each in pairs])
        keys = np.concatenate([each.keys for each in seen])[offered].astype(np.float32)
        scale = NEARNESS / (1 - metric.chance)
        self._keys = keys * (scale / np.sqrt(np.einsum("nd,nd->n", keys, keys) + 1e-12))[:, None]
        looks = [
            _looks((each.attention / 255).astype(np.float32), _membership(example.words, max(0, *words) + 1))
            for example, each in pairs
        ]
        self._looks = AGREEMENT * np.concatenate(looks)[offered]
        self._tokens = np.concatenate([example.pair.target for example in examples])[offered]
        self._then = np.concatenate([each.log_probs for each in seen])[offered].astype(np.float32)
        likeness = np.repeat([example.likeness for example in examples], lengths)[offered]
        self._base = (BASE + math.log(strength) - scale * metric.chance + LIKENESS * likeness).astype(np.float32)
        self._precedence = np.repeat([example.precedence for example in examples], lengths)[offered]

    def offers(self, view: View) -> dict[int, float]:
        """Tokens with their weights, against the model's whole distribution at 1."""
        scores = np.einsum("nd,d->n", self._keys, self._metric.keys(view.decoder_state)) + self._base
        scores += np.einsum("nw,w->n", self._looks, _looks(view.attention[: len(self._words)], self._words))
        near = np.flatnonzero(scores > math.log(FAINT))
        if not len(near):
            return {}
        tokens = self._tokens[near]
        doubt = np.minimum(np.maximum(self._then[near] - view.log_probs[tokens], 0), _MOST_DOUBT)
        weights = np.exp(scores[near] - DOUBT * doubt)
        found = sorted(zip(weights.tolist(), tokens.tolist(), self._precedence[near].tolist(), strict=True))
        return _tally([each for each in found[-_NEIGHBOURS:] if each[0] > FAINT], found)


def _tally(nearest: list[tuple[float, int, int]], found: list[tuple[float, int, int]]) -> dict[int, float]:
    """Weights by token. Precedence decides who gets them, and leaves their sum alone."""
    if not nearest:
        return {}
    total, floor = sum(weight for weight, _, _ in nearest), max(nearest[-1][0] * _ABOUT_EQUAL, FAINT)
    highest, best_weight, best_token = max((rank, weight, token) for weight, token, rank in found if weight >= floor)
    votes = nearest if best_weight >= nearest[0][0] else [*nearest, (best_weight, best_token, highest)]
    offers: dict[int, float] = {}
    for weight, token, rank in votes:
        is_overruled = rank < highest and token != best_token
        offers[token] = offers.get(token, 0.0) + weight * (_OVERRULED if is_overruled else 1.0)
    scale = total / sum(offers.values())
    return {token: weight * scale for token, weight in offers.items()}


def _membership(words: Sequence[int], count: int) -> Floats:
    """[T, W + 1]: which of the new sentence's words each id is part of, and lastly whether it is part of any word."""
    numbers = np.array(words)[:, None]
    return np.hstack([numbers == np.arange(count), numbers != NO_WORD]).astype(np.float32)


def _looks(attention: Floats, membership: Floats) -> Floats:
    """[..., T] -> [..., W]: the root of each word's share, so that a product is the Bhattacharyya coefficient."""
    shares = np.einsum("...t,tw->...w", attention, membership)
    return np.sqrt(shares[..., :-1] / (shares[..., -1:] + _SMOOTHING))
