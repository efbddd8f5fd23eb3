"""The words that a style's other changes follow: a German verb changes only in a clause that has a "Sie"."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping

from ppnmt_cli.languages.clauses import clause_at
from ppnmt_cli.languages.words import WORD, Token
from ppnmt_cli.thresholds import STYLES

_LEAST_FOLLOWERS = 10


class Leaders:
    def __init__(self, changed: Mapping[str, Collection[Token]], replaces: Callable[[str], bool], lang: str) -> None:
        """`changed` has each unwanted translation with its changed words. `replaces` tells a word that gives way."""
        self._lang = lang
        followers = [(text, word) for text, own in changed.items() for word in own if not replaces(word.text)]
        beside = Counter(other for text, word in followers for other in self._clause(text, word) if replaces(other))
        is_shown = len(followers) >= _LEAST_FOLLOWERS
        self._words = {word for word, count in beside.items() if is_shown and count >= STYLES.leads * len(followers)}
        changes = ((text, word) for text, own in changed.items() for word in own)
        self.unled = {word.text.lower() for text, word in changes if self.are_missing(text, word)}
        """The words that the examples change with no leader too."""

    def are_missing(self, text: str, word: Token) -> bool:
        """Whether the style has leaders, and the word's clause has none of them."""
        return bool(self._words) and self._words.isdisjoint(self._clause(text, word))

    def _clause(self, text: str, word: Token) -> Iterable[str]:
        return set(WORD.findall(text.lower(), *clause_at(text, word.start, word.end, self._lang)))
