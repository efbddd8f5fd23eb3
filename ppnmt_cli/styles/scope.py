"""What a style's examples show of the sources that it is about."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import regex

from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.mentions import gender_of_name
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.thresholds import STYLES

_MENTIONS = {"m": r"(?i)\b(?:(?&he)|(?&man))\b", "f": r"(?i)\b(?:(?&she)|(?&woman))\b"}
_OTHERS = r"(?i)\b(?:(?&she)|(?&they)|(?&thing_pronoun))\b"
_FIRST_NAME = regex.compile(r"\b\p{Lu}\p{Ll}+(?= \p{Lu})")


def cue_of(examples: Sequence[Contrast], lang: str) -> str:
    """The word that most sources have, far more than other text has it: the "you" of a register. Or none."""
    sources = [WORD.findall(each.source.lower()) for each in examples]
    having = Counter(word for words in sources for word in set(words))
    total = sum(map(len, sources))
    beyond_chance = {word: count - total * frequency(word, lang) for word, count in sorted(having.items())}
    cue = max(beyond_chance, key=beyond_chance.__getitem__, default="")
    if 3 * beyond_chance.get(cue, 0) <= len(sources):
        return ""
    # In chat, where "you" is common anyway, "your" stands out more.
    stem = cue[:-1]
    return stem if 3 * having[stem] > len(sources) else cue


class Scope:
    """A style that makes women of men is about people whose gender the source leaves open, and so is its opposite."""

    def __init__(self, changed: Sequence[tuple[str, str]], source_lang: str, target_lang: str) -> None:
        """`changed` has each unwanted word with a wanted one."""
        self._changed, self._source, self._target = changed, language(source_lang), language(target_lang)

    def includes(self, source: str) -> bool:
        stated = {gender for gender, words in _MENTIONS.items() if self._source.pattern(words).search(source)}
        stated = stated or set(filter(None, map(gender_of_name, _FIRST_NAME.findall(source))))
        return not stated or self._unwanted_gender not in stated

    def speaks_of_others(self, source: str) -> bool:
        """Whether it has a pronoun that some languages spell like their polite "you"."""
        return bool(self._source.pattern(_OTHERS).search(source))

    def is_about_a_thing(self, source: str, words: Sequence[str]) -> bool:
        """Whether the words that a style of gender objects to are only what the source's "it" or "its" has become."""
        if not self._unwanted_gender or any(map(self._is_noun, words)):
            return False
        return any(thing.is_pronoun and not thing.is_plural for thing in self._source.things(source))

    def _is_noun(self, word: str) -> bool:
        return word[0].isupper() if self._target.capitalises_nouns else bool(self._target.genders(word))

    @cached_property
    def _unwanted_gender(self) -> str:
        """Empty for a style of another kind, and in a language whose genders are not known."""
        grammar = self._target
        nouns = [
            pair for pair in self._changed if all(word[0].isupper() for word in pair) or not grammar.capitalises_nouns
        ]
        turns = Counter((grammar.genders(old), grammar.genders(new)) for old, new in nouns)
        return next((old for old, new in ("mf", "fm") if turns[old, new] > STYLES.of_gender * len(self._changed)), "")
