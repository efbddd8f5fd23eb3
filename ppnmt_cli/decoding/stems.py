"""Going on from a word that is only begun. Its letters so far need not end where one of the model's tokens does."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Mapping

from ppnmt_cli.decoding.guide import Guide, Move, View

_PROPOSED = 6


class TokenTexts:
    """What each token adds to a text, with any space before it."""

    def __init__(self, texts: Mapping[int, str]) -> None:
        self.texts = texts
        self._sorted = sorted((text, token) for token, text in texts.items() if text)

    def spelling(self, letters: str) -> list[int]:
        """The tokens that write all of `letters` and maybe more, or else their beginning."""
        ranges = [(letters, letters + "\U0010ffff")]
        ranges += [(letters[:end], letters[:end] + "\0") for end in range(1, len(letters))]
        found = (self._sorted[bisect_left(self._sorted, (a,)) : bisect_left(self._sorted, (b,))] for a, b in ranges)
        return [token for each in found for _, token in each]

    def can_spell(self, letters: str) -> bool:
        return all(map(self._is_token, letters))

    def _is_token(self, text: str) -> bool:
        at = bisect_left(self._sorted, (text,))
        return at < len(self._sorted) and self._sorted[at][0] == text


class Stem(Guide):
    """After the job's prefix, the output goes on with these letters (token healing). The state is those still due."""

    pays_late = False

    def __init__(self, letters: str, prefix_length: int, tokens: TokenTexts) -> None:
        self.start, self._prefix_length, self._tokens = letters, prefix_length, tokens
        self.identity = "stem", letters

    def propose(self, state: str, view: View) -> Iterable[int]:
        if not state:
            return ()
        log_probs = view.log_probs.tolist()
        return heapq.nlargest(_PROPOSED, self._tokens.spelling(state), key=log_probs.__getitem__)

    def advance(self, state: str, token: int, view: View) -> Iterable[Move]:
        if not state or len(view.tokens) < self._prefix_length:
            return ((0.0, state),)
        text = self._tokens.texts.get(token, "")
        fits = bool(text) and (text.startswith(state) or state.startswith(text))
        return ((0.0, state[len(text) :]),) if fits else ()

    def progress(self, state: str) -> int:
        """A token that writes all the letters has paid for them, where a shorter one has not yet."""
        return not state
