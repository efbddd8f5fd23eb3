"""The words and endings that a style's examples hardly ever leave as they are. They back the classifier up."""

from collections import Counter
from collections.abc import Iterable

from ppnmt_cli.languages.words import Token
from ppnmt_cli.styles.forms import plain_letters
from ppnmt_cli.thresholds import STYLES

_ENDING = 3
"""Letters."""


class Markers:
    def __init__(self, used: Iterable[Token], changed: Iterable[Token], lang: str) -> None:
        """Both have words of the unwanted translations. One that opens a sentence does not show "Ihr" from "ihr"."""
        self._lang, used, changed = lang, list(used), list(changed)
        uses, changes = (Counter(self._spelling(w) for w in own if not w.opens_sentence) for own in (used, changed))
        self._words = {
            word for word, count in changes.items() if count >= max(STYLES.always * uses[word], STYLES.often_enough)
        }
        self._capitalised = {
            letters
            for letters, has_capital in changes
            if has_capital and changes[letters, True] > changes[letters, False]
        }
        endings, changed_endings = (Counter(self._ending(word.text) for word in own) for own in (used, changed))
        # An ending must be that of several words: "votre" says nothing about "notre".
        words = Counter(map(self._ending, {word.text.lower() for word in changed}))
        shared = (ending for ending, count in words.items() if ending and count >= STYLES.often_enough)
        self._endings = {ending for ending in shared if changed_endings[ending] >= STYLES.always * endings[ending]}

    def has(self, word: Token) -> bool:
        return self._spelling(word) in self._words

    def needs_capital(self, word: Token) -> bool:
        """Whether the examples change its letters where they have a capital: "Ihrem" is not "ihrem"."""
        return self._spelling(word)[0] in self._capitalised

    def has_ending_of(self, word: Token) -> bool:
        return self._ending(word.text) in self._endings

    def _spelling(self, word: Token) -> tuple[str, bool]:
        """With whether it has a capital of its own."""
        return plain_letters(word.text.rstrip("."), self._lang), word.text[0].isupper() and not word.opens_sentence

    def _ending(self, word: str) -> str:
        """Empty for a short word."""
        return plain_letters(word[-_ENDING:], self._lang) if len(word) > _ENDING + 1 else ""
